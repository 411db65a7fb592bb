"""A re-tune: each edit and why, how sure we are that it is the least, or why there is none."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from balance.analysis.drift.cards import side_effect_blocks
from balance.analysis.retune.cards.kept import kept_blocks, kept_method, other_choices
from balance.analysis.retune.repair import Edit, Need, Repair
from balance.design.numbers import fixed, plural
from balance.design.stats import as_typed
from balance.render import palette
from balance.render.blocks import Block, Card, Cell, Figure, Fold, Table, Text, card, chart, rows
from balance.render.common import beside, listing, name_rows, rests_on, value_cell

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@card.register(Repair)
def _(repair: Repair[Any]) -> Card:
    if repair.status == "impossible":
        return Card("No repair exists within the limits", _impossible(repair))
    if repair.conflict:
        return Card("No repair was found, though one may exist", _impossible(repair))
    if repair.keep and (repair.planned or not repair.unmended):
        blocks = [*kept_blocks(repair), *_side_effects(repair), *other_choices(repair)]
        return Card("Re-tune, keeping matchups", [*blocks, *_footing(repair)])
    others = [
        Fold(f"Alternative {index}: {_size(other)}", [_edits(other)])
        for index, other in enumerate(repair.alternatives, 1)
    ]
    least = [
        _worse_than_nothing(repair),
        _headline(repair),
        _edits(repair) if repair.edits else None,
        *_side_effects(repair),
        *others,
        *_footing(repair),
    ]
    return Card("Re-tune", least)


def _worse_than_nothing(repair: Repair[Any]) -> Text | None:
    drift = repair.drift
    before, after = (fixed(one, 1) for one in (drift.unrepaired, drift.repaired))
    if drift.repaired <= drift.unrepaired or before == after or not repair.intended:
        return None
    return Text(
        f"This repair passes the claims, but takes the game further from how it played than no "
        f"repair at all: drift is {after} points with it, and {before} without. To keep the game "
        f'as it played, run `{repair.keep_command}`, or `retune(keep="matchups")` in Python.',
        "bad",
    )


def _side_effects(repair: Repair[Any]) -> list[Block]:
    if not repair.edits and not repair.intended:
        return []
    return list(side_effect_blocks(repair.side_effects, repaired=bool(repair.edits)))


def _footing(repair: Repair[Any]) -> list[Block | None]:
    reprints = f"{plural(len(repair.reprints), 'figure')} to reprint"
    elsewhere = "--json lists them, as does `diff` once saved." if repair.reprints[8:] else ""
    searched = repair.broken or repair.keep
    return [
        Fold(reprints, [_reprints(repair)], elsewhere=elsewhere) if repair.reprints else None,
        Text(kept_method(repair) if repair.keep else _method(repair), "note") if searched else None,
        rests_on(repair.basis) if searched else None,
    ]


@rows.register(Repair)
def _(repair: Repair[Any]) -> list[dict[str, Any]]:
    return [edit.as_json() for edit in repair.edits]


@chart.register(Repair)
def _(repair: Repair[Any]) -> Figure:
    return Figure("The size of each edit", partial(_draw, repair), 1 + 0.3 * len(repair.edits))


def _size(repair: Repair[Any]) -> str:
    return f"{plural(len(repair.edits), 'edit')}, total change {fixed(repair.cost, 2)}"


def _headline(repair: Repair[Any]) -> Text:
    if not repair.broken:
        return Text("Every relationship and law holds, so no stat needs to change.", "good")
    if repair.unmended:
        left = listing((need.says for need in repair.unmended), 4)
        return Text(
            f"Stopped ({repair.stopped}) before a whole repair. Still broken: {left}.", "bad"
        )
    mends = f"{_size(repair)}, mending all {len(repair.broken)} that broke"
    mends = mends if len(repair.broken) > 1 else _size(repair)
    if repair.status == "minimal":
        return Text(f"Minimal: {mends}.", "good")
    stopped = f" ({repair.stopped})" if repair.stopped else ""
    floor = f" None is below {fixed(repair.bound, 2)}." if repair.bound else ""
    return Text(f"Best found{stopped}: {mends}.{floor}", "assumed")


def _says(needs: Iterable[Need]) -> str:
    return "; ".join(need.says for need in needs)


def _why(edit: Edit) -> Cell:
    keeps = f"Keeps: {_says(edit.keeps)}" if edit.keeps else ""
    return Cell(f"Mends: {_says(edit.mends)}", detail=keeps) if edit.mends else Cell(keeps)


def _edits(repair: Repair[Any]) -> Table:
    lines = [
        [
            Cell(edit.path),
            value_cell(repair.before, edit.path),
            Cell(as_typed(repair.before, edit.path, edit.after), "edited"),
            _why(edit),
        ]
        for edit in repair.edits
    ]
    return Table(["Value", ">From", ">To", "Why"], lines)


def _reprints(repair: Repair[Any]) -> Table:
    lines = [
        [
            Cell(claim.says or one.verdict.id, detail=claim.source or ""),
            Cell(one.printed),
            Cell(one.now),
        ]
        for one in repair.reprints
        for claim in [one.verdict.claim]
    ]
    return Table(["Figure", ">Printed", ">Now"], lines)


def _proof(repair: Repair[Any]) -> str:
    if not repair.monotone:
        return "Every case that the proof rules out was tried."
    if repair.conflict:
        return "There are too many cases to try them all. Narrow them with --vary or --factor."
    demands = plural(len(repair.monotone), "claim or law", "claims and laws")
    if repair.status != "minimal":
        return f"The search takes {demands} to rise or fall steadily with each value."
    return (
        f"For {demands} there were too many cases to try. No formula of yours in them can turn "
        "back, and that the fights behind them do not was tested at sample points."
    )


def _method(repair: Repair[Any]) -> str:
    checked = "exact arithmetic" if repair.verified == "exact" else "floating point"
    return (
        f"Limits: {repair.limits}. Total change is the sum of |log(new / old)|, with a small "
        f"charge for each edit. The result was checked again in {checked}. {_proof(repair)} "
        f"{repair.drift.method}"
    )


def _impossible(repair: Repair[Any]) -> list[Block | None]:
    clash = [[Cell(n.says, detail=n.id)] for n in repair.unmended if n.id in repair.conflict]
    title = "This cannot be met" if len(clash) == 1 else "These cannot all be met at once"
    if repair.status != "impossible":
        title = "Nothing tried meets " + ("this" if len(clash) == 1 else "all of these at once")
    title += "" if repair.conflict_is_smallest else " (stopped early, so fewer may be to blame)"
    return [
        Table([title], clash),
        Text("What stands in the way", "heading") if repair.obstacles else None,
        *(Text(obstacle, "bad") for obstacle in repair.obstacles),
        Text(f"Limits: {repair.limits}. {_proof(repair)}", "note"),
    ]


def _draw(repair: Repair[Any], ax: "Axes") -> None:
    changes = [100 * (edit.after / edit.before - 1) for edit in repair.edits]
    colours = [palette.BLUE if change > 0 else palette.VERMILION for change in changes]
    ax.barh(range(len(changes)), changes, 0.6, color=colours)
    for row, (edit, change) in enumerate(zip(repair.edits, changes, strict=True)):
        ends = (as_typed(repair.before, edit.path, end) for end in (edit.before, edit.after))
        beside(ax, " → ".join(ends), max(change, 0), row)
    ax.axvline(0, color=palette.INK, linewidth=0.9)
    name_rows(ax, [edit.path for edit in repair.edits])
    ax.margins(x=0.2)
    ax.set_xlabel("Change, percent")
