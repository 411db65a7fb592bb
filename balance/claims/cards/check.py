"""Verdicts on claims and laws, worst first."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from balance.claims.check import Check
from balance.claims.claim import read_figure
from balance.claims.verdict import Verdict
from balance.design.numbers import number, plural
from balance.render import palette
from balance.render.blocks import (
    Block,
    Card,
    Cell,
    Figure,
    Finding,
    Fold,
    Table,
    Text,
    card,
    chart,
    findings,
)
from balance.render.common import listing, marked, name_rows

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SHOWN_OPEN, _SHOWN_IF_ASKED_FOR = 20, 30
_ERRATA_SHOWN = 8
_MOST_BREACHES = 40
_IDS_SHOWN = 8
_MOST_FAULTS = 2
_STARTERS = "All are starters, made from the game's own numbers, so they show nothing yet."
_UNCHECKED = Cell("unchecked", badge="unchecked")
_COLOURS = {
    "fails": palette.VERMILION,
    "erratum": palette.BLUE,
    "unchecked": palette.GREY,
    "holds": palette.GREEN,
}
_KEY = (
    "† rests on a value, or a threshold, that we assumed. An erratum is a known mistake in the "
    "source. A margin is the distance to the nearest limit, and is negative past it. A circular "
    "claim holds on values that were chosen to fit it, so it proves nothing."
)


@card.register
def _(check: Check) -> Card:
    blocks: list[Block | None] = [headline(check), *laws(check)]
    ordered = check.worst_first()
    if len(ordered) <= (_SHOWN_IF_ASKED_FOR if check.about else _SHOWN_OPEN):
        blocks.append(claims_table(ordered) if ordered else None)
    else:
        wrong = [claim for claim in ordered if claim.verdict in ("fails", "erratum")]
        wrong.sort(key=lambda claim: (claim.verdict != "fails", claim.kind == "figure"))
        # Every failure shows, but a long run of errata would bury what follows.
        shown = max(check.counts["fails"], _ERRATA_SHOWN)
        blocks.append(claims_table(wrong[:shown]) if wrong else None)
        if rest := wrong[shown:]:
            more = plural(len(rest), "more erratum", "more errata")
            blocks.append(Fold(more, [claims_table(rest)]))
        for word, label, table in (
            ("unchecked", "Not checked", _reasons_table),
            ("holds", "Holding", partial(claims_table, by_topic=True)),
        ):
            if claims := [claim for claim in ordered if claim.verdict == word]:
                blocks.append(Fold(f"{label}: {plural(len(claims), 'claim')}", [table(claims)]))
    design = check.design
    unit_set = f" Unit set {design.set_id}, content hash {design.content_hash()}."
    key = Text(_KEY if check.about else _KEY + unit_set, "note")
    return Card(check.about or "Claims and laws", [*blocks, key])


@chart.register
def _(check: Check) -> Figure:
    return Figure("Claims by verdict", partial(_draw, check), height=1.8)


def tally(check: Check) -> str:
    counts = check.counts
    circular = f" ({check.circular} circular)" if check.circular else ""
    parts = [
        f"{counts['holds']} {'holds' if counts['holds'] == 1 else 'hold'}{circular}",
        f"{counts['fails']} {'fails' if counts['fails'] == 1 else 'fail'}",
        plural(counts["erratum"], "erratum", "errata") if counts["erratum"] else "",
        f"{counts['unchecked']} unchecked" if counts["unchecked"] else "",
    ]
    breaches = plural(len(check.problems), "breach", "breaches")
    laws = f"; {breaches} of the laws" if check.problems else ""
    return f"{plural(len(check.claims), 'claim')}: {', '.join(filter(None, parts))}{laws}."


def headline(check: Check) -> Text:
    if check.passed and check.only_starters:
        return Text(f"{tally(check)} {_STARTERS}", "assumed")
    return Text(tally(check), "good" if check.passed else "bad")


@findings.register
def _(check: Check) -> Iterator[Finding]:
    wrong = [one for one in check.claims if one.verdict in ("fails", "erratum")]
    faults = [broken_promise(one) for one in wrong if one.kind == "relationship"]
    faults += (Finding(one.message, "fault", 0.8, one.basis.mark) for one in check.problems)
    yield from sorted(faults, key=lambda one: -one.size)[:_MOST_FAULTS]
    for one in check.warnings[:1]:
        more = f" That is 1 of {len(check.warnings)} warnings." if check.warnings[1:] else ""
        yield Finding(one.message + more, "imbalance", 0.6, one.basis.mark)
    if check.passed and check.only_starters:
        says = f"The game has no claims of its own, only {len(check.claims)} starters. They were "
        yield Finding(f"{says}made from its numbers, so that they hold shows nothing.", "doubt", 1)
    elif check.claims:
        says = f"{check.about}, {tally(check)}" if check.about else tally(check)
        yield Finding(says, "fact" if check.passed else "fault", 0.6 if check.passed else 0)
    else:
        yield Finding("The game has 0 claims, so nothing says how it should play.", "doubt", 1)


def broken_promise(verdict: Verdict) -> Finding:
    """A failure outranks an erratum, and of either kind the chance that is furthest off."""
    claim = verdict.claim
    kind = "an erratum" if verdict.verdict == "erratum" else ""
    about = "; ".join(filter(None, (claim.source, kind)))
    source = f" ({about})" if about else ""
    says = f"“{claim.says or verdict.id}”{source} does not hold"
    if verdict.shown:
        says += f": it comes to {verdict.shown}, and should be {verdict.stated}"
    gap = min(1, float(abs(verdict.margin or 0))) if verdict.in_percent else 0
    size = gap / 2 + (0.5 if verdict.verdict == "fails" else 0.01)
    return Finding(f"{says}. {verdict.note}".strip(), "fault", size, verdict.basis.mark)


def laws(check: Check) -> Iterator[Block]:
    kinds = (("problem", "fails", check.problems), ("warning", "unchecked", check.warnings))
    lines = [
        [Cell(word, badge=badge), marked(one.message, one.basis, _assumes(one.basis.assumed))]
        for word, badge, found in kinds
        for one in found[:_MOST_BREACHES]
    ]
    more = len(check.problems) + len(check.warnings) - len(lines)
    if lines:
        title = "Balance laws" if check.problems else "Warnings"
        yield Table(["", title], [*lines, f"And {more:,} more."] if more else lines)


def claims_table(claims: Iterable[Verdict], *, by_topic: bool = False) -> Table:
    groups: dict[str, list[Verdict]] = {}
    for claim in claims:
        groups.setdefault((claim.claim.topic or "Other") if by_topic else "", []).append(claim)
    lines: list[Sequence[Cell] | str] = []
    for topic, group in groups.items():
        lines += [*([topic] if topic else []), *map(_row, group)]
    return Table(["Claim", ">Stated", ">Computed", ">Margin", "Verdict"], lines)


def _reasons_table(claims: Iterable[Verdict]) -> Table:
    """One row for each reason that claims are not checked, the commonest first."""
    reasons: dict[str, list[Verdict]] = {}
    for claim in claims:
        reasons.setdefault(claim.note, []).append(claim)
    lines = []
    for reason, group in sorted(reasons.items(), key=lambda entry: -len(entry[1])):
        ids = [claim.id for claim in group]
        shared = Cell(reason, tip=", ".join(ids), detail=listing(ids, _IDS_SHOWN))
        lines.append([shared if len(group) > 1 else _described(group[0]), Cell(str(len(group)))])
    return Table(["Reason", ">Claims", "Verdict"], [[*line, _UNCHECKED] for line in lines])


def margin(verdict: Verdict) -> str:
    """A relationship's room to spare, or how far a figure is off; nothing if it matches."""
    claim, room = verdict.claim, verdict.margin
    if room is None or (claim.test in ("quoted", "equals") and verdict.verdict == "holds"):
        return ""
    if claim.quoted is not None:
        room = abs(verdict.computed - read_figure(claim.quoted)[0])
    size = f"{number(room * 100, 2)} pts" if verdict.in_percent else number(room)
    return size if claim.quoted is None else f"off {size}"


