"""Figures that are known only within an interval, and formulas of them."""

import ast
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import pairwise, product
from typing import Any, Self

from balance.design.arithmetic import Arithmetic
from balance.design.errors import Lacking, NoAnswer


class Sampled(Fraction):
    """An estimate, with the `ends` of its interval."""

    ends: tuple[Fraction, Fraction]

    @classmethod
    def within(cls, value: Any, *reach: Any) -> Self:
        sampled = cls(value)
        sampled.ends = Fraction(min(value, *reach)), Fraction(max(value, *reach))
        return sampled


def cases(*values: Any) -> Iterator[tuple[Any, ...]]:
    """The values with each sampled one at its ends, at 0, at any other's end, and between those.

    Every operator, function and test is monotone between such points, so they show all it can do.
    """
    numbers = [one for one in values if isinstance(one, int | Fraction)]
    marks = sorted({0, *(end for one in numbers for end in getattr(one, "ends", (one,)))})
    marks += [Fraction(a + b, 2) for a, b in pairwise(marks)]

    def points(one: Any) -> list[Any]:
        if not isinstance(one, Sampled):
            return [one]
        return [mark for mark in marks if one.ends[0] <= mark <= one.ends[1]]

    return product(*map(points, values))


class IntervalArithmetic(Arithmetic):
    """A sampled figure's interval is carried through a formula, which can only widen it.

    `unsure` is set if a comparison could have gone either way.
    """

    sampled = unsure = False

    def number(self, value: Any) -> Any:
        self.sampled |= isinstance(value, Sampled)
        return super().number(value)

    def _carried(self, step: Callable[..., Any], *values: Any) -> Any:
        result = step(*values)
        if not self.sampled or Sampled not in map(type, values):
            return result
        try:
            return Sampled.within(result, *(step(*case) for case in cases(*values)))
        except NoAnswer:
            raise Lacking("It has no value over part of its interval. Play more games.") from None

    def _decided(self, test: Callable[..., bool], *values: Any) -> bool:
        if Sampled in map(type, values):
            self.sampled = True
            self.unsure |= len({test(*case) for case in cases(*values)}) > 1
        return test(*values)

    def operate(self, sign: type, left: Any, right: Any) -> Any:
        operate = super().operate
        return self._carried(lambda *sides: operate(sign, *sides), left, right)

    def apply(self, name: str, value: Any) -> Any:
        apply = super().apply
        return self._carried(lambda one: apply(name, one), value)

    def gather(self, name: str, items: list[Any]) -> Any:
        result = super().gather(name, items)
        if name == "sum" or Sampled not in map(type, items):
            return result
        ends = zip(*(getattr(item, "ends", (item, item)) for item in items), strict=True)
        return Sampled.within(result, *map(min if name == "min" else max, ends))

    def compare(self, comparison: type, left: Any, right: Any) -> bool:
        compare = super().compare
        if comparison in (ast.In, ast.NotIn):
            return self._decided(
                lambda item, *items: compare(comparison, item, items), left, *self.listed(right)
            )
        return self._decided(lambda *sides: compare(comparison, *sides), left, right)

    def truth(self, value: Any) -> bool:
        return self._decided(bool, value)
