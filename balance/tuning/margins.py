"""How far each value can move, alone, before a relationship or a law breaks."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import log
from typing import Any

from balance.claims.book import Book
from balance.claims.check import vet_subjects
from balance.core.design import Design
from balance.core.errors import bad_input, quote, unknown
from balance.core.numbers import ceil_div
from balance.core.provenance import Basis
from balance.core.ranges import legal_range
from balance.core.result import Result
from balance.tuning.retune.demands import Demand, demands
from balance.tuning.retune.limits import FACTOR, Limits, Span, span_of, tunable

# Every whole number is tried, since a claim may fail at one and hold at the next; but only so many.
MOST_STEPS = 2000
# No factor moves a zero, so one that is asked for by name is followed this far.
FROM_ZERO = 20


@dataclass(frozen=True)
class Stop:
    """A relationship, a law, or a `limit` on what a legal game is.

    `assumed` says whether it reads an assumed value or has an assumed threshold.
    """

    id: str
    says: str
    kind: str
    assumed: bool


@dataclass(frozen=True)
class End:
    """The last value that is safe. With no `stops`, it is only as far as we looked."""

    value: int
    stops: tuple[Stop, ...] = ()


@dataclass(frozen=True)
class Margin:
    """`mends` gives the nearest value in the range that mends each thing already broken.

    `every_value` is false if the range was too long to try each number in it.
    """

    path: str
    value: int
    low: End
    high: End
    looked: tuple[int, int]
    mends: tuple[tuple[Stop, int], ...]
    every_value: bool

    @property
    def width(self) -> float:
        """The range on a ratio scale, taking each whole number as one wide."""
        return log((self.high.value + 0.5) / max(self.low.value - 0.5, 0.25))

    @property
    def stopped(self) -> bool:
        return bool(self.low.stops or self.high.stops)


@dataclass(frozen=True, eq=False, repr=False)
class Margins(Result):
    """What is `broken` already stops nothing, so a range is where nothing more breaks."""

    design: Design
    margins: tuple[Margin, ...]
    broken: tuple[Stop, ...]
    factor: float
    basis: Basis

    def __getitem__(self, path: str) -> Margin:
        found = {margin.path: margin for margin in self.margins}
        if (path := self.design.path(path)) not in found:
            raise unknown("margin for", path, found)
        return found[path]

    def tightest(self) -> list[Margin]:
        return sorted(self.margins, key=lambda margin: (not margin.stopped, margin.width))

    def as_json(self) -> dict[str, Any]:
        margins = [
            {
                "path": one.path,
                "value": one.value,
                "provenance": self.design.source(one.path).provenance,
                "low": one.low.value,
                "high": one.high.value,
                "below": [stop.id for stop in one.low.stops],
                "above": [stop.id for stop in one.high.stops],
                "looked": list(one.looked),
                "every_value": one.every_value,
                "mends": {stop.id: value for stop, value in one.mends},
            }
            for one in self.margins
        ]
        told = {"margins": margins, "broken": [stop.id for stop in self.broken]}
        return told | {"factor": self.factor, "assumes": list(self.basis.assumed)}


def margins(design: Design, book: Book, *patterns: str, factor: float = FACTOR) -> Margins:
    if not 1 < factor <= 100:
        raise bad_input("factor", f"{factor} is out of range", "Use above 1, and up to 100.")
    vet_subjects(design, book)
    spans = {path: _span(design, path, factor) for path in _chosen(design, patterns)}
    wanted = demands(design, book, Limits(spans))
    broken = [demand for demand in wanted if demand.at({})]
    # What does not read a value today cannot notice that value move alone.
    readers = {path: [demand for demand in wanted if path in demand.reads] for path in spans}
    stops = {demand: _stop(design, book, demand) for demand in wanted}
    basis = design.basis(p for found in readers.values() for one in found for p in one.all_reads)
    found = []
    for path, span in spans.items():
        holding = [demand for demand in readers[path] if demand not in broken]
        ways = range(span.start - 1, span.least - 1, -1), range(span.start + 1, span.most + 1)
        low, high = (_end(path, way, holding, stops) for way in ways)
        safe = sorted(_steps(range(low.value, high.value + 1)), key=lambda v: abs(v - span.start))
        mends = (
            (stops[demand], next((v for v in safe if not demand.at({path: v})), None))
            for demand in readers[path]
            if demand in broken
        )
        mended = tuple((stop, value) for stop, value in mends if value is not None)
        every = max(map(len, ways)) <= MOST_STEPS
        found.append(Margin(path, span.start, low, high, (span.least, span.most), mended, every))
    return Margins(design, tuple(found), tuple(stops[one] for one in broken), factor, basis)


def _chosen(design: Design, patterns: Sequence[str]) -> list[str]:
    stats = tunable(design)
    if not patterns:
        return [path for path in stats if design.values[path]]
    chosen, main = [], {*stats, *design.rule_paths}
    for pattern in patterns:
        numbers = [path for path in design.paths(pattern) if type(design.values[path]) is int]
        if not numbers:
            raise bad_input(
                "", f"{quote(pattern)} is not a whole number", "Name a stat or a modifier."
            )
        # "armour" means the stats that Armour has, not its tier and vision as well.
        chosen += [path for path in numbers if path in main and design.values[path]] or numbers
    return list(dict.fromkeys(chosen))


def _span(design: Design, path: str, factor: float) -> Span:
    value, legal = design.values[path], legal_range(design, path)
    if value <= 0:
        reach = max(FROM_ZERO, -value)
        least = value - reach if legal.least is None else max(legal.least, value - reach)
        return Span(value, least, value + reach if legal.most is None else min(legal.most, reach))
    span = span_of(design, path, Fraction(str(factor)))
    # At least one step each way, so that a 1 is tried at 0.
    least = min(span.least, max(value - 1, legal.least or 0))
    return Span(value, least, max(span.most, min(value + 1, legal.most or value + 1)))


def _stop(design: Design, book: Book, demand: Demand) -> Stop:
    ours = demand.kind == "relationship" and book.claims[demand.id].threshold == "assumed"
    assumed = ours or bool(design.basis(demand.all_reads).assumed)
    return Stop(demand.id, demand.says, demand.kind, assumed)


def _steps(way: range) -> list[int]:
    return [*way[: -1 : max(1, ceil_div(len(way), MOST_STEPS))], *way[-1:]]


def _end(path: str, way: range, holding: list[Demand], stops: dict[Demand, Stop]) -> End:
    def breaks(value: int) -> bool:
        return any(demand.at({path: value}) for demand in holding)

    safe = 0
    for value in _steps(way) if holding else ():
        if breaks(value):
            first = way[bisect_left(way, True, safe, way.index(value), key=breaks)]
            failing = (stops[demand] for demand in holding if demand.at({path: first}))
            return End(first - way.step, tuple(failing))
        safe = way.index(value) + 1
    return End(way.stop - way.step)
