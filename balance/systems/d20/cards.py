"""What units bought stat by stat cost, and what buildings bring in."""

from functools import partial
from itertools import accumulate
from typing import TYPE_CHECKING

from balance.design.numbers import amount, number, plural
from balance.render import palette
from balance.render.blocks import Block, Card, Cell, Figure, Table, Text, card
from balance.render.common import legend_above, marked, percent_axis, rests_on, short
from balance.systems.d20.buildings import Income, Yield
from balance.systems.d20.costs import Costs

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@card.register
def _(result: Costs) -> Card:
    table: list[list[Cell | str]] = []
    for one in result.units:
        amounts = (one.research, one.reduction, one.production, one.manpower, one.lost, one.repair)
        table.append([result.design.name(one.id), *(marked(amount(n), one.basis) for n in amounts)])
    columns = [
        "Unit",
        ">Research",
        ">Reduction",
        ">Capital",
        ">Manpower",
        ">Strength repaired",
        ">Repair capital",
    ]
    note = (
        "Research is paid once, for every point of every stat. Each unit built takes capital, "
        "manpower and one officer. A repair takes its share of that capital, and the manpower "
        "that it restores."
    )
    blocks: list[Block] = [Table(columns, table), Text(note, "note"), rests_on(result.basis)]
    return Card("Research, production and repair", blocks)


@card.register
def _(result: Income) -> Card:
    table: list[list[Cell | str]] = []
    for one in result.yields:
        span = f"{min(one.chances):,}–{max(one.chances):,}"
        figures = (number(one.mean, 2), span, amount(one.cost), amount(one.refund))
        table.append(
            [one.name, one.resource, one.dice, *(marked(n, result.basis) for n in figures)]
        )
    columns = ["Building", "Yields", "Dice", ">Mean", ">Range", ">Cost", ">Demolition refund"]
    return Card(
        f"Income in {plural(result.turns, 'turn')}",
        [
            Table(columns, table),
            Figure("The chance of at least each amount", partial(_draw, result), 2.9),
            Text("Exact. Each building rolls its own die each turn.", "note"),
            rests_on(result.basis),
        ],
    )


def _at_least(one: Yield) -> tuple[list[int], list[float]]:
    tails = list(accumulate([float(chance) for chance in one.chances.values()][::-1]))[::-1]
    return [0, *one.chances, max(one.chances)], [1, *tails, 0]


def _draw(result: Income, ax: "Axes") -> None:
    dashes = ("-", "--", "-.", ":") * 2
    for one, colour, dash in zip(result.yields, palette.SERIES, dashes, strict=False):
        label = short(one.name).replace("_", " ")
        ax.step(*_at_least(one), linestyle=dash, where="pre", color=colour, label=label)
    ax.set(xlabel="Amount†" if result.basis.assumed else "Amount", ylabel="Chance of at least this")
    ax.set(xlim=(0, None), ylim=(0, 1.04))
    percent_axis(ax.yaxis)
    legend_above(ax)
