"""The counter web, drawn with the counters on the left and their targets on the right."""

from collections.abc import Sequence
from functools import partial
from statistics import fmean
from typing import TYPE_CHECKING, Any

from balance.analysis.matchups.cards.matchups import not_for_sale
from balance.analysis.matchups.counters import BY_THE_ODDS, Counter, CounterWeb
from balance.analysis.matchups.table import MOST_SHOWN
from balance.design.numbers import number, percent
from balance.render import palette
from balance.render.blocks import Card, Cell, Figure, Fold, Table, Text, card
from balance.render.common import legend_above, listing, marked, part_of, rests_on, short

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_LINES = 40
_MOST_ROWS = 150
_LINES: dict[str, dict[str, Any]] = {
    "stated, and wins a plain duel": {"color": palette.BLUE, "linewidth": 1.5},
    "stated, and true in the fight described": {"color": palette.GREY, "linestyle": (0, (4, 2))},
    "not borne out": {"color": palette.VERMILION, "linewidth": 2.4, "linestyle": ":"},
    "shown by the odds alone": {"color": palette.GREEN, "linewidth": 1},
}


def standing(counter: Counter) -> str:
    one_on_one, as_described, refuted, unstated = _LINES
    if not counter.stated:
        return unstated
    return refuted if counter.refuted else one_on_one if counter.wins_alone else as_described


@card.register
def _(web: CounterWeb) -> Card:
    name = web.design.name
    stated = [counter for counter in web.counters if counter.stated]
    found = [counter for counter in web.counters if not counter.stated]
    refuted = [f"{name(one.unit)} against {name(one.target)}" for one in stated if one.refuted]
    best = {one.target: one for one in reversed(found)}
    drawn = (stated or [one for one in found if best[one.target] is one])[:_MOST_LINES]
    rows = max(len({c.unit for c in drawn}), len({c.target for c in drawn}))
    figure = Figure("Which unit counters which", partial(_draw, web, drawn), 1 + 0.3 * rows)
    more = f"{len(found)} that only the odds show"
    if len(found) > _MOST_ROWS:
        more += f" (the best {_MOST_ROWS})"
    return Card(
        "The counter web",
        [
            Text(f"Stated, but the odds do not bear it out: {listing(refuted)}.", "bad")
            if refuted
            else None,
            Text("No counter is stated, so this draws each unit's best by the odds.", "note")
            if drawn and not stated
            else None,
            figure if drawn else None,
            Fold(f"The {len(stated)} stated counters", [_table(web, stated)]) if stated else None,
            Fold(more, [_table(web, found[:_MOST_ROWS])]) if found else None,
            Text(f"{BY_THE_ODDS} A stated counter is tested on the fight described.", "note"),
            part_of(len(web.units), web.design) if len(web.units) >= MOST_SHOWN else None,
            not_for_sale(web.design, web.units),
            rests_on(web.basis),
        ],
    )


def _table(web: CounterWeb, counters: Sequence[Counter]) -> Table:
    name, lines = web.design.name, []
    for one in counters:
        trade = one.trade
        tests = "; ".join(f"{c.claim.says or c.id} ({c.shown})" for c in one.claims)
        lines.append(
            [
                Cell(f"{name(one.unit)} counters {name(one.target)}", detail=tests),
                marked(percent(trade.win), trade.basis) if trade else Cell("forbidden"),
                marked(number(trade.gain, 1), trade.basis) if trade else Cell(""),
                Cell("not borne out", badge="fails") if one.refuted else Cell(""),
            ]
        )
    return Table(["Counter", ">Wins alone", ">Mean gain in price", ""], lines)


def _draw(web: CounterWeb, counters: Sequence[Counter], ax: "Axes") -> None:
    import numpy as np

    left, right = _untangled(counters)
    x = np.linspace(0, 1, 40)
    ease = x * x * (3 - 2 * x)
    for counter in counters:
        start, end = left[counter.unit], right[counter.target]
        ax.plot(x, start + (end - start) * ease, **_LINES[standing(counter)])
    for places, edge, marker, side in ((left, 0, "o", "right"), (right, 1, ">", "left")):
        ax.plot(
            [edge] * len(places), list(places.values()), marker, color=palette.INK, markersize=5
        )
        for unit, y in places.items():
            ax.text(edge * 1.05 - 0.025, y, short(web.design.name(unit), 24), ha=side, va="center")
    for label in (label for label in _LINES if label in map(standing, counters)):
        ax.plot([], [], label=label, **_LINES[label])
    top = -1 / max(len(left), len(right), 2) - 0.03
    ax.text(-0.025, top, "This unit", ha="right", va="center", weight="bold")
    ax.text(1.025, top, "counters this one", va="center", weight="bold")
    ax.set(xlim=(-0.36, 1.36), ylim=(1 - top / 2, top * 1.5))
    ax.set_axis_off()
    legend_above(ax)


def _untangled(counters: Sequence[Counter]) -> tuple[dict[str, float], dict[str, float]]:
    """Heights for both columns: each unit moves level with its partners, so few lines cross."""
    pairs = [(counter.unit, counter.target) for counter in counters]
    left = _spread(list(dict.fromkeys(unit for unit, _ in pairs)))
    for _ in range(12):
        right = _level_with(left, [(target, unit) for unit, target in pairs])
        left = _level_with(right, pairs)
    return left, right


def _level_with(other: dict[str, float], pairs: list[tuple[str, str]]) -> dict[str, float]:
    units = dict.fromkeys(unit for unit, _ in pairs)
    return _spread(sorted(units, key=lambda u: fmean(other[b] for a, b in pairs if a == u)))


def _spread(units: list[str]) -> dict[str, float]:
    return {unit: index / max(1, len(units) - 1) for index, unit in enumerate(units)}
