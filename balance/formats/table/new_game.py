"""Starting a game from a table of units."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from balance.combat.system import Sheet, System
from balance.design.errors import Fault, bad_input, quote
from balance.design.features import Features
from balance.design.own_stats import MOST_OWN_STATS
from balance.design.validation import Schema, schema_of
from balance.formats.format import ImportOptions, NewGame
from balance.formats.imported import Reading
from balance.formats.table import units
from balance.formats.table.columns import Layout
from balance.formats.table.reading import Reader, Row, grids, with_extras
from balance.store import ids, toml_text
from balance.store.game_writing import roster_text, write_game
from balance.store.text import FORMAT
from balance.store.workspace import Workspace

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


def read_units(features: Features, source: Any, options: ImportOptions) -> TableUnits:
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
    rules = {f"stats.{stat}.{key}": value for stat in stats for key, value in stats[stat].items()}
    reader.schema = schema.declaring(rules | {"roster.open": True})
    roster = _roster(rows, system, reader, file)
    return TableUnits(file, system, reader, layouts, rows, stats, roster)


def start_game(workspace: Workspace, source: Any, name: str, options: ImportOptions) -> NewGame:
    """Write the game's files, all or none."""
    if options.player is not None:
        raise bad_input("--player", "only a TripleA map has players", "Leave it out.")
    name, root = workspace.new_game(name, force=options.force)
    table = read_units(workspace.features, source, options)
    file, reader, roster, sheet = table.file, table.reader, table.roster, table.system.sheet
    kind = options.system or SYSTEM
    files = {
        f"data/{name}/roster.json": roster_text(name, roster, reader.schema),
        f"data/{name}/sources.toml": _sources_text(roster, table.rows, reader.schema, file),
        f"rules/{name}/rules.toml": _rules_text(name, kind, sheet, table.stats, file),
    }
    write_game(
        workspace.features,
        root,
        name,
        files,
        sheet.variants,
        reader.warn,
        options=replace(options, system=kind).how_to_read(),
    )
    columns = units.readings(table.layouts, reader)
    reading = Reading(file, len(roster), columns, tuple(reader.warnings), tuple(roster))
    return NewGame(name, root, reading, "Set your combat rule in {rules}.")


def _own_stats(
    layouts: Sequence[Layout], rows: Sequence[Row], schema: Schema
) -> dict[str, dict[str, Any]]:
    """Each column kept as a stat of the game's own, with its label and whether it is whole."""
    given = {stat for row in rows for stat in row.values} - schema.fields.keys()
    fractional = {
        stat for row in rows for stat, value in row.values.items() if type(value) is float
    }
    labels = {c.field: c.header for layout in layouts for c in layout.columns if c.field in given}
    if len(labels) > MOST_OWN_STATS:
        cause = f"it has over {MOST_OWN_STATS} other columns of numbers"
        raise bad_input(layouts[0].grid.file, cause, "Remove those that are not stats.")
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
            row.place_of(s, reader.dialect)
            for s in (*system.stats, *schema.own)
            if s in columns and s not in fields
        ]
        roster[unit] = fields
    units.in_file_order(reader.faults)
    if blanks:
        others = f", and so were {len(blanks) - 1} more" * (len(blanks) > 1)
        reader.warn(f"{blanks[0]}: a blank was taken as 0 and marked assumed{others}.")
    return roster


def _text(value: str) -> str:
    return toml_text.value(quote(value)[1:-1] if not value.isprintable() else value[-500:])


def _sources_text(
    roster: Mapping[str, Mapping[str, Any]], rows: Sequence[Row], schema: Schema, file: str
) -> str:
    columns = {field for fields in roster.values() for field in fields}
    lines = [
        '# Where each value comes from. "*" stands for every unit, or every other field of one.',
        "# The rules show as assumed until they have entries, as in:",
        '#   combat."*" = { stated = "my design document" }',
        f"format = {FORMAT}\n",
    ]
    none = _text(f"{Path(file).name} has no such column")
    lines += [
        f'"*".{toml_text.key(f)} = {{ derived = {none} }}'
        for f in schema.fields
        if f not in columns
    ]
    for (unit, fields), row in zip(roster.items(), rows, strict=True):
        key = toml_text.key(unit)
        lines.append(f'{key}."*" = {{ stated = {_text(row.source("name").reference)} }}')
        for field in (field for field in schema.fields if field in columns):
            source = row.source(field)
            if field in fields and source == row.source("name"):
                continue
            kind = source.provenance if field in fields else "assumed"
            reference = _text(source.reference + " is blank" * (field not in fields))
            lines.append(f"{key}.{toml_text.key(field)} = {{ {kind} = {reference} }}")
    return "\n".join([*lines, ""])


def _rules_text(
    name: str, kind: str, sheet: Sheet, stats: Mapping[str, Mapping[str, Any]], file: str
) -> str:
    notice = (
        f"The stats come from {Path(file).name}. The combat rule is a stand-in, marked assumed, "
        "until you set yours in rules.toml and vouch for it in sources.toml."
    )
    heading = {"format": FORMAT, "title": name.replace("-", " ").replace("_", " ").title()}
    heading |= {"system": kind, "showcase": next(iter(sheet.variants), "squared")}
    text = toml_text.document(heading) + f"notice = {_text(notice)}\n\n{sheet.rules}"
    text += "\n# A unit may leave out any field that has a default.\n"
    text += "[roster]\nopen = true\n"
    if stats:
        text += "\n# The table's other columns. Formulas can use them by name.\n"
        text += toml_text.document({"stats": stats})
    return text
