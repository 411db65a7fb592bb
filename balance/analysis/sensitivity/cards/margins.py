"""Each stat's safe range, and what stops it at each end."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from balance.analysis.sensitivity.margins import STRIDES, End, Margin, Margins
from balance.design.design import Design
from balance.design.numbers import number, plural
from balance.design.stats import as_typed
from balance.render import palette
from balance.render.blocks import SIGNS, Block, Card, Cell, Figure, Fold, Table, Text, card
from balance.render.common import dot, legend_above, listing, name_rows, rests_on, short, value_cell

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_DRAWN = 20


@card.register
def _(margins: Margins) -> Card:
    every, drawn = margins.margins, margins.tightest()[:_MOST_DRAWN]
    few, table = len(every) <= _MOST_DRAWN, _table(margins)
    figure = Figure(
        "The range of each value, against what it is now",
        partial(_draw, margins, drawn),
        1.2 + 0.27 * len(drawn),
        text="" if few else "".join(f"  {m.path} {_range(margins.design, m)}\n" for m in drawn),
    )
    blocks: list[Block | None] = [
        _headline(margins),
        None if few else Text(f"The {len(drawn)} narrowest of {len(every)} ranges", "heading"),
        figure if drawn else None,
        table if few else Fold(f"All {len(every)} ranges, and what stops each", [table]),
        Text(_method(margins), "note"),
        rests_on(margins.basis),
    ]
    return Card("How far each value can move alone", blocks)


def _headline(margins: Margins) -> Text:
    if margins.broken:
        return Text(
            f"Already broken: {listing((stop.id for stop in margins.broken), 12)}. "
            "These stop nothing here, so each range is where nothing more breaks. "
            "The table says where a move within its range would mend one.",
            "bad",
        )
    every = margins.margins
    tight = sum(
        any(end.stops and end.value == one.value for end in (one.low, one.high)) for one in every
    )
    step = "1" if _are_whole(margins) else "one step"
    return Text(
        f"Every relationship and law holds. A change of {step} would break one for {tight} of "
        f"{plural(len(every), 'value')}.",
        "good",
    )


def _are_whole(margins: Margins) -> bool:
    return all(type(one.value) is type(one.low.value) is int for one in margins.margins)


def _range(design: Design, margin: Margin) -> str:
    low, high = (as_typed(design, margin.path, end.value) for end in (margin.low, margin.high))
    return f"{low} to {high}" if margin.low.value < 0 else f"{low}–{high}"


def _method(margins: Margins) -> str:
    long = [one.path for one in margins.margins if not one.every_value]
    strode = (
        f" Long ranges ({listing(long, 3)}) were crossed in {STRIDES} strides each way and then "
        "narrowed down, which could miss a narrow failure; --every-value (every_value=True) "
        "tries each number."
    )
    each = "whole number" if _are_whole(margins) else "step"
    return (
        "Each value was moved outwards until something broke, or by a factor of "
        f"{number(margins.factor)}.{strode if long else f' Every {each} was tried.'} "
        "Both ends of a range are safe; two values moved together may not be. Quoted figures stop "
        "nothing, and a stat of 0 is left out unless you name it. † on a claim: it rests on an "
        "assumed value or threshold."
    )


def _stopped_by(end: End, typed: Callable[[float], str]) -> Cell:
    if end.beyond is None:
        return Cell("", detail=f"nothing, as far as {typed(end.value)}")
    first, others = end.stops[0], [stop.id for stop in end.stops[1:]]
    detail = f"{first.id} at {typed(end.beyond)}"
    if others:
        detail += f"; also {listing(others, 2)}"
    return Cell(first.says + (SIGNS["assumed"] if first.assumed else ""), detail=detail)


def _table(margins: Margins) -> Table:
    design, lines = margins.design, []
    for one in margins.margins:
        typed = partial(as_typed, design, one.path)
        mends = "; ".join(f"{typed(to)} mends {stop.id}" for stop, to in one.mends)
        now = [Cell(one.path, detail=mends), value_cell(design, one.path)]
        ends = [_stopped_by(end, typed) for end in (one.low, one.high)]
        lines.append([*now, Cell(_range(design, one)), *ends])
    return Table(["Value", ">Now", ">Range", "Any lower breaks", "Any higher breaks"], lines)


def _change(margin: Margin, value: float) -> float:
    return (value - margin.value) / (abs(margin.value) or 1)


def _draw(margins: Margins, drawn: Sequence[Margin], ax: "Axes") -> None:
    for row, one in enumerate(drawn):
        ends = [_change(one, end.value) for end in (one.low, one.high)]
        ax.plot(ends, [row, row], color=palette.SKY, linewidth=6, solid_capstyle="butt")
        for end, x, side in zip((one.low, one.high), ends, (-1, 1), strict=True):
            _draw_end(ax, end, as_typed(margins.design, one.path, end.value), x, row, side)
        ax.plot(0, row, **dot(margins.design.basis([one.path]).mark), zorder=4)
    ax.plot([], [], "|", color=palette.VERMILION, mew=2, ms=10, label="last value before a break")
    ax.plot([], [], ">", color=palette.GREY, ms=5, label="looked no further")
    ax.plot([], [], **dot(""), label="now († assumed, * edited)")
    least = min(_change(one, one.low.value) for one in drawn)
    most = max(_change(one, one.high.value) for one in drawn)
    # The names of the claims need about a quarter of the width on each side.
    room = max(most - least, 0.1) * 0.8
    ax.set_xlim(least - room, most + room)
    ax.set_xticks([x for x in ax.get_xticks() if max(-1, least - room) <= x <= most + room])
    ax.xaxis.set_major_formatter(lambda x, _: f"{x * 100:+.0f}%" if round(x, 6) else "now")
    ax.axvline(0, color=palette.RULE, linewidth=0.8, zorder=0)
    ax.set_xlabel("Change in the value")
    name_values(ax, margins.design, [one.path for one in drawn])
    legend_above(ax)


def name_values(ax: "Axes", design: Design, paths: Sequence[str]) -> None:
    """A row for each path, with its value. Paths differ at their ends, so they get more room."""
    name_rows(ax, paths)
    names = [f"{short(path, 44)} = {value_cell(design, path).signed}" for path in paths]
    ax.set_yticklabels(names, parse_math=False)


def _draw_end(ax: "Axes", end: End, value: str, x: float, row: int, side: int) -> None:
    words = [value]
    if end.stops:
        ax.plot(x, row, "|", color=palette.VERMILION, mew=2, ms=12, zorder=3)
        words.append(
            short(end.stops[0].id, 34) + (SIGNS["assumed"] if end.stops[0].assumed else "")
        )
    else:
        ax.plot(x, row, ">" if side > 0 else "<", color=palette.GREY, ms=5)
    ax.annotate(
        "  ".join(words[::side]),
        (x, row),
        (7 * side, 0),
        textcoords="offset points",
        ha="left" if side > 0 else "right",
        va="center",
        size=8,
        color=palette.INK if end.stops else palette.GREY,
        parse_math=False,
    )
