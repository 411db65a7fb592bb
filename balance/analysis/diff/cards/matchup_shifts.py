"""How every matchup moved, as a heat map."""

from typing import TYPE_CHECKING

from balance.analysis.diff.diff import Diff, Grid, MatchupChange
from balance.analysis.matchups.cards.matchups import CORNER, draw_heat_map, grouped
from balance.combat.units import is_fielded
from balance.design.numbers import fixed, number, percent, plural
from balance.render.blocks import Block, HeatMap, Shade, Text
from balance.render.common import left_out, listing, short

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# The colours stretch to the largest shift, but not so far that a trifle looks like a landslide.
_LEAST_SCALE = 0.1
# Each kind of change that is not a number: its word in a cell, its colour, and its meaning.
_WORDS = {
    "allowed": ("new", 1.0, "an attack that is newly allowed"),
    "forbidden": ("ban", 0.0, "an attack that is newly forbidden"),
    "added": ("in", None, "a fight with a unit that was added"),
    "removed": ("out", None, "a fight with a unit that was removed"),
}


def shift_blocks(diff: Diff) -> list[Block | None]:
    blocks: list[Block | None] = []
    for when, grid in diff.grids.items():
        if any(one.change for one in grid.values()):
            title = f"Change in the attacker's chance to win {_setting(diff, when)}, in points"
            blocks += [Text(title, "heading"), _heat_map(diff, grid)]
        else:
            blocks.append(Text(f"No matchup moved {_setting(diff, when)}.", "note"))
    if any(one.path.startswith("supports.") for one in diff.values):
        says = "Matchups are duels. For what a support is worth in an army, use upgrades or buys."
        blocks.append(Text(says, "note"))
    if moved := diff.matchups:
        kinds = {one.change for one in moved}
        words = (f'"{word}" is {means}.' for k, (word, _, means) in _WORDS.items() if k in kinds)
        methods = {side.method for one in moved for side in (one.before, one.after) if side}
        key = (
            "A blank is an attack that the rules forbid, and a bare + or − is under half a point.",
            *words,
            f"{sum(1 for one in moved if one.assumes)} of the {len(moved)} that moved rest on "
            "assumed values. Cells that do not are underlined, or in a terminal have no †.",
            f"Method: {' and '.join(sorted(methods))}.",
        )
        blocks.append(Text(" ".join(key), "note"))
    blocks.append(left_out(diff.after, diff.left_out))
    if diff.skipped:
        blocks.append(Text(f"Matchups could not be compared. {diff.skipped}", "bad"))
    return blocks


def draw_shifts(diff: Diff, ax: "Axes") -> None:
    """The first set of conditions under which anything moved."""
    when = diff.matchups[0].when if diff.matchups else next(iter(diff.grids))
    draw_heat_map(_heat_map(diff, diff.grids[when]), ax)
    ax.set_title(f"Change in win chance {_setting(diff, when)}, in points", parse_math=False)


def _setting(diff: Diff, when: tuple[str, ...]) -> str:
    turns = f", over {plural(diff.turns, 'turn')}" if diff.turns else ""
    return (f"with {', '.join(when)}" if when else "in the open") + turns


def _heat_map(diff: Diff, grid: Grid) -> HeatMap:
    changed = {one.path.partition(".")[0] for one in diff.values}.union(diff.added_units)
    shown = [
        unit
        for unit in diff.after.units
        if unit not in diff.left_out and (unit in changed or is_fielded(diff.after, unit))
    ]
    names = {unit: diff.after.name(unit) for unit in grouped(diff.after, shown)}
    names |= {unit: diff.before.name(unit) for unit in diff.removed_units}
    armed = {one.attacker for one in grid.values() if one.wins != (None, None)}
    attackers = [unit for unit in names if unit in armed] or list(names)
    scale = max(_LEAST_SCALE, *(abs(one.shift or 0) for one in grid.values()))
    cells = [
        [_shade(grid.get((a, d)), f"{names[a]} attacks {names[d]}", scale) for d in names]
        for a in attackers
    ]
    rows, columns = ([short(names[unit]) for unit in side] for side in (attackers, names))
    points = number(scale * 100, 0)
    return HeatMap(CORNER, rows, columns, cells, (f"{points} points worse", f"{points} better"))


def _shade(one: MatchupChange | None, pairing: str, scale: float) -> Shade:
    if one is None or one.wins == (None, None):
        return Shade()
    was, now = ("no attack" if win is None else percent(win) for win in one.wins)
    assumed = f". Assumed: {listing(one.assumes)}" if one.assumes else ""
    tip = f"{pairing}: {was} → {now}{assumed}"
    if one.change in _WORDS:
        return Shade(*_WORDS[one.change][:2], tip, not assumed)
    if not one.shift:
        return Shade("0", None, tip, not assumed)
    size = fixed(abs(one.shift) * 100, 0).lstrip("0")
    text = ("+" if one.shift > 0 else "−") + size
    return Shade(text, 0.5 + one.shift / scale / 2, tip, not assumed)
