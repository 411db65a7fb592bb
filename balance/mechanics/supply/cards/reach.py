"""Each source's open-ground radii under the two readings of Reach."""

from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from balance.design.numbers import plural
from balance.mechanics.supply.attrition import DESTROYED_PERCENT
from balance.mechanics.supply.cards.picture import FILLS, OUTLINES
from balance.mechanics.supply.cards.zones import READINGS, model_notes, source_name
from balance.mechanics.supply.fill import Zone
from balance.mechanics.supply.reach import Reach, SourceReach
from balance.render import palette
from balance.render.blocks import SIGNS, Card, Cell, Figure, Table, Text, card
from balance.render.common import legend_above, marked, name_rows

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@card.register
def _(reach: Reach) -> Card:
    columns = ["Source", ">Reach", ">Cost budget", ">Supplied radius", ">Extended radius"]
    note = "Radii are in tiles."
    if reach.distance_tiles:
        columns += [">Isolated tiles", ">Isolated turns", ">Lost"]
        note += f" The last three columns are for {reach.marcher} marching"
        note += f" {plural(reach.distance_tiles, 'tile')} out from the source."
    lines: list[list[Cell | str] | str] = []
    for reading, sources in _by_reading(reach):
        lines += [reading + (", in force" if sources[0].reading == reach.in_force else "")]
        lines += map(_row, sources)
    height = 1 + 0.22 * len(lines)
    return Card(
        "How far supply reaches over open ground",
        [
            Figure("Each source's Supplied and Extended radius", partial(_draw, reach), height),
            Table(columns, lines),
            Text(note, "note"),
            *model_notes(reach.model, reach.basis),
        ],
    )


def _by_reading(reach: Reach) -> list[tuple[str, list[SourceReach]]]:
    groups = groupby(reach.sources, key=lambda source: source.reading)
    return [(READINGS[reading], list(sources)) for reading, sources in groups]


def _row(one: SourceReach) -> list[Cell | str]:
    radii = (one.reach, one.reach_cost, one.supplied_tiles, one.extended_tiles)
    cells = [marked(str(figure), one.basis) for figure in radii]
    if one.loss_percent is not None:
        basis, fatal = one.march_basis, one.loss_percent == DESTROYED_PERCENT
        cells += [marked(str(n), basis) for n in (one.isolated_tiles, one.isolated_turns)]
        cells.append(Cell(f"{one.loss_percent}%", basis.mark, "fails" if fatal else ""))
    return [source_name(one.source, one.railhead), *cells]


def _draw(reach: Reach, ax: "Axes") -> None:
    names: list[str] = []
    headings, bars = [], dict[int, SourceReach]()
    for reading, sources in _by_reading(reach):
        headings.append(len(names))
        bars |= dict(enumerate(sources, len(names) + 1))
        names.append(reading)
        names += [
            source_name(one.source, one.railhead) + SIGNS.get(one.basis.mark, "") for one in sources
        ]
    supplied = [one.supplied_tiles for one in bars.values()]
    beyond = [one.extended_tiles - one.supplied_tiles for one in bars.values()]
    for zone, left, width in ((Zone.SUPPLIED, 0, supplied), (Zone.EXTENDED, supplied, beyond)):
        outline = {"ec": palette.INK, "ls": OUTLINES[zone], "lw": 0.7}
        ax.barh(list(bars), width, 0.66, left, fc=FILLS[zone], label=zone.word.title(), **outline)
    if reach.distance_tiles:
        goal = f"A goal {plural(reach.distance_tiles, 'tile')} away"
        ax.axvline(reach.distance_tiles, color=palette.VERMILION, linewidth=1.6, label=goal)
    name_rows(ax, names, headings)
    edge = max(1, reach.distance_tiles or 0, *(one.extended_tiles for one in bars.values()))
    ax.set(xlabel="Tiles of open ground from the source", xlim=(0, edge * 1.04))
    ax.grid(axis="x")
    legend_above(ax)
