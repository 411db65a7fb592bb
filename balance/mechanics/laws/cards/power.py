"""Law 2: the power index against each tier's ceiling, and the headroom left."""

from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from balance.analysis.matchups.table import unlike
from balance.design.names import title_of
from balance.design.numbers import Number, number
from balance.mechanics.laws.power import Power, UnitPower
from balance.render import palette
from balance.render.blocks import SIGNS, Card, Cell, Figure, Fold, Table, Text, card
from balance.render.common import (
    dot,
    key_to_dots,
    legend_above,
    listing,
    marked,
    name_rows,
    part_of,
    price_cell,
    rests_on,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_ROWS = 60
_ALL_UNDER = Text("No unit is over its ceiling.", "good")
_NO_CEILINGS = Text("This game has no ceilings, so there is no headroom to show.", "note")


@card.register
def _(power: Power) -> Card:
    over = [unit.name for unit in power.units if unit.over]
    unarmed = [unit.name for unit in power.units if not unit.index]
    capped = any(unit.ceiling is not None for unit in power.units)
    verdict = Text(f"Over the ceiling: {listing(over)}.", "bad") if over else _ALL_UNDER
    method = f"Exact: index = {power.design.values['power.index']}."
    method += f" Not plotted, as their index is 0: {listing(unarmed)}." if unarmed else ""
    return Card(
        "Power index" + (" against the tier ceilings" if capped else ""),
        [
            verdict if capped else _NO_CEILINGS,
            power_figure(power),
            Fold(
                "Headroom, unit by unit" if capped else "Unit by unit", [_headroom(power)], capped
            ),
            part_of(_MOST_ROWS, power.design, "the highest for their tier first, and repeats last"),
            Text(method, "note"),
            rests_on(power.basis),
        ],
    )


def _strongest(power: Power) -> list[UnitPower]:
    varied = set(unlike(power.design, power.design.units))

    def rank(unit: UnitPower) -> tuple[bool, Number]:
        repeats = len(power.units) > _MOST_ROWS and unit.id not in varied
        return repeats, (unit.ceiling or 0) - unit.index

    return sorted(power.units, key=rank)[:_MOST_ROWS]


def power_figure(power: Power) -> Figure:
    tiers = _by_tier(power, [unit for unit in _strongest(power) if unit.index])
    height = 1 + 0.21 * sum(1 + len(units) for _, units in tiers)
    return Figure("Each unit's power index and its ceiling", partial(_draw, tiers), height)


def _by_tier(power: Power, units: list[UnitPower]) -> list[tuple[str, list[UnitPower]]]:
    levels = dict(enumerate(power.design.tables("ladder"), 1))
    ordered = sorted(units, key=lambda unit: (unit.tier, -unit.index))
    return [
        (f"Tier {tier} {title_of(levels.get(tier, ''))}".strip(), list(group))
        for tier, group in groupby(ordered, key=lambda unit: unit.tier)
    ]


def _headroom(power: Power) -> Table:
    lines: list[list[Cell | str] | str] = []
    for heading, units in _by_tier(power, _strongest(power)):
        lines.append(heading)
        for unit in units:
            both = power.design.basis((*unit.basis.reads, *unit.ceiling_basis.reads))
            headroom = "" if unit.headroom is None else number(unit.headroom)
            lines.append(
                [
                    unit.name,
                    marked(number(unit.index), unit.basis),
                    marked("" if unit.ceiling is None else str(unit.ceiling), unit.ceiling_basis),
                    Cell(headroom, both.mark, "fails" if unit.over else ""),
                    price_cell(power.design, unit.id),
                    marked(str(unit.lowest_price or ""), both),
                ]
            )
    return Table(
        ["Unit", ">Index", ">Ceiling", ">Headroom", ">Price", ">Lowest legal price"], lines
    )


def _draw(tiers: list[tuple[str, list[UnitPower]]], ax: "Axes") -> None:
    units = [unit for _, group in tiers for unit in group]
    edge = float(max((max(unit.index, unit.ceiling or 0) for unit in units), default=1))
    names: list[str] = []
    headings = []
    for heading, group in tiers:
        headings.append(top := len(names))
        names += [heading, *(unit.name for unit in group)]
        if (limit := group[0].ceiling) is not None:
            mark = group[0].ceiling_basis.mark
            dashes = (0, (4, 2)) if mark == "assumed" else "-"
            ends = [top + 0.5, len(names) - 0.5]
            ax.plot([limit, limit], ends, color=palette.INK, linewidth=1.2, linestyle=dashes)
            label = f"{mark} ceiling {limit}{SIGNS.get(mark, '')}".strip()
            ax.text(limit, top, label, ha="center", va="center", size=8.5)
        for row, unit in enumerate(group, top + 1):
            colour = palette.VERMILION if unit.over else palette.RULE
            ax.plot([0, float(unit.index)], [row, row], color=colour, linewidth=1)
            ax.plot(float(unit.index), row, **dot(unit.basis.mark))
            # Values stand in a column of their own, clear of the dots and the ceilings.
            text = (
                number(unit.index, 1)
                + SIGNS.get(unit.basis.mark, "")
                + (" over" if unit.over else "")
            )
            ink = palette.VERMILION if unit.over else palette.INK
            ax.text(edge * 1.05, row, text, va="center", size=8.5, color=ink)
    key_to_dots(ax, (unit.basis.mark for unit in units))
    name_rows(ax, names, headings)
    ax.set(xlabel="Power index", xlim=(0, edge * 1.18))
    if units:
        legend_above(ax)
