"""What a change did, with what needs the designer's attention first."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import partial
from typing import Any

from balance.analysis.diff.cards.matchup_shifts import draw_shifts, shift_blocks
from balance.analysis.diff.diff import ClaimChange, Diff, LawChange
from balance.claims.cards.check import margin
from balance.claims.check import Check
from balance.claims.verdict import Verdict
from balance.design.design import Design
from balance.design.numbers import plain, plural
from balance.design.stats import is_number
from balance.render.blocks import (
    Block,
    Card,
    Cell,
    Code,
    Figure,
    Fold,
    Table,
    Text,
    Tiles,
    card,
    chart,
    rows,
)
from balance.render.common import is_script, listing, marked, value_cell

KEY = (
    "† rests on a value, or a threshold, that we assumed; * on an edited one. "
    "A margin is the distance to the nearest limit, and is negative past it."
)
_MOST_OPEN = 12
_LAW_BADGES = {"broken": "fails", "mended": "holds", "moved": "fails"}


@card.register
def _(diff: Diff) -> Card:
    return Card("What changed", list(_blocks(diff)))


@rows.register
def _(diff: Diff) -> list[dict[str, Any]]:
    return [
        {"id": one.id, "kind": one.latest.kind, "change": one.change}
        | {
            f"{key}_{name}": side and plain(getattr(side, key))
            for key in ("verdict", "computed", "margin")
            for name, side in (("before", one.before), ("after", one.after))
        }
        for one in diff.claims
    ]


@chart.register
def _(diff: Diff) -> Figure | None:
    side = 2 + 0.3 * len(diff.after.units)
    drawn = Figure("How every matchup moved", partial(draw_shifts, diff), side, side + 1)
    return drawn if diff.grids else None


def _blocks(diff: Diff) -> Iterator[Block | None]:
    if diff.empty:
        yield Text("No value, claim, law or matchup differs.", "good")
        return
    urgent = {one.id for one in (*diff.broken, *diff.mended)}
    stale = {one.verdict.id for one in diff.reprints}
    rest = [one for one in diff.claims if one.id not in urgent | stale]
    dropped = [one for one in rest if one.change in ("unchecked", "removed")]
    restated = [one for one in rest if one.restated and one not in dropped]
    others = [one for one in rest if one not in (*dropped, *restated)]
    yield _tiles(diff)
    yield from what_changed(diff, _MOST_OPEN)
    yield from section("Relationships broken", claims_moved(diff.broken), _MOST_OPEN + 2)
    yield from section("Relationships mended", claims_moved(diff.mended), _MOST_OPEN)
    yield from section("Laws crossed", laws_crossed(diff.laws), _MOST_OPEN)
    yield from section("Claims no longer checked", claims_moved(dropped), _MOST_OPEN)
    yield from section("Figures to reprint", _reprints(diff), _MOST_OPEN)
    yield from section("Claims rewritten or reprinted", claims_moved(restated), _MOST_OPEN)
    yield from section("Other claims that moved", claims_moved(others), 0)
    yield from shift_blocks(diff)
    yield Text(KEY, "note")


def section(title: str, table: Table, most: int) -> list[Block]:
    """A table under its title: folded if it has over `most` rows, and left out if it has none."""
    if len(table.rows) > most:
        return [Fold(f"{title}: {len(table.rows)}", [table])]
    return [Text(title, "heading"), table] if table.rows else []


def what_changed(
    diff: Diff, most: int, *, titled: bool = True, units: bool = True
) -> Iterator[Block]:
    yield from _units(diff) if units else ()
    table = _values(diff)
    is_bare = not titled and 0 < len(table.rows) <= most
    yield from [table] if is_bare else section("Values changed", table, most)
    yield from _scripts(diff)


def _tiles(diff: Diff) -> Tiles:
    crossed, obeyed = (sum(law.change == way for law in diff.laws) for way in ("broken", "mended"))
    fought = sum(one.wins != (None, None) for grid in diff.grids.values() for one in grid.values())
    units = len(diff.added_units) + len(diff.removed_units)
    reprinted = sum(one.restated and one.latest.kind == "figure" for one in diff.claims)
    tiles = (
        ("Values changed", len(diff.values), "", f"and {plural(units, 'unit')}" if units else ""),
        ("Relationships broken", len(diff.broken), "fails", f"{len(diff.mended)} mended"),
        ("Laws newly broken", crossed, "fails", f"{obeyed} mended"),
        ("Figures to reprint", len(diff.reprints), "erratum", f"{reprinted} reprinted"),
        ("Matchups moved", len(diff.matchups), "", f"of {fought}"),
    )
    return Tiles(
        [(label, Cell(str(n), badge=tone if n else "", detail=of)) for label, n, tone, of in tiles]
    )


def _units(diff: Diff) -> Iterator[Text]:
    if diff.added_units:
        yield Text(f"Units added: {listing(map(diff.after.name, diff.added_units), 20)}.")
    if diff.removed_units:
        yield Text(f"Units removed: {listing(map(diff.before.name, diff.removed_units), 20)}.")


def _value(design: Design, path: str) -> Cell:
    return value_cell(design, path) if path in design else Cell("none")


def _values(diff: Diff) -> Table:
    lines = [
        [Cell(one.path), _value(diff.before, one.path), _value(diff.after, one.path)]
        for one in diff.values
    ]
    numbers = all(is_number(one.after) for one in diff.values)
    return Table(
        ["Value", *((">" if numbers else "") + side for side in ("Before", "After"))], lines
    )


def _scripts(diff: Diff) -> Iterator[Block]:
    """The lines of each script that went and came, by number."""
    for one in diff.values:
        if not (is_script(one.before) or is_script(one.after)):
            continue
        old, new = (str(text or "").splitlines() for text in (one.before, one.after))
        lines = []
        for change, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
            if change != "equal":
                lines += [f"-{n + 1:>3}  {old[n]}" for n in range(start, end)]
                lines += [f"+{n + 1:>3}  {new[n]}" for n in range(new_start, new_end)]
        yield from (Text(f"Lines changed in {one.path}", "heading"), Code(lines))


def _named(change: ClaimChange) -> Cell:
    verdict, claim = change.latest, change.latest.claim
    # Why a claim is unchecked is no news if it was so before.
    note = "" if change.change == "moved" and verdict.verdict == "unchecked" else verdict.note
    where = " · ".join(filter(None, (claim.source, verdict.id if claim.says else "", note)))
    return Cell(claim.says or verdict.id, tip=claim.value or "", detail=where)


def _side(verdict: Verdict | None) -> Cell:
    if verdict is None or verdict.computed is None:
        return Cell("no value" if verdict and verdict.verdict == "fails" else "–")
    room = margin(verdict)
    room = f"margin {room}" if room and verdict.claim.quoted is None else room
    detail = ", ".join(filter(None, (room, "float" if verdict.method == "float" else "")))
    return marked(verdict.shown, verdict.basis, detail.replace(" ", "\u00a0"))


def claims_moved(changes: Iterable[ClaimChange], *, repaired: Check | None = None) -> Table:
    """With the check of a `repaired` game, the verdict is that game's."""
    lines = []
    for one in changes:
        claim, was = one.latest.claim, ""
        if one.restated and one.before:
            old = one.before.claim
            was = f"was {old.stated}" if old.stated != claim.stated else "new formula"
        mark = "assumed" if claim.threshold == "assumed" else ""
        stated = Cell(one.latest.stated, mark, detail=was)
        if claim.was:
            stated = Cell(claim.was, detail=f"reprinted as {one.latest.stated}")
        stages = [one.before, one.after, *([repaired[one.id]] if repaired else [])]
        now = stages[-1]
        badge = Cell(now.verdict, badge=now.verdict) if now else Cell("removed", badge="unchecked")
        lines.append([_named(one), stated, *map(_side, stages), badge])
    after = [">Unrepaired", ">Repaired"] if repaired else [">After"]
    return Table(["Claim", "Stated", ">Before", *after, "Now"], lines)


def _reprints(diff: Diff) -> Table:
    lines = [
        [
            Cell(claim.says or one.verdict.id, detail=one.verdict.id if claim.says else ""),
            Cell(claim.source or ""),
            Cell(one.printed),
            marked(one.now, one.verdict.basis),
        ]
        for one in diff.reprints
        for claim in [one.verdict.claim]
    ]
    return Table(["Figure", "Source", ">Printed", ">Now"], lines)


def laws_crossed(changes: Sequence[LawChange]) -> Table:
    lines = []
    for one in changes:
        word = "still broken" if one.change == "moved" else one.change
        message = one.latest.message if one.after else f"No longer so: {one.latest.message}"
        lines.append([marked(message, one.latest.basis), Cell(word, badge=_LAW_BADGES[one.change])])
    return Table(["Law", "Now"], lines)
