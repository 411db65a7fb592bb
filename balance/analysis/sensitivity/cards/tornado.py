"""The values that move one claim, longest bar first."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from balance.analysis.sensitivity.cards.margins import name_values
from balance.analysis.sensitivity.tornado import Lever, Nudge, Tornado
from balance.design.numbers import number, plain
from balance.design.stats import as_typed
from balance.render import palette
from balance.render.blocks import SIGNS, Block, Card, Cell, Figure, Fold, Table, Text, card, rows
from balance.render.common import legend_above, listing, percent_axis, rests_on, short, value_cell

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_DRAWN = 12


@card.register
def _(tornado: Tornado) -> Card:
    verdict, claim = tornado.verdict, tornado.verdict.claim
    drawn = [lever for lever in tornado.levers if lever.swing][:_MOST_DRAWN]
    figure = Figure(
        f"The values that move {verdict.id}",
        partial(_draw, tornado, drawn),
        1.4 + 0.36 * len(drawn),
    )
    stated = verdict.stated + (SIGNS["assumed"] if claim.threshold == "assumed" else "")
    flips = [lever.path for lever in tornado.levers if lever.flips]
    flipping = f"Enough to flip it: {listing(flips)}." if flips else "No one such move flips it."
    word = "is an erratum" if verdict.verdict == "erratum" else verdict.verdict
    now = f"{verdict.id} {word}: {verdict.shown or 'no value'} (stated: {stated}). {flipping}"
    method = (
        f"Each number that the claim reads, but for zeros, was moved alone, down and up by "
        f"{number(tornado.percent)}% and by one step at least."
    )
    method += " Its limit moves too, so the bars show the margin." if tornado.by_margin else ""
    method += " The claim is not a number, so there are no bars." if tornado.amount is None else ""
    method += f" No effect: {listing(tornado.idle)}." if tornado.idle else ""
    table = _table(tornado)
    blocks: list[Block | None] = [
        Text(now, "good" if verdict.met else "bad"),
        figure if drawn and tornado.amount is not None else None,
        Fold("The figures", [table], open=not drawn) if tornado.levers else None,
        Text(method, "note"),
        rests_on(verdict.basis),
    ]
    return Card(claim.says or verdict.id, blocks)


@rows.register
def _(tornado: Tornado) -> list[dict[str, Any]]:
    return [
        {"path": one.path, "value": one.value, "swing": plain(one.swing), "flips": one.flips}
        | {
            f"{way}_{key}": nudge.as_json()[key] if nudge else None
            for way, nudge in (("down", one.down), ("up", one.up))
            for key in ("to", "computed", "verdict")
        }
        for one in tornado.levers
    ]


def _cells(tornado: Tornado, path: str, nudge: Nudge | None) -> list[Cell]:
    if nudge is None:
        return [Cell("–"), Cell(""), Cell("")]
    verdict = nudge.verdict
    shown = Cell(verdict.shown or "no value", verdict.basis.mark, tip=verdict.note)
    to = as_typed(tornado.design, path, nudge.to)
    return [Cell(to), shown, Cell(verdict.verdict, badge=verdict.verdict)]


def _table(tornado: Tornado) -> Table:
    lines = [
        [Cell(one.path), value_cell(tornado.design, one.path)]
        + [cell for nudge in (one.down, one.up) for cell in _cells(tornado, one.path, nudge)]
        for one in tornado.levers
    ]
    return Table(["Value", ">Now", ">Down to", ">Gives", "", ">Up to", ">Gives", ""], lines)


def _draw(tornado: Tornado, drawn: Sequence[Lever], ax: "Axes") -> None:
    now = float(tornado.amount or 0)
    reached = [now, *(float(limit) for limit in tornado.limits if limit is not None)]
    for row, lever in enumerate(drawn):
        ways = (lever.down, palette.ORANGE, -0.18), (lever.up, palette.BLUE, 0.18)
        bars = [(n.to, float(n.amount), c, y) for n, c, y in ways if n and n.amount is not None]
        # Two bars share a row unless one would hide the other, or its label.
        apart = len(bars) == 2 and (bars[0][1] >= now) == (bars[1][1] >= now)
        for to, amount, colour, offset in bars:
            y, side = row + offset * apart, 1 if amount >= now else -1
            ax.barh(y, amount - now, 0.36 if apart else 0.6, now, color=colour, zorder=2)
            ax.annotate(
                f"at {as_typed(tornado.design, lever.path, to)}",
                (amount, y),
                (4 * side, 0),
                textcoords="offset points",
                ha="left" if side > 0 else "right",
                va="center",
                size=8,
                bbox={"color": "white", "pad": 1},
                zorder=4,
            )
            reached.append(amount)
    room = (max(reached) - min(reached)) * 0.12
    ax.use_sticky_edges = False
    ax.set_xlim(min(reached) - room, max(reached) + room)
    ax.axvline(now, color=palette.INK, linewidth=1, zorder=3)
    ax.plot([], [], "s", color=palette.ORANGE, label="value lowered")
    ax.plot([], [], "s", color=palette.BLUE, label="value raised")
    _draw_limits(tornado, ax)
    if tornado.verdict.in_percent:
        if min(reached) >= 0 and max(reached) <= 1:
            ax.set_xticks([x for x in ax.get_xticks() if 0 <= x <= 1.0001])
            ax.set_xlim(min(reached) - room, max(reached) + room)
        percent_axis(ax.xaxis)
    label = short(tornado.verdict.claim.value or "", 80)
    ax.set_xlabel(f"Margin of {label}" if tornado.by_margin else label, parse_math=False)
    name_values(ax, tornado.design, [lever.path for lever in drawn])
    legend_above(ax)


def _draw_limits(tornado: Tornado, ax: "Axes") -> None:
    for limit, edge in zip(tornado.limits, ax.get_xlim(), strict=True):
        if limit is not None:
            ax.axvspan(float(limit), edge, color=palette.VERMILION, alpha=0.08, linewidth=0)
            ax.axvline(float(limit), color=palette.VERMILION, linestyle="--", lw=1.2, zorder=3)
    ax.plot([], [], "--", color=palette.VERMILION, label="limit; shaded fails")
