"""The metagame among mixed armies: add the best replies to an equilibrium until none gains."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from math import ceil, fsum
from statistics import median_low
from typing import NamedTuple

from balance.analysis.metagame.zero_sum import ZeroSum
from balance.analysis.purchases.armies import Army, attacks, counts
from balance.analysis.purchases.shop import Shop
from balance.combat.fight import Fight
from balance.combat.guns import bombarding, guns_among
from balance.combat.outcome import SIDES
from balance.combat.trials import SECOND, Trial, Trials
from balance.design.errors import TooLarge
from balance.design.numbers import Number

# A reply must gain this share of the budget to count, or more where it could be noise.
LEAST_GAIN, LEAST_SAMPLED_GAIN = 0.001, 0.01
MOST_IN_ARMY = 100
_REPLIES_A_ROUND = 2
_SLOW_FIGHT, _CUT, _MIX = SECOND // 4, 0.7, 3


class BothLosses(NamedTuple):
    """By type, the units' worth that each of two armies loses, averaged over both seats."""

    own: Mapping[str, float]
    other: Mapping[str, float]


@dataclass
class MixedArmies:
    """Armies of these units on one budget. `prices` run from the cheapest, as an army fights."""

    trials: Trials
    prices: dict[str, Number]
    budget: Number
    when: tuple[str, ...]
    bombard: int | None
    can_attack: Callable[[str, str], bool]
    _attacks: dict[tuple[Army, Army], BothLosses] = field(default_factory=dict)

    def payoff(self, army: Army, other: Army) -> float:
        """Price destroyed less price lost, as a share of the budget."""
        if army == other:
            return 0.0
        losses = self.losses(army, other)
        return (self._priced(losses.other) - self._priced(losses.own)) / float(self.budget)

    def against(self, mix: Mapping[Army, float], army: Army) -> float:
        return fsum(rate * self.payoff(army, other) for other, rate in mix.items())

    def losses(self, army: Army, other: Army) -> BothLosses:
        attacking, defending = self._attack(army, other), self._attack(other, army)
        return BothLosses(
            _mean(attacking.own, defending.other), _mean(attacking.other, defending.own)
        )

    def price_of(self, army: Army) -> Number:
        return sum(self.prices[one.unit] for one in army)

    def _priced(self, lost: Mapping[str, float]) -> float:
        return fsum(many * float(self.prices[unit]) for unit, many in lost.items())

    def _attack(self, attackers: Army, defenders: Army) -> BothLosses:
        if (attackers, defenders) not in self._attacks:
            by_type: list[dict[str, float]] = [{}, {}]
            if fought := self._fought(attackers, defenders):
                fight, trial = fought
                for side, lost in zip(SIDES, by_type, strict=True):
                    for one, share in zip(fight.side(side), trial.lost[side], strict=True):
                        lost[one.unit] = lost.get(one.unit, 0) + float(share)
            self._attacks[attackers, defenders] = BothLosses(*by_type)
        return self._attacks[attackers, defenders]

    def _fought(self, attackers: Army, defenders: Army) -> tuple[Fight, Trial] | None:
        """If the rules forbid the whole attack, it is made by and on the units that can meet."""
        design = self.trials.design
        armed = {unit for unit in counts(attackers) if attacks(design, unit, defenders)}
        fight = Fight(tuple(one for one in attackers if one.unit in armed), defenders, self.when)
        whole = self._run(fight)
        if whole or not armed:
            return whole
        pairs = [(a, d) for a in armed for d in counts(defenders) if self.can_attack(a, d)]
        marching = tuple(one for one in attackers if any(one.unit == a for a, _ in pairs))
        exposed = tuple(one for one in defenders if any(one.unit == d for _, d in pairs))
        return self._run(replace(fight, attackers=marching, defenders=exposed))

    def _run(self, fight: Fight) -> tuple[Fight, Trial] | None:
        design = self.trials.design
        if not fight.attackers:
            return None
        # Guns with nobody to assault for them have to charge.
        if self.bombard and len(guns_among(design, fight)) < len(fight.attackers):
            fight = bombarding(design, fight, self.bombard)
        trial = self.trials.run_in(design, fight, losses=True)
        return None if trial.refusal else (fight, trial)


