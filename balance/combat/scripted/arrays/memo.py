"""A function of some columns of codes, worked out once for each set of them that turns up."""

from collections.abc import Callable, Sequence

import numpy as np

from balance.combat.scripted.arrays.rows import Array, distinct

_MOST_CELLS = 4_000_000


class Memo:
    """`work_out` gets a row's codes and the row's number, and gives `size` whole numbers.

    Known sets are found in a dense table, with an axis for each column, for as long as it is small.
    """

    def __init__(self, columns: Sequence[int], size: int) -> None:
        self._columns = list(columns)
        self._numbers: dict[tuple[int, ...], int] = {}
        self._results = np.zeros((size, 16), np.int64)
        # For each column, the place of each code on its axis. Place 0 is for codes not yet seen.
        self._places = [np.zeros(1, np.intp) for _ in columns]
        self._table: Array | None = np.zeros([1] * len(columns), np.int32)

    def look_up(
        self, cells: Array, work_out: Callable[[tuple[int, ...], int], Sequence[int]]
    ) -> Array:
        """The results by row: an array of `size` lines."""
        numbers = self._known(cells)
        if not numbers.all():
            missing = np.flatnonzero(numbers == 0)
            block = cells.take(missing, axis=0)[:, self._columns]
            first, group = distinct(block, range(len(self._columns)))
            sets, rows = map(tuple, block[first].tolist()), missing[first].tolist()
            found = self._learn(dict(zip(rows, sets, strict=True)), work_out)
            numbers[missing] = found[group]
            self._enter(block[first], found)
        return self._results.take(numbers, axis=1)

    def _known(self, cells: Array) -> Array:
        if self._table is None:
            return np.zeros(len(cells), np.int32)
        key = None
        for column, places, span in zip(
            self._columns, self._places, self._table.shape, strict=True
        ):
            place = places.take(cells[:, column], mode="clip")
            key = place if key is None else key * span + place
        return self._table.take(np.zeros(len(cells), np.intp) if key is None else key)

    def _learn(
        self, sets: dict[int, tuple[int, ...]], work_out: Callable[..., Sequence[int]]
    ) -> Array:
        numbers, fresh, start = self._numbers, [], len(self._numbers) + 1
        for row, codes in sets.items():
            if codes not in numbers:
                fresh.append(work_out(codes, row))
                numbers[codes] = len(numbers) + 1
        if len(numbers) >= self._results.shape[1]:
            room = np.zeros((len(self._results), len(numbers)), np.int64)
            self._results = np.hstack([self._results, room])
        if fresh:
            self._results[:, start : start + len(fresh)] = np.array(fresh).T
        return np.array([numbers[codes] for codes in sets.values()], np.int32)

    def _enter(self, sets: Array, numbers: Array) -> None:
        if self._table is None:
            return
        shape, where = [], []
        for axis, codes in enumerate(sets.T):
            # The last code is never seen, as larger ones are clipped to it.
            places = np.zeros(max(len(self._places[axis]), codes.max() + 2), np.intp)
            places[: len(self._places[axis])] = self._places[axis]
            span, new = self._table.shape[axis], np.unique(codes[places[codes] == 0])
            places[new] = np.arange(span, span + len(new))
            self._places[axis] = places
            shape.append(span + len(new))
            where.append(places[codes])
        if np.prod(shape, dtype=float) > _MOST_CELLS:
            self._table = None
            return
        if tuple(shape) != self._table.shape:
            table = np.zeros(shape, np.int32)
            table[tuple(map(slice, self._table.shape))] = self._table
            self._table = table
        self._table[tuple(where)] = numbers if where else numbers[0]
