"""A repair that keeps matchups: its sentences, the trade, and what it could not bring back."""

from collections import Counter
from collections.abc import Iterator
from statistics import geometric_mean
from typing import Any

from balance.analysis.retune.moves import FAR, Blocker
from balance.analysis.retune.repair import Repair
from balance.analysis.retune.sentences import shown, stat_label
from balance.design.numbers import fixed, percent, plural
from balance.render.blocks import Block, Cell, Fold, Table, Text
from balance.render.common import listing, value_cell

_MOST_FIGHTS = 6
_MOST_ROWS = 60


def kept_blocks(repair: Repair[Any]) -> Iterator[Block]:
    yield _headline(repair)
    if repair.moves:
        yield _moves(repair)
    if repair.unmended:
        yield from _unmended(repair)
    yield from map(_blocker, repair.blockers)
    if repair.must_differ:
        yield from _must_differ(repair)


def other_choices(repair: Repair[Any]) -> Iterator[Block]:
    if repair.alternatives:
        yield _trade(repair)
        how = "--take N shows and takes one, as `repair.alternatives[N - 1]` does in Python."
        edits = [*_alternatives(repair), Text(how, "note")]
        yield Fold("The alternatives' edits", edits, elsewhere=how)
    if len(repair.edits) > len(repair.moves):
        yield Fold(f"All {plural(len(repair.edits), 'value')} that change", _values(repair))


def _alternatives(repair: Repair[Any]) -> Iterator[Block]:
    for number, other in enumerate(repair.alternatives, 1):
        yield Text(f"Alternative {number}, {other.label}: {_size(other)}", "heading")
        yield _moves(other) if other.moves else Text("Change nothing.")


def kept_method(repair: Repair[Any]) -> str:
    checked = "exact arithmetic" if repair.verified == "exact" else "floating point"
    stopped = f" ({repair.stopped})" if repair.stopped else ""
    return (
        f"Best found{stopped}, not proven best. {repair.drift.method} The "
        f"claims were checked again in {checked}, as for any edited game. Limits: {repair.limits}."
    )


def _size(repair: Repair[Any]) -> str:
    return f"{plural(len(repair.moves), 'edit')}, drift {fixed(repair.drift.repaired, 1)}"


def _headline(repair: Repair[Any]) -> Text:
    before, after = (fixed(one, 1) for one in (repair.drift.unrepaired, repair.drift.repaired))
    if not repair.moves:
        says = f"No edit is worth making: drift is {before} points, and no claim or law breaks."
        return Text(says, "assumed" if repair.must_differ else "good")
    edits = plural(len(repair.moves), "edit")
    way = "down" if repair.drift.repaired < repair.drift.unrepaired else "up"
    says = f"With {edits}, drift goes {way} from {before} to {after} points."
    if before == after:
        says = f"With {edits}, drift stays at {after} points."
    if repair.unmended:
        left = plural(len(repair.unmended), "relationship or law", "relationships or laws")
        return Text(f"{says} But it leaves {left} broken, so it cannot be saved.", "bad")
    if repair.broken:
        says += f" Every relationship and law holds again; {len(repair.broken)} had broken."
    return Text(says, "assumed" if repair.must_differ else "good")


def _moves(repair: Repair[Any]) -> Table:
    lines = [
        [Cell(str(number)), Cell(move.sentence, detail=move.reason)]
        for number, move in enumerate(repair.moves, 1)
    ]
    return Table([">", "Edit, and why"], lines)


def _unmended(repair: Repair[Any]) -> Iterator[Block]:
    def whose(name: str) -> str:
        claim = repair.book.claims.get(name)
        return (
            "assumed" if claim and claim.threshold == "assumed" else "yours" if claim else "a law"
        )

    lines = [[Cell(one.says, detail=one.id), Cell(whose(one.id))] for one in repair.unmended]
    yield Table(["Nothing tried restores, with all the rest", "Threshold"], lines)
    yield Text("If the new rule makes that obsolete, loosen it in your variant and run again.")


