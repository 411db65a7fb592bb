"""A battle too large to solve, fought many times over with seeded dice."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from balance.combat.outcome import Outcome
from balance.engine.ordered import Budget
from balance.systems.stack.battle import Battle
from balance.systems.stack.dice import Roll
from balance.systems.stack.forces import Force
from balance.systems.stack.outcomes import Endings, Outcomes
from balance.systems.stack.rounds import OPENING, Rounds

SAMPLING_WORK = 2_000_000
TRIALS, LEAST_TRIALS, SEED = 10_000, 30, 1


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
    return Outcome(endings.start, weights, "sampled", trials, SEED)
