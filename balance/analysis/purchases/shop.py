"""The search for the army with the best score that a budget can buy."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations_with_replacement, islice
from math import inf

from balance.analysis.purchases.armies import Army, counts
from balance.combat.fight import Fighter
from balance.design.numbers import Chance, Number

_MOST_TRIED = 150
_SHORTLIST = 5
_LEADERS = 5


@dataclass
class Shop:
    """`prices` run from the cheapest, which is also the order in which an army is listed."""

    prices: dict[str, Number]
    budget: Number
    scorer: Callable[[Army], Chance]
    tried: dict[Army, Chance] = field(default_factory=dict)

    def search(self) -> bool:
        """Try armies beyond those tried already. True if that was every way to spend in full."""
        every = list(islice(self.full_spends(list(self.prices), {}), _MOST_TRIED + 1))
        if len(every) > _MOST_TRIED:
            self.climb(_LEADERS)
            return False
        self.best(every)
        return True

    def of_one_type(self) -> list[Army]:
        return [self.army({unit: int(self.budget // p)}) for unit, p in self.prices.items()]

    def army(self, bought: Mapping[str, int]) -> Army:
        return tuple(Fighter(unit) for unit in self.prices for _ in range(bought.get(unit, 0)))

    def left(self, bought: Mapping[str, int]) -> Number:
        return self.budget - sum(self.prices[unit] * many for unit, many in bought.items())

    def score(self, army: Army) -> Chance:
        if army not in self.tried:
            self.tried[army] = self.scorer(army)
        return self.tried[army]

    def full_spends(self, units: list[str], bought: dict[str, int]) -> Iterator[Army]:
        """Every purchase that leaves too little for one more unit."""
        most = int(self.left(bought) // self.prices[units[-1]])
        if len(units) == 1:
            yield self.army(bought | {units[0]: most})
            return
        for many in range(most + 1):
            yield from self.full_spends(units[:-1], bought | {units[-1]: many})

    def filled(self, bought: Mapping[str, int], *fillers: str) -> Army:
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
                yield self.filled(bought)
                yield from (self.filled(bought, filler) for filler in (unit, *counts(army)))

    def trades(self, army: Army, unit: str) -> Iterator[Army]:
        """Any two units given up, for as many of another as they pay for."""
        held = Counter(counts(army))
        for pair in combinations_with_replacement([one for one in held if one != unit], 2):
            if Counter(pair) <= held:
                yield self.filled(held - Counter(pair), unit)

    def best(self, armies: Iterable[Army]) -> Army:
        return max(armies, key=self.score)

    def leaders(self, most: int) -> list[Army]:
        return sorted(self.tried, key=lambda army: -self.tried[army])[:most]

    def climb(self, leaders: int) -> None:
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
                for army in self.leaders(leaders)
                for unit in units
                if (army, unit) not in explored
            ]:
                army, unit = moves[0]
                explored.add((army, unit))
                self.best([army, *self.swaps(army, unit), *self.trades(army, unit)])

    def promise(self, army: Army, unit: str) -> Chance:
        """The best score that swapping in one of a unit leads to."""
        return max(map(self.score, self.swaps(army, unit)), default=-inf)
