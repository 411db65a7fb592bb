"""The economy's sections of rules.toml. A game may leave them all out."""

from typing import Annotated, Literal

from pydantic import Field, model_validator

from balance.design.dimensions import InUnitsOf
from balance.design.errors import unknown
from balance.design.numbers import PER_MILLE
from balance.design.schema import Distinct, Identifier, Line, Permille, Record, Sections, bad_value
from balance.mechanics.production import integrity

Industry = Annotated[int, Field(ge=1, le=1_000)]
Count = Annotated[int, Field(ge=0, le=1_000)]
Share = Annotated[int, Field(ge=0, le=PER_MILLE)]
Strength = Annotated[int, Field(ge=0, le=10_000_000)]
Names = Annotated[list[Identifier], Distinct]


class Economy(Record):
    referenceCity: Identifier
    worksEach: int = Field(default=1, ge=1, le=1_000)
    constructions: Names | None = None


class CityClass(Record):
    works: int = Field(ge=1, le=1_000_000)


class Level(Record):
    """`flat` Works are added after the multiplier. They are the level's total, not a step."""

    multiplier: int = Field(ge=1, le=1_000_000)
    flat: int | None = Field(default=None, ge=0, le=1_000_000)
    price: int | None = Field(default=None, ge=1, le=1_000_000)
    turns: int | None = Field(default=None, ge=1, le=1_000)
    ceiling: int | None = Field(default=None, ge=0, le=1_000_000)


class Trait(Record):
    """Something that a city has. `works` and `manpower` scale the prices of its `classes`."""

    says: Line
    classes: Names = Field(default_factory=list)
    works: Permille = PER_MILLE
    manpower: Permille = PER_MILLE


class ProductionRules(Record):
    queue: int = Field(ge=1, le=100)
    completions: int = Field(default=1, ge=1, le=100)
    fullIntegration: int = Field(default=100, ge=1, le=1_000)
    unintegrated: Share = 0
    surplus: Literal["discarded", "carried"] = "discarded"
    banked: Literal["kept", "trimmed"] = "kept"
    levy: Literal["pays-once", "pays-twice"] = "pays-once"
    upgradeStalls: Literal["at-or-above", "at"] = "at-or-above"


class Setup(Record):
    start: Industry
    cap: Industry
    upgradeCost: Permille = PER_MILLE
    parity: bool = True


class Preset(Record):
    """What a named setup changes in [setup]."""

    says: Line
    start: Industry | None = None
    cap: Industry | None = None
    upgradeCost: Permille | None = None
    parity: bool | None = None


class Conquest(Record):
    levelsLost: Count
    overCap: Literal["degrades", "kept"] = "degrades"
    memory: Literal["spares", "restores"] = "spares"


class Strikes(Record):
    defence: Annotated[int, InUnitsOf("def", PER_MILLE)] = Field(ge=1, le=10_000_000)
    perFlakUnit: Annotated[Strength, InUnitsOf("def", PER_MILLE, "strikes.defence")] = 0
    fort: Annotated[Strength, InUnitsOf("def", PER_MILLE, "strikes.defence")] = 0
    window: Count = 0
    rebuild: Share = PER_MILLE
    rebuildTurns: Count = 0
    firing: Literal["each", "strongest"] = "each"
    misses: Literal["harmless", "costly"] = "harmless"


class StrikeEffect(Record):
    """What a strike does once it has `worksHits` and a cityStrike of `grade`."""

    says: Line
    worksHits: int = Field(ge=1, le=1_000)
    grade: int = Field(default=1, ge=1, le=1_000)
    yardLost: Share = 0
    dropsIndustry: bool = False


class RepairRules(Record):
    city: Annotated[Count, InUnitsOf("hits", is_rate=True)]
    cityIndustry: Industry = 1


class Flight(Record):
    landing: Literal["last-turn", "turn-after"] = "last-turn"


class EconomyRules(Record):
    economy: Economy | None = None
    cities: dict[Identifier, CityClass] = Field(default_factory=dict)
    ladder: dict[Identifier, Level] = Field(default_factory=dict)
    traits: dict[Identifier, Trait] = Field(default_factory=dict)
    production: ProductionRules | None = None
    setup: Setup | None = None
    presets: dict[Identifier, Preset] = Field(default_factory=dict)
    conquest: Conquest | None = None
    strikes: Strikes | None = None
    strikeEffects: dict[Identifier, StrikeEffect] = Field(default_factory=dict)
    repair: RepairRules | None = None
    flight: Flight | None = None

    @model_validator(mode="after")
    def _ladder_can_be_climbed(self) -> "EconomyRules":
        if self.economy and (city := self.economy.referenceCity) not in self.cities:
            raise unknown("city class", city, self.cities, "economy.referenceCity")
        if self.ladder and not self.economy:
            raise bad_value("the ladder has no producer", "Add [economy] with a referenceCity.")
        for name, level in list(self.ladder.items())[1:]:
            if level.price is None:
                raise bad_value(f"ladder.{name} has no price", "Add one.")
        return self

    @model_validator(mode="after")
    def _setups_are_on_the_ladder(self) -> "EconomyRules":
        setups = {"setup": self.setup, **{f"presets.{k}": v for k, v in self.presets.items()}}
        for name, setup in setups.items():
            for key in ("start", "cap"):
                if 0 < (top := len(self.ladder)) < (getattr(setup, key, None) or 0):
                    raise bad_value(f"{name}.{key} is above the ladder", f"Use 1 to {top}.")
        return self


SECTIONS = Sections(EconomyRules, integrity.UNIT_RULES, integrity.vet_discounts)
