"""Verdicts on claims and laws, worst first."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from balance.claims.check import Check
from balance.claims.claim import read_figure
from balance.claims.verdict import Verdict
from balance.core.numbers import number, plural
from balance.views import palette
from balance.views.blocks import Block, Card, Cell, Figure, Fold, Table, Text, card, chart
from balance.views.cards.common import listing, marked, name_rows

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SHOWN_OPEN = 30
_COLOURS = {
    "fails": palette.VERMILION,
    "erratum": palette.BLUE,
    "unchecked": palette.GREY,
    "holds": palette.GREEN,
}
_KEY = (
    "† rests on a value, or a threshold, that we assumed. An erratum is a known mistake in the "
    "source. A margin is the distance to the nearest limit, and is negative past it."
)


@card.register
def _(check: Check) -> Card:
    blocks: list[Block | None] = [headline(check), *laws(check)]
    ordered = check.worst_first()
    if len(ordered) <= _SHOWN_OPEN:
        blocks.append(claims_table(ordered) if ordered else None)
    else:
        wrong = [claim for claim in ordered if claim.verdict in ("fails", "erratum")]
        blocks.append(claims_table(wrong) if wrong else None)
        for word, label in (("unchecked", "Not checked"), ("holds", "Holding")):
            if claims := [claim for claim in ordered if claim.verdict == word]:
                title = f"{label}: {plural(len(claims), 'claim')}"
                blocks.append(Fold(title, [claims_table(claims, by_topic=True)]))
    design = check.design
    unit_set = f" Unit set {design.set_id}, content hash {design.content_hash()}."
    key = Text(_KEY + unit_set * (not check.about), "note")
    return Card(check.about or "Claims and laws", [*blocks, key])


@chart.register
def _(check: Check) -> Figure:
    return Figure("Claims by verdict", partial(_draw, check), height=1.8)


def tally(check: Check) -> str:
    counts = check.counts
    parts = [
        f"{counts['holds']} {'holds' if counts['holds'] == 1 else 'hold'}",
        f"{counts['fails']} {'fails' if counts['fails'] == 1 else 'fail'}",
        plural(counts["erratum"], "erratum", "errata") if counts["erratum"] else "",
        f"{counts['unchecked']} unchecked" if counts["unchecked"] else "",
    ]
    laws = f"; {plural(len(check.problems), 'breach', 'breaches')} of the laws" * bool(
        check.problems
    )
    return f"{plural(len(check.claims), 'claim')}: {', '.join(filter(None, parts))}{laws}."


def headline(check: Check) -> Text:
    return Text(tally(check), "good" if check.passed else "bad")


def laws(check: Check) -> Iterator[Block]:
    kinds = (("problem", "fails", check.problems), ("warning", "unchecked", check.warnings))
    lines = [
        [Cell(word, badge=badge), marked(one.message, one.basis, _assumes(one.basis.assumed))]
        for word, badge, found in kinds
        for one in found
    ]
    if lines:
        yield Table(["", "Balance laws"], lines)


def claims_table(claims: Iterable[Verdict], *, by_topic: bool = False) -> Table:
    groups: dict[str, list[Verdict]] = {}
    for claim in claims:
        groups.setdefault((claim.claim.topic or "Other") if by_topic else "", []).append(claim)
    lines: list[Sequence[Cell] | str] = []
    for topic, group in groups.items():
        lines += [*([topic] if topic else []), *map(_row, group)]
    return Table(["Claim", ">Stated", ">Computed", ">Margin", "Verdict"], lines)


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


def _row(verdict: Verdict) -> list[Cell]:
    claim = verdict.claim
    circular = f"Circular: {listing(verdict.circular, 3)} fitted to it." if verdict.circular else ""
    where = " · ".join(filter(None, (claim.source, verdict.id if claim.says else "")))
    notes = " ".join(filter(None, (verdict.note, _assumes(verdict.assumes), circular)))
    ours = claim.threshold == "assumed"
    return [
        Cell(
            claim.says or verdict.id,
            tip=claim.value or "",
            detail=" · ".join(filter(None, (where, notes))),
        ),
        Cell(claim.stated, "assumed" * ours, tip="The threshold is ours." * ours),
        marked(verdict.shown, verdict.basis, "float" * (verdict.method == "float")),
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
