"""Variants: small files that hold only what changes."""

from dataclasses import replace
from pathlib import Path

from balance.claims.book import TABLES, Book
from balance.core.design import Design
from balance.core.errors import at, bad_input
from balance.core.provenance import Source
from balance.core.schema import flatten
from balance.files.sources import read_sources
from balance.files.text import display, read_toml


def apply_variant(file: Path, design: Design, book: Book) -> tuple[Design, Book]:
    """Lay a variant over a game. Any table that is not about claims or sources sets paths."""
    tables, place = read_toml(file), display(file)
    if not tables:
        raise bad_input(place, "it is empty", "Add what changes, as in infantry.hits = 7.")
    tables.pop("says", None)
    book = book.adding({k: tables.pop(k) for k in TABLES if k in tables}, place, overlay=True)
    origins = tables.pop("sources", {})
    if not isinstance(origins, dict):
        raise bad_input(f"{place}, sources", "it is not a table", "Write [sources].")
    vouched = read_sources(origins, place)
    with at(place):
        design = design.edit(flatten(tables), Source("edited", f"variant {file.stem}"))
        paths = {design.path(text): entry for text, entry in vouched.items()}
    sources = {path: one.source_of(design.values[path], file.name) for path, one in paths.items()}
    return replace(design, sources={**design.sources, **sources}), book
