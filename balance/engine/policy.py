"""Exact if the budget allows, else in floats, else sampled, else refused."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random
from typing import Any, Generic, Literal, NamedTuple

from balance.design.errors import TooLarge
from balance.engine.budget import TOO_LARGE, Budget, long_exact_price
from balance.engine.chain import State, Transition, absorb
from balance.engine.luck import Luck, RealDice, in_floats, in_fractions
from balance.engine.sampling import SEED, Walker, sample

Method = Literal["exact", "float", "sampled"]
# A rule gives its step for a source of luck, and charges its own work to the budget.
Rule = Callable[[Luck, Budget], Transition[State]]


@dataclass(frozen=True)
class Solution(Generic[State]):
    """The weight of each final state. `trials` and `seed` are set only if it is sampled.

    If `trimmed`, states too unlikely to show in any figure were left out.
    """

    weights: Mapping[State, Any]
    method: Method
    trials: int | None = None
    seed: int | None = None
    trimmed: bool = False


# A way to solve gives its weights, or a whole solution if it has more to say.
Way = Callable[[], Mapping[State, Any] | Solution[State]]


def best_method(
    *,
    exact: Way[State] | None,
    floats: Way[State] | None,
    sampled: Callable[[], Counter[State]] | None,
) -> Solution[State]:
    """The first way that is offered and does not raise TooLarge. `sampled` counts from SEED."""
    refusal = TOO_LARGE
    ways: dict[Method, Way[State] | None] = {"exact": exact, "float": floats}
    for method, way in ways.items():
        if way:
            try:
                found = way()
                return found if isinstance(found, Solution) else Solution(found, method)
            except TooLarge as error:
                refusal = str(error)
    if not sampled:
        raise TooLarge(refusal)
    seen = sampled()
    trials = seen.total()
    return Solution({end: times / trials for end, times in seen.items()}, "sampled", trials, SEED)


class Allowance(NamedTuple):
    """The work that each method may do. 0 leaves a method out."""

    exact: float = 400_000
    floats: float = 3_000_000
    sampled: float = 2_000_000


def solve(start: State, rule: Rule[State], work: Allowance | None = None) -> Solution[State]:
    """Where a rule ends, by the best method that the allowance pays for.

    >>> from fractions import Fraction
    >>> def tug_of_war(luck, budget):
    ...     pulls = lambda: luck.chance(Fraction(2, 5))
    ...     return lambda n: [(n + 1 if won else n - 1, p) for won, p in pulls() if 0 < n < 6]
    >>> str(solve(3, tug_of_war).weights[6])
    '8/35'
    """
    allowed = work or Allowance()

    def exact() -> dict[State, Any]:
        budget = Budget(allowed.exact, long_exact_price)
        luck = in_fractions(budget)
        return absorb(start, rule(luck, budget), luck.one, budget)

    def floats() -> dict[State, Any]:
        budget = Budget(allowed.floats)
        return absorb(start, rule(in_floats(budget), budget), 1.0, budget)

    def sampled() -> Counter[State]:
        budget = Budget(allowed.sampled)
        dice = walker(rule, Random(SEED), budget)
        return sample(lambda: dice.play(start), budget)

    return best_method(
        exact=exact if allowed.exact else None,
        floats=floats if allowed.floats else None,
        sampled=sampled if allowed.sampled else None,
    )


def walker(rule: Rule[State], random: Random, budget: Budget) -> Walker[State]:
    """Plays a rule with the generator given: `walker(...).play(start)` is one fight's end."""
    step = rule(RealDice(random, budget), budget)
    return Walker(step, budget, lambda look: rule(in_floats(look), look))
