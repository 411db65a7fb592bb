"""A repair in the making, and the effort that it takes to explain, counted in sentences."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import log

import numpy as np

from balance.analysis.retune.keep.columns import Follower, Group, StatColumn
from balance.analysis.retune.keep.curves import Curve
from balance.analysis.retune.keep.fitting import Array, Values
from balance.analysis.retune.moves import Value
from balance.design.design import Design

# Extra sentences' worth for: a value that the documents give, the square of a column's change in
# logs, a single value's change in logs, every rank in a column being lost, and one rank swapped.
STATED, COLUMN_SIZE, SINGLE_SIZE, TIES, SWAP = 0.5, 10.0, 2.0, 12.0, 0.15
# And for columns that share a move but are no natural set, each of them, and each that is no stat.
ODD_SET, EACH_COLUMN, EACH_DETAIL = 0.6, 0.15, 0.5
# And for the log of a whole factor on one column, in place of its size. Dividing is cheaper.
WHOLE_FACTOR, SHRINKING = 2.0, 0.9

FEW_SENTENCES, _EACH_TOO_MANY = 12, 6


def is_stated(design: Design, path: str) -> bool:
    return design.source(path).provenance != "assumed"


@dataclass(frozen=True)
class ColumnMove:
    """It is `odd` if its columns are not a set that a designer would name, such as the attacks."""

    columns: Group
    curve: Curve
    odd: bool = field(default=False, compare=False)

    @cached_property
    def numbers(self) -> Array:
        """The new value of each path, in the columns' order."""
        return np.concatenate([column.snapped(self.curve(column.array)) for column in self.columns])

    @cached_property
    def own_values(self) -> dict[str, Value]:
        moved = (c.changes(c.snapped(self.curve(c.array))) for c in self.columns)
        return {path: value for changes in moved for path, value in changes.items()}

    @cached_property
    def followers(self) -> dict[str, Value]:
        """The new values of what is counted in these columns' units."""
        found: dict[str, Value] = {}
        for column in self.columns:
            for follower in column.followers:
                own = follower.column
                found |= own.changes(own.snapped(self._followed(column, follower)))
        return found

    def _followed(self, leader: StatColumn, follower: Follower) -> Array:
        numbers, per = follower.column.array, follower.mark.per
        if follower.mark.is_rate:
            return numbers * self.curve(leader.array).sum() / leader.array.sum()
        start = self.curve(follower.base / per) if follower.base else 0
        return per * (self.curve((numbers + follower.base) / per) - start)

    @property
    def values(self) -> dict[str, Value]:
        return self.own_values | self.followers

    @cached_property
    def _before(self) -> Array:
        return np.concatenate([column.array for column in self.columns])

    @cached_property
    def ties(self) -> float:
        """The share of ranks lost. A curve never swaps two units, but rounding can equal them."""
        return 1 - len(set(self.numbers.tolist())) / len(set(self._before.tolist()))

    @property
    def makes_sense(self) -> bool:
        """Hits are not counted as other stats are, so they share only a straight line with them."""
        with_hits = len(self.columns) > 1 and any(column.is_hits for column in self.columns)
        return not with_hits or self.curve.power == 1

    @property
    def _keeps_ratios(self) -> bool:
        """Multiplied or divided by a whole number with no rounding, a table reads as it did."""
        factor = self.curve.factor
        is_whole = self.curve == Curve(factor) and round(max(factor, 1 / factor), 9) % 1 == 0
        return is_whole and bool(np.allclose(self.numbers, factor * self._before))

    @cached_property
    def effort(self) -> float:
        size = COLUMN_SIZE * np.mean(np.log(self.numbers / self._before) ** 2)
        words = 1 + self.curve.intricacy
        if self.odd:
            details = [column for column in self.columns if column.kind == "detail"]
            words += ODD_SET + EACH_COLUMN * len(self.columns) + EACH_DETAIL * len(details)
        if self._keeps_ratios:
            alone = WHOLE_FACTOR * abs(log(self.curve.factor))
            size = size / 3 if len(self.columns) > 1 else alone
            size *= SHRINKING if self.curve.factor < 1 else 1
        return float(words + size + TIES * self.ties**2)


@dataclass(frozen=True)
class Ceiling:
    """The limits of a law, moved by `factor` to suit rescaled stats."""

    column: StatColumn
    factor: float
    values: Mapping[str, Value]


@dataclass(frozen=True, eq=False)
class RepairPlan:
    """No column is in two `moves`. `singles` are set after them."""

    moves: tuple[ColumnMove, ...] = ()
    ceilings: tuple[Ceiling, ...] = ()
    singles: Mapping[str, Value] = field(default_factory=dict)

    @cached_property
    def by_columns(self) -> dict[str, Value]:
        parts = (*(move.values for move in self.moves), *(one.values for one in self.ceilings))
        return {path: value for part in parts for path, value in part.items()}

    @property
    def values(self) -> dict[str, Value]:
        return {**self.by_columns, **self.singles}

    @property
    def sentences(self) -> int:
        following = [move for move in self.moves if move.followers]
        return len(self.moves) + len(following) + len(self.ceilings) + len(self.singles)

    @property
    def column_effort(self) -> float:
        return sum(move.effort for move in self.moves)

    def effort(self, design: Design) -> float:
        singles = sum(single_effort(design, self.by_columns, *one) for one in self.singles.items())
        limits = self.sentences - len(self.moves) - len(self.singles)
        too_many = max(0, self.sentences - FEW_SENTENCES)
        return self.column_effort + singles + limits + _EACH_TOO_MANY * too_many

    def swapping(self, old: ColumnMove | None, new: ColumnMove | None) -> "RepairPlan":
        moves = [new if move is old else move for move in self.moves] if old else [*self.moves, new]
        return replace(self, moves=tuple(move for move in moves if move and move.own_values))

    def setting(self, path: str, value: Value, design: Design) -> "RepairPlan":
        if value == self.by_columns.get(path, design.values[path]):
            return self.without_single(path)
        return replace(self, singles={**self.singles, path: value})

    def without_single(self, path: str) -> "RepairPlan":
        return replace(self, singles={p: v for p, v in self.singles.items() if p != path})


def single_effort(design: Design, base: Values, path: str, value: Value) -> float:
    """Of setting one value, after column moves that gave `base`."""

    def now(other: str) -> Value:
        return base.get(other, design.values[other])

    start = now(path)
    if value == start:
        return 0
    effort = 1 + SINGLE_SIZE * abs(log(value / start))
    if is_stated(design, path):
        effort += STATED
    if path in design.rule_paths:
        return effort
    field, own = path.partition(".")[2], design.values[path]
    others = (f"{unit}.{field}" for unit in design.units)
    swaps = sum(1 for p in others if (design.values[p] - own) * (now(p) - value) < 0)
    return effort + SWAP * swaps * min(1, 24 / len(design.units))
