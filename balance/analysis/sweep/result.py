"""A finished sweep."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from balance.analysis.sweep.grid import Axis, values_at
from balance.analysis.sweep.job import Point
from balance.analysis.sweep.measures import Measure, Measurement
from balance.design.numbers import plain
from balance.design.provenance import Basis, merged
from balance.result import Result
from balance.store import exports


@dataclass(frozen=True, eq=False)
class Series:
    """One quantity at every point, in the grid's order, and in the game as it is `today`."""

    measure: Measure
    readings: tuple[Measurement, ...]
    today: Measurement

    @property
    def basis(self) -> Basis:
        return merged(reading.basis for reading in self.readings)

    @property
    def method(self) -> str | None:
        return _method(self.readings)

    @property
    def circular(self) -> tuple[str, ...]:
        """Values that were fitted to this claim and that the sweep leaves where they are."""
        return tuple(dict.fromkeys(path for one in self.readings for path in one.circular))


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Result):
    """`points` holds a reading of each measure at each point, with the last path fastest.

    `variants` names those laid over the game, and `assumed_today` the swept paths whose present
    value is assumed.
    """

    axes: tuple[Axis, ...]
    measures: tuple[Measure, ...]
    points: tuple[Point, ...]
    today: Point
    variants: tuple[str, ...] = ()
    assumed_today: tuple[str, ...] = ()

    @property
    def series(self) -> tuple[Series, ...]:
        columns = zip(*self.points, strict=True)
        return tuple(map(Series, self.measures, columns, self.today))

    @property
    def basis(self) -> Basis:
        """What any point read. The swept paths count as neither assumed nor edited."""
        return merged(reading.basis for point in self.points for reading in point)

    @property
    def method(self) -> str | None:
        """Whether every answer is "exact", or some are "float" or "sampled"; None if none is."""
        return _method(reading for point in self.points for reading in point)

    @property
    def unread(self) -> tuple[str, ...]:
        """The swept paths that no quantity read, and which therefore change nothing."""
        reads = self.basis.reads
        return tuple(axis.path for axis in self.axes if self.method and axis.path not in reads)

    @property
    def gaps(self) -> Counter[str]:
        """How many points lack an answer, by reason."""
        reasons = (dict.fromkeys(one.reason for one in point) for point in self.points)
        return Counter(reason for found in reasons for reason in found if reason)

    def located(self) -> Iterator[tuple[dict[str, Any], Point]]:
        return ((values_at(self.axes, index), point) for index, point in enumerate(self.points))

    def records(self) -> list[dict[str, Any]]:
        """One flat row a point: the paths, the quantities, and then what qualifies each."""
        found = []
        for values, point in self.located():
            row = {p: ", ".join(map(str, v)) if type(v) is tuple else v for p, v in values.items()}
            readings = list(zip(self.measures, point, strict=True))
            row |= {measure.name: plain(one.value) for measure, one in readings}
            for measure, one in readings:
                fields = _as_json(measure, one) | {"assumes": " ".join(one.basis.assumed)}
                row |= {f"{measure.name} {k}": fields[k] for k in _QUALIFIERS if k in fields}
            found.append(row)
        return found

    def save_csv(self, file: str | PathLike[str], *, force: bool = False) -> Path:
        """Write the rows of `.table()`. `force` lets it replace a file that is not a sweep's."""
        path = Path(file)
        exports.check_target(path, [".csv"], force=force)
        exports.write_csv(path, self.records())
        return path

    def save_plot(self, file: str | PathLike[str], *, force: bool = False) -> Path:
        """Write the plot as PNG, SVG or PDF. `force` lets it replace a file that is not a plot."""
        path = Path(file)
        exports.check_target(path, exports.PICTURES, force=force)
        exports.write_picture(path, self._picture(path.suffix[1:].lower()))
        return path

    def as_json(self) -> dict[str, Any]:
        basis = self.basis
        return {
            "paths": [{"path": a.path, "values": a.values, "today": a.today} for a in self.axes],
            "quantities": [_described(series) for series in self.series],
            "points": [
                {
                    "at": values,
                    "results": {
                        measure.name: _as_json(measure, one)
                        for measure, one in zip(self.measures, point, strict=True)
                    },
                }
                for values, point in self.located()
            ],
            "method": self.method,
            "assumes": list(basis.assumed),
            "edited": list(basis.edited),
            "variants": list(self.variants),
            "unread": list(self.unread),
            "gaps": [{"reason": reason, "points": count} for reason, count in self.gaps.items()],
        }


_QUALIFIERS = ("low", "high", "verdict", "margin", "method", "assumes", "reason")


def _method(readings: Iterable[Measurement]) -> str | None:
    used = {reading.method for reading in readings}
    return next((method for method in ("sampled", "float", "exact") if method in used), None)


def _as_json(measure: Measure, one: Measurement) -> dict[str, Any]:
    fields = {"value": plain(one.value), "method": one.method, "reason": one.reason}
    if one.interval:
        fields |= {"low": one.interval[0], "high": one.interval[1]}
    if measure.claim:
        limits = list(map(plain, one.limits))
        fields |= {"verdict": one.verdict, "margin": plain(one.margin), "limits": limits}
    return fields


def _described(series: Series) -> dict[str, Any]:
    measure, claim = series.measure, series.measure.claim
    return {
        "name": measure.name,
        "formula": measure.formula,
        "stated": claim.stated if claim else None,
        "threshold": claim.threshold if claim else None,
        "today": plain(series.today.value),
        "method": series.method,
        "assumes": list(series.basis.assumed),
        "circular": list(series.circular),
    }
