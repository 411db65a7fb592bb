"""The win chance that one more point buys in each stat, and the stats that break the game."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from fractions import Fraction
from statistics import fmean
from typing import Any, Literal

from balance.combat.fight import Words
from balance.design.design import Design
from balance.design.errors import unknown
from balance.design.numbers import plain
from balance.design.provenance import Basis
from balance.mechanics.point_buy.field import Build, Field, named_units
from balance.mechanics.point_buy.immunity import Immunity, immunity
from balance.result import Result

# A stat this many times better or worse than the average point is unfairly priced.
UNFAIR = 2
NOTHING = 1e-9

Verdict = Literal["overpowered", "fair", "weak", "idle"]


@dataclass(frozen=True)
class StatWorth:
    """`gains` is the rise in each unit's score. `fair_price` buys as much as the average point."""

    stat: str
    price: Fraction
    gains: Mapping[str, float]
    fair_price: float | None
    immunity: Immunity | None
    budget: Fraction

    @property
    def gain(self) -> float:
        return fmean(self.gains.values())

    @property
    def verdict(self) -> Verdict:
        if self.fair_price is None:
            return "idle"
        if self.fair_price >= UNFAIR * self.price:
            return "overpowered"
        return "weak" if self.fair_price * UNFAIR <= self.price else "fair"

    @property
    def immunity_is_affordable(self) -> bool:
        return self.immunity is not None and self.immunity.value * self.price <= self.budget

    @property
    def breaks(self) -> bool:
        return self.verdict == "overpowered" or self.immunity_is_affordable


@dataclass(frozen=True, eq=False, repr=False)
class PointWorth(Result):
    """`rate` is what the average point that the units have bought gains, and `budget` what the
    middle unit spends. `unread` are the stats that play no part in these fights.
    """

    design: Design
    units: tuple[str, ...]
    opponents: tuple[str, ...]
    when: tuple[str, ...]
    stats: tuple[StatWorth, ...]
    unread: tuple[str, ...]
    rate: float
    budget: Fraction
    basis: Basis

    def __getitem__(self, stat: str) -> StatWorth:
        known = {one.stat: one for one in self.stats}
        if stat not in known:
            raise unknown("stat in these fights", stat, known)
        return known[stat]

    @property
    def breakers(self) -> tuple[str, ...]:
        return tuple(one.stat for one in self.stats if one.breaks)

    def as_json(self) -> dict[str, Any]:
        stats = [
            {"stat": one.stat, "price": plain(one.price), "gain": one.gain}
            | {"fair_price": one.fair_price, "verdict": one.verdict, "breaks": one.breaks}
            | {"immunity": one.immunity and asdict(one.immunity), "gains": dict(one.gains)}
            for one in self.stats
        ]
        return {
            "stats": stats,
            "breakers": list(self.breakers),
            "unread": list(self.unread),
            "units": list(self.units),
            "against": list(self.opponents),
            "when": list(self.when),
            "method": "float",
            "assumes": list(self.basis.assumed),
        }


def gain(field: Field, build: Build, stat: str, points: int) -> float:
    raised = min(build[stat] + points, field.design.stats[stat].most)
    change = field.score({**build, stat: raised}) - field.score(build)
    return change if abs(change) > NOTHING else 0.0


def worth(
    design: Design, units: Words = (), *, against: Words = (), when: Words = ()
) -> PointWorth:
    field, chosen = Field(design, when, against), named_units(design, units)
    builds = {unit: field.build_of(unit) for unit in chosen}
    gains = {
        stat: {unit: gain(field, build, stat, 1) for unit, build in builds.items()}
        for stat in field.stats
    }
    means = {stat: fmean(by_unit.values()) for stat, by_unit in gains.items()}
    held = {stat: sum(build[stat] for build in builds.values()) for stat in field.stats}
    helping = {stat: points for stat, points in held.items() if means[stat] > 0}
    # Priced at this rate, the units together cost what they do today.
    if not (helping and field.spent(helping)):
        helping = dict.fromkeys(helping, 1)
    bought = sum(means[stat] * points for stat, points in helping.items())
    rate = bought / float(field.spent(helping) or len(helping) or 1)
    budget, plainest = field.usual_budget(), min(builds.values(), key=field.score)
    stats = [
        StatWorth(
            stat,
            field.price(stat),
            gains[stat],
            means[stat] / rate if stat in helping else None,
            immunity(field, plainest, stat),
            budget,
        )
        for stat in sorted(field.stats, key=lambda stat: -means[stat])
    ]
    unread = tuple(stat for stat in design.stats if stat not in field.stats)
    return PointWorth(
        design, chosen, field.opponents, field.when, tuple(stats), unread, rate, budget, field.basis
    )
