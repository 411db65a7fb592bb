"""What one army gains against another that costs the same."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from math import floor, fsum
from typing import NamedTuple

from balance.combat.fight import Fight, Fighter
from balance.combat.outcome import SIDES, Method
from balance.combat.trials import Trial, Trials
from balance.design.design import Design
from balance.design.errors import TooLarge
from balance.design.numbers import Number

# Up to this many hits in the whole roster, fights are few and small enough for fractions.
_EXACT_ROSTER, _EXACT_SIZE = 250, 20_000


class OneType(NamedTuple):
    unit: str
    size: int


class _PricedTrial(NamedTuple):
    trial: Trial
    prices_read: Mapping[str, Number]


def metagame_trials(design: Design) -> Trials:
    hits = sum(design.values.get(f"{unit}.{design.system.hits_stat}", 1) for unit in design.units)
    return Trials(design, _EXACT_SIZE if hits <= _EXACT_ROSTER else 0)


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
class EqualBudgets:
    """Fights armies of one type each, and notes the values and the methods that it used.

    The contests of one design share `trials` and `fought`.
    """

    design: Design
    when: tuple[str, ...]
    size: int
    trials: Trials
    fought: dict[tuple[OneType, OneType, tuple[str, ...]], _PricedTrial] = field(
        default_factory=dict
    )
    reads: dict[str, None] = field(default_factory=dict)
    methods: set[Method] = field(default_factory=set)

    def price(self, unit: str) -> Number:
        reading = self.design.recording()
        price = self.design.system.price(reading, unit)
        self.reads.update(dict.fromkeys(reading.read()))
        return price

    def can_attack(self, attacker: str, defender: str) -> bool:
        prices = {unit: self.price(unit) for unit in (attacker, defender)}
        trial = self._trial(OneType(attacker, 1), OneType(defender, 1), prices)
        return any(trial.lost.get("defender", ()))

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
                sides = OneType(attacker, attackers), OneType(defender, defenders)
                if not (trial := self._trial(*sides, prices)).refusal:
                    lost, destroyed = (fsum(trial.lost[side]) for side in SIDES)
                    net = destroyed * prices[defender] - lost * prices[attacker]
                    gain += float(chance * other_chance) * net
        return gain

    def _trial(self, attackers: OneType, defenders: OneType, prices: Mapping[str, Number]) -> Trial:
        stat = self.design.system.cost_stat
        costs = {f"{unit}.{stat}": price for unit, price in prices.items() if stat}
        known = self.fought.get((attackers, defenders, self.when))
        # A fight serves at every price, unless the combat rule itself reads one.
        if known is None or any(costs[path] != was for path, was in known.prices_read.items()):
            trial = self._fight(self.design.trying(costs), attackers, defenders)
            known = _PricedTrial(
                trial, {path: costs[path] for path in costs if path in trial.reads}
            )
            self.fought[attackers, defenders, self.when] = known
        self.reads.update(dict.fromkeys(known.trial.reads))
        if not known.trial.refusal:
            self.methods.add(known.trial.method)
        return known.trial

    def _fight(self, design: Design, *armies: OneType) -> Trial:
        attackers, defenders = ((Fighter(one.unit),) * one.size for one in armies)
        try:
            return self.trials.run_in(design, Fight(attackers, defenders, self.when), losses=True)
        except TooLarge:
            sides = " against ".join(f"{one.size:,} × {design.name(one.unit)}" for one in armies)
            advice = "Use a smaller size, ban one of them, or bring their prices closer."
            raise TooLarge(f"Equal budgets buy {sides}, too large a fight. {advice}") from None
