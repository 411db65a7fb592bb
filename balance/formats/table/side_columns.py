"""The other columns of a table whose game has fields of its own, as a hit race has."""

import re
from collections.abc import Sequence
from dataclasses import replace

from balance.design.errors import BadInput, quote
from balance.design.own_stats import DICE
from balance.design.ranges import model_range
from balance.design.schema import dotted
from balance.formats.table import cells, units
from balance.formats.table.columns import NAMES, Column, Layout, is_numeric
from balance.formats.table.own_columns import with_own_names
from balance.formats.table.reading import Reader
from balance.formats.table.worded import in_plain_numbers

_DOMAIN = "domain"
# Names that formulas give another meaning.
_NOT_STATS = {"own", "other", "hp"}


def with_side_columns(layout: Layout, reader: Reader, *, keeps_numbers: bool) -> Layout:
    """Every column is understood, or kept as a stat of the game's own.

    Unless it `keeps_numbers`, one whose numbers its field cannot hold is left to be refused.
    """
    schema = reader.schema
    layout = in_plain_numbers(_with_domain(layout, reader), schema)
    columns, notes = [], list(layout.notes)
    for column in layout.columns:
        if _may_give_way(layout, column, reader, keeps_numbers) and (
            text := _first_misfit(layout, column, reader)
        ):
            why = f"since {quote(text)} is no {column.field} that the rules know"
            notes.append(f"Kept the column {quote(column.header)} as it is, {why}.")
            column = Column(column.index, column.header, "")
        columns.append(column)
    layout = replace(layout, columns=tuple(columns), notes=tuple(notes))
    taken = {*schema.fields, *schema.system.sheet.groups, *_NOT_STATS}
    named = with_own_names(layout, taken, lambda column: bool(layout.body(column)))
    return in_plain_numbers(named, schema)


def _with_domain(layout: Layout, reader: Reader) -> Layout:
    """A column of Land, Sea and Air under another header, wherever that changes a fight."""
    groups = reader.schema.system.sheet.groups
    if _DOMAIN not in reader.schema.fields or layout.fields & {_DOMAIN, *groups}:
        return layout
    for column in (column for column in layout.columns if not column.field):
        found = {cells.DOMAINS.get(text.casefold()) for text in layout.body(column)}
        if None not in found and found - {"land"}:
            columns = (replace(c, field=_DOMAIN) if c is column else c for c in layout.columns)
            return replace(layout, columns=tuple(columns))
    return layout


def _may_give_way(layout: Layout, column: Column, reader: Reader, keeps_numbers: bool) -> bool:
    """A slip among numbers that fights read is to be mended, and so is what the user ruled."""
    field, schema = column.field, reader.schema
    if field not in schema.fields or field in (*NAMES, *reader.dialect.needed):
        return False
    if field in reader.dialect.chosen.values():
        return False
    if not _holds_numbers(field, reader) or not is_numeric(texts := layout.body(column)):
        return True
    is_all_numbers = all(cells.number(text, ".") is not None for text in texts)
    return field in schema.system.sheet.asides and (keeps_numbers or not is_all_numbers)


def _holds_numbers(field: str, reader: Reader) -> bool:
    legal = model_range(reader.schema.unit, reader.schema.fields[field])
    return legal.kind in ("integer", "number") and not legal.is_list


def _first_misfit(layout: Layout, column: Column, reader: Reader) -> str | None:
    texts = dict.fromkeys(layout.body(column))
    return next((t for t in texts if not _fits(column.field, t, layout, reader)), None)


def _fits(field: str, text: str, layout: Layout, reader: Reader) -> bool:
    try:
        record = reader.schema.record({field: reader.value(field, text, layout.decimal)})
    except BadInput:
        return False
    faults = reader.schema.unit_faults(record, {})
    return all(field not in dotted(fault.location).split(".") for fault in faults)


def has_only_slips(layouts: Sequence[Layout], reader: Reader) -> bool:
    """Whether the system could hold these tables once their slips were mended."""
    system = reader.schema.system
    fields = {field for layout in layouts for field in layout.fields}
    if units.lacking(system.sheet, fields):
        return False
    if any("columns" in fault.about for layout in layouts for fault in layout.faults):
        return False
    return all(
        _could_hold(layout, column, field, reader)
        for layout in layouts
        for column in layout.columns
        for field in reader.dialect.filled_by(column.field)[:1]
        if field in reader.schema.fields and _holds_numbers(field, reader)
    )


def _could_hold(layout: Layout, column: Column, field: str, reader: Reader) -> bool:
    system, texts = reader.schema.system, layout.body(column)
    if field in (system.cost_stat, system.hits_stat) and len(texts) < len(layout.lines or ()):
        return False
    for text in set(texts):
        if cells.is_doubtful(text) or text.startswith("#") or _fits(field, text, layout, reader):
            continue
        is_value = cells.rough(text) is not None or re.fullmatch(DICE, text)
        if is_value or field == system.cost_stat:
            return False
    return is_numeric(texts) or not any(map(cells.has_number, texts))
