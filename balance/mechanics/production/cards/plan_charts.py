"""Build orders as pictures: a timeline of orders, and value over time."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from balance.mechanics.production.plan import Plan
from balance.mechanics.production.schedule import Turn
from balance.render import palette
from balance.render.blocks import SIGNS, Figure
from balance.render.common import legend_above, name_rows, short

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Plans = Mapping[str, Plan]

_LOOKS: dict[str, dict[str, Any]] = {
    "unit": {"facecolor": "#c5e0f0"},
    "upgrade": {"facecolor": "#a8dfcd"},
    "unfinished": {"facecolor": palette.WASH, "hatch": "//"},
    "awaiting levy": {"facecolor": "#f6d896", "hatch": ".."},
    "stalled": {"facecolor": "#f0b58a", "hatch": "xx"},
    "captured": {"facecolor": "#aab1b9", "hatch": "\\\\"},
    "idle": {"facecolor": "#eceef1"},
}
_DASHES = ("-", "--", "-.", ":", (0, (5, 1)), (0, (3, 1, 1, 1, 1, 1)))
_LETTERS_ACROSS = 125


def timeline(plans: Plans) -> Figure:
    says = "What each turn's Works went on"
    return Figure(says, partial(_timeline, plans), 0.85 + 0.5 * len(plans))


def values(plans: Plans, overtakes: Mapping[str, int | None]) -> Figure:
    return Figure("Value over time", partial(_values, plans, overtakes), 2.8)


def _spans(plan: Plan) -> Iterator[list[Turn]]:
    """Runs of turns spent on one thing."""
    ends, span = {done.turn for done in plan.completed}, list[Turn]()
    for turn in plan.turns:
        if span and (
            span[-1].turn in ends or (span[-1].doing, span[-1].item) != (turn.doing, turn.item)
        ):
            yield span
            span = []
        span.append(turn)
    yield span


def _look(plan: Plan, last: Turn) -> str:
    if last.doing != "building":
        return last.doing
    paid = any(turn.doing == "awaiting levy" for turn in plan.turns[last.turn : last.turn + 1])
    if not paid and not any(done.turn == last.turn for done in plan.completed):
        return "unfinished"
    return "upgrade" if last.item and last.item.level else "unit"


def _label(name: str, plan: Plan) -> str:
    return short(name, 18) + SIGNS.get(plan.basis.mark, "")


def _timeline(plans: Plans, ax: "Axes") -> None:
    length, keyed = max(len(plan.turns) for plan in plans.values()), set()
    for row, plan in enumerate(plans.values()):
        for span in _spans(plan):
            last, look = span[-1], _look(plan, span[-1])
            key, start = ("_" if look in keyed else "") + look, span[0].turn - 1
            ax.barh(row, len(span), 0.72, start, edgecolor="white", label=key, **_LOOKS[look])
            keyed.add(look)
            room = _LETTERS_ACROSS * len(span) // length - 1
            if last.item and last.doing == "building" and room > 2:
                name = short(last.item.name(plan.design), room)
                middle = start + len(span) / 2
                ax.text(middle, row, name, ha="center", va="center", size=8.5, parse_math=False)
    name_rows(ax, [_label(*pair) if pair[0] else "" for pair in plans.items()])
    ax.set_ylim(len(plans) - 0.5, -0.5)
    _turn_axis(ax, length)
    ends = sorted({done.turn for plan in plans.values() for done in plan.completed} | {length})
    ticks = [0]
    for turn in ends:
        # Ticks go where orders complete, so long as their numbers have room.
        if turn - ticks[-1] >= length / 36:
            ticks.append(turn)
    if len(ticks) > 3:
        ax.set_xticks(ticks)
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=len(_LOOKS), borderaxespad=0.2)


def _turn_axis(ax: "Axes", length: int) -> None:
    ax.set(xlabel="End of turn", xlim=(0, length))
    ax.locator_params(axis="x", integer=True)


def _values(plans: Plans, overtakes: Mapping[str, int | None], ax: "Axes") -> None:
    length, moments = max(len(plan.turns) for plan in plans.values()), []
    for (name, plan), colour, dashes in zip(plans.items(), palette.SERIES, _DASHES, strict=False):
        worth = [0, *(turn.value for turn in plan.turns)]
        # A label that starts with an underscore would be left out of the key.
        ax.plot(worth, linestyle=dashes, color=colour, label=f" {_label(name or 'Value', plan)}")
        ends = [done.turn for done in plan.completed]
        ax.plot(
            ends, [worth[turn] for turn in ends], "o", color=colour, markersize=4, clip_on=False
        )
        turning = ((plan.break_even, "break-even on", "v"), (overtakes.get(name), "lead from", "*"))
        for turn, what, shape in turning:
            if turn and turn <= length:
                whose = f"{short(name, 14)}: " if name else ""
                moments.append((turn, f" {whose}{what} {turn}", colour, shape))
    for turn, what, colour, shape in moments:
        # These go in the key, since text on the chart would cross one line or another.
        ax.axvline(turn, color=colour, linewidth=0.8, linestyle=":")
        top = ax.get_xaxis_transform()
        ax.plot(turn, 0.97, shape, color=colour, transform=top, clip_on=False, label=what)
    _turn_axis(ax, length)
    ax.set_ylabel("Value of units")
    ax.set_ylim(bottom=0)
    ax.grid(axis="y")
    legend_above(ax)
