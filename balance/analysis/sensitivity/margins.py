"""How far each value can move, alone, before a relationship or a law breaks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from balance.analysis.retune import FACTOR
from balance.analysis.retune.demands import Demand, demands
from balance.analysis.retune.limits import Limits, Span, span_of, vet_factor
from balance.claims.book import Book
from balance.claims.check import vet_subjects
from balance.claims.laws import breaches
from balance.combat.tunable import scale_of, tunable
from balance.design.bisection import first_passing
from balance.design.design import Design
from balance.design.errors import bad_input, quote, unknown
from balance.design.numbers import ceil_div
from balance.design.provenance import Basis
from balance.design.stats import is_number
from balance.result import Result

# A claim may fail at one number and hold at the next, so a short way is walked number by number.
# A longer one, such as a price's, is crossed in even strides unless every value is asked for.
SHORT_WAY = 32
STRIDES = 10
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
    """The last value that is safe. With no `stops`, it is only as far as we looked.

    `beyond` is the next value, at which the stops break.
    """

    value: float
    stops: tuple[Stop, ...] = ()
    beyond: float | None = None


@dataclass(frozen=True)
class Margin:
    """`mends` gives the nearest value in the range that mends each thing already broken.

    `every_value` is false if the range was crossed in strides, which can miss a narrow failure.
    """

    path: str
    value: float
    low: End
    high: End
    looked: tuple[float, float]
    mends: tuple[tuple[Stop, float], ...]
    every_value: bool

    @property
    def width(self) -> float:
        """The length of the range, as a share of the value."""
        return (self.high.value - self.low.value) / (abs(self.value) or 1)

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
        fields = {"margins": margins, "broken": [stop.id for stop in self.broken]}
        return fields | {"factor": self.factor, "assumes": list(self.basis.assumed)}


def margins(
    design: Design, book: Book, *patterns: str, factor: float = FACTOR, every_value: bool = False
) -> Margins:
    vet_factor(factor)
    vet_subjects(design, book)
    spans = {path: _span(design, path, factor) for path in _chosen(design, patterns)}
    stops = {one: _stop(design, book, one) for one in demands(design, book, Limits(spans))}
    # What does not read a value today cannot notice that value move alone.
    readers = {path: {one: stops[one] for one in stops if path in one.reads} for path in spans}
    basis = design.basis(p for found in readers.values() for one in found for p in one.all_reads)
    broken = {stop.id: stop for demand, stop in stops.items() if demand.at({})}
    for law in breaches(design):
        broken.setdefault(law.id, Stop(law.id, law.message, "law", bool(law.basis.assumed)))
    found = (_margin(path, span, readers[path], every_value) for path, span in spans.items())
    return Margins(design, tuple(found), tuple(broken.values()), factor, basis)


def _margin(path: str, span: Span, readers: dict[Demand, Stop], every_value: bool) -> Margin:
    start, holding = span.start, [demand for demand in readers if not demand.at({})]

    def ways(least: int, most: int) -> tuple[range, range]:
        return range(start - 1, least - 1, -1), range(start + 1, most + 1)

    def end(way: range) -> tuple[int, End]:
        first = _first(way, lambda v: any(one.at({path: v}) for one in holding), every_value)
        if first is None:
            return way.stop - way.step, End(span.real(way.stop - way.step))
        stops = tuple(readers[one] for one in holding if one.at({path: first}))
        return first - way.step, End(span.real(first - way.step), stops, span.real(first))

    def mend(demand: Demand) -> int | None:
        inside = ways(lowest, highest)
        found = [_first(way, lambda v: not demand.at({path: v}), every_value) for way in inside]
        return min((v for v in found if v is not None), key=lambda v: abs(v - start), default=None)

    outwards = ways(span.least, span.most)
    (lowest, low), (highest, high) = map(end, outwards)
    broken = (demand for demand in readers if demand not in holding)
    mends = tuple((readers[one], span.real(to)) for one in broken if (to := mend(one)) is not None)
    every = every_value or not readers or max(map(len, outwards)) <= SHORT_WAY
    looked = span.real(span.least), span.real(span.most)
    return Margin(path, span.real(start), low, high, looked, mends, every)


def _first(way: range, test: Callable[[int], bool], every_value: bool) -> int | None:
    stride = 1 if every_value or len(way) <= SHORT_WAY else ceil_div(len(way), STRIDES)
    return first_passing(way, test, way[::stride])


def _chosen(design: Design, patterns: Sequence[str]) -> list[str]:
    stats = tunable(design)
    if not patterns:
        return [path for path in stats if design.values[path]]
    chosen, main = [], {*stats, *design.rule_paths}
    for pattern in patterns:
        numbers = [path for path in design.paths(pattern) if is_number(design.values[path])]
        if not numbers:
            raise bad_input("", f"{quote(pattern)} is not a number", "Name a stat or a modifier.")
        # "armour" means the stats that Armour has, not its tier and vision as well.
        chosen += [path for path in numbers if path in main and design.values[path]] or numbers
    return list(dict.fromkeys(chosen))


def _span(design: Design, path: str, factor: float) -> Span:
    legal, span = scale_of(design, path), span_of(design, path, Fraction(str(factor)))
    if (value := span.start) <= 0:
        reach = max(FROM_ZERO, -value)
        least = value - reach if legal.least is None else max(legal.least, value - reach)
        most = value + reach if legal.most is None else min(legal.most, reach)
        return replace(span, least=least, most=most)
    # At least one step each way, so that a 1 is tried at 0.
    least = min(span.least, max(value - 1, legal.least or 0))
    return replace(span, least=least, most=max(span.most, min(value + 1, legal.most or value + 1)))


def _stop(design: Design, book: Book, demand: Demand) -> Stop:
    ours = demand.kind == "relationship" and book.claims[demand.id].threshold == "assumed"
    assumed = ours or bool(design.basis(demand.all_reads).assumed)
    return Stop(demand.id, demand.says, demand.kind, assumed)
