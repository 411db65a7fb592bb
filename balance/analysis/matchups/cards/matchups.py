"""Every pairing's win chance as a heat map."""

from collections.abc import Sequence
from functools import partial
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from balance.analysis.matchups.table import MOST_SHOWN, Matchup, Matchups, buyable, spotlight
from balance.combat.system import rule_warnings
from balance.design.design import Design
from balance.design.numbers import percent, plural
from balance.render import palette
from balance.render.blocks import Card, Figure, HeatMap, Shade, Text, card, chart, rows
from balance.render.common import listing, name_rows, part_of, short, where

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_TRACED = 150
CORNER = "Defender →\nAttacker ↓"


@card.register
def _(matchups: Matchups) -> Card:
    terms = matchups.design.system.terms
    title = "Attacker's chance to win, one on one, in percent"
    title += where(matchups.when)
    title += f", over {plural(matchups.turns, terms.turn)}" if matchups.turns else ""
    units = _shown(matchups)
    shown = [matchups.cells[a, d] for a in units for d in units]
    fought = [cell for cell in shown if cell.win is not None]
    assumed = sum(1 for cell in fought if cell.basis.assumed)
    notes = (
        "A blank is an attack that the rules forbid. An uncoloured 0 cannot win at all, as when "
        f"{terms.no_win}. Method: {' and '.join(matchups.methods)}."
    )
    if unarmed := _unarmed(matchups):
        notes += f" Unable to attack: {listing(map(matchups.design.name, unarmed))}."
    caveat = (
        f"{assumed} of these {len(fought)} figures rest on assumed values. "
        "Any that do not are underlined or unmarked."
        if assumed < len(fought)
        else "Every figure rests on assumed values."
    )
    return Card(
        title,
        [
            *(Text(warning, "bad") for warning in rule_warnings(matchups.design)),
            _heat_map(matchups),
            part_of(MOST_SHOWN, matchups.design) if len(units) >= MOST_SHOWN else None,
            not_for_sale(matchups.design, units)
            if matchups.units == matchups.design.units
            else None,
            Text(notes, "note"),
            Text(caveat, "assumed") if assumed else None,
        ],
    )


@rows.register
def _(matchups: Matchups) -> list[dict[str, Any]]:
    # What each figure rests on is known only by fighting it on its own.
    traced = len(matchups.units) <= MOST_TRACED
    return [
        {"attacker": a, "defender": d, "win": None if win is None else float(win)}
        | ({"assumes": list(matchups.cells[a, d].basis.assumed)} if traced else {})
        for a, row in matchups.win.items()
        for d, win in row.items()
    ]


@chart.register
def _(matchups: Matchups) -> Figure:
    side = 2 + 0.3 * len(_shown(matchups))
    return Figure("Matchups", partial(draw_heat_map, _heat_map(matchups)), side, side + 1)


def not_for_sale(design: Design, shown: Sequence[str]) -> Text | None:
    known = {*buyable(design), *shown}
    names = listing(design.name(unit) for unit in design.units if unit not in known)
    says = f"Left out, as nobody can buy them: {names}. `matchups --units` shows any unit."
    return Text(says, "note") if names else None


def grouped(design: Design, units: Sequence[str]) -> list[str]:
    """Units of one theatre side by side, so that a heat map falls into blocks."""
    theatres = [design.values.get(f"{unit}.domain") for unit in units]
    order = list(dict.fromkeys(theatres))
    return [
        u for _, u in sorted(zip(map(order.index, theatres), units, strict=True), key=itemgetter(0))
    ]


def _shown(matchups: Matchups) -> tuple[str, ...]:
    """Units that were asked for by name are shown even if they have no price."""
    design = matchups.design
    whole_roster = matchups.units == design.units
    return spotlight(design, among=buyable(design) if whole_roster else matchups.units)


def _unarmed(matchups: Matchups) -> list[str]:
    return [unit for unit, row in matchups.win.items() if all(w is None for w in row.values())]


def _heat_map(matchups: Matchups) -> HeatMap:
    name, defenders = matchups.design.name, grouped(matchups.design, _shown(matchups))
    unarmed = set(_unarmed(matchups))
    attackers = [unit for unit in defenders if unit not in unarmed] or defenders
    cells = [
        [_shade(matchups.cells[a, d], f"{name(a)} attacks {name(d)}") for d in defenders]
        for a in attackers
    ]
    rows, columns = ([short(name(unit)) for unit in side] for side in (attackers, defenders))
    return HeatMap(CORNER, rows, columns, cells, ("rarely wins", "nearly always wins"))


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
    name_rows(ax, heat.rows)
    ax.set_xticks(range(len(heat.columns)), heat.columns, rotation=90, parse_math=False)
    ax.set(xlabel="Defender († rests on assumed values)", ylabel="Attacker")
