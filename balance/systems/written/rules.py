"""A written game's unit, and its sections of rules.toml."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import ConfigDict, Field, model_validator

from balance.combat.fight import MAX_TURNS
from balance.design.own_stats import MOST
from balance.design.schema import FormulaText, Identifier, Line, Record
from balance.design.tables import ScriptText, State, Tables, own_values


class WrittenUnit(Record):
    """Any other field is a stat that the game declares under `[stats]`."""

    id: Identifier
    name: Line
    hits: int = Field(ge=1, le=MOST)


class _WithOwnKeys(Record):
    """A section in which any other key is the designer's own, for a script to read."""

    model_config = ConfigDict(extra="allow")

    @model_validator(mode="before")
    @classmethod
    def _own_keys(cls: type[Self], table: Any) -> Any:
        if not isinstance(table, Mapping):
            return table
        ours = {key: value for key, value in table.items() if key in cls.model_fields}
        return ours | own_values({key: value for key, value in table.items() if key not in ours})


class WrittenCombat(_WithOwnKeys):
    round: ScriptText
    opening: ScriptText = ""
    rounds: int = Field(default=0, ge=0, le=MAX_TURNS)
    state: State


class WrittenCondition(_WithOwnKeys):
    says: Line


class WrittenPrice(Record):
    formula: FormulaText


class WrittenRules(Record):
    combat: WrittenCombat
    conditions: dict[Identifier, WrittenCondition] = Field(default_factory=dict)
    tables: Tables
    price: WrittenPrice | None = None
