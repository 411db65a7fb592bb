"""Every pairing's win chance as a heat map."""

from functools import partial
from typing import TYPE_CHECKING, Any

from balance.core.numbers import percent, plural
from balance.tuning.matchups import Matchup, Matchups
from balance.views import palette
from balance.views.blocks import Card, Figure, HeatMap, Shade, Text, card, chart, rows
from balance.views.cards.common import listing, name_rows, short

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@card.register
def _(matchups: Matchups) -> Card:
    title = "Attacker's chance to win, one on one, in percent"
    title += f" ({', '.join(matchups.when)})" if matchups.when else ""
    title += f", over {plural(matchups.turns, 'turn')}" if matchups.turns else ""
    fought = [cell for cell in matchups.cells.values() if cell.win is not None]
    assumed = sum(bool(cell.basis.assumed) for cell in fought)
    notes = (
        "A blank is an attack that the rules forbid. An uncoloured 0 cannot win at all, as when an "
        "aircraft's run is too short to finish its target. "
        f"Method: {' and '.join(matchups.methods)}."
    )
    caveat = (
        f"{assumed} of these {len(fought)} figures rest on assumed values. Those that do not are "
        "underlined on a page, and have no † in a terminal."
    )
    return Card(
        title,
        [_heat_map(matchups), Text(notes, "note"), Text(caveat, "assumed") if assumed else None],
    )


@rows.register
def _(matchups: Matchups) -> list[dict[str, Any]]:
    return [
        {"attacker": a, "defender": d, "win": None if cell.win is None else float(cell.win)}
        | {"assumes": list(cell.basis.assumed)}
        for (a, d), cell in matchups.cells.items()
    ]


@chart.register
def _(matchups: Matchups) -> Figure:
    side = 2 + 0.3 * len(matchups.units)
    return Figure("Matchups", partial(draw_heat_map, _heat_map(matchups)), side, side + 1)


def _heat_map(matchups: Matchups) -> HeatMap:
    name, units = matchups.design.name, matchups.units
    cells = [
        [_shade(matchups.cells[a, d], f"{name(a)} attacks {name(d)}") for d in units] for a in units
    ]
    names = [short(name(unit)) for unit in units]
    return HeatMap("Defender →\nAttacker ↓", names, cells, ("rarely wins", "nearly always wins"))


def _shade(cell: Matchup, pairing: str) -> Shade:
    if cell.win is None:
        return Shade(tip=cell.refusal)
    assumed = f". Assumed: {listing(cell.basis.assumed)}" if cell.basis.assumed else ""
    level = float(cell.win) if cell.win else None
    text = percent(cell.win, 0).removesuffix("%")
    return Shade(text, level, f"{pairing}: {percent(cell.win)}{assumed}", not assumed)


def draw_heat_map(heat: HeatMap, ax: "Axes") -> None:
    from matplotlib.colors import to_rgb

    colours = [
        [to_rgb("white" if cell.level is None else palette.heat(cell.level)) for cell in row]
        for row in heat.cells
    ]
    ax.imshow(colours, aspect="auto")
    for y, row in enumerate(heat.cells):
        for x, cell in enumerate(row):
            text = cell.text + ("†" if cell.text and not cell.sourced else "")
            ax.text(x, y, text, ha="center", va="center", fontsize=6.5)
    name_rows(ax, heat.names)
    ax.set_xticks(range(len(heat.names)), heat.names, rotation=90, parse_math=False)
    ax.set(xlabel="Defender († rests on assumed values)", ylabel="Attacker")
