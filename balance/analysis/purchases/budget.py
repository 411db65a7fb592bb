"""The army that a budget should buy to beat, or to hold off, a given enemy."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement, islice
from typing import Any, NamedTuple

from balance.analysis.purchases.buys import MOST_OFFERS
from balance.analysis.purchases.trial import (
    MOST_UNITS,
    Army,
    Effort,
    Trial,
    attacks,
    counts,
    on_offer,
    price_of,
    read_army,
)
from balance.combat.fight import Fighter, Words, read_conditions
from balance.combat.outcome import Method
from balance.combat.system import MOST_PRICE
from balance.design.design import Design
from balance.design.errors import NoAnswer, TooLarge, whole
from balance.design.numbers import Chance, Number, amount, plain
from balance.design.provenance import Basis
from balance.result import Result

_MOST_TRIED = 150
_SHORTLIST = 5
_LEADERS = 5
_SHOWN = 5


class Purchase(NamedTuple):
    army: Army
    price: Number
    chance: Chance


@dataclass(frozen=True, eq=False, repr=False)
class BestBuy(Result):
    """`purchases` are the best tried, best first, and `plain` the best of one type alone.

    It is `proven` if every way to spend the budget in full was tried.
    """

    design: Design
    budget: int
    enemy: Army
    when: tuple[str, ...]
    defending: bool
    industry: int | None
    purchases: tuple[Purchase, ...]
    plain: Purchase
    proven: bool
    tried: int
    method: Method
    basis: Basis

    def as_json(self) -> dict[str, Any]:
        def told(one: Purchase) -> dict[str, Any]:
            return {
                "army": counts(one.army),
                "price": plain(one.price),
                "chance": float(one.chance),
            }

        return {
            "purchases": [told(one) for one in self.purchases],
            "one_type": told(self.plain),
            "status": "best" if self.proven else "best_found",
            "tried": self.tried,
            "method": self.method,
            "assumes": list(self.basis.assumed),
        }


@dataclass
class _Shop:
    """`prices` run from the cheapest, which is also the order in which an army is listed."""

    prices: dict[str, Number]
    budget: int
    trial: Trial
    tried: dict[Army, Chance]

    def army(self, bought: Mapping[str, int]) -> Army:
        return tuple(Fighter(unit) for unit in self.prices for _ in range(bought.get(unit, 0)))

    def left(self, bought: Mapping[str, int]) -> Number:
        return self.budget - sum(self.prices[unit] * many for unit, many in bought.items())

    def chance(self, army: Army) -> Chance:
        self.tried[army] = self.trial.chance(army)
        return self.tried[army]

    def full_spends(self, units: list[str], bought: dict[str, int]) -> Iterator[Army]:
        """Every purchase that leaves too little for one more unit."""
        most = int(self.left(bought) // self.prices[units[-1]])
        if len(units) == 1:
            yield self.army(bought | {units[0]: most})
            return
        for many in range(most + 1):
            yield from self.full_spends(units[:-1], bought | {units[-1]: many})

    def _filled(self, bought: Mapping[str, int], *fillers: str) -> Army:
        """With the change spent on each filler in turn, and then on the cheapest unit."""
        filled = dict(bought)
        for unit in (*fillers, next(iter(self.prices))):
            filled[unit] = filled.get(unit, 0) + int(self.left(filled) // self.prices[unit])
        return self.army(filled)

    def swaps(self, army: Army, unit: str) -> Iterator[Army]:
        """One more of a unit, paid for by giving up some of one type, with the change spent."""
        for sold in (one for one in counts(army) if one != unit):
            bought = counts(army)
            bought[unit] = bought.get(unit, 0) + 1
            while self.left(bought) < 0 and bought[sold]:
                bought[sold] -= 1
            if self.left(bought) >= 0:
                yield self._filled(bought)
                yield from (self._filled(bought, filler) for filler in (unit, *counts(army)))

    def trades(self, army: Army, unit: str) -> Iterator[Army]:
        """Any two units given up, for as many of another as they pay for."""
        held = Counter(counts(army))
        for pair in combinations_with_replacement([one for one in held if one != unit], 2):
            if Counter(pair) <= held:
                yield self._filled(held - Counter(pair), unit)

    def best(self, armies: Iterable[Army]) -> Army:
        return max(armies, key=self.chance)

    def leaders(self, most: int) -> list[Army]:
        return sorted(self.tried, key=lambda army: -self.tried[army])[:most]

    def climb(self) -> None:
        """Try swaps from each of the leading armies, until none of them has any left to try.

        Several lead, because prices are lumpy: the way to a better army often passes a worse one.
        """
        explored, screened = set[tuple[Army, str]](), None
        while (leader := self.leaders(1)[0]) != screened:
            screened = leader
            ranked = sorted(self.prices, key=lambda unit: -self.promise(leader, unit))
            units = dict.fromkeys([*counts(leader), *ranked[:_SHORTLIST]])
            while moves := [
                (army, unit)
                for army in self.leaders(_LEADERS)
                for unit in units
                if (army, unit) not in explored
            ]:
                army, unit = moves[0]
                explored.add((army, unit))
                self.best([army, *self.swaps(army, unit), *self.trades(army, unit)])

    def promise(self, army: Army, unit: str) -> Chance:
        """The best chance that swapping in one of a unit leads to."""
        return max(map(self.chance, self.swaps(army, unit)), default=Fraction(0))


def best_buy(
    design: Design,
    budget: int,
    enemy: Words,
    *,
    when: Words,
    defending: bool,
    industry: int | None,
    ban: Words,
) -> BestBuy:
    reading, effort = design.recording(), Effort()
    whole("budget", budget, 1, MOST_PRICE)
    foe, conditions = read_army(design, enemy, "enemy"), read_conditions(design, when)
    offered = (
        (unit, design.system.price(reading, unit))
        for unit in on_offer(reading, foe, industry, ban)
        if defending or attacks(reading, unit, foe)
    )
    prices = {unit: p for unit, p in sorted(offered, key=lambda one: one[1]) if p <= budget}
    if not prices:
        raise NoAnswer(f"No unit that could fight this enemy is on offer for {amount(budget)}.")
    if len(prices) > MOST_OFFERS:
        raise TooLarge(f"Up to {MOST_OFFERS} units are compared. Ban some, or lower industry.")
    if budget // min(prices.values()) > MOST_UNITS:
        raise TooLarge(f"This budget buys over {MOST_UNITS} units. Use a smaller one.")
    shop = _Shop(prices, budget, Trial(reading, foe, conditions, defending, effort), {})
    alone = shop.best([shop.army({unit: int(budget // p)}) for unit, p in prices.items()])
    every = list(islice(shop.full_spends(list(prices), {}), _MOST_TRIED + 1))
    if proven := len(every) <= _MOST_TRIED:
        shop.best(every)
    else:
        shop.climb()
    if shop.tried.keys() <= shop.trial.refusals.keys():
        raise shop.trial.refusals[alone]
    found = {army: Purchase(army, price_of(reading, army), p) for army, p in shop.tried.items()}
    best = sorted(found.values(), key=lambda one: (-one.chance, one.price))[:_SHOWN]
    return BestBuy(
        design=design,
        budget=budget,
        enemy=foe,
        when=conditions,
        defending=defending,
        industry=industry,
        purchases=tuple(best),
        plain=found[alone],
        proven=proven,
        tried=len(found),
        method=effort.method,
        basis=reading.basis(),
    )
