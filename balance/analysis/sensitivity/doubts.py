"""Whether a verdict would survive learning the true value of something that we assumed."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from balance.claims.book import Book
from balance.claims.check import check
from balance.claims.verdict import Verdict, judge
from balance.combat.tunable import Scale, scale_of
from balance.design.bisection import first_passing
from balance.design.design import Design
from balance.design.errors import BadInput
from balance.design.provenance import merged
from balance.design.ranges import legal_range
from balance.design.stats import is_number
from balance.result import Result

# Where the documents give no upper bound, a value is followed this far.
OPEN_FACTOR = 4
OPEN_AT_LEAST = 20
FEW_VALUES = 8


@dataclass(frozen=True)
class Doubt:
    """One assumed value behind a verdict, and the nearest values of it that flip the verdict.

    `tried` is the first and last number of its range, or each of its choices.
    """

    path: str
    value: Any
    tried: tuple[Any, ...]
    flips: tuple[Any, ...]


@dataclass(frozen=True)
class Doubted:
    verdict: Verdict
    doubts: tuple[Doubt, ...]

    @property
    def shaky(self) -> bool:
        """Whether one assumed value is known to flip the verdict."""
        return any(doubt.flips for doubt in self.doubts)

    @property
    def untried(self) -> list[str]:
        """The assumed values with no other to try, such as a formula or a script."""
        return [doubt.path for doubt in self.doubts if len(doubt.tried) == 1]

    @property
    def firm(self) -> bool:
        """Whether every assumed value was moved, and none flipped the verdict."""
        return not self.shaky and not self.untried


@dataclass(frozen=True, eq=False, repr=False)
class Doubts(Result):
    design: Design
    claims: tuple[Doubted, ...]

    def __getitem__(self, name: str) -> Doubted:
        return {one.verdict.id: one for one in self.claims}[name]

    @property
    def unmodelled(self) -> tuple[str, ...]:
        return merged(one.verdict.basis for one in self.claims).unmodelled

    def as_json(self) -> dict[str, Any]:
        claims = [
            {"id": one.verdict.id, "verdict": one.verdict.verdict, "firm": one.firm}
            | {"values": [vars(doubt) for doubt in one.doubts]}
            for one in self.claims
        ]
        return {"claims": claims}


def doubts(design: Design, book: Book, *only: str) -> Doubts:
    verdicts = check(design, book, *only).claims
    doubted = [
        Doubted(verdict, tuple(_doubt(design, book, verdict, path) for path in verdict.assumes))
        for verdict in verdicts
        if verdict.assumes and (verdict.met or verdict.verdict != "unchecked")
    ]
    return Doubts(design, tuple(doubted))


def _doubt(design: Design, book: Book, verdict: Verdict, path: str) -> Doubt:
    value, held = design.values[path], verdict.met

    @cache
    def flipped(other: Any) -> bool:
        try:
            return judge(design.trying({path: other}), book, verdict.id).met != held
        except BadInput:
            return False  # The game's own formulas rule that value out.

    if not is_number(value) or design.source(path).others:
        choices = tuple(_alternatives(design, path))
        return Doubt(path, value, (value, *choices), tuple(filter(flipped, choices)))
    scale = scale_of(design, path)
    least, most = _stated_range(design, path, scale)
    ways = (range(scale.start - 1, least - 1, -1), range(scale.start + 1, most + 1))
    # A claim that fails may hold in one narrow window only, so try every value if that is quick.
    every = not held and len(verdict.assumes) <= FEW_VALUES

    def flips_at(steps: int) -> bool:
        return flipped(scale.value(steps))

    found = (first_passing(way, flips_at, way if every else _probes(way)) for way in ways)
    flips = tuple(scale.value(steps) for steps in found if steps is not None)
    return Doubt(path, value, (scale.value(least), scale.value(most)), flips)


def _stated_range(design: Design, path: str, scale: Scale) -> tuple[int, int]:
    """In whole steps."""
    source, value = design.source(path), scale.start
    reach = max(OPEN_FACTOR * abs(value), OPEN_AT_LEAST)
    least = max(scale.least or 0, -reach) if source.least is None else source.least // scale.step
    most = reach if source.most is None else source.most // scale.step
    return min(least, value), max(value, min(most, scale.most or most))


def _probes(way: range) -> list[int]:
    """The nearest value, and that a third of the way along."""
    return [way[0], way[len(way) // 3]] if way else []


def _alternatives(design: Design, path: str) -> Iterator[Any]:
    """Each other choice left open; for a list, the list with one item added or taken away."""
    value = design.values[path]
    for choice in design.source(path).others or legal_range(design, path).choices:
        other = tuple(sorted({*value} ^ {choice}, key=str)) if isinstance(value, tuple) else choice
        try:
            design.edit({path: other})
        except BadInput:
            continue
        if other != value:
            yield other
