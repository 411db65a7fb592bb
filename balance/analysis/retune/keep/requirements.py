"""The relationships, laws and limits that a plan must meet, and whether it meets them with room."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import Any, Literal

from balance.analysis.drift.fights import is_too_slow
from balance.analysis.retune.demands import NO_VALUE, Demand, Shortfall
from balance.analysis.retune.keep.fitting import Values
from balance.claims.book import Book
from balance.claims.fights import named_fight
from balance.claims.verdict import judge
from balance.design.design import Design
from balance.design.errors import BadInput, NoAnswer
from balance.design.formula import parse

# A claim about a chance has room if it is this far from its limit, or half as far as it once was.
ROOM = Fraction(2, 100)


@dataclass(eq=False)
class Requirement:
    """A demand, asked about real values of any paths. `roomy` is the same with less leeway."""

    demand: Demand
    design: Design
    roomy: "Requirement | None" = None
    reads: dict[str, None] = field(default_factory=dict)
    _answers: dict[frozenset[tuple[str, Any]], bool] = field(default_factory=dict)

    def _key(self, values: Values) -> frozenset[tuple[str, Any]]:
        return frozenset((path, values[path]) for path in self.reads.keys() & values.keys())

    def is_missed(self, values: Values) -> bool:
        if (known := self._answers.get(self._key(values))) is not None:
            return known
        reading = self.design.trying(values).recording()
        try:
            missed = self.demand.test(reading) is not None
        except (BadInput, NoAnswer):
            missed = True
        if not self.reads.keys() >= set(reading.read()):
            self.reads |= dict.fromkeys(reading.read())
            self._answers.clear()
        self._answers[self._key(values)] = missed
        return missed


def requirements(
    demands: Iterable[Demand], design: Design, reference: Design, book: Book
) -> Iterator[Requirement]:
    for demand in demands:
        plain = Requirement(demand, design, reads=dict(demand.all_reads))
        plain._answers[frozenset()] = demand.at({}) is not None
        if demand.kind == "relationship" and (room := _room(reference, design, book, demand.id)):
            test: Callable[[Design], Shortfall | None] = partial(_with_room, book, demand.id, room)
            plain.roomy = Requirement(replace(demand, test=test), design)
        yield plain


def missed(among: Sequence[Requirement], values: Values) -> list[Requirement]:
    return [one for one in among if one.is_missed(values)]


def cramped(among: Sequence[Requirement], values: Values) -> list[Requirement]:
    """Those that are missed, or met only at their edge."""
    return [one for one in among if one.roomy and one.roomy.is_missed(values)]


def is_slow(design: Design, book: Book, demand: Demand) -> bool:
    """Whether it is a claim on a fight that is too slow to search on, and so is only verified."""
    if demand.kind != "relationship":
        return False
    claim = book.claims[demand.id]
    names = (name for text in (claim.value or "0", *claim.limits) for name in parse(text).names())
    subjects = {name.partition(".")[0] for name in names} & book.subjects.keys()
    fights = [name for name in subjects if book.subjects[name].kind == "fight"]
    return any(is_too_slow(design, named_fight(design, book.subjects, name)) for name in fights)


def _room(reference: Design, design: Design, book: Book, name: str) -> Fraction:
    claim = book.claims[name]
    if claim.test == "equals" or not any(limit.endswith("%") for limit in claim.limits):
        return Fraction(0)
    try:
        margin = judge(reference, book, name).margin
    except BadInput:  # The claim is about something that only the changed game has.
        margin = None
    room = ROOM if margin is None or margin < 0 else min(ROOM, margin / 2)
    # A claim that the change did not break is owed no more room than the change left it.
    now = judge(design, book, name)
    return min(room, now.margin) if now.met and now.margin is not None else room


def _with_room(book: Book, name: str, room: Fraction, design: Design) -> Shortfall | None:
    verdict = judge(design, book, name)
    if verdict.margin is None:
        return None if verdict.met else NO_VALUE
    way: Literal["low", "high"] = "high" if verdict.near_upper_limit else "low"
    return Shortfall(way, room - verdict.margin, verdict.flipped) if verdict.margin < room else None
