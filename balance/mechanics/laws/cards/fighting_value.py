"""Fighting value for the price, beside the power index."""

from functools import partial
from math import inf
from typing import TYPE_CHECKING

from balance.design.numbers import fixed, number
from balance.mechanics.laws.fighting_value import FightingValue, UnitValue
from balance.render import palette
from balance.render.blocks import SIGNS, Card, Cell, Figure, Fold, Table, Text, card
from balance.render.common import damage_rule, legend_above, marked, name_rows, part_of, rests_on

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_EDGE = 8
_METHOD = (
    "A unit meets every armed unit that it can, alone and in the open. Its share of the price "
    "destroyed in each duel is averaged over them, and shown as a rate. Bombardment, support, "
    "movement, cargo and capture count for nothing here."
)


@card.register
def _(value: FightingValue) -> Card:
    ranked = sorted(value.units, key=lambda unit: -(unit.index or 0))
    armed = [unit for unit in ranked if unit.attacking is not None]
    lines = [
        [
            Cell(unit.name),
            marked(_index(unit), unit.index_basis),
            *(marked(_rate(rate), unit.basis) for rate in (unit.attacking, unit.defending)),
        ]
        for unit in ranked
    ]
    figure = Figure("Fighting value by unit", partial(_draw, armed), 1.1 + 0.22 * len(armed))
    indexed = any(unit.index is not None for unit in ranked)
    return Card(
        "Fighting value for the price" + (", in order of power index" if indexed else ""),
        [
            figure if armed else None,
            Fold(
                "Every unit", [Table(["Unit", ">Power index", ">Attacking", ">Defending"], lines)]
            ),
            Text(f"{_METHOD} {damage_rule(value.design)}", "note"),
            part_of(len(value.units), value.design, "spread evenly over those with a price"),
            rests_on(value.basis),
        ],
    )


def _index(unit: UnitValue) -> str:
    return "" if unit.index is None else number(unit.index, 1)


def _rate(rate: float | None) -> str:
    return "" if rate is None else "loses nothing" if rate == inf else fixed(rate, 2)


def _draw(units: list[UnitValue], ax: "Axes") -> None:
    seats = (("attacking", "o", palette.BLUE), ("defending", "s", palette.VERMILION))
    for row, unit in enumerate(units):
        ax.axhline(row, color=palette.RULE, linewidth=0.6, zorder=0)
        for seat, marker, colour in seats:
            if (rate := getattr(unit, seat)) is not None:
                face = "white" if unit.basis.assumed else colour
                x = min(max(rate, 1 / _EDGE), _EDGE)
                ax.plot(x, row, marker, color=colour, markerfacecolor=face, markeredgewidth=1.5)
    for seat, marker, colour in seats:
        ax.plot([], [], marker, color=colour, label=seat)
    if any(unit.basis.assumed for unit in units):
        ax.plot([], [], "o", color=palette.GREY, markerfacecolor="white", label="hollow: assumed")
    ax.axvline(1, color=palette.INK, linewidth=0.9)
    indices = [f"  {_index(unit)}{SIGNS.get(unit.index_basis.mark, '')}" for unit in units]
    name_rows(ax, [unit.name[:24] + index for unit, index in zip(units, indices, strict=True)])
    ax.set(xscale="log", xlim=(0.9 / _EDGE, 1.1 * _EDGE))
    ax.set_xticks(
        [1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8], ["≤ 1/8", "1/4", "1/2", "even", "2", "4", "≥ 8"]
    )
    ax.minorticks_off()
    ax.set_xlabel("Price destroyed for each point of price lost")
    legend_above(ax)
