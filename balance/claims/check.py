"""Checking a game: every claim and every balance law."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from balance.claims.book import Book
from balance.claims.laws import Breach, breaches, unchecked_laws
from balance.claims.scale import slips
from balance.claims.starters import is_starter
from balance.claims.typos import typos
from balance.claims.verdict import NOW_HOLDS, SHIPPED_SET, WORDS, Verdict, judge
from balance.combat.system import rule_warnings
from balance.design.design import Design
from balance.design.errors import Faults, NoAnswer, unknown
from balance.design.provenance import Basis, merged
from balance.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class Check(Result):
    """A broken law is a problem in the shipped set, and a warning in any other (US-770)."""

    design: Design
    claims: tuple[Verdict, ...]
    problems: tuple[Breach, ...] = ()
    warnings: tuple[Breach, ...] = ()
    about: str = ""

    @property
    def passed(self) -> bool:
        return not self.problems and not self.counts["fails"]

    @property
    def counts(self) -> dict[str, int]:
        seen = Counter(claim.verdict for claim in self.claims)
        return {word: seen[word] for word in WORDS}

    @property
    def circular(self) -> int:
        """How many of the claims that hold do so on values that were fitted to them."""
        return sum(1 for claim in self.claims if claim.circular and claim.verdict == "holds")

    @property
    def only_starters(self) -> bool:
        """Whether every claim was made from the game's own numbers, and so is no test of them."""
        return bool(self.claims) and all(is_starter(one.id, one.claim) for one in self.claims)

    def __getitem__(self, name: str) -> Verdict:
        for claim in self.claims:
            if claim.id == name:
                return claim
        raise unknown("claim", name, (claim.id for claim in self.claims))

    def worst_first(self) -> list[Verdict]:
        return sorted(self.claims, key=lambda claim: WORDS.index(claim.verdict))

    @property
    def unmodelled(self) -> tuple[str, ...]:
        return merged(claim.basis for claim in self.claims).unmodelled

    def as_json(self) -> dict[str, Any]:
        return {
            "passed": self.passed,
            "set_id": self.design.set_id,
            "content_hash": self.design.content_hash(),
            "counts": self.counts,
            "circular": self.circular,
            "claims": [claim.as_json() for claim in self.worst_first()],
            "problems": [_breach_json(breach) for breach in self.problems],
            "warnings": [_breach_json(breach) for breach in self.warnings],
        }


def _breach_json(breach: Breach) -> dict[str, Any]:
    assumes = list(breach.basis.assumed)
    return {"id": breach.id, "rule": breach.rule, "message": breach.message, "assumes": assumes}


def check(design: Design, book: Book, *only: str) -> Check:
    """Judge the claims that match `only`; with no pattern, all of them and the laws too."""
    vet_subjects(design, book)
    faults, verdicts = Faults(), []
    for name in book.select(*only):
        with faults.at():
            verdicts.append(judge(design, book, name))
    faults.raise_any()
    broken = () if only else breaches(design)
    noted = tuple(
        Breach(one.id, one.claim.source or "", f"{one.claim.says or one.id}: {one.note}", one.basis)
        for one in verdicts
        # A figure only describes the shipped roster, so it is no news that another differs.
        if one.note == NOW_HOLDS or (one.excused and not one.claim.is_figure)
    )
    mistyped = [Breach("rules:scale", "", text, Basis()) for text in rule_warnings(design)]
    mistyped += (
        Breach(f"limit:{one.id}", one.claim.source or "", f"{one.id}: {slip}", Basis())
        for one in verdicts
        if one.computed is not None
        for slip in slips(design, book, one.claim)
    )
    problems, warnings = (broken, ()) if design.set_id == SHIPPED_SET else ((), broken)
    return Check(
        design,
        tuple(verdicts),
        problems,
        (*mistyped, *warnings, *noted, *(() if only else unchecked_laws(design))),
        ", ".join(only),
    )


def vet_subjects(design: Design, book: Book) -> None:
    """Report a misspelt name once, at the table that holds it, and not at each claim."""
    faults = Faults()
    for name, subject in book.subjects.items():
        with faults.at(book.place(subject.kind, name)), suppress(NoAnswer):
            book.prepared(design, name)
    for name, claim in book.claims.items():
        with faults.at(place := book.place("claim", name)):
            faults.found += [fault.within(place) for fault in typos(design, book, claim)]
        for unit in claim.counter or ():
            with faults.at(f"{place}, counter"), suppress(NoAnswer):
                design.unit(unit)
    faults.raise_any()
