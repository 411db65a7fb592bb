"""The units in a source's tables: one row each, named, merged and checked against a schema."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NoReturn

from balance.combat.system import Sheet
from balance.design.design import as_id
from balance.design.errors import Fault, Faults, bad_input, quote, unknown
from balance.design.own_stats import NUMBERS
from balance.design.schema import dotted
from balance.design.validation import Schema
from balance.formats.imported import ColumnReading
from balance.formats.table import columns, stat_words
from balance.formats.table.columns import AND, IGNORE, Dialect, Layout
from balance.formats.table.grid import Grid, key
from balance.formats.table.layouts import layout_of
from balance.formats.table.lines import with_lines
from balance.formats.table.reading import UNREAD, Reader, Row
from balance.formats.table.repeats import told_apart
from balance.store import ids
from balance.store.unit_set import MAX_UNITS


def dialect_of(
    schema: Schema, sheet: Sheet, chosen: Mapping[str, str], *, groups_are_clear: bool, is_new: bool
) -> Dialect:
    """Where the game tells a group's fields apart, a header for the whole group is ambiguous."""
    spellings = columns.spellings(list(schema.fields), sheet.spellings)
    spellings |= {key("".join(place)): (name,) for name, place in schema.fields.items()}

    def ruling(header: str, field: str) -> str:
        meant = (IGNORE,) if as_id(field) in (IGNORE, "") else spellings.get(key(field), ())
        if len(meant) != 1 and not (is_new and not meant and re.fullmatch(r"[^\W\d]\w*", field)):
            known = (*schema.fields, *sheet.groups, IGNORE)
            raise unknown("field", field, known, f"--column {quote(f'{header}={field}')}")
        return meant[0] if meant else field.casefold()

    rulings = {
        key(header): AND.join(ruling(header, field.strip()) for field in fields.split(AND))
        for header, fields in chosen.items()
    }
    if not groups_are_clear:
        spellings = {
            word: tuple(field for one in meant for field in sheet.groups.get(one, (one,)))
            for word, meant in spellings.items()
        }
    grouped = (field for need in sheet.required for field in sheet.groups.get(need, ()))
    return Dialect(spellings, sheet.groups, rulings, (*sheet.required, *grouped), is_new)


def layouts_of(
    grids: Sequence[Grid],
    reader: Reader,
    chosen: Iterable[str],
    file: str,
    is_known: Callable[[str], object] = lambda name: False,
) -> list[Layout]:
    """The tables that are about units, each with its units' rows."""
    sheet, dialect = reader.schema.system.sheet, reader.dialect
    found = [(grid, layout_of(grid, dialect)) for grid in grids]
    # A table in a code block is only an example, unless it is the one table of units.
    plain = [layout for grid, layout in found if layout and not grid.is_fenced]
    fenced = [layout for grid, layout in found if layout and grid.is_fenced]
    is_whole = [any(not lacking(sheet, one.fields) for one in some) for some in (plain, fenced)]
    is_only_fenced = not plain or (dialect.is_new and is_whole == [False, True])
    layouts = [with_lines(one, dialect) for one in (fenced if is_only_fenced else plain)]
    if not layouts:
        first = next((f" It starts {quote(' | '.join(g.rows[0]))}." for g in grids if g.rows), "")
        hint = f"A table needs a column of names and a column of numbers.{first}"
        if not dialect.takes_any:
            hint = f"Head it with Name and stats such as Hits, or map headers with --column.{first}"
        raise bad_input(file, "it holds no table of units", hint)
    for warning in filter(None, (layout.grid.warning for layout in layouts)):
        reader.warn(warning)
    for grid in (grid for grid, layout in found if grid.rows and not (layout or grid.is_fenced)):
        reader.warn(f"{grid.of_row(0)}: left out a table with no names and stats.")
    headers = {column.header for layout in layouts for column in layout.columns}
    for header in chosen:
        if key(header) not in map(key, headers):
            raise unknown("column", header, sorted(headers), f"{file}, --column")
    return told_apart(_about_units(layouts, reader, is_known))


def _about_units(
    layouts: list[Layout], reader: Reader, is_known: Callable[[str], object]
) -> list[Layout]:
    """Of several tables, those that have all that a unit needs, or share a unit with another."""
    if len(layouts) == 1:
        return layouts
    sheet = reader.schema.system.sheet
    whole = [layout for layout in layouts if not lacking(sheet, layout.fields)]
    if not whole and reader.dialect.is_new:
        best = max(map(_likeness, layouts))
        whole = [layout for layout in layouts if _likeness(layout) == best]
    names = [{as_id(label) for label in _labels(layout)} for layout in layouts]
    kept = []
    for index, layout in enumerate(layouts):
        elsewhere = set[str]().union(*names[:index], *names[index + 1 :])
        is_whole = any(layout is one for one in whole) and (layout.lines or layout.faults)
        if is_whole or names[index] & elsewhere or any(map(is_known, _labels(layout))):
            kept.append(layout)
        else:
            reader.warn(f"{layout.grid.of_row(layout.top)}: left out a table that names no unit.")
    return kept or layouts[:1] * reader.dialect.is_new or _none_known(layouts[0].grid.file)


def _none_known(file: str) -> NoReturn:
    hint = "To start a game from it, add --as and a name."
    raise bad_input(file, "none of its tables names a unit of this game", hint)


def _labels(layout: Layout) -> list[str]:
    ids = (text for c in layout.columns if c.field == "id" for text in layout.body(c))
    return [*(line.name for line in layout.lines or ()), *ids]


