"""The units in a source's tables: one row each, named, merged and checked against a schema."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from balance.combat.system import Sheet
from balance.design.design import as_id
from balance.design.errors import Fault, Faults, bad_input, quote, unknown
from balance.design.schema import dotted
from balance.design.validation import Schema
from balance.formats.imported import ColumnReading
from balance.formats.table import columns
from balance.formats.table.columns import IGNORE, Dialect, Layout
from balance.formats.table.grid import Grid
from balance.formats.table.reading import UNREAD, Reader, Row
from balance.store import ids
from balance.store.unit_set import MAX_UNITS


def dialect_of(
    schema: Schema, sheet: Sheet, chosen: Mapping[str, str], *, groups_are_clear: bool, extras: bool
) -> Dialect:
    """Where the game tells a group's fields apart, a header for the whole group is ambiguous."""
    spellings = columns.spellings(list(schema.fields), sheet.spellings)
    spellings |= {columns.key("".join(place)): (name,) for name, place in schema.fields.items()}
    rulings = {}
    for header, field in chosen.items():
        meant = (IGNORE,) if as_id(field) in (IGNORE, "") else spellings.get(columns.key(field), ())
        if len(meant) != 1 and not (extras and not meant and re.fullmatch(r"[^\W\d]\w*", field)):
            known = (*schema.fields, *sheet.groups, IGNORE)
            raise unknown("field", field, known, f"--column {quote(f'{header}={field}')}")
        rulings[columns.key(header)] = meant[0] if meant else field.casefold()
    if not groups_are_clear:
        spellings = {
            word: tuple(field for one in meant for field in sheet.groups.get(one, (one,)))
            for word, meant in spellings.items()
        }
    return Dialect(spellings, sheet.groups, rulings)


def layouts_of(
    grids: Sequence[Grid], reader: Reader, chosen: Iterable[str], file: str
) -> list[Layout]:
    found = [(grid, columns.layout(grid, reader.dialect)) for grid in grids]
    layouts = [layout for _, layout in found if layout]
    if not layouts:
        first = next((f" It starts {quote(' | '.join(g.rows[0]))}." for g in grids if g.rows), "")
        hint = f"Head it with Name and stats such as Hits, or map headers with --column.{first}"
        raise bad_input(file, "it holds no table of units", hint)
    for warning in filter(None, (grid.warning for grid in grids)):
        reader.warn(warning)
    for grid in (grid for grid, layout in found if grid.rows and not layout):
        reader.warn(f"{grid.of_row(0)}: left out a table with no names and stats.")
    headers = {column.header for layout in layouts for column in layout.columns}
    for header in chosen:
        if columns.key(header) not in map(columns.key, headers):
            raise unknown("column", header, sorted(headers), f"{file}, --column")
    return layouts


def readings(layouts: Iterable[Layout], reader: Reader) -> tuple[ColumnReading, ...]:
    """How each header was read, with a warning for each that held something and was not."""
    found: dict[ColumnReading, None] = {}
    for layout in layouts:
        for column in layout.columns:
            field = "" if column.field == IGNORE else column.field
            if field or layout.body(column):
                found[ColumnReading(column.header, reader.dialect.groups.get(field, (field,)))] = (
                    None
                )
            if not column.field and layout.body(column):
                header = quote(column.header)
                reader.warn(f"Left out the column {header}, which is no field of this game.")
    return tuple(found)


def lacking(sheet: Sheet, fields: Iterable[str]) -> list[str]:
    """The required fields that are not among these; any one field of a group will do."""
    have = set(fields)
    return [need for need in sheet.required if not have & {need, *sheet.groups.get(need, ())}]


def unit_rows(
    layouts: Sequence[Layout], reader: Reader, sheet: Sheet, known: Callable[[str], str | None]
) -> list[Row]:
    """One row for each unit. Tables that give a unit different stats are merged."""
    tables = []
    for layout in layouts:
        own = Reader(reader.schema, reader.dialect)
        tables.append((layout, list(own.rows(layout)), own))
    complete = {
        _key(r, known) for lay, rows, _ in tables if not lacking(sheet, lay.fields) for r in rows
    }
    named = [{_key(row, known) for row in rows} for _, rows, _ in tables]
    merged: dict[str, Row] = {}
    for index, (layout, rows, own) in enumerate(tables):
        elsewhere = complete.union(*named[:index], *named[index + 1 :])
        about_units = any(known(key) or key in elsewhere for key in named[index])
        if len(tables) > 1 and not about_units:
            reader.warn(f"{layout.grid.of_row(layout.top)}: left out a table that names no unit.")
            continue
        reader.faults.found += own.faults.found
        reader.warnings |= own.warnings
        for row in rows:
            _merge(merged.setdefault(_key(row, known), row), row, reader.faults)
    if len(merged) > MAX_UNITS:
        raise bad_input(layouts[0].grid.file, f"it has over {MAX_UNITS:,} units", "Split it.")
    if not merged and not reader.faults.found:
        raise bad_input(layouts[0].grid.file, "it has a header but no units", "Add a row for each.")
    return list(merged.values())


def _key(row: Row, known: Callable[[str], str | None]) -> str:
    return known(row.label) or known(row.name) or as_id(row.label)


def _merge(first: Row, row: Row, faults: Faults) -> None:
    if row is first:
        return
    stats = row.values.keys() - set(columns.NAMES)
    if row.layout is first.layout or stats & first.values.keys():
        place = row.place_of("name" if "name" in row.values else "id", None)
        cause = f"{quote(row.name)} is repeated from {first.place}"
        faults.found.append(Fault(place, cause, "Keep one row, or rename one."))
        return
    first.values |= {stat: row.values[stat] for stat in stats}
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
