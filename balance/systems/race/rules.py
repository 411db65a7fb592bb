"""The hit race's sections of rules.toml."""

from typing import Annotated, Literal

from pydantic import Field, model_validator

from balance.design.dimensions import InUnitsOf
from balance.design.numbers import PER_MILLE
from balance.design.schema import FormulaText, Identifier, Line, Permille, Record, bad_value
from balance.design.tables import ScriptText, State, Tables
from balance.systems.race.units import Flag, Strength


class RaceCombat(Record):
    share: FormulaText
    low: int = Field(default=0, ge=0, le=PER_MILLE)
    high: int = Field(default=PER_MILLE, ge=0, le=PER_MILLE)
    damage: FormulaText = "1"
    submerged: Permille = PER_MILLE
    siege: int = Field(default=1, ge=1, le=100)
    highAltitudeFlak: Annotated[Strength, InUnitsOf("flak")] = 0
    round: ScriptText | None = None
    opening: ScriptText | None = None
    state: State

    @model_validator(mode="after")
    def _clamp_is_a_range(self) -> "RaceCombat":
        if self.low > self.high:
            raise bad_value(f"low ({self.low}) is above high ({self.high})", "Lower it.")
        return self


class RaceCondition(Record):
    """A circumstance that a fight may have. Multipliers are per mille."""

    says: Line
    attack: Permille | None = None
    defence: Permille | None = None
    needs: Flag | None = None
    keptWhenSuppressed: int | None = Field(default=None, ge=0, le=PER_MILLE)
    ignoredByShells: bool | None = None
    besieged: bool | None = None


class RaceRulings(Record):
    """Named readings of what the design documents leave open."""

    suppression: Literal["after-shells", "at-once"] = "after-shells"
    siege: Literal["attack", "shots", "damage"] = "attack"
    submerged: Literal["any-attack", "sonar-only"] = "any-attack"
    ambush: Literal["each-target", "once-a-turn"] = "each-target"
    highAltitude: Literal["untouchable", "no-flak"] = "untouchable"
    runOrder: Literal["given", "healthiest", "weakest"] = "given"


class RaceRules(Record):
    combat: RaceCombat
    conditions: dict[Identifier, RaceCondition] = Field(default_factory=dict)
    rulings: RaceRulings = Field(default_factory=RaceRulings)
    tables: Tables
