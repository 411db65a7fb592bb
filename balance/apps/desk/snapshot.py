"""A draft's differences from the game that it was opened on, in a form that a file can hold."""

from dataclasses import replace
from typing import Any

from pydantic import Field

from balance.apps.desk.draft import Draft
from balance.claims.book import Book
from balance.claims.claim import TESTS
from balance.design.design import Design
from balance.design.errors import BadInput
from balance.design.numbers import plural
from balance.design.provenance import Source
from balance.design.schema import Record
from balance.render.common import listing
from balance.store.repair_record import RepairRecord

_REPRINTED_KEYS = {*TESTS, "kind", "unchecked", "was"}


class ChangedValue(Record):
    """`origin` tells a typed value from a re-tuned one."""

    value: Any
    origin: str

    def named(self, path: str) -> str:
        """A script is too long to quote."""
        return path if "\n" in str(self.value) else f"{path} = {self.value}"


class ChangedFigure(Record):
    """`was` is what the claim stated before it was reprinted."""

    was: str
    test: dict[str, Any]


class Snapshot(Record):
    """`refused` is the text of each refused entry. `saved_as` names a variant with these values."""

    values: dict[str, ChangedValue] = Field(default_factory=dict)
    figures: dict[str, ChangedFigure] = Field(default_factory=dict)
    locks: list[str] = Field(default_factory=list)
    refused: dict[str, str] = Field(default_factory=dict)
    repair: RepairRecord | None = None
    saved_as: str = ""

    @property
    def has_unsaved_changes(self) -> bool:
        return bool(self.values or self.figures) and not self.saved_as

    @property
    def is_worth_keeping(self) -> bool:
        """A variant holds neither locks nor refused entries."""
        return self.has_unsaved_changes or bool(self.locks or self.refused)

    def has_changes_of(self, other: "Snapshot") -> bool:
        return self.values == other.values and self.figures == other.figures

    def counts(self) -> str:
        counts = {
            "edit": len(self.values),
            "reprinted figure": len(self.figures),
            "lock": len(self.locks),
            "refused value": len(self.refused),
        }
        return ", ".join(plural(count, noun) for noun, count in counts.items() if count)

    def summary(self) -> str:
        edits = listing((one.named(path) for path, one in self.values.items()), 3)
        return f"{self.counts()} ({edits})" if edits else self.counts()


def take_snapshot(draft: Draft) -> Snapshot:
    design, opening = draft.design, draft.start.book.claims
    return Snapshot(
        values={
            path: ChangedValue(value=design.values[path], origin=design.source(path).reference)
            for path in draft.edited
        },
        figures={
            name: ChangedFigure(
                was=opening[name].stated,
                test=claim.model_dump(include=_REPRINTED_KEYS, exclude_none=True),
            )
            for name, claim in draft.book.claims.items()
            if claim is not opening[name]
        },
        repair=draft.repair,
        locks=sorted(draft.locks),
        refused={path: refusal.typed for path, refusal in draft.refused.items()},
    )


def restore(draft: Draft, snapshot: Snapshot) -> list[str]:
    """Lay a snapshot over a draft as one step. Returns what the game has no place for any more."""
    on_desk = {*draft.rules, *draft.stats}
    values = {path: one for path, one in snapshot.values.items() if path in on_desk}
    design, illegal = _with_values(draft.design, values)
    book, reworded = _with_figures(draft, snapshot.figures)
    if design.values != draft.design.values or book is not draft.book:
        draft.adopt(design, book, "the restored draft")
        draft.repair = snapshot.repair or draft.repair
    draft.locks |= set(snapshot.locks).intersection(draft.stats)
    # A value that is no longer legal goes back into its box, with the reason.
    typed = {path: str(values[path].value) for path in illegal} | snapshot.refused
    for path, text in typed.items():
        if path in on_desk:
            draft.enter(path, text)
    gone = [f"{path} = {one.value}" for path, one in snapshot.values.items() if path not in on_desk]
    return [*gone, *(f"the figure of {name}" for name in reworded)]


def _with_values(design: Design, values: dict[str, ChangedValue]) -> tuple[Design, list[str]]:
    """The design with every value that is still legal, and the paths of the rest."""
    edited, illegal = design, []
    try:
        # Together, since a low and a high limit may be legal only as a pair.
        edited = design.edit({path: one.value for path, one in values.items()})
    except BadInput:
        for path, one in values.items():
            try:
                edited = edited.edit({path: one.value})
            except BadInput:
                illegal.append(path)
    sources = {
        path: Source("edited", one.origin)
        for path, one in values.items()
        if edited.values.get(path) != design.values.get(path)
    }
    return replace(edited, sources={**edited.sources, **sources}), illegal


def _with_figures(draft: Draft, figures: dict[str, ChangedFigure]) -> tuple[Book, list[str]]:
    """The book with the reprints, and the claims that the designer has since changed or removed."""
    opening = draft.start.book.claims
    tests = {
        name: figure.test
        for name, figure in figures.items()
        if name in opening and opening[name].stated == figure.was
    }
    book = draft.book.adding({"claim": tests}, "a reprint", overlay=True) if tests else draft.book
    return book, [name for name in figures if name not in tests]
