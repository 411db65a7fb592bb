"""The stats and flags that a game declares for itself, and the unit model that has them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field, create_model, model_validator

from balance.design.errors import quote
from balance.design.schema import Distinct, Identifier, Line, Record, bad_value, validated

MOST = 10**9
MOST_TIERS = 100
MOST_OWN_STATS = 200
DICE = r"(\d{0,4}[dD]\d{1,6}( ?[-+] ?\d{1,6})?|-?\d{1,6})"

StatKind = Literal["whole", "number", "percent", "word", "words", "dice", "flag"]
NUMBERS = ("whole", "number", "percent")
BLANKS: Mapping[str, Any] = {"word": "", "words": (), "dice": "0", "flag": False}


def as_float(value: Any) -> Any:
    """A file's decimal as a design holds it. Formulas and scripts read a float by its digits."""
    return float(value) if isinstance(value, Decimal) else value


def _word(text: str) -> str:
    if not text.isprintable():
        raise bad_value("it holds a line break or control character", "Keep it to one line.")
    return text


def _dice(text: str) -> str:
    if not re.fullmatch(DICE, text):
        raise bad_value(f"{quote(text)} is not dice", 'Write it as "2d6+1", "d3" or "4".')
    return text


Word = Annotated[str, Field(max_length=2000), AfterValidator(_word)]


class RosterRules(Record):
    open: bool = False


class StatRules(Record):
    """`[stats.NAME]`. Without a `kind` it is a number, and `whole` says of which sort.

    A unit that leaves it out has the `default`. Searches move it by `step`.
    """

    says: Line
    whole: bool = True
    kind: StatKind | None = None
    means: Line | None = None
    default: Annotated[Any, BeforeValidator(as_float)] = None
    least: Annotated[int, Field(ge=-MOST, le=MOST)] | None = None
    most: Annotated[int, Field(ge=-MOST, le=MOST)] | None = None
    step: Annotated[float, Field(ge=1e-9, le=MOST), BeforeValidator(as_float)] | None = None

    def named(self, name: str) -> "OwnStat":
        kind: StatKind = self.kind or ("whole" if self.whole else "number")
        default = BLANKS.get(kind, 0) if self.default is None else self.default
        return OwnStat(
            name,
            kind,
            tuple(default) if isinstance(default, list) else default,
            -MOST if self.least is None else self.least,
            MOST if self.most is None else self.most,
        )

    @model_validator(mode="after")
    def _is_consistent(self) -> "StatRules":
        stat = self.named("default")
        if stat.least > stat.most:
            raise bad_value(f"least ({stat.least}) is above most ({stat.most})", "Lower it.")
        if self.default is not None:
            model = create_model("Stat", __base__=Record, default=(stat.annotation(), ...))
            validated(model, {"default": self.default})
        return self


class FlagRules(Record):
    """`[flags.NAME]`: one more word for the `flags` of a system that has a list of its own."""

    says: Line


class OwnRules(Record):
    roster: RosterRules | None = None
    stats: dict[Identifier, StatRules] = Field(default_factory=dict, max_length=MOST_OWN_STATS)
    flags: dict[Identifier, FlagRules] = Field(default_factory=dict)


@dataclass(frozen=True)
class OwnStat:
    """As much of a declared stat as shapes a unit."""

    name: str
    kind: StatKind
    default: Any = 0
    least: int = -MOST
    most: int = MOST

    def annotation(self) -> Any:
        bounds = Field(ge=self.least, le=self.most)
        if self.kind == "whole":
            return Annotated[int, bounds]
        if self.kind in NUMBERS:
            return Annotated[float, bounds, BeforeValidator(as_float)]
        words = Annotated[list[Word], Field(max_length=200)]
        dice = Annotated[str, AfterValidator(_dice)]
        return {"word": Word, "words": words, "dice": dice, "flag": bool}[self.kind]


def unit_model(
    base: type[Record],
    stats: Sequence[OwnStat],
    flags: Sequence[str],
    optional: Mapping[str, Any],
    tier: str,
) -> type[Record]:
    """A system's unit with more stats and flags, and with defaults for the `optional` fields."""
    if flags:
        (known,) = get_args(base.model_fields["flags"].annotation)
        flag: Any = Literal[(*get_args(known), *flags)]
        base = create_model("Unit", __base__=base, flags=(Annotated[list[flag], Distinct], ...))
    # A stat may be called anything, even something that a model class uses itself.
    fields: dict[str, Any] = {
        f"own_{index}": (stat.annotation(), Field(_listed(stat.default), alias=stat.name))
        for index, stat in enumerate(stats)
    }
    fields |= _optional(base, optional, tier) if optional else {}
    return create_model("Unit", __base__=base, **fields) if fields else base


def _listed(value: Any) -> Any:
    return list(value) if isinstance(value, tuple) else value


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
            default = _listed(defaults[key])
            described = Field(default, alias=field.alias, description=field.description)
            fields[name] = (wider.get(key, field.rebuild_annotation()), described)
    return fields
