"""Solves a battle exactly if it is small, else in floats, else by sampling."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

from balance.core.chain import Budget, absorb, exact_price
from balance.core.errors import TooLarge
from balance.core.numbers import quick
from balance.core.outcome import Outcome
from balance.systems.stack.battle import Army, Battle
from balance.systems.stack.dice import Roll
from balance.systems.stack.forces import Force
from balance.systems.stack.outcomes import Endings, EveryWay, Outcomes
from balance.systems.stack.rounds import OPENING, Rounds
from balance.systems.stack.sequence import sequence

# Each size is the attackers' hits times the defenders'. One round keeps fractions short.
EXACT_SIZE, EXACT_SIZE_OF_ONE_ROUND, FLOAT_SIZE = 200, 2_500, 250_000
EXACT_DICE, FLOAT_DICE = 200, 20_000
# Work is counted, not timed, in units of about a microsecond.
EXACT_WORK, FLOAT_WORK, SAMPLING_WORK = 150_000, 5_000_000, 2_000_000
TRIALS, LEAST_TRIALS, SEED = 10_000, 30, 1
_CACHED_UNITS = 60


def solve(battle: Battle) -> Outcome:
    small = battle.attacker.size + battle.defender.size <= _CACHED_UNITS
    return _remembered(battle) if small else _solve(battle)


def _solve(battle: Battle) -> Outcome:
    size = sum(battle.attacker.hits) * sum(battle.defender.hits)
    dice = max(map(_dice, (battle.attacker, battle.defender)))
    dice += sum(one.ships * one.dice for one in battle.shelling)
    if size <= (EXACT_SIZE_OF_ONE_ROUND if battle.rounds == 1 else EXACT_SIZE):
        with suppress(TooLarge):
            if dice <= EXACT_DICE:
                return exactly(battle)
    if size <= FLOAT_SIZE and dice <= FLOAT_DICE:
        with suppress(TooLarge):
            return in_floats(battle)
    return sampled(battle)


_remembered = lru_cache(maxsize=4096)(_solve)


def _dice(army: Army) -> int:
    """At least as many dice as the army can roll at once."""
    extra = sum(abs(rule.bonus) for rule in army.helps if rule.effects & {"roll", "aaRoll"})
    kinds = (army.kinds[kind] for kind in army.order)
    return sum(max(kind.dice, kind.gun.shots if kind.gun else 0) + extra for kind in kinds)


def exactly(battle: Battle, work: float = EXACT_WORK) -> Outcome:
    budget = Budget(work, exact_price)
    rounds = Rounds(battle, budget.charge)
    luck = EveryWay(quick(1), lambda die, side: quick(die.strength) / die.sides)
    finals = absorb(sequence(Outcomes(rounds, luck)), luck.one, budget)
    endings = Endings(rounds)
    weights = endings.gathered(((a, d), weight) for (_, a, d), weight in finals.items())
    return Outcome(endings.start, weights, "exact")


def in_floats(battle: Battle, work: float = FLOAT_WORK) -> Outcome:
    from balance.systems.stack.matrix import Flow  # Small battles do without numpy.

    rounds = Rounds(battle, Budget(work).charge)
    flow, endings = Flow(rounds), Endings(rounds)
    weights = endings.gathered(flow.run().items())
    return Outcome(endings.start, weights, "float", trimmed=flow.trimmed)


class _OneWay:
    """Real dice, from a seeded generator."""

    one = 1

    def __init__(self) -> None:
        import numpy as np

        self.rng = np.random.default_rng(SEED)

    def hits(self, roll: Roll, side: int) -> list[tuple[int, int]]:
        scored = (
            self.rng.binomial(n, die.chance(die.strength / die.sides)) for die, n in roll.dice
        )
        return [(roll.sure + int(sum(scored)), 1)]

    def picks(self, sizes: Sequence[int], count: int) -> list[tuple[Any, int]]:
        return [(self.rng.multivariate_hypergeometric(sizes, count).tolist() if sizes else [], 1)]


def sampled(battle: Battle, work: float = SAMPLING_WORK) -> Outcome:
    """The largest sample that the budget allows: a wide interval is better than a refusal."""
    # A trial is never cut short, which would favour the short battles.
    budget = Budget(2 * work)
    rounds = Rounds(battle, budget.charge)
    outcomes = Outcomes(rounds, _OneWay(), remember=False)
    seen: Counter[tuple[Force, Force]] = Counter()
    trials = 0
    while trials < TRIALS and (budget.left > work or trials < LEAST_TRIALS):
        stage, (attacker, defender) = OPENING, (side.start for side in rounds.sides)
        while move := rounds.move(stage, attacker, defender):
            budget.charge(20)
            ((attacker, defender, _),) = outcomes.of(move, attacker, defender)
            stage = move.then
        seen[attacker, defender] += 1
        trials += 1
    endings = Endings(rounds)
    weights = endings.gathered((forces, count / trials) for forces, count in seen.items())
    return replace(Outcome(endings.start, weights, "sampled"), trials=trials, seed=SEED)
