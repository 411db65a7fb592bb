"""Side effects, for the cards of a re-tune and of a change review."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from balance.analysis.drift.drift import DriftedFight
from balance.analysis.drift.side_effects import FLIP, NOTICEABLE, Fortune, SideEffects
from balance.design.numbers import fixed, percent, plural
from balance.render import palette
from balance.render.blocks import Block, Cell, Figure, Fold, Table, Text, Tiles
from balance.render.common import legend_above, listing, percent_axis

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_FIGHTS, _MOST_FLIPS, _MOST_UNITS = 5, 40, 3
# A unit whose mean moves less than this many points has kept its place.
_LEAST_FORTUNE = 1
_ANOTHER_PACE = 1.15


def side_effect_blocks(effects: SideEffects, *, repaired: bool = True) -> Iterator[Block]:
    """Without a repair, the game at the end is the changed one."""
    drift = effects.drift
    if not drift.fights:
        return
    yield Text("Side effects" if repaired else "How the game plays now", "heading")
    if not effects.moved and not effects.swaps:
        unrepaired = f" Unrepaired, drift is {fixed(drift.unrepaired, 1)}." if repaired else ""
        yield Text(f"No reference fight moves by half a point or more.{unrepaired}", "good")
        yield from _pace(effects)
        return
    yield _tiles(effects, repaired)
    if effects.moved:
        yield _fights(effects, "Fights that moved most", effects.moved[:_MOST_FIGHTS], repaired)
    yield from _fortunes(effects)
    yield from _pace(effects)
    if effects.swaps:
        yield Text(f"Ranks that swap: {listing(_swaps(effects), 4)}.")
    if flips := effects.flips[:_MOST_FLIPS]:
        title = f"{plural(len(effects.flips), 'favourite')} flipped"
        title += f"; the {len(flips)} that moved most" if flips != effects.flips else ""
        table = _fights(effects, "Fight", flips, repaired)
        yield Fold(title, [table], elsewhere="--json lists them." if flips[_MOST_FIGHTS:] else "")
    says = f"Each reference fight's {drift.reference.figure}, before against after"
    yield Figure(says, partial(_draw, effects, repaired), height=4.2, width=5.2)


def _tiles(effects: SideEffects, repaired: bool) -> Tiles:
    drift, flips = effects.drift, len(effects.flips)
    worse = drift.repaired > drift.unrepaired + 100 * NOTICEABLE
    unrepaired = f"points; {fixed(drift.unrepaired, 1)} unrepaired" if repaired else "points"
    tiles = [
        ("Drift", Cell(fixed(drift.repaired, 1), "", "fails" if worse else "", "", unrepaired))
    ]
    if fought := sum(one.of.measure == "win" for one in drift.fights):
        detail = f"of {fought:,}, by {100 * FLIP:g} points or more"
        tiles.append(("Favourites flipped", Cell(f"{flips:,}", detail=detail)))
    swaps = Cell(f"{len(effects.swaps):,}", detail="pairs of units, on some stat")
    return Tiles([*tiles, ("Ranks swapped", swaps)])


def _fights(
    effects: SideEffects, title: str, fights: Sequence[DriftedFight], repaired: bool
) -> Table:
    lines = [
        [
            one.of.title(effects.design),
            *(percent(figure, 0) for figure in (one.before, one.unrepaired, one.repaired)),
        ]
        for one in fights
    ]
    table = Table([title, ">Before", ">Unrepaired", ">After"], lines)
    return table if repaired else table.only(title, ">Before", ">After")


def _fortunes(effects: SideEffects) -> Iterator[Text]:
    def named(fortunes: Iterable[Fortune]) -> str:
        return ", ".join(f"{effects.design.name(unit)} {size:+.1f}" for unit, size in fortunes)

    gain = [one for one in effects.fortunes if one.points >= _LEAST_FORTUNE]
    lose = [one for one in reversed(effects.fortunes) if one.points <= -_LEAST_FORTUNE]
    for verb, units in (("Gain", gain), ("Lose", lose)):
        if units:
            yield Text(f"{verb} most, in mean points a fight: {named(units[:_MOST_UNITS])}.")


def _pace(effects: SideEffects) -> Iterator[Text]:
    if not (paces := effects.paces) or max(paces) < _ANOTHER_PACE * min(paces):
        return
    before, after = (percent(one, 0) for one in paces)
    says = f"Fights go {'faster' if paces.after > paces.before else 'slower'}: in a few duels, "
    yield Text(f"{says}a side loses {after} of its hits in the first turn, and lost {before}.")


def _swaps(effects: SideEffects) -> Iterator[str]:
    """Told from the side of whichever unit's value moved further, so that one edit is one line."""
    design, old = effects.design, effects.drift.reference.design.values
    others = defaultdict(list)
    for stat, risen, passed in effects.swaps:
        up, down = (
            design.values[path] - old[path] for path in (f"{risen}.{stat}", f"{passed}.{stat}")
        )
        if abs(up) >= abs(down):
            others[risen, stat, "passes"].append(design.name(passed))
        else:
            others[passed, stat, "falls below"].append(design.name(risen))
    for (unit, stat, verb), names in sorted(others.items(), key=lambda item: -len(item[1])):
        whom = names[0] if len(names) == 1 else plural(len(names), "unit")
        yield f"{design.name(unit)} {verb} {whom} on {design.stats[stat].label}"


def _draw(effects: SideEffects, repaired: bool, ax: "Axes") -> None:
    fights, figure = effects.drift.fights, effects.drift.reference.figure
    before = [one.before for one in fights]
    ax.plot([0, 1], [0, 1], color=palette.INK, linewidth=0.8, label="no change")
    if repaired:
        unrepaired = [one.unrepaired for one in fights]
        ax.scatter(
            before, unrepaired, 9, palette.GREY, marker="x", linewidths=0.6, label="unrepaired"
        )
    after = [one.repaired for one in fights]
    ax.scatter(before, after, 10, palette.BLUE, linewidths=0, label="after", zorder=3)
    for dots in ax.collections:
        dots.set_rasterized(True)  # Thousands of dots would swell the page.
    for axis in (ax.xaxis, ax.yaxis):
        percent_axis(axis)
    ax.set(xlabel=f"{figure.capitalize()} before", ylabel="After the change")
    legend_above(ax)
