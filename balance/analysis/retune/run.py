"""A whole re-tune: search, prove, verify, explain, and stop gracefully when told to."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from math import inf
from typing import Generic

from balance.analysis.retune import ALTERNATIVES, CHARGE, FACTOR, SECONDS, conflict, greedy
from balance.analysis.retune.demands import Demand, demands
from balance.analysis.retune.limits import SCALE, Limits, Point, read_limits
from balance.analysis.retune.model import OutOfTime
from balance.analysis.retune.repair import Edit, G, Need, Repair, Status
from balance.analysis.retune.search import IMPOSSIBLE_CELLS, Search, TooManyCases
from balance.claims.book import Book
from balance.claims.check import check
from balance.claims.reprint import reprinted, stale_figures
from balance.design.design import Design
from balance.design.errors import whole, within
from balance.design.numbers import number, plural
from balance.design.provenance import Source

# Counted in rounds, not seconds, so that every machine offers the same ones.
_ALTERNATIVE_ROUNDS = 15
# How long to go on proving that a repair already in hand is the least.
_PROOF_ROUNDS = 100
# A script is never taken to be steady, and with more values than this its cases are too many.
_MOST_PROVEN_IN_A_SCRIPT = 8
RETUNED = Source("edited", "re-tune")

Progress = Callable[[str], None]


def retune(
    design: Design,
    book: Book,
    as_game: Callable[[Design, Book], G],
    *,
    vary: str | Iterable[str] = (),
    lock: str | Iterable[str] = (),
    factor: float = FACTOR,
    charge: float = CHARGE,
    keep_order: bool = True,
    alternatives: int = ALTERNATIVES,
    seconds: float = SECONDS,
    progress: Progress | None = None,
) -> Repair[G]:
    """`as_game` turns the mended design and claims into whatever `repair.game` should be."""
    vet_effort(alternatives, seconds)
    check(design, book)  # A fault in the files is bad input, not a claim that cannot be met.
    limits = read_limits(design, patterns(vary), patterns(lock), factor, charge, keep_order)
    allowed = f"{plural(len(limits.spans), 'value')} may move, each within a factor of {factor:g}"
    allowed += ", zero stays zero"
    if keep_order:
        allowed += ", and units of one class keep their order"
    run = _Run(design, book, as_game, limits, allowed, seconds, progress or (lambda text: None))
    return run.answer(alternatives)


def vet_effort(alternatives: int, seconds: float) -> None:
    within("time limit", seconds, 0, above=True)
    whole("alternatives", alternatives, 0, 20)


def patterns(given: str | Iterable[str]) -> list[str]:
    entries = [given] if isinstance(given, str) else list(given)
    return [part.strip() for entry in entries for part in entry.split(",") if part.strip()]


def _needs(found: Iterable[Demand]) -> tuple[Need, ...]:
    return tuple(Need(demand.id, demand.says) for demand in found)


def _is_past_proof(demand: Demand) -> bool:
    return "combat.round" in demand.all_reads and len(demand.reads) > _MOST_PROVEN_IN_A_SCRIPT


class _Run(Generic[G]):
    def __init__(
        self,
        design: Design,
        book: Book,
        as_game: Callable[[Design, Book], G],
        limits: Limits,
        allowed: str,
        seconds: float,
        progress: Progress,
    ) -> None:
        self.design, self.book, self.limits, self.progress = design, book, limits, progress
        self.demands = demands(design, book, limits)
        self.broken = self.missed({})
        self.search = Search(limits, time.monotonic() + seconds, self.note_round)
        self.proposal: Point = {}
        self.stopped = ""
        basis = design.basis(path for demand in self.broken for path in demand.all_reads)
        needs = _needs(self.broken)
        self.blank = Repair("impossible", design, design, book, as_game, allowed, needs, basis)

    def missed(self, point: Point) -> list[Demand]:
        return [demand for demand in self.demands if demand.at(point)]

    def note_round(self, point: Point) -> None:
        self.proposal = point
        least, left = number(self.limits.total(point) / SCALE, 2), len(self.missed(point))
        self.progress(f"Round {self.search.rounds}: a repair costs {least} or more; {left} to mend")

    @contextmanager
    def until_stopped(self) -> Iterator[None]:
        try:
            yield
        except OutOfTime:
            self.stopped = "time limit"
        except TooManyCases:
            self.stopped = "too many cases to prove"
        except KeyboardInterrupt:
            self.stopped = "interrupted"

    def answer(self, alternatives: int) -> Repair[G]:
        found = None
        with self.until_stopped():
            found = self.search.find(self.demands)
            if found and any(map(_is_past_proof, self.broken)):
                raise TooManyCases("There are too many cases to try.")
            self.progress("Checking the proof")
            found = self.search.prove(self.demands, inf if found is None else _PROOF_ROUNDS)
        self.search.on_round = lambda point: None
        trusted = tuple(self.search.trusted(self.demands))
        if self.stopped:
            best = self.repair("best_found", self.quick() if found is None else found)
            bound = min(self.search.lower_bound() / SCALE, best.cost)
            return replace(best, bound=bound, monotone=trusted, stopped=self.stopped)
        if found is None:
            return self.without_repair() or self.answer(alternatives)
        repair, others = self.repair("minimal", found), []
        with self.until_stopped():
            for point in self.alternatives(found, alternatives):
                others.append(replace(self.repair("best_found", point), bound=repair.cost))
        proven = replace(repair, bound=repair.cost, monotone=trusted, stopped=self.stopped)
        return replace(proven, alternatives=tuple(others))

    def quick(self) -> Point:
        """The best that a short greedy search finds. A second Ctrl-C ends even that."""
        best = self.proposal
        with suppress(KeyboardInterrupt):
            self.progress("Stopping: finishing the best repair so far")
            for point in greedy.descend(self.limits, self.demands, best):
                best = point
        return best

    def alternatives(self, point: Point, count: int) -> Iterator[Point]:
        """Each also does without the largest edit of the one before that any repair can spare."""
        fixed: list[str] = []
        for index in range(count):
            self.progress(f"Looking for alternative {index + 1}")
            last_round = self.search.rounds + _ALTERNATIVE_ROUNDS
            sizes = {path: self.limits.cost(path, value) for path, value in point.items()}
            for path in sorted(sizes, key=sizes.__getitem__, reverse=True):
                rounds = last_round - self.search.rounds
                if other := self.search.find(self.demands, [*fixed, path], rounds):
                    fixed.append(path)
                    yield (point := other)
                    break
            else:
                return

    def repair(self, status: Status, point: Point) -> Repair[G]:
        """The search's answer, checked again from scratch as any edited game would be."""
        if any(demand.kind == "limit" for demand in self.missed(point)):
            point = {}
        mended = self.design.edit(self.limits.values(point), RETUNED)
        verdicts = check(mended, self.book)
        relationships = [one for one in verdicts.claims if not one.claim.is_figure]
        failing = {one.id for one in relationships if one.verdict == "fails"}
        failing |= {one.id for one in (*verdicts.problems, *verdicts.warnings)}
        wanted = [demand for demand in self.demands if demand.id in failing]
        assert not wanted or self.stopped, "the search and the check disagree"
        reprints = stale_figures(verdicts.claims)
        return replace(
            self.blank,
            status=status,
            design=mended,
            book=reprinted(self.book, reprints),
            edits=tuple(self.explained(point, path) for path in point),
            cost=self.limits.total(point) / SCALE,
            verified="float" if any(one.method == "float" for one in relationships) else "exact",
            reprints=reprints,
            unmended=_needs(wanted),
        )

    def explained(self, point: Point, path: str) -> Edit:
        without = {other: value for other, value in point.items() if other != path}
        needing = [demand for demand in self.missed(without) if not demand.at(point)]
        mends = _needs(demand for demand in needing if demand in self.broken)
        keeps = _needs(demand for demand in needing if demand not in self.broken)
        after = self.limits.spans[path].real(point[path])
        return Edit(path, self.design.values[path], after, mends, keeps)

    def without_repair(self) -> Repair[G] | None:
        """`impossible` only if every case was tried. None if trying them reopened the search."""
        search = self.search
        limits = [demand for demand in self.demands if demand.kind == "limit"]
        involved = {box.demand for box in self.search.boxes if box.demand.kind != "limit"}
        clash: Sequence[Demand] = [demand for demand in self.demands if demand in involved]
        smallest, proven, obstacles = False, False, tuple[str, ...]()
        with self.until_stopped():
            self.progress("No repair so far: finding the claims that conflict")
            proven = search.rules_out_all(self.demands)
            clash, smallest = conflict.smallest_conflict(search, self.demands), True
            self.progress("Trying every case")
            if not search.try_every_point([*clash, *limits], IMPOSSIBLE_CELLS):
                return None
            proven = proven or search.rules_out_all([*clash, *limits])
            obstacles = conflict.obstacles(self.design, self.search, clash)
        return replace(
            self.blank,
            status="impossible" if proven else "best_found",
            monotone=() if proven else tuple(search.trusted([*clash, *limits])),
            unmended=_needs(dict.fromkeys((*clash, *self.broken))),
            conflict=tuple(demand.id for demand in clash),
            conflict_is_smallest=smallest,
            obstacles=obstacles,
            stopped=self.stopped,
        )
