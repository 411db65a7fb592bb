"""A cheap stand-in for the fights, by which thousands of moves are ranked before a few are tried.

A chance is taken as the normal curve of a score, and the score as linear in each value, or in its
root or logarithm. That is close for anything decided by many dice.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csc_array
from scipy.special import boxcox, ndtr, ndtri

from balance.analysis.retune.keep.columns import Group, StatColumn
from balance.analysis.retune.keep.fitting import Array, FittedFights, Values

# Far enough to see past a rule's own rounding.
_PROBE, _PROBE_OF_A_SHARE = 1.2, 0.1
_SURE = 1e-5
_BENDS = (0, 0.5, 1)


def _scores(chances: Array) -> Array:
    return ndtri(np.clip(chances, _SURE, 1 - _SURE))


def _bent(numbers: Array, bend: float) -> Array:
    return numbers if bend == 1 else boxcox(numbers, bend)


class Slopes:
    """How each row's score moves with each value near `values`, from a probe up and one down."""

    def __init__(
        self,
        fitting: FittedFights,
        columns: Sequence[StatColumn],
        values: Values,
        *,
        both_ways: bool,
    ) -> None:
        self.fitting, self.bends = fitting, dict[StatColumn, float]()
        self.slopes: dict[StatColumn, Any] = {}
        readers, centre = fitting.readers(), _scores(fitting.at(values))
        for column in columns:
            start = self.numbers((column,), values)
            ends = list(_probes(column, start, both_ways=both_ways))
            rises = [self._rises(column, values, end, readers, centre) for end in ends]
            bends = _BENDS if column.array.min() > 0 else (1,)
            fits = {bend: _fit(start, ends, rises, bend) for bend in bends}
            self.bends[column] = bend = min(fits, key=lambda bend: round(fits[bend][1], 6))
            self.slopes[column] = csc_array(fits[bend][0])

    def _rises(
        self,
        column: StatColumn,
        values: Values,
        end: Array,
        readers: dict[str, list[int]],
        centre: Array,
    ) -> Array:
        """The change in each row's score as each path alone goes to its `end`."""
        rises, paths = np.zeros((len(centre), len(end))), list(column.values)
        for batch in _apart([readers.get(path, []) for path in paths]):
            probe = {paths[place]: column.typed(end[place]) for place in batch}
            if self.fitting.out_of_time:
                break
            change = np.nan_to_num(_scores(self.fitting.at({**values, **probe})) - centre)
            for place in batch:
                rows = readers[paths[place]]
                rises[rows, place] = change[rows]
        return rises

    @staticmethod
    def numbers(group: Group, values: Values) -> Array:
        return np.array([values.get(p, v) for c in group for p, v in c.values.items()], float)

    def scores(self, values: Values) -> Array:
        return _scores(self.fitting.at(values))

    def errors(self, scores: Array, group: Group, start: Array, trying: Array) -> Array:
        """Each row's weighted error in points, for each row of numbers in `trying`."""
        moved, first = np.repeat(scores[:, None], len(trying), axis=1), 0
        for column in group:
            part, bend = slice(first, first + len(column.values)), self.bends[column]
            moved += (
                self.slopes[column] @ (_bent(trying[:, part], bend) - _bent(start[part], bend)).T
            )
            first = part.stop
        errors = ndtr(moved) - self.fitting.before[:, None]
        return 100 * np.sqrt(self.fitting.weights)[:, None] * errors

    def misfits(self, scores: Array, group: Group, start: Array, trying: Array) -> Array:
        return np.linalg.norm(self.errors(scores, group, start, trying), axis=0).round(6)

    def misfits_alone(self, scores: Array, column: StatColumn, start: Array, ends: Array) -> Array:
        """For each path of a column, the misfit if it alone went to its number in `ends`."""
        fitting, slopes, bend = self.fitting, self.slopes[column].tocoo(), self.bends[column]
        rows, steps = slopes.row, (_bent(ends, bend) - _bent(start, bend))[slopes.col]
        now = fitting.weights * (ndtr(scores) - fitting.before) ** 2
        then = (
            fitting.weights[rows]
            * (ndtr(scores[rows] + slopes.data * steps) - fitting.before[rows]) ** 2
        )
        changes = np.bincount(slopes.col, then - now[rows], len(start))
        return (100 * np.sqrt(np.maximum(0, now.sum() + changes))).round(6)


def _probes(column: StatColumn, start: Array, *, both_ways: bool) -> Iterator[Array]:
    distance = np.maximum(column.step, np.abs(start) * (_PROBE - 1))
    if column.step < 1 or column.neutral:
        distance = np.maximum(column.step, distance / 2)
    if column.is_share:
        distance = np.maximum(distance, np.minimum(_PROBE_OF_A_SHARE, np.abs(start) / 2))
    up, down = column.snapped(start + distance), column.snapped(start - distance / _PROBE)
    if both_ways:
        yield from (up, down)
    else:
        yield np.where(up == start, down, up)


def _fit(start: Array, ends: list[Array], rises: list[Array], bend: float) -> tuple[Array, float]:
    """The least-squares slopes through the probes, and how badly they miss."""
    steps = [_bent(end, bend) - _bent(start, bend) for end in ends]
    pairs = list(zip(steps, rises, strict=True))
    spread = np.maximum(sum(step**2 for step in steps), 1e-18)
    slopes = sum(step * rise for step, rise in pairs) / spread
    return slopes, float(sum(np.abs(slopes * step - rise).sum() for step, rise in pairs))


def _apart(rows: Sequence[Sequence[int]]) -> list[list[int]]:
    """Batches of places that share no row, so that one trial probes a whole batch."""
    batches: list[tuple[set[int], list[int]]] = []
    for place, own in enumerate(rows):
        if not own:
            continue
        if not (batch := next((b for b in batches if b[0].isdisjoint(own)), None)):
            batches.append(batch := (set(), []))
        batch[0].update(own)
        batch[1].append(place)
    return [places for _, places in batches]
