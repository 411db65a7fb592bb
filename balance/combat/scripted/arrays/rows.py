"""Many paths at once: a row of whole numbers for each, and its chance."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_DENSE = 1 << 16
_MIXERS = np.random.default_rng(0).integers(1, 1 << 62, 4096) | 1


class Unsuited(Exception):
    """Arrays cannot play this fight, or would be slower than playing it state by state."""


class Rows(NamedTuple):
    cells: Array
    weights: Array

    def chosen(self, which: Array) -> "Rows":
        return Rows(self.cells.take(which, axis=0), self.weights.take(which))

    def merged(self, columns: Sequence[int]) -> "Rows":
        """Rows that agree in these columns become one."""
        first, group = distinct(self.cells, columns)
        if len(first) == len(group):
            return self
        return Rows(self.cells.take(first, axis=0), np.bincount(group, self.weights, len(first)))


def joined(parts: Sequence[Rows]) -> Rows:
    if len(parts) == 1:
        return parts[0]
    cells, weights = zip(*parts, strict=True)
    return Rows(np.concatenate(cells), np.concatenate(weights))


def distinct(cells: Array, columns: Sequence[int]) -> tuple[Array, Array]:
    """One row for each set of values in some columns, and the number of each row's set.

    Very seldom one set gets two numbers. Two sets never get one.

    >>> [part.tolist() for part in distinct(np.array([[7, 1], [5, 1], [7, 2]]), [0])]
    [[1, 2], [1, 0, 1]]
    """
    if len(columns) > len(_MIXERS):
        raise Unsuited
    if not columns or len(cells) == 1:
        return np.zeros(1, np.intp), np.zeros(len(cells), np.intp)
    block = cells.T[list(columns)]
    lows = block.min(axis=1)
    spans = (block.max(axis=1).astype(np.int64) - lows + 1).tolist()
    varying = [index for index, span in enumerate(spans) if span > 1]
    if not varying:
        return np.zeros(1, np.intp), np.zeros(len(cells), np.intp)
    size, key = 1, np.zeros(len(cells), np.intp)
    for index in varying:
        size *= spans[index]
    if size > max(_DENSE, 4 * len(cells)):
        return _sorted_out(block[varying])
    for index in varying:
        key = key * spans[index] + (block[index] - lows[index])
    table = np.full(size, -1, np.int32)
    table[key] = np.arange(len(cells))
    present = np.flatnonzero(table >= 0)
    first = table[present]
    table[present] = np.arange(len(present))
    return first, table[key]


def _sorted_out(block: Array) -> tuple[Array, Array]:
    """Sorting by a hash brings equal rows together; they are then compared in full."""
    hashes = np.zeros(block.shape[1], np.int64)
    for column, mixer in zip(block, _MIXERS, strict=False):
        hashes += column * mixer
    order = np.argsort(hashes)
    ranked = block.take(order, axis=1)
    is_new = np.ones(len(order), bool)
    is_new[1:] = (ranked[:, 1:] != ranked[:, :-1]).any(axis=0)
    group = np.empty(len(order), np.intp)
    group[order] = np.cumsum(is_new) - 1
    return order[is_new], group


def spread(starts: Array, counts: Array) -> Array:
    """Runs of consecutive numbers, one after another.

    >>> spread(np.array([10, 3]), np.array([2, 3])).tolist()
    [10, 11, 3, 4, 5]
    """
    ends = np.cumsum(counts)
    numbers: Array = np.repeat(starts - ends + counts, counts) + np.arange(counts.sum())
    return numbers
