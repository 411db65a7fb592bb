"""The roster's stats, and where values come from."""

from typing import Any

from balance.economy import ladder
from balance.tuning.matchups import spotlight
from balance.tuning.roster import Roster, Sources
from balance.views.blocks import Card, Cell, Table, Text, card, rows
from balance.views.cards.common import bounds, part_of, value_cell

_MOST_UNITS = 60
_MOST_PATHS = 1_500


@card.register
def _(roster: Roster) -> Card:
    design, counts = roster.design, roster.counts
    stats = design.system.stats
    lines = [
        [
            Cell(design.name(unit), tip=design.values.get(f"{unit}.role", "")),
            value_cell(design, f"{unit}.{design.system.tier_stat}"),
            *(value_cell(design, f"{unit}.{stat}") for stat in stats),
        ]
        for unit in spotlight(design, _MOST_UNITS)
    ]
    key = f"† {counts['assumed']} of these {counts.total()} stats are assumed, not the designer's."
    key += f" * {counts['edited']} edited." if counts["edited"] else ""
    marks = counts["assumed"] or counts["edited"]
    columns = ["Unit", ">Tier", *(f">{stat.label.capitalize()}" for stat in stats.values())]
    return Card(
        "Combat stats and costs",
        [
            Table(columns, lines),
            part_of(len(lines), design),
            Text(key, "assumed") if marks else None,
        ],
    )


@rows.register
def _(roster: Roster) -> list[dict[str, Any]]:
    design = roster.design
    return [
        {"id": unit, "name": design.name(unit), "tier": ladder.tier(design, unit)}
        | {stat: design[f"{unit}.{stat}"] for stat in design.system.stats}
        | {"assumed": [s for s in design.system.stats if design.basis([f"{unit}.{s}"]).assumed]}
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
        [*lines, *[f"And {more:,} more."] * (more > 0)],
    )