def _likeness(layout: Layout) -> int:
    """How many of its headers a table of units would have."""
    return sum(bool(c.field) or key(c.header) in stat_words.KNOWN for c in layout.columns)


def readings(layouts: Iterable[Layout], reader: Reader) -> tuple[ColumnReading, ...]:
    """How each header was read, with a warning for each that held something and was not."""
    found: dict[ColumnReading, None] = {}
    for layout in layouts:
        # A cost in several resources is one column of the file.
        fields: dict[tuple[int, str], tuple[str, ...]] = {}
        for column in layout.columns:
            field, cell = (
                "" if column.field == IGNORE else column.field,
                (column.index, column.header),
            )
            if field or layout.body(column):
                fields[cell] = (*fields.get(cell, ()), *reader.dialect.filled_by(field))
            if not column.field and layout.body(column):
                told = f"the column {quote(column.header)}, which is no field of this game"
                if not key(column.header):
                    place = layout.grid.of_cell(layout.top, column.index)
                    told = f"the column under {place}, which has no header"
                reader.warn(f"Left out {told}.")
        found |= {ColumnReading(header, its): None for (_, header), its in fields.items()}
    return tuple(found)


def lacking(sheet: Sheet, fields: Iterable[str]) -> list[str]:
    """The required fields that are not among these; any one field of a group will do."""
    have = set(fields)
    return [need for need in sheet.required if not have & {need, *sheet.groups.get(need, ())}]


def unit_rows(
    layouts: Sequence[Layout], reader: Reader, known: Callable[[str], str | None] = lambda _: None
) -> list[Row]:
    """One row for each unit. Tables that give a unit different stats are merged."""
    merged: dict[str, Row] = {}
    for layout in layouts:
        for row in reader.rows(layout):
            _merge(merged.setdefault(_key(row, known), row), row, reader)
    if len(merged) > MAX_UNITS:
        raise bad_input(layouts[0].grid.file, f"it has over {MAX_UNITS:,} units", "Split it.")
    if not merged and not reader.faults.found:
        raise bad_input(layouts[0].grid.file, "it has a header but no units", "Add a row for each.")
    return list(merged.values())


def _key(row: Row, known: Callable[[str], str | None]) -> str:
    return known(row.label) or known(row.name) or as_id(row.label)


def _merge(first: Row, row: Row, reader: Reader) -> None:
    """Two tables may both have a unit's notes, or agree on a stat. The first then gives it."""
    if row is first:
        return
    stats = row.values.keys() - first.values.keys() - set(columns.NAMES)
    own = reader.schema.own
    clashes = [
        stat
        for stat in row.values.keys() & first.values.keys() - set(columns.NAMES)
        if row.values[stat] != first.values[stat] and (stat not in own or own[stat].kind in NUMBERS)
    ]
    if row.layout is first.layout or clashes:
        place = row.place_of("name" if "name" in row.values else "id", None)
        cause = f"{quote(row.name)} is repeated from {first.place}"
        reader.faults.found.append(Fault(place, cause, "Keep one row, or rename one."))
        return
    first.values |= {stat: row.values[stat] for stat in stats}
    first.assumed += row.assumed
    first.origins |= dict.fromkeys(stats, row)


def new_ids(rows: Sequence[Row], taken: Iterable[str], reader: Reader) -> list[str]:
    """Ids that formulas can use and nothing else has. "Tank" gets `tank` before "Tank+" can."""
    stems = [_stem(row) for row in rows]
    found = ids.distinct([row.label for row in rows], stems, taken)
    for row, unit, stem in zip(rows, found, stems, strict=True):
        if unit != stem:
            reader.warn(f"{row.place}: {quote(row.name)} has the id {unit}, as {stem} is taken.")
    return found


def _stem(row: Row) -> str:
    if "id" in row.values and re.fullmatch(r"[^\W\d]\w{0,89}", row.label):
        return ids.unreserved(row.label.casefold())
    return ids.stem(row.label)


def with_tier(row: Row, tier_stat: str, reader: Reader) -> dict[str, Any]:
    """A new unit's values, with the tier of its heading if no column gives one."""
    if row.layout.grid.whole_set:
        reader.warn("JSON cannot mark a value as assumed, so all of a new unit's count as stated.")
    if row.tier is None or tier_stat in row.values or tier_stat not in reader.schema.fields:
        return row.values
    reader.warn("Took new units' tiers from the headings above them.")
    return row.values | {tier_stat: row.tier}


def vet(row: Row, fields: Mapping[str, Any], rules: Mapping[str, Any], reader: Reader) -> None:
    """Report each fault of a unit's fields at the cell that gave the field."""
    unread = {name for name, value in fields.items() if value is UNREAD}
    record = reader.schema.record({n: value for n, value in fields.items() if n not in unread})
    for found in reader.schema.unit_faults(record, rules):
        stat = dotted(found.location).rpartition(".")[2]
        if stat in unread:
            continue
        place = row.place_of(stat, reader.dialect)
        if stat not in fields:
            cause = f"{quote(row.name)} is a new unit, and has no {stat}"
            reader.faults.found.append(Fault(place, cause, "Fill it in."))
        else:
            where = place if stat in row.values else f"{place}, {stat}"
            reader.faults.found.append(found.fault.within(where))


def in_file_order(faults: Faults) -> None:
    """Raise every fault, by row and then by column."""

    def order(fault: Fault) -> list[str | int]:
        return [int(p) if i % 2 else p for i, p in enumerate(re.split(r"row (\d+)", fault.place))]

    faults.found.sort(key=order)
    faults.raise_any()