def _trade(repair: Repair[Any]) -> Table:
    named = [(f"Alternative {n}, {o.label}", o) for n, o in enumerate(repair.alternatives, 1)]
    named.append(("Recommended", repair))
    named.sort(key=lambda one: (len(one[1].moves), -one[1].drift.repaired))
    lines: list[list[Cell | str]] = [
        [Cell(name, badge="holds" if one is repair else ""), *_figures(one)] for name, one in named
    ]
    heads = [
        "From fewest edits to most faithful",
        ">Edits",
        ">Values changed",
        ">By a typical factor",
        ">Drift",
    ]
    return Table(heads, lines)


def _figures(repair: Repair[Any]) -> list[str]:
    """Of two repairs with as many edits, the one that keeps the numbers nearer is preferred."""
    ratios = [max(edit.after / edit.before, edit.before / edit.after) for edit in repair.edits]
    typical = f"×{fixed(geometric_mean(ratios), 1)}" if ratios else ""
    drift = fixed(repair.drift.repaired, 1)
    return [str(len(repair.moves)), f"{len(repair.edits):,}", typical, drift]


def _blocker(blocker: Blocker) -> Text:
    whose = (
        "Its threshold is an assumed one, not your documents', so you may want to loosen it."
        if blocker.threshold == "assumed"
        else "Its threshold is your own."
    )
    return Text(
        f'"{blocker.need.says.rstrip(".")}" ({blocker.need.id}) blocks a far better repair. It '
        f"costs {fixed(blocker.costs, 1)} points: without it, drift would be "
        f"{fixed(blocker.drift, 1)}. {whose}",
        "assumed",
    )


def _must_differ(repair: Repair[Any]) -> Iterator[Block]:
    fights, design = repair.must_differ, repair.design
    says = (
        f"No stats that were tried undo this change: {plural(len(fights), 'fight')} must differ by "
        f"{100 * FAR:g} points or more."
    )
    shared = [name for name in fights[0].of.fight.when if _nearly_all_under(repair, name)]
    changed = {key for path in repair.intended for key in path.split(".")}
    if shared := [name for name in shared if name in changed] or shared:
        says += f" Nearly all are under {' and '.join(shared)}."
    else:
        involved = Counter(unit for one in fights for unit in one.of.units)
        most = (f"{design.name(unit)} ({count})" for unit, count in involved.most_common(3))
        says += f" Most often in them: {listing(most)}."
    yield Text(says, "assumed")
    # One pair of units may differ in the same way under several conditions.
    pairs = {frozenset(one.of.units): one for one in reversed(fights)}
    worst = [one for one in fights if one in pairs.values()][:_MOST_FIGHTS]
    lines = [
        [one.of.title(design), percent(one.before, 0), percent(one.repaired, 0)] for one in worst
    ]
    yield Table(["Fights that must differ most", ">Before", ">After"], lines)


def _nearly_all_under(repair: Repair[Any], condition: str) -> bool:
    under = [one for one in repair.must_differ if condition in one.of.fight.when]
    return len(under) >= 0.9 * len(repair.must_differ)


def _values(repair: Repair[Any]) -> list[Block]:
    """A row for each unit and a column for each stat, as in the designer's own table."""
    design, cells = repair.before, dict[str, dict[str, str]]()
    rules: list[list[Cell | str]] = []
    for edit in repair.edits:
        unit, _, field = edit.path.partition(".")
        old, new = (shown(design, edit.path, value) for value in (edit.before, edit.after))
        if edit.path in design.rule_paths:
            rules.append([edit.path, value_cell(design, edit.path), Cell(new, "edited")])
        else:
            cells.setdefault(unit, {})[field] = f"{old} → {new}"
    fields = [f for f in design.schema.fields if any(f in row for row in cells.values())]
    units = [unit for unit in design.units if unit in cells]
    lines = [[design.name(u), *(cells[u].get(f, "") for f in fields)] for u in units[:_MOST_ROWS]]
    heads = ["Unit", *(f">{stat_label(design, field)}" for field in fields)]
    blocks: list[Block] = [Table(heads, lines)] if lines else []
    if rules:
        blocks.append(Table(["Rule", ">From", ">To"], rules[:_MOST_ROWS]))
    if max(len(units), len(rules)) > _MOST_ROWS:
        blocks.append(Text(f"These are the first {_MOST_ROWS} rows; --json lists all.", "note"))
    return blocks
