"""The sources.toml of a game that starts from a table."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from balance.design.errors import quote
from balance.design.own_stats import NUMBERS
from balance.design.validation import Schema
from balance.formats.table.reading import Row
from balance.store import toml_text
from balance.store.text import FORMAT


def line(text: str) -> str:
    """Any text as one short line of TOML."""
    return toml_text.value(text[-500:] if text.isprintable() else quote(text)[1:-1])


def sources_text(
    roster: Mapping[str, Mapping[str, Any]],
    rows: Sequence[Row],
    schema: Schema,
    file: str,
    rules: Mapping[str, Any],
) -> str:
    """`rules` has any entries for the rules, by path."""
    columns = {field for fields in roster.values() for field in fields}
    columns |= {field for row in rows for field in row.layout.fields if field in schema.own}
    lines = [
        '# Where each value comes from. "*" stands for every unit, or every other field of one.',
        "# The rules show as assumed until they are stated, as in:",
        '#   combat."*" = { stated = "my design document" }',
        f"format = {FORMAT}\n",
        *(f"{toml_text.key(*p.split('.'))} = {toml_text.value(one)}" for p, one in rules.items()),
    ]
    none = line(f"{Path(file).name} has no such column")
    for field in (field for field in schema.fields if field not in columns):
        # A system's own field that a game lacks is nothing to it; a stat's default is a guess.
        kind = "assumed" if field in schema.own else "derived"
        lines.append(f'"*".{toml_text.key(field)} = {{ {kind} = {none} }}')
    for (unit, fields), row in zip(roster.items(), rows, strict=True):
        key = toml_text.key(unit)
        lines.append(f'{key}."*" = {{ stated = {line(row.source("name").reference)} }}')
        for field in (field for field in schema.fields if field in columns):
            source = row.source(field)
            if field not in fields and is_guess(schema, field):
                entry = f"assumed = {line(f'{source.reference} is blank')}"
            elif source != row.source("name"):
                entry = f"{source.provenance} = {line(source.reference)}"
            else:
                continue
            lines.append(f"{key}.{toml_text.key(field)} = {{ {entry} }}")
    return "\n".join([*lines, ""])


def is_guess(schema: Schema, field: str) -> bool:
    """Whether a blank cell leaves this field in doubt. A blank among words only says "none"."""
    own = schema.own.get(field)
    return own is None or own.kind in NUMBERS or bool(own.default)
