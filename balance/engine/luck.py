"""Sources of luck. A rule written against `Luck` runs in any kind of number, or with real dice."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, combinations_with_replacement, groupby
from math import comb, factorial, inf, prod
from random import Random
from typing import Any, Protocol, TypeVar

from gmpy2 import mpq

from balance.engine.budget import Budget

T = TypeVar("T")
# Values with their weights. Lists are shared between calls, so never change one.
Draw = Sequence[tuple[T, Any]]
# Groups of tries: how many, and the chance of each.
Tries = tuple[tuple[int, Any], ...]


class Luck(Protocol):
    """Each draw lists all that can happen with its weight, or else the one thing that did.

    A chance is a rational from 0 to 1, or whatever else `EveryWay.weight` and `float` both take.
    """

    one: Any

    def chance(self, p: Any) -> Draw[bool]:
        """True with chance `p`."""

    def successes(self, tries: Tries) -> Draw[int]:
        """How many of all the tries succeed."""

    def between(self, low: int, high: int) -> Draw[int]:
        """A whole number from `low` to `high`."""

    def roll(self, count: int, sides: int) -> Draw[int]:
        """The sum of some dice."""

    def dice(self, count: int, sides: int) -> Draw[tuple[int, ...]]:
        """Some dice, highest first."""

    def pick(self, weights: Sequence[Any]) -> Draw[int]:
        """An index, by rational weights that need not sum to 1."""

    def split(self, sizes: Sequence[int], count: int) -> Iterable[tuple[Sequence[int], Any]]:
        """How many come from each group when `count` are picked from them all at random."""


class EveryWay:
    """Lists every result, with weights built by + - * / from `one`. None has weight 0.

    `weight` turns the chance given to `chance` or `successes` into such a number: for a formula,
    its letter. A long list is paid for before it is built, and is built once.

    >>> [(hits, str(weight)) for hits, weight in in_fractions().successes(((2, mpq(1, 3)),))]
    [(0, '4/9'), (1, '4/9'), (2, '1/9')]
    """

    def __init__(
        self, one: Any, weight: Callable[[Any], Any], budget: Budget | None = None
    ) -> None:
        self.one, self.weight, self.budget = one, weight, budget or Budget(inf)
        self._known: dict[tuple[Any, ...], Any] = {}

    def ratio(self, part: int, whole: int) -> Any:
        return part / whole if isinstance(self.one, float) else self.one * part / whole

    def chance(self, p: Any) -> Draw[bool]:
        return self._once(self._chance, p)

    def successes(self, tries: Tries) -> Draw[int]:
        return self._once(self._successes, tries)

    def between(self, low: int, high: int) -> Draw[int]:
        return self._once(self._between, low, high)

    def roll(self, count: int, sides: int) -> Draw[int]:
        return self._once(self._roll, count, sides)

    def dice(self, count: int, sides: int) -> Draw[tuple[int, ...]]:
        return self._once(self._dice, count, sides)

    def pick(self, weights: Sequence[Any]) -> Draw[int]:
        whole = mpq(sum(weights))
        shares = [(index, mpq(weight) / whole) for index, weight in enumerate(weights) if weight]
        return [(index, self.ratio(int(p.numerator), int(p.denominator))) for index, p in shares]

    def split(self, sizes: Sequence[int], count: int) -> Iterator[tuple[Sequence[int], Any]]:
        ways = comb(sum(sizes), count)
        for split in _splits(sizes, count):
            self.budget.charge(1)
            yield split, self.ratio(prod(map(comb, sizes, split)), ways)

    def _once(self, build: Callable[..., Draw[T]], *arguments: Any) -> Draw[T]:
        key = build.__name__, arguments
        draw: Draw[T] | None = self._known.get(key)
        if draw is None:
            draw = self._known[key] = [pair for pair in build(*arguments) if pair[1]]
        return draw

    def _chance(self, p: Any) -> Draw[bool]:
        hit = self.weight(p)
        return [(True, hit), (False, self.one - hit)]

    def _successes(self, tries: Tries) -> Draw[int]:
        self.budget.charge(sum(count for count, _ in tries) ** 2 / 10)
        line = [self.one]
        for count, p in tries:
            hit = self.weight(p)
            for _ in range(count):
                pairs = zip([*line, 0], [0, *line], strict=True)
                line = [same + (fewer - same) * hit for same, fewer in pairs]
        return list(enumerate(line))

    def _between(self, low: int, high: int) -> Draw[int]:
        self.budget.charge(high - low)
        each = self.ratio(1, high - low + 1)
        return [(value, each) for value in range(low, high + 1)]

    def _roll(self, count: int, sides: int) -> Draw[int]:
        self.budget.charge(count * sides * (1 + count / 10))
        ways = [1]
        for _ in range(count):
            below = [0] * sides + list(accumulate(ways + [0] * (sides - 1)))
            ways = [upper - lower for upper, lower in zip(below[sides:], below, strict=False)]
        whole = sides**count
        return [(value, self.ratio(part, whole)) for value, part in enumerate(ways, count)]

    def _dice(self, count: int, sides: int) -> Draw[tuple[int, ...]]:
        self.budget.charge(min(comb(count + sides - 1, count), 10**18) * (1 + count / 2))
        orders, whole, throws = factorial(count), sides**count, []
        for faces in combinations_with_replacement(range(sides, 0, -1), count):
            repeats = prod(factorial(len(list(same))) for _, same in groupby(faces))
            throws.append((faces, self.ratio(orders // repeats, whole)))
        return throws


def in_fractions(budget: Budget | None = None) -> EveryWay:
    return EveryWay(mpq(1), mpq, budget)


def in_floats(budget: Budget | None = None) -> EveryWay:
    return EveryWay(1.0, float, budget)


def _splits(sizes: Sequence[int], count: int) -> Iterator[tuple[int, ...]]:
    if not sizes:
        yield ()
        return
    for first in range(max(0, count - sum(sizes[1:])), min(sizes[0], count) + 1):
        yield from ((first, *rest) for rest in _splits(sizes[1:], count - first))


class RealDice:
    """Each draw is one result, of weight 1, from the generator given."""

    one = 1

    def __init__(self, random: Random, budget: Budget | None = None) -> None:
        self.random, self.budget = random, budget or Budget(inf)

    def chance(self, p: Any) -> Draw[bool]:
        return [(self.random.random() < float(p), 1)]

    def successes(self, tries: Tries) -> Draw[int]:
        scored, random = 0, self.random.random
        for count, p in tries:
            self.budget.charge(count / 10)
            hit = float(p)
            scored += len([None for _ in range(count) if random() < hit])
        return [(scored, 1)]

    def between(self, low: int, high: int) -> Draw[int]:
        return [(self.random.randint(low, high), 1)]

    def roll(self, count: int, sides: int) -> Draw[int]:
        return [(sum(self._throw(count, sides)), 1)]

    def dice(self, count: int, sides: int) -> Draw[tuple[int, ...]]:
        return [(tuple(sorted(self._throw(count, sides), reverse=True)), 1)]

    def pick(self, weights: Sequence[Any]) -> Draw[int]:
        (index,) = self.random.choices(range(len(weights)), [float(one) for one in weights])
        return [(index, 1)]

    def split(self, sizes: Sequence[int], count: int) -> Draw[Sequence[int]]:
        picked = self.random.sample(range(len(sizes)), count, counts=sizes) if count else []
        return [([picked.count(group) for group in range(len(sizes))], 1)]

    def _throw(self, count: int, sides: int) -> list[int]:
        self.budget.charge(count / 10)
        return self.random.choices(range(1, sides + 1), k=count)
