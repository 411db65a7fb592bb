"""The work of a sweep. Every way of running it ends in `Job.point`, so all agree."""

import pickle
import threading
import zlib
from collections.abc import Generator
from dataclasses import dataclass, field, replace
from functools import lru_cache

from balance.analysis.sweep.grid import Axis, values_at
from balance.analysis.sweep.measures import Measure, Reading, read, reason
from balance.claims.book import Book
from balance.design.design import Design
from balance.design.errors import BadInput
from balance.design.provenance import Basis

Point = tuple[Reading, ...]
Finished = Generator[tuple[range, list[Point]], None, None]

# Enough batches to keep every worker busy to the end, and the progress bar moving.
_BATCHES_EACH = 16
_LARGEST_BATCH = 200

# Dask runs batches on threads, and pydantic builds its models lazily without a lock.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True, eq=False)
class Job:
    design: Design
    book: Book
    measures: tuple[Measure, ...]
    axes: tuple[Axis, ...]
    _bases: dict[Basis, Basis] = field(init=False, default_factory=dict)

    def point(self, index: int) -> Point:
        try:
            design = self.design.edit(values_at(self.axes, index))
        except BadInput as error:
            return (Reading(reason=reason(error)),) * len(self.measures)
        return tuple(self._slim(read(design, self.book, measure)) for measure in self.measures)

    def _slim(self, reading: Reading) -> Reading:
        """A swept value is the sweep's own, neither assumed nor edited. Points share a basis."""
        swept = {axis.path for axis in self.axes}

        def fixed(paths: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(path for path in paths if path not in swept)

        whole = reading.basis
        basis = Basis(whole.reads, fixed(whole.assumed), fixed(whole.edited))
        shared = self._bases.setdefault(basis, basis)
        return replace(reading, basis=shared, circular=fixed(reading.circular))

    def packed(self) -> bytes:
        return zlib.compress(pickle.dumps((self.design, self.book, self.measures, self.axes)))


def batches(points: range, workers: int) -> list[range]:
    step = max(1, min(_LARGEST_BATCH, len(points) // (workers * _BATCHES_EACH)))
    return [points[start : start + step] for start in range(0, len(points), step)]


def work_on(batch: range, packed: bytes) -> list[Point]:
    """What a worker runs."""
    with _ONE_AT_A_TIME:
        return list(map(_unpacked(packed).point, batch))


@lru_cache(maxsize=2)
def _unpacked(packed: bytes) -> Job:
    return Job(*pickle.loads(zlib.decompress(packed)))
