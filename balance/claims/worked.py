"""Worked examples: each step of a working, beside the figure that the source prints for it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from balance.claims.book import Book
from balance.claims.check import Check, check
from balance.claims.verdict import Verdict
from balance.claims.vocabulary import Vocabulary
from balance.claims.words import SubjectWorking
from balance.combat.outcome import Step
from balance.design.design import Design
from balance.design.errors import NoAnswer
from balance.design.formula import parse
from balance.design.numbers import Number, plain
from balance.design.provenance import Basis, merged
from balance.result import Result


@dataclass(frozen=True)
class WorkedStep:
    """A step, under the title of its stage, and the source's statement of it if there is one."""

    stage: str
    step: Step
    verdict: Verdict | None = None


@dataclass(frozen=True)
class Sequel:
    """A claim that is no step of the working, and the numbers that its formula takes."""

    verdict: Verdict
    inputs: dict[str, Number]


@dataclass(frozen=True)
class Example:
    """One fight or plan of the claims. Claims that name none have an example with no title."""

    title: str
    steps: tuple[WorkedStep, ...]
    sequels: tuple[Sequel, ...]
    basis: Basis


@dataclass(frozen=True, eq=False, repr=False)
class Worked(Result):
    check: Check
    examples: tuple[Example, ...]

    @property
    def title(self) -> str:
        """The claims' topic, if they share one."""
        topic, *others = {one.claim.topic for one in self.check.claims} or {None}
        return (None if others else topic) or self.check.about or "Every claim"

    @property
    def passed(self) -> bool:
        return self.check.passed

    @property
    def basis(self) -> Basis:
        parts: list[Example | Verdict] = [*self.examples, *self.check.claims]
        return merged(one.basis for one in parts)

    def as_json(self) -> dict[str, Any]:
        steps = [
            {"example": example.title, "stage": one.stage, "step": one.step.says}
            | {"value": plain(one.step.value), "claim": one.verdict and one.verdict.id}
            for example in self.examples
            for one in example.steps
        ]
        return {"steps": steps} | self.check.as_json()


def worked(design: Design, book: Book, *only: str) -> Worked:
    checked = check(design, book, *only)
    groups = _by_subject(book, checked.claims)
    return Worked(checked, tuple(_example(design, book, *group) for group in groups.items()))


def _subject(book: Book, verdict: Verdict) -> str:
    names = parse(verdict.claim.value).names() if verdict.claim.value else []
    return next((head for name in names if (head := name.partition(".")[0]) in book.subjects), "")


def _by_subject(book: Book, verdicts: Sequence[Verdict]) -> dict[str, list[Verdict]]:
    """A claim on a stat alone goes with the next subject, as a source gives its numbers first."""
    named = [_subject(book, one) for one in verdicts]
    groups: dict[str, list[Verdict]] = {}
    for place, verdict in enumerate(verdicts):
        nearest = next(filter(None, (*named[place:], *reversed(named))), "")
        groups.setdefault(nearest, []).append(verdict)
    return groups


def _example(design: Design, book: Book, subject: str, verdicts: Sequence[Verdict]) -> Example:
    reading, working = design.recording(), SubjectWorking(subject)
    if subject and (work := book.words.kinds[book.subjects[subject].kind].working):
        with suppress(NoAnswer):  # Each claim on it then tells why.
            working = work(reading, book.prepared(reading, subject))
    steps = [WorkedStep(stage.title, step) for stage in working.stages for step in stage.steps]
    sequels = []
    for verdict in verdicts:
        for place, one in enumerate(steps):
            word = working.words.get(one.step)
            if not one.verdict and _is_of(verdict, one.step, word and f"{subject}.{word}"):
                steps[place] = replace(one, verdict=verdict)
                break
        else:
            sequels.append(Sequel(verdict, dict(_inputs(design, book, verdict))))
    return Example(working.title, tuple(steps), tuple(sequels), reading.basis())


def _is_of(verdict: Verdict, step: Step, name: str | None) -> bool:
    """Whether a printed figure is of a step, which claims may know by a `name`.

    Whole numbers often agree by chance, so the claim must also name the step or read what it read.
    """
    if not verdict.claim.is_figure or step.value is None or verdict.computed != step.value:
        return False
    if name:
        return name in (verdict.claim.value or "")
    if step.paths:
        return {*step.paths} <= {*verdict.basis.reads}
    return step.value != int(step.value)


def _inputs(design: Design, book: Book, verdict: Verdict) -> Iterator[tuple[str, Number]]:
    if verdict.computed is None or not verdict.claim.value:
        return
    names = Vocabulary(design, book)
    for name in parse(verdict.claim.value).names():
        with suppress(NoAnswer):  # The formula may not have needed it.
            if name != verdict.claim.value and type(value := names(name)) in (int, float, Fraction):
                yield name, value
