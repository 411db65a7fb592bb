"""The result of a metagame: each contest, and each unit's place in it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from balance.analysis.metagame import theatres
from balance.analysis.purchases.armies import Army, counts
from balance.combat.outcome import Method
from balance.design.design import Design
from balance.design.numbers import Number, plain
from balance.design.provenance import Basis
from balance.result import Result

SOLVER = "float linear program"
LEAVES_OUT = (
    "There is no map, movement or capability value: carrying, scouting, capturing, building and "
    "bombarding count for nothing, and neither do mixed armies or any cost but the price. A unit "
    "that is never built here may still be worth having for those."
)
MIXED_LEAVES_OUT = (
    "There is no map, movement or capability value: carrying, scouting, capturing and building "
    "count for nothing, and neither does any cost but the price. A unit that is never built here "
    "may still be worth having for those."
)

Standing = Literal["dominant", "needed", "optional", "never", "unopposed"]


@dataclass(frozen=True)
class Pick:
    """One unit's place in a contest. `low` and `high` bound its pick rate over all equilibria.

    `fair_price` is where a unit that is never built enters, or a dominant one is first beaten;
    for any other it is today's price. It and `picked_up_to` are None if no price within reach
    makes the change. `instead` is what is built once both players lose a picked unit.

    Among mixed armies, `low` and `high` bound its share of the price of the armies, and its
    `fair_price` is where it just pays them to buy one more, in place of as much of the rest.
    """

    id: str
    verdict: Standing
    price: Number
    low: float
    high: float
    ban_cost: float | None = None
    fair_price: Number | float | None = None
    picked_up_to: int | None = None
    instead: tuple[str, ...] = ()

    def as_json(self) -> dict[str, Any]:
        fields = {key: plain(value) for key, value in vars(self).items()}
        return fields | {"instead": list(self.instead)}


@dataclass(frozen=True)
class BuiltArmy:
    """A mixed army, and how often the equilibrium builds it."""

    army: Army
    price: Number
    rate: float

    def as_json(self) -> dict[str, Any]:
        return {"army": counts(self.army), "price": plain(self.price), "rate": self.rate}


@dataclass(frozen=True)
class Mixture:
    """How a contest among mixed armies came out.

    `too_dear` are the units beyond its budget, and `unpriced` those left when the work ran out.
    """

    budget: Number
    armies: tuple[BuiltArmy, ...]
    status: str
    tried: int
    too_dear: tuple[str, ...]
    unpriced: tuple[str, ...]

    def as_json(self) -> dict[str, Any]:
        return {
            "budget": plain(self.budget),
            "armies": [one.as_json() for one in self.armies],
            "status": self.status,
            "tried": self.tried,
            "too_dear": list(self.too_dear),
            "unpriced": list(self.unpriced),
        }


@dataclass(frozen=True, eq=False)
class Contest:
    """One level and theatre. `payoffs[a][b]` is the share of the budget that `a` gains on `b`.

    `left_out` are the units of a very large roster that there was no room for. With a
    `mixture`, the payoffs are between the armies that are built, by name.
    """

    industry: int | None
    theatre: str
    picks: Mapping[str, Pick]
    unarmed: tuple[str, ...]
    payoffs: Mapping[str, Mapping[str, float]]
    methods: tuple[Method, ...]
    basis: Basis
    level_name: str = "Industry"
    left_out: tuple[str, ...] = ()
    mixture: Mixture | None = None

    @property
    def title(self) -> str:
        level = f"{self.level_name} {self.industry}" if self.industry else ""
        theatre = "" if self.theatre == theatres.EVERYWHERE else self.theatre
        return ", ".join(filter(None, (level, theatre))).capitalize() or "Every unit"

    def as_json(self) -> dict[str, Any]:
        return {
            "industry": self.industry,
            "theatre": self.theatre,
            "units": [pick.as_json() for pick in self.picks.values()],
            "unarmed": list(self.unarmed),
            "left_out": list(self.left_out),
            "payoffs": {unit: dict(row) for unit, row in self.payoffs.items()},
            **(self.mixture.as_json() if self.mixture else {}),
            "methods": list(self.methods),
            "assumes": list(self.basis.assumed),
        }


@dataclass(frozen=True, eq=False, repr=False)
class Equilibria(Result):
    design: Design
    contests: tuple[Contest, ...]
    when: tuple[str, ...]
    size: int
    banned: tuple[str, ...]
    basis: Basis
    mixed: bool = False
    bombard: int | None = None

    @property
    def leaves_out(self) -> str:
        return MIXED_LEAVES_OUT if self.mixed else LEAVES_OUT

    @property
    def methods(self) -> list[Method]:
        return sorted({method for contest in self.contests for method in contest.methods})

    @property
    def never_built(self) -> tuple[str, ...]:
        """The units that contend somewhere and are picked nowhere."""
        picks = [pick for contest in self.contests for pick in contest.picks.values()]
        unpicked = {pick.id for pick in picks} - {pick.id for pick in picks if pick.high}
        return tuple(unit for unit in self.design.units if unit in unpicked)

    def as_json(self) -> dict[str, Any]:
        armies = [
            {"industry": contest.industry, "theatre": contest.theatre} | one.as_json()
            for contest in self.contests
            if contest.mixture
            for one in contest.mixture.armies
        ]
        return {
            "mixed": self.mixed,
            **({"armies": armies, "bombard": self.bombard} if self.mixed else {}),
            "when": list(self.when),
            "size": self.size,
            "banned": list(self.banned),
            "contests": [contest.as_json() for contest in self.contests],
            "never_built": list(self.never_built),
            "methods": self.methods,
            "solver": SOLVER,
            "leaves_out": self.leaves_out,
            "assumes": list(self.basis.assumed),
        }
