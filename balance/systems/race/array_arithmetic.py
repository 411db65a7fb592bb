"""A formula's operators over whole arrays of numbers at once, as exactly as over one."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np

from balance.design.arithmetic import Arithmetic

_MOST_BITS = 600


class OneAtATime(Exception):
    """The formula branches, is irrational or may have no value, so arrays cannot do it."""


@dataclass(frozen=True)
class Ratios:
    """Python's integers, which cannot overflow. Each `bottom` is above 0."""

    top: Any
    bottom: Any
    bits: int

    def __iter__(self) -> Iterator[Any]:
        return iter((self.top, self.bottom, self.bits))


def ratios(values: list[Any], places: Any) -> Ratios:
    """The values at some places of a list."""
    if not all(isinstance(value, int | float) for value in values):
        raise OneAtATime
    exact = [Arithmetic().number(value) for value in values]
    tops, bottoms = [one.numerator for one in exact], [one.denominator for one in exact]
    bottom = np.array(bottoms, object)[places] if max(bottoms) > 1 else 1
    bits = max(whole.bit_length() for whole in (*tops, *bottoms))
    return Ratios(np.array(tops, object)[places], bottom, bits)


def _times(left: Any, right: Any) -> Any:
    # Most bottoms are a plain 1, and multiplying by it would cost a pass over the array.
    if type(left) is int and left == 1:
        return right
    return left if type(right) is int and right == 1 else left * right


class ArrayArithmetic(Arithmetic):
    """
    >>> from balance.design.formula import parse
    >>> names = {"A": ratios([1, 2, 7], slice(None)), "D": 2}
    >>> parse("floor(1000 * A / (A + D))").value(names.get, ArrayArithmetic()).top.tolist()
    [333, 500, 777]
    """

    def number(self, value: Any) -> Any:
        if isinstance(value, Ratios):
            return value
        top, bottom = super().number(value).as_integer_ratio()
        return Ratios(top, bottom, max(top.bit_length(), bottom.bit_length()))

    def truth(self, value: Any) -> bool:
        raise OneAtATime

    def listed(self, value: Any) -> tuple[Any, ...]:
        raise OneAtATime

    def compare(self, comparison: type, left: Any, right: Any) -> bool:
        raise OneAtATime

    def operate(self, sign: type, left: Any, right: Any) -> Any:
        (a, b, ours), (c, d, theirs) = self.number(left), self.number(right)
        if sign is ast.Pow:
            power = Fraction(c, d) if type(c) is type(d) is int else -1
            if power not in range(_MOST_BITS // max(1, ours)):
                raise OneAtATime
            return Ratios(a ** int(power), b ** int(power), max(1, ours * int(power)))
        if (bits := ours + theirs + 1) > _MOST_BITS:
            raise OneAtATime
        if sign is ast.Mult:
            return Ratios(_times(a, c), _times(b, d), bits)
        if sign in (ast.Add, ast.Sub):
            first, second = _times(a, d), _times(c, b)
            return Ratios(first + second if sign is ast.Add else first - second, _times(b, d), bits)
        if np.any(c <= 0):
            raise OneAtATime
        quotient = Ratios(_times(a, d), _times(b, c), bits)
        return quotient if sign is ast.Div else self.apply("floor", quotient)

    def gather(self, name: str, items: list[Any]) -> Any:
        def choose(left: Ratios, right: Ratios) -> Ratios:
            lower = self.operate(ast.Sub, left, right).top < 0
            keep = lower if name == "min" else np.logical_not(lower)
            top, bottom = (
                np.where(keep, np.asarray(ours, object), np.asarray(theirs, object))[()]
                for ours, theirs in ((left.top, right.top), (left.bottom, right.bottom))
            )
            return Ratios(top, bottom, max(left.bits, right.bits))

        return super().gather(name, items) if name == "sum" or not items else reduce(choose, items)

    def apply(self, name: str, value: Any) -> Any:
        top, bottom, bits = value
        match name:
            case "floor":
                return Ratios(top // bottom, 1, bits)
            case "ceil":
                return Ratios(-(-top // bottom), 1, bits)
            case "round":
                return Ratios((2 * top + bottom) // (2 * bottom), 1, bits + 1)
            case "abs":
                return Ratios(abs(top), bottom, bits)
        raise OneAtATime
