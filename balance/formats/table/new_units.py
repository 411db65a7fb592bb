"""Reading a table as the units of a new game, with the stats that its columns bring."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

from balance.combat.system import System
from balance.design.errors import BadInput, Fault, bad_input, quote
from balance.design.features import Features
from balance.design.own_stats import MOST_OWN_STATS
from balance.design.schema import flatten, shown
from balance.design.validation import Schema, schema_of
from balance.formats.format import ImportOptions
from balance.formats.table import own_columns, units
from balance.formats.table.columns import IGNORE, NAMES, Layout
from balance.formats.table.reading import Reader, Row, grids, with_extras
from balance.formats.table.rule_file import WRITTEN, RuleFile
from balance.formats.table.sources import is_guess
from balance.store import ids

SYSTEM = "race"
# Names that formulas give another meaning.
_NOT_STATS = {"own", "other"}


@dataclass(frozen=True)
class TableUnits:
    """A table read as a game of its own. `roster` has each of the `rows` in turn, by id."""

    file: str
    system: System
    reader: Reader
    layouts: Sequence[Layout]
    rows: Sequence[Row]
    stats: Mapping[str, Mapping[str, Any]]
    roster: Mapping[str, Mapping[str, Any]]


def read_units(
    features: Features, source: Any, options: ImportOptions, rule: RuleFile | None = None
) -> TableUnits:
    if options.system == WRITTEN:
        return _written_units(features, source, options, rule)
    kind, columns = options.system or SYSTEM, options.columns
    system = features.system(kind, "--system")
    schema = schema_of(features, kind, is_open=True)
    dialect = units.dialect_of(schema, system.sheet, columns, groups_are_clear=True, extras=True)
    reader = Reader(schema, dialect)
    file, found = grids(source, options.sheet)
    taken = {*schema.fields, *system.sheet.groups, *_NOT_STATS}
    layouts = [with_extras(one, taken) for one in units.layouts_of(found, reader, columns, file)]
    rows = units.unit_rows(layouts, reader, system.sheet, lambda label: None)
    stats = _own_stats(layouts, rows, schema)
    _vet_count(stats, file)
    reader.schema = schema.declaring(flatten({"stats": stats, "roster": {"open": True}}))
    roster = _roster(rows, system, reader, file)
    return TableUnits(file, system, reader, layouts, rows, stats, roster)


def _written_units(
    features: Features, source: Any, options: ImportOptions, rule: RuleFile | None
) -> TableUnits:
    """Every column is a stat. Its kind is the one that the rule declares, or its cells show."""
    schema = schema_of(features, WRITTEN)
    system, read = schema.system, rule.reads if rule else []
    declared = rule.stats if rule else {s: {"says": s, "kind": k} for s, k in options.kinds.items()}
    reader = Reader(
        schema, own_columns.dialect_of(system.sheet, options.columns, {*declared, *read})
    )
    file, found = grids(source, options.sheet)
    layouts = units.layouts_of(found, reader, options.columns, file)
    layouts = [own_columns.with_own_stats(layout, reader.dialect) for layout in layouts]
    present = own_columns.own_stats(layouts, read, rule.scripts if rule else "")
    optional = {stat: entry for stat, entry in declared.items() if "default" in entry}
    stats = {stat: declared.get(stat, entry) for stat, entry in present.items()} | optional
    _vet_count(stats, file)
    if rule and not rule.is_kept and not any(layout.faults for layout in layouts):
        _vet_needs(rule, layouts, file)
    reader.schema = schema.declaring(flatten({"stats": stats}))
    rows = units.unit_rows(layouts, reader, system.sheet, lambda label: None)
    roster = _roster(rows, system, reader, file)
    if guessed := [f"{s} {shown(e['default'])}" for s, e in optional.items() if s not in present]:
        reader.warn(f"For want of a column, every unit is assumed to have {', '.join(guessed)}.")
    return TableUnits(file, system, reader, layouts, rows, stats, roster)


def _vet_count(stats: Mapping[str, Any], file: str) -> None:
    if len(stats) > MOST_OWN_STATS:
        cause = f"it has over {MOST_OWN_STATS} other columns"
        raise bad_input(file, cause, "Remove those that are not stats.")


def _vet_needs(rule: RuleFile, layouts: Sequence[Layout], file: str) -> None:
    """Refuse a table that lacks a column which the rule reads, naming every one."""
    headers = {column.field: column.header for layout in layouts for column in layout.columns}
    if not (missing := [stat for stat in rule.needs if stat not in headers]):
        return
    used = {"", IGNORE, *NAMES, "hits", own_columns.COST, *rule.reads}
    spare = {field: header for field, header in headers.items() if field not in used}
    faults = []
    for stat in missing:
        means = rule.stats.get(stat, {}).get("means")
        cause = f"{rule.title} needs a column for {stat}" + (f" ({means})" if means else "")
        near = next((spare[one] for one in get_close_matches(stat, spare, n=1)), "Your header")
        hint = f"Add it, or name yours: --column {quote(f'{near}={stat}')}."
        faults.append(Fault(file, cause, hint))
    if spare:
        others = f"Its other columns are {', '.join(list(spare.values())[:30])}."
        faults[-1] = replace(faults[-1], suggestion=f"{faults[-1].suggestion} {others}")
    raise BadInput(*faults)


def _own_stats(
    layouts: Sequence[Layout], rows: Sequence[Row], schema: Schema
) -> dict[str, dict[str, Any]]:
    """Each column kept as a stat of the game's own, with its label and whether it is whole."""
    given = {stat for row in rows for stat in row.values} - schema.fields.keys()
    fractional = {
        stat for row in rows for stat, value in row.values.items() if type(value) is float
    }
    labels = {c.field: c.header for layout in layouts for c in layout.columns if c.field in given}
    return {
        s: {"says": label[:100].lower(), "whole": s not in fractional}
        for s, label in labels.items()
    }


def _roster(
    rows: Sequence[Row], system: System, reader: Reader, file: str
) -> dict[str, dict[str, Any]]:
    forms, schema = system.sheet, reader.schema
    columns = {field for row in rows for field in (*row.values, *row.layout.fields)}
    if (missing := units.lacking(forms, columns)) and not any(row.layout.faults for row in rows):
        hint = f'Add one, or name yours, as in --column "Your header={missing[0]}".'
        reader.faults.found.append(Fault(file, f"it has no column for {', '.join(missing)}", hint))
    stand_ins = dict.fromkeys(set(missing) & schema.fields.keys(), 1)
    roster, blanks = {}, []
    for row, unit in zip(rows, units.new_ids(rows, ids.reserved(schema), reader), strict=True):
        names = {"id": unit, "name": row.name}
        fields = names | units.with_tier(row, system.tier_stat, reader) | names
        implied = forms.implied(fields).items()
        fields |= {k: v for k, v in implied if k not in fields and v != schema.defaults[k]}
        units.vet(row, stand_ins | fields, {}, reader)
        blanks += [
            (row.place_of(s, reader.dialect), s)
            for s in (*system.stats, *schema.own)
            if s in columns and s not in fields and is_guess(schema, s)
        ]
        roster[unit] = fields
    units.in_file_order(reader.faults)
    if blanks:
        place, stat = blanks[0]
        others = f", and so were {len(blanks) - 1} more" if len(blanks) > 1 else ""
        value = shown(schema.defaults.get(stat, 0))
        reader.warn(f"{place}: a blank was taken as {value} and marked assumed{others}.")
    return roster
