"""The d20 system's sections of rules.toml. docs/reference/d20-volleys.md explains each key."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PlainSerializer, create_model

from balance.combat.system import MOST_PRICE
from balance.design.schema import Identifier, Line, Record
from balance.systems.d20.units import STATS, Points

Die = Annotated[int, Field(ge=1, le=100)]
Price = Annotated[
    float,
    Field(ge=0, le=1_000, allow_inf_nan=False),
    BeforeValidator(lambda value: float(value) if isinstance(value, Decimal) else value),
    PlainSerializer(lambda value: int(value) if value == int(value) else value),
]


class D20Combat(Record):
    die: Die = 20
    initiativeDie: Die = 20
    distance: Points = 1


class D20Condition(Record):
    """A fight at another distance. 0 is an assault."""

    says: Line
    distance: Points


class D20Rulings(Record):
    """Named readings of what the manual leaves open. The first of each is the default."""

    under: Literal["strict", "or-equal"] = "strict"
    rangePenalty: Literal["between", "distance"] = "between"
    initiative: Literal["each-turn", "once"] = "each-turn"
    tie: Literal["defender", "attacker", "reroll"] = "defender"
    interleave: Literal["even", "reply-at-once"] = "even"
    shots: Literal["living", "start-of-turn"] = "living"
    equalPierce: Literal["kills", "stopped"] = "kills"
    passThrough: Literal["chains", "once"] = "chains"
    firer: Literal["given", "random"] = "given"
    stackInitiative: Literal["best", "worst"] = "best"
    wipedOut: Literal["losses-count", "losses-leave"] = "losses-count"
    repairCost: Literal["exact", "round-up", "round-down"] = "exact"


class BuildingRule(Record):
    """Each turn it yields one roll of `die`, times `goods`."""

    says: Line
    resource: Line
    die: Die
    goods: int = Field(default=1, ge=0, le=MOST_PRICE)
    cost: int = Field(default=0, ge=0, le=MOST_PRICE)


class Demolition(Record):
    refund: int = Field(default=500, ge=0, le=1_000)


_PRICES: dict[str, Any] = dict.fromkeys(STATS, (Price, 1))
Prices = create_model("Prices", __base__=Record, **_PRICES)


class D20Rules(Record):
    combat: D20Combat = Field(default_factory=D20Combat)
    conditions: dict[Identifier, D20Condition] = Field(default_factory=dict)
    rulings: D20Rulings = Field(default_factory=D20Rulings)
    prices: Prices = Field(default_factory=Prices)  # type: ignore[valid-type]
    buildings: dict[Identifier, BuildingRule] = Field(default_factory=dict)
    demolition: Demolition = Field(default_factory=Demolition)
