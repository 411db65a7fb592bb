"""What one army gains against another that costs the same."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from math import floor
from typing import NamedTuple

from balance.combat.casualties import shares_lost
from balance.combat.fight import MAX_SIDE, Fight, Fighter
from balance.combat.outcome import SIDES, Method
from balance.design.design import Design
from balance.design.errors import NoAnswer, TooLarge
from balance.design.numbers import Number

Army = tuple[str, int]


class Clash(NamedTuple):
    """The mean loss of each side, in whole units' worth, and whether the attack can hurt at all."""

    lost: float
    destroyed: float
    hurts: bool
    method: Method


class _Fought(NamedTuple):
    clash: Clash | None
    reads: tuple[str, ...]
    prices_read: Mapping[str, Number]


def budget(first: Number, second: Number, size: int) -> Number:
    """The least that buys `size` of the cheaper unit and one of the dearer.

    >>> budget(60, 78, size=3), budget(60, 372, size=3)
    (180, 372)
    """
    return max(size * min(first, second), first, second)


def bought(funds: Number, price: Number) -> list[tuple[int, Fraction]]:
    """Each count with its chance. What is left over buys that chance of one more unit.

    >>> bought(180, 80)
    [(2, Fraction(3, 4)), (3, Fraction(1, 4))]
    """
    count = Fraction(funds) / Fraction(price)
    whole = floor(count)
    chances = [(whole, 1 - (count - whole)), (whole + 1, count - whole)]
    return [(units, chance) for units, chance in chances if chance]


@dataclass
class Arena:
    """Fights armies of one type each, and notes the values and the methods that it used.

    Arenas of one design may share `fought`.
    """

    design: Design
    when: tuple[str, ...]
    size: int
    fought: dict[tuple[Army, Army, tuple[str, ...]], _Fought] = field(default_factory=dict)
    reads: dict[str, None] = field(default_factory=dict)
    methods: set[Method] = field(default_factory=set)

    def price(self, unit: str) -> Number:
        reading = self.design.recording()
        price = self.design.system.price(reading, unit)
        self.reads.update(dict.fromkeys(reading.read()))
        return price

    def can_attack(self, attacker: str, defender: str) -> bool:
        prices = {unit: self.price(unit) for unit in (attacker, defender)}
        clash = self._clash((attacker, 1), (defender, 1), prices)
        return clash is not None and clash.hurts

    def payoff(self, unit: str, other: str, price: Number | None = None) -> float:
        """Price destroyed less price lost, as a share of the budget, averaged over both seats.

        `price` stands in for the first unit's own.
        """
        if unit == other:
            return 0.0
        prices = {unit: price or self.price(unit), other: self.price(other)}
        funds = budget(prices[unit], prices[other], self.size)
        attacking = self._gain(unit, other, prices, funds)
        return (attacking - self._gain(other, unit, prices, funds)) / (2 * funds)

    def _gain(
        self, attacker: str, defender: str, prices: Mapping[str, Number], funds: Number
    ) -> float:
        gain = 0.0
        for attackers, chance in bought(funds, prices[attacker]):
            for defenders, other_chance in bought(funds, prices[defender]):
                if clash := self._clash((attacker, attackers), (defender, defenders), prices):
                    net = clash.destroyed * prices[defender] - clash.lost * prices[attacker]
                    gain += float(chance * other_chance) * net
        return gain

    def _clash(
        self, attackers: Army, defenders: Army, prices: Mapping[str, Number]
    ) -> Clash | None:
        """None where the attack is not allowed."""
        stat = self.design.system.cost_stat
        costs = {f"{unit}.{stat}": price for unit, price in prices.items() if stat}
        known = self.fought.get((attackers, defenders, self.when))
        # A fight serves at every price, unless the combat rule itself reads one.
        if known is None or any(costs[path] != was for path, was in known.prices_read.items()):
            reading = self.design.trying(costs).recording()
            clash = self._fight(reading, attackers, defenders)
            reads = tuple(reading.read())
            known = _Fought(clash, reads, {path: costs[path] for path in costs if path in reads})
            self.fought[attackers, defenders, self.when] = known
        self.reads.update(dict.fromkeys(known.reads))
        if known.clash:
            self.methods.add(known.clash.method)
        return known.clash

    def _fight(self, design: Design, attackers: Army, defenders: Army) -> Clash | None:
        armies = (attackers, defenders)
        try:
            if max(count for _, count in armies) > MAX_SIDE:
                raise TooLarge
            first, second = ((Fighter(unit),) * count for unit, count in armies)
            fight = Fight(first, second, self.when)
            outcome, _ = design.system.solve(design, fight)
        except TooLarge:
            sides = " against ".join(f"{count:,} × {design.name(unit)}" for unit, count in armies)
            advice = "Use a smaller size, ban one of them, or bring their prices closer."
            raise TooLarge(f"Equal budgets buy {sides}, too large a fight. {advice}") from None
        except NoAnswer:
            return None
        lost, destroyed = (float(sum(shares_lost(design, fight, outcome, s))) for s in SIDES)
        hurts = any(end.defenders != outcome.start.defenders for end in outcome.weights)
        return Clash(lost, destroyed, hurts, outcome.method)
