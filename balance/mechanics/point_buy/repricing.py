"""Prices at which a point buys about the same in every stat, and a test of them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from statistics import fmean
from typing import Any, Generic, TypeVar

from balance.combat.fight import Words
from balance.design.design import Design
from balance.design.errors import NoAnswer
from balance.design.numbers import Number, plain
from balance.design.provenance import Basis
from balance.design.ranges import legal_range
from balance.mechanics.point_buy.field import Field
from balance.mechanics.point_buy.worth import PointWorth, StatWorth, gain, worth
from balance.result import Result

G = TypeVar("G")

STEP = Fraction(1, 10)


@dataclass(frozen=True)
class NewPrice:
    """The gains are from spending the whole test purse on this stat, at each price.

    A `raised` price is above what one point is worth, or a unit could cheaply be unbeatable.
    """

    stat: str
    path: str
    old: Fraction
    new: Fraction
    old_gain: float
    new_gain: float
    raised: bool


@dataclass(frozen=True, eq=False, repr=False)
class Repricing(Result, Generic[G]):
    """`game` has the new prices, and `unit_prices` each unit's before and after.

    The prices come from single points, so the `purse`, which buys several, is a real test of them.
    """

    game: G
    worth: PointWorth
    prices: tuple[NewPrice, ...]
    purse: int
    unit_prices: Mapping[str, tuple[Number, Number]]
    basis: Basis

    @property
    def spread(self) -> tuple[float, float]:
        """The gap between the best and the worst use of the purse, before and after."""
        old, new = [one.old_gain for one in self.prices], [one.new_gain for one in self.prices]
        return max(old) - min(old), max(new) - min(new)

    def as_json(self) -> dict[str, Any]:
        prices = [
            {"stat": one.stat, "path": one.path, "from": plain(one.old), "to": plain(one.new)}
            | {"gain_before": one.old_gain, "gain_after": one.new_gain, "raised": one.raised}
            for one in self.prices
        ]
        units = [
            {"id": unit, "from": plain(old), "to": plain(new)}
            for unit, (old, new) in self.unit_prices.items()
        ]
        return {
            "prices": prices,
            "purse": self.purse,
            "spread": dict(zip(("before", "after"), self.spread, strict=True)),
            "units": units,
            "method": "float",
            "assumes": list(self.basis.assumed),
        }


def _safe_price(one: StatWorth, budget: Fraction) -> Fraction:
    """The least at which immunity costs half of a usual budget for each seat.

    One point says nothing of this: toughness is worth little until there is a lot of it.
    """
    if not one.immunity:
        return Fraction(0)
    return ceil(budget * len(one.immunity.seats) / 2 / one.immunity.value / STEP) * STEP


def reprice(
    design: Design, as_game: Callable[[Design], G], *, against: Words = (), when: Words = ()
) -> Repricing[G]:
    """A stat that buys nothing in these fights keeps its price: they say nothing about it."""
    measured, field = worth(design, against=against, when=when), Field(design, when, against)
    fair, raised = {}, set()
    for one in measured.stats:
        if one.fair_price is not None:
            price = max(STEP, round(Fraction(one.fair_price) / STEP) * STEP)
            if (least := _safe_price(one, measured.budget)) > price:
                price = least
                raised.add(one.stat)
            dearest = legal_range(design, field.system.price_path(one.stat)).most
            fair[one.stat] = min(price, Fraction(dearest or price))
    if not fair:
        raise NoAnswer("No stat changes the win chance in these fights, so they set no prices.")
    purse, builds = ceil(max(fair.values())), [field.build_of(unit) for unit in measured.units]

    def bought(stat: str, price: Fraction) -> float:
        """What is left over buys that chance of one more point."""
        whole, part = divmod(purse / max(price, STEP), 1)
        shares = [(int(whole), 1 - part), *([(int(whole) + 1, part)] if part else [])]
        return fmean(
            sum(float(share) * gain(field, build, stat, points) for points, share in shares)
            for build in builds
        )

    prices = []
    for stat, new in fair.items():
        old, path = field.price(stat), field.system.price_path(stat)
        gains = bought(stat, old), bought(stat, new)
        prices.append(NewPrice(stat, path, old, new, *gains, stat in raised))
    repriced = design.edit({one.path: plain(one.new) for one in prices})
    units = {
        unit: (design.system.price(field.design, unit), design.system.price(repriced, unit))
        for unit in measured.units
    }
    basis = design.basis([*measured.basis.reads, *field.basis.reads])
    return Repricing(as_game(repriced), measured, tuple(prices), purse, units, basis)
