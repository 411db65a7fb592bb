"""Reading a game from its rules, roster, sources and claims."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from balance.claims.book import Book
from balance.design.design import Design
from balance.design.errors import Faults, at, unknown
from balance.design.features import Features
from balance.design.provenance import Source, cite_rules
from balance.design.schema import Line, Record, validated
from balance.design.validation import Schema, schema_of
from balance.store.sources import Vouched, read_sources
from balance.store.text import display, read_toml
from balance.store.unit_set import UnitSet, read_unit_set


class Heading(Record):
    """The keys at the top of rules.toml.

    `notice` heads every report, and `showcase` is the re-tune notebook's trial variant.
    """

    title: Line
    system: str
    notice: str = ""
    showcase: Line = "squared"


@dataclass(frozen=True)
class GameFiles:
    heading: Heading
    design: Design
    book: Book


def read_game(
    features: Features, root: Path, name: str, roster: Path | None = None, *, claims: bool = True
) -> GameFiles:
    """A game in the workspace at `root`, with another unit set if `roster` names one."""
    rules_file, data = root / "rules" / name / "rules.toml", root / "data" / name
    tables = read_toml(rules_file)
    with at(display(rules_file)):
        top = {key: tables.pop(key) for key in Heading.model_fields if key in tables}
        heading = validated(Heading, top)
        schema = schema_of(features, heading.system)
        rules = schema.flat_rules(tables)
        schema = schema.declaring(rules)
    roster_file = roster or data / "roster.json"
    notes = data / "sources.toml"
    vouched = read_sources(read_toml(notes), display(notes)) if notes.exists() else {}
    cite = cite_rules(entry.source for entry in vouched.values())
    unit_set = read_unit_set(roster_file, schema, rules, cite=cite)
    stats = {
        f"{unit}.{field}": value
        for unit, fields in unit_set.units.items()
        for field, value in fields.items()
    }
    files = ((rules, rules_file.name), (stats, roster_file.name))
    sources, absent = _sources(notes, vouched, files, schema, unit_set)
    if roster:
        # A unit that the game has never heard of is the word of the file that brought it.
        sources = dict.fromkeys(stats, Source("stated", roster.name)) | sources
    design = Design(
        system=schema.system,
        schema=schema,
        set_id=unit_set.set_id,
        units=tuple(unit_set.units),
        rule_paths=tuple(rules),
        values=rules | stats,
        sources=sources,
        absent=absent,
    )
    with at(display(rules_file)):
        design.vet()
    return GameFiles(heading, design, _book(features, data) if claims else Book(features))


def _sources(
    file: Path,
    vouched: Mapping[str, Vouched],
    files: tuple[tuple[Mapping[str, Any], str], ...],
    schema: Schema,
    unit_set: UnitSet,
) -> tuple[dict[str, Source], frozenset[str]]:
    """Each value's source, and the units that have sources but are not in this roster."""
    sources = {}
    for values, name in files:
        for path, value in values.items():
            owner, _, field = path.partition(".")
            entry = vouched.get(path) or vouched.get(f"*.{field}") or vouched.get(f"{owner}.*")
            if entry:
                sources[path] = entry.source_of(value, name)
    faults, absent = Faults(), set()
    for path in (path for path in vouched if path not in sources):
        owner, _, field = path.partition(".")
        if field == "*" or field in schema.fields:
            absent |= {owner} - {"*"} if owner not in unit_set.units else set()
        elif owner in unit_set.units:
            with faults.at(display(file)):
                raise unknown("stat", field, schema.fields, owner)
    faults.raise_any()
    return sources, frozenset(absent - schema.rules.model_fields.keys())


def _book(features: Features, data: Path) -> Book:
    faults, book = Faults(), Book(features)
    for file in (*data.glob("claims.toml"), *sorted(data.glob("claims/[!.]*.toml"))):
        with faults.at():
            book = book.adding(read_toml(file), display(file))
    faults.raise_any()
    return book