def _mean(first: Mapping[str, float], second: Mapping[str, float]) -> dict[str, float]:
    return {unit: (first.get(unit, 0) + second.get(unit, 0)) / 2 for unit in (*first, *second)}


def default_budget(prices: Sequence[Number], size: int) -> int:
    """Twice `size` of the middle unit, or the dearest with `size` of the cheapest if that is more.

    It is at most ten times `size` of the cheapest, since large armies are slow to fight.

    >>> default_budget([3, 4, 5, 10, 12], size=3), default_budget([1, 1, 500], size=3)
    (30, 30)
    """
    wanted = max(2 * size * median_low(prices), max(prices) + size * min(prices))
    return ceil(min(wanted, min(10 * size, MOST_IN_ARMY) * min(prices)))


def lightened(armies: MixedArmies) -> MixedArmies:
    """On a smaller budget, if a fight between mixed armies is too slow to search with."""
    trials, cheapest = armies.trials, min(armies.prices.values())
    while armies.budget > (smaller := ceil(armies.budget * _CUT)) >= 2 * cheapest:
        shop, some = Shop(armies.prices, armies.budget, lambda army: 0), list(armies.prices)[:_MIX]
        share = armies.budget / len(some)
        army = shop.filled({unit: int(share // armies.prices[unit]) for unit in some}, *some[::-1])
        work, methods = trials.work, set(trials.methods)
        armies.losses(army, army)
        if trials.work - work <= _SLOW_FIGHT:
            break
        trials.methods = methods
        prices = {unit: price for unit, price in armies.prices.items() if price <= smaller}
        armies = replace(armies, budget=smaller, prices=prices)
    return armies


class Settled(NamedTuple):
    """`status` is "proven" if every army was tried as a reply, and "stopped" if work ran out."""

    game: ZeroSum[Army]
    status: str
    tried: int


def settle(armies: MixedArmies, work: float) -> Settled:
    shop = partial(Shop, armies.prices, armies.budget)
    empty = shop(lambda army: 0)
    plain = [empty.filled(counts(army)) for army in empty.of_one_type()]
    payoffs, searches, status = {plain[0]: {plain[0]: 0.0}}, [], "stopped"
    with armies.trials.limited(work):
        while status == "stopped":
            searches.append(shop(partial(armies.against, ZeroSum(payoffs).mix)))
            replies, proven = _best_replies(searches[-1], plain, list(payoffs), armies.trials)
            for army in replies:
                row = {other: armies.payoff(army, other) for other in payoffs}
                for other, gain in row.items():
                    payoffs[other][army] = -gain
                payoffs[army] = row | {army: 0.0}
            if not replies:
                status = "proven" if proven else "best_found"
    if status == "stopped" and len(payoffs) == 1:
        raise TooLarge("These armies take too long to fight. Use a smaller budget or size.")
    tried = {army for search in searches for army in search.tried}
    return Settled(ZeroSum(payoffs), status, len(tried))


def _best_replies(
    shop: Shop, plain: Sequence[Army], known: Sequence[Army], trials: Trials
) -> tuple[list[Army], bool]:
    """The search widens only while it finds no gain. Also tells if it tried every army."""

    def gaining() -> list[Army]:
        best = (army for army in shop.leaders(_REPLIES_A_ROUND) if army not in known)
        least = LEAST_SAMPLED_GAIN if trials.method == "sampled" else LEAST_GAIN
        return [army for army in best if shop.tried[army] > least]

    shop.best([*known, *plain])
    if not gaining():
        shop.climb(leaders=1)
    proven = not gaining() and shop.search() and trials.method != "sampled"
    return gaining(), proven
