"""Reading a table as the units of a new game, with the stats that its columns bring."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from balance.design.errors import BadInput, Fault
from balance.design.features import Features
from balance.design.schema import flatten, shown
from balance.design.validation import schema_of
from balance.formats.format import ImportOptions
from balance.formats.table import own_columns, side_columns, units
from balance.formats.table.columns import Layout
from balance.formats.table.grid import Grid
from balance.formats.table.reading import Reader, Row
from balance.formats.table.sources import is_guess
from balance.store import ids

SYSTEM = "race"


class Unheld(BadInput):
    """A table that the system cannot hold, however its slips were mended."""


@dataclass(frozen=True)
class TableUnits:
    """A table read as a game of its own. `roster` has each of the `rows` in turn, by id."""

    file: str
    reader: Reader
    layouts: Sequence[Layout]
    rows: Sequence[Row]
    stats: Mapping[str, Mapping[str, Any]]
    roster: Mapping[str, Mapping[str, Any]]


def system_units(
    features: Features,
    file: str,
    grids: Sequence[Grid],
    options: ImportOptions,
    read: Collection[str] = (),
) -> TableUnits:
    """For a system with fields of its own. `read` are the words in rules that the game keeps."""
    schema = schema_of(features, options.system or SYSTEM, is_open=True)
    sheet, chosen = schema.system.sheet, options.columns
    try:
        dialect = units.dialect_of(schema, sheet, chosen, groups_are_clear=True, is_new=True)
        reader = Reader(schema, dialect)
        found = units.layouts_of(grids, reader, chosen, file)
    except BadInput as error:
        raise Unheld(*error.faults) from None
    keeps_numbers = options.system is not None
    layouts = [
        side_columns.with_side_columns(one, reader, keeps_numbers=keeps_numbers) for one in found
    ]
    stats = {
        stat: _entry(own_columns.entry(stat, its, is_read=stat in read), its)
        for stat, its in own_columns.cells_by_stat(layouts).items()
        if stat not in (*schema.fields, *sheet.groups)
    }
    layouts = [own_columns.with_storable_text(layout, stats) for layout in layouts]
    reader.schema = schema.declaring(flatten({"stats": stats, "roster": {"open": True}}))
    try:
        rows = units.unit_rows(layouts, reader)
        return TableUnits(file, reader, layouts, rows, stats, roster_of(rows, reader, file))
    except BadInput as error:
        if side_columns.has_only_slips(layouts, Reader(schema, dialect)):
            raise
        raise Unheld(*error.faults) from None


def _entry(entry: dict[str, Any], its: own_columns.StatCells) -> dict[str, Any]:
    if entry["kind"] != "number":
        return entry
    is_whole = all(type(number) is int for number in its.numbers.values())
    return {"says": entry["says"], "whole": is_whole}


def roster_of(
    rows: Sequence[Row], reader: Reader, file: str, given: Mapping[str, Any] | None = None
) -> dict[str, dict[str, Any]]:
    """`given` are assumed for every unit that lacks them."""
    schema, system, given = reader.schema, reader.schema.system, given or {}
    columns = {field for row in rows for field in (*row.values, *row.layout.fields)}
    missing = units.lacking(system.sheet, {*columns, *given})
    if missing and not any(row.layout.faults for row in rows):
        hint = "Add one, or say with --column which of yours it is."
        reader.faults.found.append(Fault(file, f"it has no column for {', '.join(missing)}", hint))
    stand_ins = dict.fromkeys(set(missing) & schema.fields.keys(), 1)
    roster, blanks = {}, []
    for row, unit in zip(rows, units.new_ids(rows, ids.reserved(schema), reader), strict=True):
        names = {"id": unit, "name": row.name}
        row.assumed += tuple(stat for stat in given if stat not in row.values)
        fields = names | {**given} | units.with_tier(row, system.tier_stat, reader) | names
        implied = system.sheet.implied(fields).items()
        fields |= {k: v for k, v in implied if k not in fields and v != schema.defaults[k]}
        units.vet(row, stand_ins | fields, {}, reader)
        blanks += [
            (row, stat)
            for stat in (*system.stats, *schema.own)
            if stat in columns and stat not in fields and is_guess(schema, stat)
        ]
        roster[unit] = fields
    units.in_file_order(reader.faults)
    if blanks:
        row, stat = blanks[0]
        others = f", and so were {len(blanks) - 1} more" if len(blanks) > 1 else ""
        value, place = shown(schema.defaults.get(stat, 0)), row.place_of(stat, reader.dialect)
        reader.warn(f"{place}: a blank was taken as {value} and marked assumed{others}.")
    return roster