def _assumes(paths: Sequence[str]) -> str:
    return f"Assumes {listing(paths, 4)}." if paths else ""


def _described(verdict: Verdict) -> Cell:
    claim = verdict.claim
    circular = f"Circular: {listing(verdict.circular, 3)} fitted to it." if verdict.circular else ""
    where = " · ".join(filter(None, (claim.source, verdict.id if claim.says else "")))
    limit = f"Limit: {' and '.join(claim.limits)}." if claim.has_formula_limit else ""
    notes = " ".join(filter(None, (verdict.note, limit, _assumes(verdict.assumes), circular)))
    detail = " · ".join(filter(None, (where, notes)))
    return Cell(claim.says or verdict.id, tip=claim.value or "", detail=detail)


def _method(verdict: Verdict) -> str:
    if verdict.interval:
        return " to ".join(map(verdict.styled, verdict.interval))
    return "" if verdict.method == "exact" else verdict.method


def _stated(verdict: Verdict) -> Cell:
    claim = verdict.claim
    if claim.was:
        return Cell(claim.was, detail=f"reprinted as {verdict.stated}")
    # A formula that has no value is told in the note alone.
    stated = "" if claim.has_formula_limit and not verdict.limits else verdict.stated
    if claim.threshold == "assumed":
        return Cell(stated, "assumed", tip="The threshold is ours.")
    return Cell(stated)


def _row(verdict: Verdict) -> list[Cell]:
    return [
        _described(verdict),
        _stated(verdict),
        marked(verdict.shown, verdict.basis, _method(verdict)),
        Cell(margin(verdict)),
        Cell(verdict.verdict, badge=verdict.verdict),
    ]


def _draw(check: Check, ax: "Axes") -> None:
    bars = ax.barh(
        range(len(_COLOURS)), [check.counts[w] for w in _COLOURS], color=_COLOURS.values()
    )
    ax.bar_label(bars, padding=4)
    name_rows(ax, list(_COLOURS))
    ax.set_xlabel("Claims")
