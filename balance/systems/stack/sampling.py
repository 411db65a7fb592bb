"""A battle too large to solve, fought many times over with seeded dice."""

from collections import Counter
from collections.abc import Sequence
from random import Random

import numpy as np

from balance.engine.budget import Budget
from balance.engine.chain import Branches
from balance.engine.luck import Draw, RealDice, Tries
from balance.engine.sampling import SEED, Walker, sample
from balance.systems.stack.battle import StackBattle
from balance.systems.stack.endings import Endings, Finish
from balance.systems.stack.outcomes import Outcomes
from balance.systems.stack.rounds import Rounds, State

# What rolling a step costs, on top of taking it.
_ROLLING = 18


class _Handfuls(RealDice):
    """Real dice, where any number of one kind take no longer to roll than one."""

    def __init__(self) -> None:
        super().__init__(Random(SEED))
        self._bulk = np.random.default_rng(SEED)

    def successes(self, tries: Tries) -> Draw[int]:
        return [(int(sum(self._bulk.binomial(count, float(die)) for count, die in tries)), 1)]

    def split(self, sizes: Sequence[int], count: int) -> Draw[Sequence[int]]:
        return [(self._bulk.multivariate_hypergeometric(sizes, count).tolist() if sizes else [], 1)]


def sampled(battle: StackBattle, work: float) -> Counter[Finish]:
    budget = Budget(work)
    outcomes = Outcomes(Rounds(battle, budget.charge), _Handfuls(), remember=False)

    def step(state: State) -> Branches[State]:
        branches = list(outcomes.step(state))
        budget.charge(_ROLLING * len(branches))
        return branches

    walker = Walker(step, budget)
    return Counter(Endings(battle).gathered(sample(lambda: walker.play(outcomes.start), budget)))
