"""The best retreat, as a chart and as a rule that a player can carry to the table."""

from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from balance.combat.odds import Odds
from balance.combat.outcome import RetreatChart
from balance.render import palette
from balance.render.blocks import Block, Figure, Fold, Table, Text
from balance.render.common import legend_above

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CHOICES = {
    "fight": ("Fight on", palette.SKY),
    "depends": ("Depends on which units, or the round", palette.ORANGE),
    "withdraw": ("Withdraw", palette.VERMILION),
}
_MOST_OPEN_ROWS = 12


def retreat_blocks(odds: Odds) -> list[Block]:
    if odds.policy is None:
        return []
    if set(odds.policy.values()) <= {"fight"}:
        return [Text("Withdrawing never improves the mean swing here, so the attackers fight on.")]
    title = "When the first wave should withdraw" if odds.fight.second_wave else "When to withdraw"
    table = _table(odds.policy)
    return [
        Figure(f"{title}, after a round", partial(_draw, odds.policy), 3.4),
        Fold(f"{title}, in figures", [table], open=len(table.rows) <= _MOST_OPEN_ROWS),
    ]


def _runs(numbers: list[int]) -> str:
    """
    >>> _runs([1, 2, 3, 5])
    '1 to 3, 5'
    """
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda at: at[1] - at[0])]
    return ", ".join(f"{run[0]} to {run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _table(policy: RetreatChart) -> Table:
    by_attackers: dict[int, dict[str, list[int]]] = {}
    for (own, theirs), choice in policy.items():
        by_attackers.setdefault(own, {}).setdefault(choice, []).append(theirs)
    shown = [choice for choice in _CHOICES if choice in policy.values()]
    heads = {"fight": "Fight on against", "depends": "It depends", "withdraw": "Withdraw from"}
    return Table(
        [">Attackers' hits left", *(heads[choice] for choice in shown)],
        [
            [str(own), *(_runs(its.get(choice, [])) for choice in shown)]
            for own, its in sorted(by_attackers.items(), reverse=True)
        ],
    )


def _draw(policy: RetreatChart, ax: "Axes") -> None:
    from matplotlib.collections import PolyCollection
    from matplotlib.ticker import MaxNLocator

    corners = ((-0.46, -0.46), (0.46, -0.46), (0.46, 0.46), (-0.46, 0.46))
    for choice, (label, colour) in _CHOICES.items():
        cells = [cell for cell, its in policy.items() if its == choice]
        if squares := [[(x + dx, y + dy) for dx, dy in corners] for y, x in cells]:
            ax.add_collection(PolyCollection(squares, facecolors=colour, linewidths=0, label=label))
    ax.autoscale_view()
    ax.set_xlabel("Defenders' hits left")
    ax.set_ylabel("Attackers' hits left")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(12, integer=True, min_n_ticks=1))
    legend_above(ax)
