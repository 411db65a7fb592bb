"""Playing with real dice: the seed, the number of trials, and how far a sample can be trusted."""

from collections import Counter
from collections.abc import Callable, Mapping
from math import fsum, inf, sqrt
from typing import Generic

from balance.design.errors import TooLarge
from balance.engine.budget import Budget
from balance.engine.chain import State, Transition, dead_ends

SEED = 1
TRIALS, LEAST_TRIALS = 10_000, 30
# Intervals reach this many standard errors each way, which covers 95%.
_ERRORS = 1.96
# A fight of this many steps may be endless. Finding out may take `_LOOK` work for each of them.
_LONG, _LOOK = 200, 50

Interval = tuple[float, float]


class Walker(Generic[State]):
    """Plays single fights. `step` runs on real dice, and so gives one branch, or none at the end.

    `every_way` is the same step in floats. With it, an endless fight is noticed and ends as in
    `absorb`; without it, or if the states are too many to list, it uses up the budget.
    """

    def __init__(
        self,
        step: Transition[State],
        budget: Budget,
        every_way: Callable[[Budget], Transition[State]] | None = None,
    ) -> None:
        self._step, self._budget, self._every_way = step, budget, every_way
        self._dead_ends: set[State] = set()
        self._patience = _LONG

    def play(self, start: State) -> State:
        state, path = start, [start]
        while not (self._dead_ends and state in self._dead_ends):
            branch = next(iter(self._step(state)), None)
            if branch is None:
                break
            self._budget.charge(1)
            state = branch[0]
            if self._every_way:
                path.append(state)
                if len(path) > self._patience and self._is_endless(state, self._every_way):
                    return next(passed for passed in path if passed in self._dead_ends)
        return state

    def _is_endless(self, state: State, every_way: Callable[[Budget], Transition[State]]) -> bool:
        allowed = min(self._patience * _LOOK, self._budget.left / 2)
        look = Budget(allowed)
        try:
            self._dead_ends |= dead_ends(state, every_way(look), look)
        except TooLarge:
            look.left = 0
        self._budget.charge(allowed - look.left)
        if state not in self._dead_ends:
            self._patience *= 4
        return state in self._dead_ends


def sample(trial: Callable[[], State], budget: Budget) -> Counter[State]:
    """As many trials as half the budget pays for: a wide interval is better than a refusal.

    The other half is kept so that no trial is cut short, which would favour short fights.
    """
    seen: Counter[State] = Counter()
    reserve = budget.left / 2 if budget.left < inf else 0
    for played in range(TRIALS):
        if played >= LEAST_TRIALS and budget.left <= reserve:
            break
        seen[trial()] += 1
    return seen


def chance_interval(seen: float, trials: int) -> Interval:
    """The 95% Wilson interval of a chance.

    >>> [round(end, 4) for end in chance_interval(0.5, 100)]
    [0.4038, 0.5962]
    """
    pull = _ERRORS**2 / trials
    reach = sqrt(pull * seen * (1 - seen) + pull**2 / 4)
    low, high = ((seen + pull / 2 + way * reach) / (1 + pull) for way in (-1, 1))
    return max(0.0, low), min(1.0, high)


def mean_interval(seen: Mapping[float, float], trials: float, limits: Interval) -> Interval:
    """The 95% interval of a mean, from the share of the trials that gave each value.

    `limits` are the least and most that one trial could give. A value too rare to have been seen
    may lie at either, so trials that all agree do not give an interval of no width.

    >>> [round(end, 3) for end in mean_interval({0: 0.5, 10: 0.5}, 100, (0, 10))]
    [3.998, 6.002]
    """
    mean = fsum(value * share for value, share in seen.items())
    variance = fsum((value - mean) ** 2 * share for value, share in seen.items())
    ends = min(limits[0], *seen), max(limits[1], *seen)
    return interval_around(mean, variance / max(trials - 1, 1), trials, ends)


def interval_around(mean: float, variance: float, trials: float, limits: Interval) -> Interval:
    """As `mean_interval`, given the variance of the mean itself."""
    error = _ERRORS * sqrt(variance)
    unseen = _ERRORS**2 / (trials + _ERRORS**2)
    least, most = limits
    down, up = (sqrt(error**2 + (unseen * gap) ** 2) for gap in (mean - least, most - mean))
    return float(max(least, mean - down)), float(min(most, mean + up))
