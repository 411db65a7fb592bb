"""The economy's sections of rules.toml. A game may leave them all out."""

from pydantic import Field, model_validator

from balance.core.errors import unknown
from balance.core.schema import Identifier, Record, bad_value


class Economy(Record):
    referenceCity: Identifier


class CityClass(Record):
    works: int = Field(ge=1, le=1_000_000)


class Level(Record):
    multiplier: int = Field(ge=1, le=1_000_000)
    price: int | None = Field(default=None, ge=1, le=1_000_000)
    turns: int | None = Field(default=None, ge=1, le=1_000)
    ceiling: int | None = Field(default=None, ge=0, le=1_000_000)


class EconomyRules(Record):
    economy: Economy | None = None
    cities: dict[Identifier, CityClass] = Field(default_factory=dict)
    ladder: dict[Identifier, Level] = Field(default_factory=dict)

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
