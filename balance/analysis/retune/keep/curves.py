"""The ways in which a designer moves a whole column: a factor, an offset or a power curve."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from balance.analysis.retune.keep.columns import Group
from balance.analysis.retune.keep.fitting import Array

LOGARITHM = 0
POWERS = (LOGARITHM, 1 / 4, 1 / 3, 0.4, 1 / 2, 0.6, 2 / 3, 3 / 4, 0.85, 1.2, 4 / 3, 3 / 2, 2, 3)
_PLAIN_POWERS = (1 / 3, 1 / 2, 1, 2, 3)
_PLAIN_DIGITS = (1, 1.5, 2, 2.5, 3, 4, 5)
_DIGITS = (*_PLAIN_DIGITS, 1.1, 1.2, 1.25, 1.3, 1.4, 1.6, 1.75, 3.5, 4.5, 6, 7, 7.5, 8, 9)
FACTORS = tuple(
    sorted({1 / 3, 2 / 3, *(round(d * 10.0**e, 9) for d in _DIGITS for e in range(-6, 4))})
)
_OFFSETS = (1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 25, 30, 40, 50, 75, 100, 150, 200, 250, 500)
# The most that a column's typical value may grow or shrink.
MOST_GROWTH = 4


@dataclass(frozen=True)
class Curve:
    """`factor * value ** power + offset`, with values counted in units of `neutral`.

    A power of 0 stands for the logarithm to base 2. A negative value is moved by its size.
    """

    factor: float = 1
    power: float = 1
    offset: float = 0
    neutral: int = 1

    def __call__(self, values: Array) -> Array:
        sizes = np.abs(values) / self.neutral
        bent = np.log2(sizes) if self.power == LOGARITHM else sizes**self.power
        return np.sign(values) * self.factor * bent * self.neutral + self.offset

    @property
    def intricacy(self) -> float:
        """What it takes to explain, in sentences, beyond the one that any move takes."""
        effort = 0.0
        if self.power != 1:
            effort += 0.3 if self.power in _PLAIN_POWERS else 0.8
        if not (self.factor in _PLAIN_DIGITS or Fraction(self.factor).denominator == 2):
            effort += 0.1 if self.factor == round(self.factor) else 0.3
        if self.offset and (self.factor, self.power) != (1, 1):
            effort += 0.8
        return effort


def typical(group: Group) -> float:
    return float(np.exp(np.mean(np.log(np.abs(np.concatenate([c.array for c in group]))))))


def simple_curves(group: Group) -> Iterator[Curve]:
    """Every factor, offset and power curve in round numbers that keeps a group near its size."""
    middle, neutrals = typical(group), {column.neutral for column in group}
    if neutral := group[0].neutral if len(neutrals) == 1 else None:
        # A multiplier that changes nothing must go on changing nothing.
        yield from (Curve(power=power, neutral=neutral) for power in POWERS if power != LOGARITHM)
        return
    whole_stats = all(column.kind != "modifier" for column in group)
    for power in (1, *POWERS) if whole_stats else (1,):
        bent = float(Curve(power=power)(middle))
        for factor in FACTORS:
            # A bare square or root is the exact answer to some rules, however far it moves.
            most = MOST_GROWTH**2 if factor == 1 and power in _PLAIN_POWERS else MOST_GROWTH
            if 1 / most <= factor * bent / middle <= most and power != LOGARITHM:
                yield Curve(factor, power)
    step = max(column.step for column in group)
    for offset in (round(count * step, 12) for count in _OFFSETS):
        yield from (Curve(offset=o) for o in (offset, -offset) if -middle < o <= 3 * middle)


def round_curves(group: Group, power: float, factor: float, offset: float) -> Iterator[Curve]:
    """The curves in round numbers that are near a fitted one."""
    middle, step = typical(group), max(column.step for column in group)
    level = float(Curve(factor, power, offset)(middle))
    for near in sorted(FACTORS, key=lambda other: abs(np.log(other / factor)))[:4]:
        steps = round((level - float(Curve(near, power)(middle))) / step)
        for count in (steps - 1, steps, steps + 1):
            yield Curve(near, power, round(count * step, 12))
