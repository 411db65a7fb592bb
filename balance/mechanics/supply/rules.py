"""Supply's sections of rules.toml. A game may leave them both out."""

from itertools import pairwise
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, model_validator

from balance.design.errors import bad_input, quote
from balance.design.schema import Identifier, Record, Sections, bad_value
from balance.mechanics.supply.letters import MARKERS, city_letters

MOST_REACH = 500
MOST_DISTANCE_TILES = 10_000


def _cumulative(losses: list[int]) -> list[int]:
    if not losses:
        raise bad_value("it is empty", "List the loss after each isolated turn, or write [0].")
    for before, after in pairwise(losses):
        if after < before:
            raise bad_value(
                f"it falls from {before} to {after}", "Give the total lost so far at each turn."
            )
    return losses


def _one_character(symbol: str) -> str:
    if len(symbol) != 1 or symbol.isspace() or not symbol.isprintable():
        raise bad_value(f"{quote(symbol)} is not one visible character", 'Write one, such as "f".')
    return symbol


AnyReach = Annotated[int, Field(ge=0, le=MOST_REACH)]
Percent = Annotated[int, Field(ge=0, le=100)]


class Supply(Record):
    reading: Literal["tiles", "cost"]
    openGroundStep: int = Field(ge=1, le=1_000)
    extended: int = Field(ge=1_000, le=10_000)
    depot: AnyReach
    railhead: AnyReach
    attrition: Annotated[list[Percent], Field(max_length=100), AfterValidator(_cumulative)]
    marcher: Identifier
    neighbours: Literal[4, 8] | None = None
    nearestCity: int | None = Field(default=None, ge=1, le=MOST_DISTANCE_TILES)
    reach: dict[Identifier, AnyReach]


class Terrain(Record):
    symbol: Annotated[str, AfterValidator(_one_character)]
    cost: int | None = Field(default=None, ge=1, le=10_000)


class SupplyRules(Record):
    supply: Supply | None = None
    terrain: dict[Identifier, Terrain] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _maps_can_be_typed(self) -> "SupplyRules":
        if not self.supply:
            return self
        if not self.supply.reach:
            raise bad_input("supply.reach", "it has no city class", "Add one, as in town = 8.")
        if "depot" in self.supply.reach:
            raise bad_input("supply.reach.depot", "a depot is not a city", "Set supply.depot.")
        if not any(terrain.cost for terrain in self.terrain.values()):
            example = 'Add one under [terrain], as in plains = { symbol = ".", cost = 4 }.'
            raise bad_input("terrain", "no terrain has a cost, so none carries supply", example)
        taken = MARKERS | city_letters(self.supply.reach)
        for name, terrain in self.terrain.items():
            if terrain.symbol in taken:
                cause = f"{quote(terrain.symbol)} already means {taken[terrain.symbol]}"
                raise bad_input(f"terrain.{name}.symbol", cause, "Choose another character.")
            taken[terrain.symbol] = name
        return self


SECTIONS = Sections(SupplyRules)
