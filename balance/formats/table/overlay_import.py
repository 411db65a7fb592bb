"""Laying a table of units over a game."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from balance.design.design import Design
from balance.design.errors import Fault, quote, suggest
from balance.design.provenance import Source
from balance.design.ranges import field_range
from balance.formats.imported import Reading
from balance.formats.table import units
from balance.formats.table.columns import ASSUMED, Layout
from balance.formats.table.grid import tidy
from balance.formats.table.reading import Reader, Row, grids
from balance.formats.table.worded import in_plain_numbers
from balance.store import ids


def read_rows(
    design: Design, source: Any, *, sheet: str | None, columns: Mapping[str, str]
) -> tuple[str, Reader, list[Layout], list[Row]]:
    """The source's name, and its tables read in the terms of a game that exists."""
    forms = design.system.sheet
    alike = all(
        len({design.values[f"{unit}.{field}"] for field in fields}) == 1
        for fields in forms.groups.values()
        for unit in design.units
    )
    dialect = units.dialect_of(design.schema, forms, columns, groups_are_clear=alike, is_new=False)
    reader = Reader(design.schema, dialect)
    file, found = grids(source, sheet)
    layouts = units.layouts_of(found, reader, columns, file, design.find_unit)
    layouts = [in_plain_numbers(layout, design.schema) for layout in layouts]
    return file, reader, layouts, units.unit_rows(layouts, reader, design.find_unit)


def lay_over(
    design: Design, source: Any, *, sheet: str | None, columns: Mapping[str, str]
) -> tuple[Design, Reading]:
    """The design with the table's values, which become stated."""
    forms = design.system.sheet
    file, reader, layouts, rows = read_rows(design, source, sheet=sheet, columns=columns)
    rules = {path: design.values[path] for path in design.rule_paths}
    taken = {*design.units, *ids.reserved(design.schema)}
    blank = {**forms.blank, **design.schema.defaults}
    changes: dict[str, Any] = {}
    sources: dict[str, Source] = {}
    known = [design.find_unit(row.label) or design.find_unit(row.name) for row in rows]
    unknown_rows = [row for row, unit in zip(rows, known, strict=True) if not unit]
    added = units.new_ids(unknown_rows, taken, reader)
    fresh = iter(added)
    for row, unit in zip(rows, known, strict=True):
        _name_units(design, row)
        if unit:
            if not design.find_unit(row.label):
                reader.warn("The table's ids are not this game's, so units were matched by name.")
                del row.values["id"]
            before = {name: design.values[f"{unit}.{name}"] for name in design.schema.fields}
            values = _for_known_unit(design, unit, row, before)
            # A guess that the designer has changed is theirs, whatever the export listed.
            row.assumed = ()
        else:
            values = _for_new_unit(design, unit := next(fresh), row, reader)
            implied = forms.implied(values)
            implied |= {} if design.schema.defaults else forms.placeholders(values)
            implied = {name: value for name, value in implied.items() if value != blank[name]}
            changes |= {f"{unit}.{name}": value for name, value in implied.items()}
            before = blank | implied
        units.vet(row, before | values, rules, reader)
        changes |= {f"{unit}.{name}": value for name, value in values.items()}
        sources |= {f"{unit}.{name}": row.source(name) for name in values}
    units.in_file_order(reader.faults)
    edited = design.edit(changes, Source("assumed", "the imported table does not give it"))
    reading = Reading(
        file, len(rows), units.readings(layouts, reader), tuple(reader.warnings), tuple(added)
    )
    return replace(edited, sources={**edited.sources, **sources}), reading


def _name_units(design: Design, row: Row) -> None:
    """A list of units may give them by name, and reading a table puts ids in lower case."""
    for field, value in row.values.items():
        if isinstance(value, tuple):
            legal = field_range(design, field)
            if not legal.choices and not legal.is_text:
                row.values[field] = tuple(design.find_unit(item) or item for item in value)


def _same(value: Any, before: Any) -> bool:
    """Reading a table tidies its spaces and cannot tell the order of a list."""
    if isinstance(value, tuple) and isinstance(before, tuple):
        return sorted(map(tidy, value)) == sorted(map(tidy, before))
    return bool(value == (tidy(before) if isinstance(before, str) else before))


def _for_known_unit(
    design: Design, unit: str, row: Row, before: Mapping[str, Any]
) -> dict[str, Any]:
    """A name that only picked the unit out does not rename it."""
    labels = ("id",) if "id" in row.values else ("id", "name")
    values = {name: value for name, value in row.values.items() if name not in labels}
    same = {name for name, value in values.items() if _same(value, before[name])}
    # One of our own exports coming back must not pass our guesses off as the designer's word.
    if row.layout.grid.whole_set and len(row.values) == len(before):
        vouched = set[str]()
    elif ASSUMED in row.layout.fields:
        guessed = {n for n in same if design.source(f"{unit}.{n}").provenance == "assumed"}
        vouched = guessed - set(row.assumed)
    else:
        vouched = same
    return {
        n: before[n] if n in same else v for n, v in values.items() if n not in same or n in vouched
    }


def _for_new_unit(design: Design, unit: str, row: Row, reader: Reader) -> dict[str, Any]:
    forms = design.system.sheet
    values = units.with_tier(row, design.system.tier_stat, reader) | {"id": unit, "name": row.name}
    if guesses := [f"{f} {forms.blank[f]}" for f in forms.notable if f not in values]:
        reader.warn(f"For want of a column, new units are assumed to have {' and '.join(guesses)}.")
    if missing := units.lacking(forms, values):
        cause = f"no unit {quote(row.name)}, and a new one needs {', '.join(missing)}"
        near = suggest(row.name, design.units[:2000]) if len(reader.faults.found) < 50 else ""
        hint = near if near.startswith("Did") else "Add those columns, or mend the name."
        reader.faults.found.append(Fault(row.place, cause, hint))
        values |= {field: 1 for need in missing for field in forms.groups.get(need, (need,))}
    return values
