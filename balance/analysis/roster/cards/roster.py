"""The roster's stats, and where values come from."""

from collections.abc import Callable
from functools import partial
from typing import Any

from balance.analysis.matchups.table import spotlight
from balance.analysis.roster.roster import Roster, Sources
from balance.combat.units import tier_of
from balance.design.design import Design
from balance.design.stats import exact
from balance.render.blocks import Card, Cell, Table, Text, card, rows
from balance.render.common import bounds, part_of, price_cell, spelled, value_cell

_MOST_UNITS = 60
_MOST_COLUMNS = 11
_ROOM_FOR_FLAGS = 5
_LONGEST_WORDS = 40
_MOST_PATHS = 1_500


@card.register
def _(roster: Roster) -> Card:
    design, counts = roster.design, roster.counts
    units, columns = spotlight(design, _MOST_UNITS), _columns(design)
    names = [Cell(design.name(unit), tip=design.system_field(unit, "role") or "") for unit in units]
    table = Table(
        ["Unit", *columns],
        [
            [name, *(of(unit) for of in columns.values())]
            for name, unit in zip(names, units, strict=True)
        ],
    )
    if len(columns) > _MOST_COLUMNS and len(units) < len(columns):
        table = Table(
            ["Stat", *(f">{name.text}" for name in names)],
            [[label.removeprefix(">"), *map(of, units)] for label, of in columns.items()],
        )
    key = f"† {counts['assumed']} of these {counts.total()} stats are assumed, not the designer's."
    key += f" * {counts['edited']} edited." if counts["edited"] else ""
    marks = counts["assumed"] or counts["edited"]
    return Card(
        "Combat stats and costs",
        [
            table,
            part_of(len(units), design),
            Text(key, "assumed") if marks else None,
        ],
    )


def _columns(design: Design) -> dict[str, Callable[[str], Cell]]:
    """The stats, with the tier and the price where they add something, and flags if they fit."""
    system = design.system

    def field(name: str) -> Callable[[str], Cell]:
        return lambda unit: value_cell(design, f"{unit}.{name}")

    def flags(unit: str) -> Cell:
        return field("flags")(unit) if design.values[f"{unit}.flags"] else Cell("")

    columns, units = {}, spotlight(design, _MOST_UNITS)
    if len({tier_of(design, unit) for unit in units}) > 1 and system.tier_stat not in design.stats:
        columns[">Tier"] = field(system.tier_stat)
    costs = {unit: exact(design.get(f"{unit}.{system.cost_stat}") or 0) for unit in units}
    if any(system.price(design, unit) != cost for unit, cost in costs.items()):
        columns[">Price of one"] = partial(price_cell, design)
    columns |= {f">{_heading(label)}": field(name) for name, label in labels(design).items()}
    columns |= {
        _heading(design.values[f"stats.{name}.says"]): field(name) for name in _words(design)
    }
    fixed = design.schema.fields.keys() - design.schema.own.keys()
    if len(labels(design)) <= _ROOM_FOR_FLAGS and {"domain", "flags"} <= fixed:
        is_own = design.schema.is_open
        if not is_own or any(design.values[f"{unit}.domain"] != "land" for unit in units):
            columns["Domain"] = field("domain")
        if not is_own or any(design.values[f"{unit}.flags"] for unit in units):
            columns["Special rules"] = flags
    return columns


def labels(design: Design) -> dict[str, str]:
    """The stats to show. In a designer's own game, a group that is alike in every unit is one."""
    shown = {name: stat.label for name, stat in design.shown_stats.items()}
    for group, fields in design.system.sheet.groups.items() if design.schema.is_open else ():
        used = [name for name in fields if name in shown]
        if used and all(len({design.values[f"{u}.{f}"] for f in used}) == 1 for u in design.units):
            shown = {name: label for name, label in shown.items() if name not in used[1:]}
            shown[used[0]] = group
    return shown


def _heading(label: str) -> str:
    return label[0].upper() + label[1:]


def _words(design: Design) -> list[str]:
    """The game's own stats that are not numbers, less any that hold prose."""
    return [
        name
        for name in design.schema.own
        if name not in design.stats
        and all(len(spelled(design.values[f"{u}.{name}"])) <= _LONGEST_WORDS for u in design.units)
    ]


@rows.register
def _(roster: Roster) -> list[dict[str, Any]]:
    design = roster.design
    has_tiers = design.system.tier_stat in design.schema.fields
    return [
        {"id": unit, "name": design.name(unit)}
        | ({"tier": tier_of(design, unit)} if has_tiers else {})
        | {stat: design[f"{unit}.{stat}"] for stat in (*design.stats, *design.schema.own)}
        | {"assumed": [s for s in design.stats if design.basis([f"{unit}.{s}"]).assumed]}
        for unit in design.units
    ]


@card.register
def _(sources: Sources) -> Card:
    return Card("Where the values come from", [sources_table(sources)])


def sources_table(sources: Sources) -> Table:
    design, lines = sources.design, []
    for path in sources.paths[:_MOST_PATHS]:
        source = design.source(path)
        detail = "; ".join(filter(None, (bounds(source), source.note)))
        reference = Cell(source.reference, detail=detail)
        lines.append([Cell(path), value_cell(design, path), Cell(source.provenance), reference])
    more = len(sources.paths) - _MOST_PATHS
    return Table(
        ["Path", "Value", "Provenance", "Reference"],
        [*lines, *([f"And {more:,} more."] if more > 0 else [])],
    )
