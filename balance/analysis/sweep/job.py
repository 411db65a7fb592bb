"""The work of a sweep. Every way of running it ends in `Job.point`, so all agree."""

from dataclasses import dataclass, field, replace
from typing import ClassVar

from balance.analysis.sweep.grid import Axis, size, values_at
from balance.analysis.sweep.measures import Measure, Measurement, read, reason
from balance.claims.book import Book
from balance.design.design import Design
from balance.design.errors import BadInput
from balance.design.provenance import Basis

Point = tuple[Measurement, ...]


@dataclass(frozen=True, eq=False)
class Job:
    noun: ClassVar[str] = "sweep"

    design: Design
    book: Book
    measures: tuple[Measure, ...]
    axes: tuple[Axis, ...]
    _bases: dict[Basis, Basis] = field(init=False, default_factory=dict)

    def __len__(self) -> int:
        return size(self.axes)

    def point(self, index: int) -> Point:
        try:
            design = self.design.edit(values_at(self.axes, index))
        except BadInput as error:
            return (Measurement(reason=reason(error)),) * len(self.measures)
        return tuple(self._slim(read(design, self.book, measure)) for measure in self.measures)

    def _slim(self, reading: Measurement) -> Measurement:
        """A swept value is the sweep's own, neither assumed nor edited. Points share a basis."""
        swept = {axis.path for axis in self.axes}

        def fixed(paths: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(path for path in paths if path not in swept)

        whole = reading.basis
        basis = Basis(whole.reads, fixed(whole.assumed), fixed(whole.edited))
        shared = self._bases.setdefault(basis, basis)
        return replace(reading, basis=shared, circular=fixed(reading.circular))
