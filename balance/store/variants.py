"""Variants: small files that hold only what changes."""

from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from balance.claims.book import Book
from balance.design.design import Design
from balance.design.errors import at, bad_input
from balance.design.features import Features
from balance.design.provenance import Source
from balance.design.schema import flatten, validated
from balance.store.repair_record import TABLE, RepairRecord
from balance.store.sources import read_sources
from balance.store.text import display, parse_toml, read_text


def reserved_keys(features: Features) -> tuple[str, ...]:
    """The keys at the top of a variant that are not paths."""
    return ("format", "says", "unset", "sources", *Book(features).tables)


@dataclass(frozen=True)
class Variant:
    """A variant as it was when read, so that a later save can keep its words."""

    file: Path
    text: str

    @classmethod
    def read(cls, file: Path) -> "Variant":
        return cls(file, read_text(file))

    @property
    def says(self) -> str:
        return str(parse_toml(self.text, display(self.file)).get("says", ""))

    @property
    def repair(self) -> RepairRecord | None:
        place = display(self.file)
        if (table := parse_toml(self.text, place).get(TABLE)) is None:
            return None
        with at(f"{place}, {TABLE}"):
            return validated(RepairRecord, _in_floats(table))

    def over(self, design: Design, book: Book) -> tuple[Design, Book]:
        """Lay it over a game. Any table that is not about claims or sources sets paths."""
        file, place = self.file, display(self.file)
        tables = parse_toml(self.text, place)
        if not tables:
            raise bad_input(place, "it is empty", "Add what changes, as in infantry.hits = 7.")
        tables.pop("says", None)
        tables.pop(TABLE, None)
        book = book.adding(
            {k: tables.pop(k) for k in book.tables if k in tables}, place, overlay=True
        )
        origins, unset = tables.pop("sources", {}), tables.pop("unset", [])
        if not isinstance(origins, dict):
            raise bad_input(f"{place}, sources", "it is not a table", "Write [sources].")
        if not isinstance(unset, list) or not all(isinstance(path, str) for path in unset):
            hint = 'Write unset = ["conditions.entrenched.needs"].'
            raise bad_input(f"{place}, unset", "it is not a list of paths", hint)
        vouched = read_sources(origins, place)
        with at(place):
            changes = dict.fromkeys(unset) | _in_floats(flatten(tables))
            design = design.edit(changes, Source("edited", f"variant {file.stem}"))
            paths = {design.path(text): entry for text, entry in vouched.items()}
        sources = {p: one.source_of(design.values[p], file.name) for p, one in paths.items()}
        return replace(design, sources={**design.sources, **sources}), book


def _in_floats(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _in_floats(one) for key, one in value.items()}
    if isinstance(value, list):
        return [_in_floats(one) for one in value]
    return float(value) if isinstance(value, Decimal) else value
