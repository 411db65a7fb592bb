"""A game's numbers as searches and sliders see them: each moves in whole steps."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from math import gcd
from typing import TYPE_CHECKING, Any

from balance.design.own_stats import MOST, OwnStat

if TYPE_CHECKING:
    from balance.design.design import Design

PERCENT = Fraction(1, 100)
# A workbook's 1/3 has sixteen places, and nobody tunes by the last of them.
_MOST_PLACES = 6


@dataclass(frozen=True)
class Stat:
    """A number on a unit that a designer tunes, by `step`. A `percent` of 0.75 reads as 75%."""

    label: str
    least: int
    most: int
    step: Fraction = Fraction(1)
    percent: bool = False


def is_number(value: Any) -> bool:
    return type(value) in (int, float)


def exact(value: int | float) -> Fraction:
    """The number as it was typed: 0.7 is 7/10."""
    return Fraction(str(value))


def held(value: Fraction) -> int | float:
    """The inverse of `exact`."""
    return value.numerator if value.denominator == 1 else float(value)


def as_typed(design: "Design", path: str, value: int | float) -> str:
    """A number for some path as its designer would write it: 75% for a percentage."""
    unit, _, name = path.partition(".")
    own = design.schema.own.get(name)
    if own and own.kind == "percent" and f"{unit}.id" in design:
        return f"{held(exact(value) * 100)}%"
    return str(value)


def finest_place(values: Iterable[int | float]) -> Fraction:
    """
    >>> finest_place([3, 1.5, 0.25]), finest_place([20, 30.0])
    (Fraction(1, 100), Fraction(1, 1))
    """
    powers = (Decimal(str(v)).normalize().as_tuple().exponent for v in set(values))
    places = max((-int(power) for power in powers), default=0)
    return Fraction(1, 10 ** min(max(places, 0), _MOST_PLACES))


def common_step(first: Fraction, second: Fraction) -> Fraction:
    """The largest step that reaches both from 0."""
    whole = gcd(first.numerator * second.denominator, second.numerator * first.denominator)
    return Fraction(whole, first.denominator * second.denominator)


def stat_of(own: OwnStat, label: str, column: list[int | float], step: float | None) -> Stat:
    """A declared stat. Its column shows its step, and whether it is a chance or can be negative."""
    percent = own.kind == "percent"
    finest = min(finest_place(column), PERCENT) if percent else finest_place(column)
    least, most = own.least, own.most
    if most == MOST and finest < 1 and max(column) <= 1:
        most = 1
    if least == -MOST:
        least = 0 if min(column) >= 0 else -most
    return Stat(label, least, most, finest if step is None else exact(step), percent)
