"""Strike runs on one target, in whole numbers over one denominator.

It gives the chain's endings many times sooner, since no fraction is reduced until the last.
"""

from collections import defaultdict
from typing import Any

from gmpy2 import lcm, mpq, mpz

from balance.combat.outcome import Ending
from balance.systems.race.battle import Duel, RaceBattle
from balance.systems.race.duel import Hits
from balance.systems.race.sequence import Steps

# By the hits of the next attacker and of the target, and then by those of the attackers behind it.
Weights = dict[Hits, dict[tuple[int, ...], Any]]


def is_raid(battle: RaceBattle) -> bool:
    """Whether every attacker simply makes one run a turn at the only defender, in a fixed order."""
    if not len(battle.defenders) == 1 < len(battle.attackers):
        return False
    is_plain = battle.run_order == "given" and not (battle.salvos[0] or battle.expendable)
    return is_plain and all(duel and duel.limit for (duel,) in battle.duels)


def raid_endings(steps: Steps) -> dict[Ending, Any]:
    """`steps` must be in fractions."""
    battle = steps.battle
    weights: Weights = {(battle.attackers[0], battle.defenders[0]): {battle.attackers[1:]: mpz(1)}}
    whole = mpz(1)
    for _ in range(battle.turns):
        for (duel,) in battle.duels:
            assert duel
            weights, scale = _one_run(steps, duel, weights, whole)
            weights, whole = _next_attacker(weights), whole * scale
    return {
        Ending((first, *rest), (target,)): mpq(weight, whole)
        for (first, target), group in weights.items()
        for rest, weight in group.items()
    }


def _one_run(steps: Steps, duel: Duel, before: Weights, whole: Any) -> tuple[Weights, Any]:
    """The weights after the next attacker's run, and what their denominator has grown by."""
    runs = {hits: steps.duel(duel, hits) if all(hits) else {hits: mpq(1)} for hits in before}
    scale = lcm(*(chance.denominator for ends in runs.values() for chance in ends.values()))
    products = sum(len(runs[hits]) * len(group) for hits, group in before.items())
    steps.budget.count(products)
    steps.budget.surcharge(products, mpq(1, whole), mpq(1, scale))
    after: Weights = defaultdict(lambda: defaultdict(int))
    for hits, group in before.items():
        for end, chance in runs[hits].items():
            if ways := mpz(chance * scale):
                arriving = after[end[0], end[1]]
                for rest, weight in group.items():
                    arriving[rest] += weight * ways
    return after, scale


def _next_attacker(before: Weights) -> Weights:
    """The attacker that has acted goes to the back."""
    after: Weights = defaultdict(dict)
    for (own, target), group in before.items():
        for rest, weight in group.items():
            after[rest[0], target][(*rest[1:], own)] = weight
    return after
