"""Rosters of games other than Every Last City: few required fields, and stats of their own."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from decimal import Decimal
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, create_model

from balance.combat.system import Stat, System
from balance.design.errors import bad_input
from balance.design.schema import Identifier, Line, Record
from balance.design.validation import Schema

MOST = 10**9
MOST_TIERS = 100

_Whole = Annotated[int, Field(ge=-MOST, le=MOST)]
_Fractional = Annotated[
    float,
    Field(ge=-MOST, le=MOST),
    BeforeValidator(lambda value: float(value) if isinstance(value, Decimal) else value),
]


class RosterRules(Record):
    open: bool = False


class OwnStat(Record):
    """Only a `whole` stat can be dragged or re-tuned; any can be used in formulas."""

    says: Line
    whole: bool = True


class OpenRules(Record):
    roster: RosterRules | None = None
    stats: dict[Identifier, OwnStat] = Field(default_factory=dict)


def fitted(system: System, schema: Schema, rules: Mapping[str, Any]) -> tuple[System, Schema]:
    """The system and schema as the rules' `[roster]` and `[stats]` sections adapt them."""
    own = [
        path.split(".")[1] for path in rules if path.startswith("stats.") and path.endswith(".says")
    ]
    is_open = bool(rules.get("roster.open"))
    if not own and not is_open:
        return system, schema
    for name in own:
        if name in schema.fields:
            raise bad_input(f"stats.{name}", "every unit has that field already", "Rename it.")
    whole = [name for name in own if rules[f"stats.{name}.whole"]]
    # A stat may be called anything, even something that a model class uses itself.
    fields: dict[str, Any] = {
        f"own_{index}": (_Whole if name in whole else _Fractional, Field(0, alias=name))
        for index, name in enumerate(own)
    }
    defaults: dict[str, Any] = {**schema.defaults, **dict.fromkeys(own, 0)}
    if is_open:
        defaults |= {**system.sheet.blank, "class": None}
        fields |= _optional(schema.unit, defaults, system.tier_stat)
    unit = create_model("Unit", __base__=schema.unit, **fields)
    adapted = copy(system)
    adapted.stats = {**system.stats, **{n: Stat(rules[f"stats.{n}.says"], 0, MOST) for n in whole}}
    # The rules across fields are Every Last City's own.
    unit_rules = () if is_open else schema.unit_rules
    return adapted, replace(schema, unit=unit, unit_rules=unit_rules, defaults=defaults)


def _optional(model: type[Record], defaults: Mapping[str, Any], tier: str) -> dict[str, Any]:
    """The model's fields that have defaults, with any class name and more tiers allowed."""
    wider = {"class": Identifier | None, tier: Annotated[int, Field(ge=0, le=MOST_TIERS)]}
    fields: dict[str, Any] = {}
    for name, field in model.model_fields.items():
        key, kind = field.alias or name, field.annotation
        if isinstance(kind, type) and issubclass(kind, Record):
            inner = create_model(kind.__name__, __base__=kind, **_optional(kind, defaults, tier))
            fields[name] = (inner, Field(default_factory=inner))
        elif key in defaults:
            default = list(defaults[key]) if isinstance(defaults[key], tuple) else defaults[key]
            described = Field(default, alias=field.alias, description=field.description)
            fields[name] = (wider.get(key, field.rebuild_annotation()), described)
    return fields
