"""All of a game's claims, with the fights and other subjects that they name."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

from balance.claims.claim import TESTS, Claim
from balance.claims.words import ClaimWords, SubjectKind, words_of
from balance.design.design import Design
from balance.design.errors import Faults, bad_input, quote, suggest, unknown
from balance.design.features import Features
from balance.design.schema import Record, validated

# What was said about the old test does not carry over to a new one.
REPLACED_BY_A_TEST = (*TESTS, "erratum", "unchecked", "was")
SKIPPED = "Skipped, as it needs campaigns to be played. `balance check --campaigns` plays them."


@dataclass(frozen=True)
class Subject:
    kind: str
    table: Record


@dataclass(frozen=True, eq=False)
class Book:
    """`files` tells which file holds each entry, by keys such as "claim.assault-odds".

    Unless it `plays`, claims that need games to be played are skipped.
    """

    features: Features
    claims: Mapping[str, Claim] = field(default_factory=dict)
    subjects: Mapping[str, Subject] = field(default_factory=dict)
    files: Mapping[str, str] = field(default_factory=dict)
    plays: bool = False

    @property
    def words(self) -> ClaimWords:
        return words_of(self.features)

    @property
    def tables(self) -> tuple[str, ...]:
        """The kinds of table that a claims file may hold."""
        return ("claim", *self.words.kinds)

    def prepared(self, design: Design, name: str, quantity: str = "") -> Any:
        """A subject, in the form that its quantities are computed from."""
        subject = self.subjects[name]
        return self.words.kinds[subject.kind].prepared(design, subject.table, quantity)

    def place(self, kind: str, name: str) -> str:
        return f"{self.files[f'{kind}.{name}']}, {kind}.{name}"

    def adding(self, tables: Mapping[str, Any], file: str, *, overlay: bool = False) -> "Book":
        """The book with a file's tables. Only an `overlay` may change an entry already there."""
        claims, subjects, files = dict(self.claims), dict(self.subjects), dict(self.files)
        faults = Faults()
        for kind, entries in tables.items():
            with faults.at(file):
                if kind not in self.tables:
                    raise unknown("table", kind, self.tables)
                if not isinstance(entries, Mapping):
                    raise bad_input(kind, "it has no name", f"Write [{kind}.some_name].")
                for name, entry in entries.items():
                    with faults.at(f"{file}, {kind}.{name}"):
                        subject = subjects.get(name)
                        old = (
                            claims.get(name) if kind == "claim" else getattr(subject, "table", None)
                        )
                        if old and not (overlay and f"{kind}.{name}" in files):
                            raise bad_input("", "the name is already in use", "Choose another.")
                        if kind == "claim":
                            claims[name] = validated(Claim, _over(old, entry))
                        else:
                            subjects[name] = Subject(
                                kind, _table(self.words.kinds[kind], name, _over(old, entry))
                            )
                        files[f"{kind}.{name}"] = file
        faults.raise_any()
        return Book(self.features, claims, subjects, files)

    def select(self, *patterns: str) -> list[str]:
        """The claims whose id, topic or source matches a pattern; all if none is given."""
        chosen: set[str] = set()
        for pattern in patterns:
            matches = {
                name
                for name, claim in self.claims.items()
                if any(
                    fnmatchcase(key.casefold(), pattern.casefold()) for key in _keys(name, claim)
                )
            }
            if not matches:
                known = (key for entry in self.claims.items() for key in _keys(*entry))
                hint = suggest(pattern, known)
                if not hint.startswith("Did"):  # There are too many to list.
                    hint = "Give an id, a topic or a source, as `balance check` shows them."
                raise bad_input("", f"no claim matches {quote(pattern)}", hint)
            chosen |= matches
        return [name for name in self.claims if name in chosen or not patterns]


def _keys(name: str, claim: Claim) -> list[str]:
    return [key.strip() for key in (name, claim.topic, *(claim.source or "").split(";")) if key]


def _over(old: Record | None, entry: Any) -> Any:
    """An overlay changes only the keys that it gives, but a new test replaces the old one."""
    if old is None or not isinstance(entry, Mapping):
        return entry
    kept = old.model_dump(exclude_unset=True)
    if any(test in entry for test in TESTS):
        kept = {key: value for key, value in kept.items() if key not in REPLACED_BY_A_TEST}
    return kept | dict(entry)


def _table(kind: SubjectKind, name: str, entry: Any) -> Record:
    if not re.fullmatch(r"(?!\d+$)\w+", name):
        raise bad_input("", "a formula could not name it", "Use letters, digits and underscores.")
    return validated(kind.model, entry)
