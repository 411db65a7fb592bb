"""Which verdicts one wrong assumption could overturn."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from balance.analysis.sensitivity.doubts import OPEN_AT_LEAST, OPEN_FACTOR, Doubt, Doubted, Doubts
from balance.design.numbers import plural
from balance.design.stats import is_number
from balance.render.blocks import Card, Cell, Fold, Table, Text, Tiles, card, rows
from balance.render.common import listing, spelled

_MOST_ROWS = 12
_METHOD = (
    "Each assumed value moves alone across the bounds that the documents put on it. With no upper "
    f"bound it goes to {OPEN_FACTOR} times its value, or {OPEN_AT_LEAST} if that is more. Most are "
    "probed at three points each way and then bisected, so a flip confined to a narrow window "
    "could be missed. Values that move together are not tried."
)


@card.register
def _(doubts: Doubts) -> Card:
    shaky = sorted((one for one in doubts.claims if one.shaky), key=_nearest)
    firm = [one for one in doubts.claims if one.firm]
    unknown = [one for one in doubts.claims if one.untried and not one.shaky]
    blamed = Counter(doubt.path for one in shaky for doubt in one.doubts if doubt.flips)
    tiles = [
        ("Verdicts that read assumed values", Cell(str(len(doubts.claims)))),
        ("One value could flip", Cell(str(len(shaky)), badge="fails" if shaky else "")),
        ("Firm across the bounds", Cell(str(len(firm)), badge="holds" if firm else "")),
    ]
    tiles += [("Cannot tell", Cell(str(len(unknown)), badge="unchecked"))] if unknown else []
    untried = listing(dict.fromkeys(path for one in unknown for path in one.untried), 3)
    why = f"No other reading of {untried} is known, so none was tried. Try yours in a variant."
    first = listing((f"{path} ({count})" for path, count in blamed.most_common(6)), 6)
    rest = shaky[_MOST_ROWS:]
    title = "Could an assumed value flip a verdict?"
    if not doubts.claims:
        return Card(title, [Text("No: no verdict rests on an assumed value.", "good")])
    return Card(
        title,
        [
            Tiles(tiles),
            Text(f"Confirm these first, as they can flip the most: {first}.") if first else None,
            _table(shaky[:_MOST_ROWS]) if shaky else None,
            Fold(f"{len(rest)} more that could flip", [_table(rest)]) if rest else None,
            Text(why, "assumed") if unknown else None,
            Fold(f"{len(unknown)} not fully tried", [_table(unknown)]) if unknown else None,
            Fold(plural(len(firm), "firm verdict"), [_table(firm)]) if firm else None,
            Text(_METHOD, "note"),
        ],
    )


@rows.register
def _(doubts: Doubts) -> list[dict[str, Any]]:
    return [{"claim": one.verdict.id, **vars(d)} for one in doubts.claims for d in one.doubts]


def _distance(doubt: Doubt) -> float:
    if not is_number(doubt.value):
        return 1
    return float(min(abs(flip - doubt.value) for flip in doubt.flips) / (abs(doubt.value) or 1))


def _nearest(doubted: Doubted) -> float:
    return min(_distance(doubt) for doubt in doubted.doubts if doubt.flips)


def _flip(doubt: Doubt) -> str:
    if not isinstance(doubt.value, tuple):
        return f"{doubt.path} {spelled(doubt.value)} → {' or '.join(map(spelled, doubt.flips))}"
    items = (item for flip in doubt.flips for item in {*flip} ^ {*doubt.value})
    changes = (f"{'loses' if item in doubt.value else 'gains'} {item}" for item in items)
    return f"{doubt.path} {' or '.join(changes)}"


def _table(claims: Sequence[Doubted]) -> Table:
    lines = []
    for one in claims:
        verdict = one.verdict
        flipping = sorted((doubt for doubt in one.doubts if doubt.flips), key=_distance)
        flips = list(map(_flip, flipping))
        tried = f"Not by {listing((doubt.path for doubt in one.doubts), 3)}"
        if one.untried:
            tried = f"Not tried: {listing(one.untried, 3)}"
        lines.append(
            [
                Cell(verdict.claim.says or verdict.id, detail=verdict.id),
                Cell(verdict.verdict, badge=verdict.verdict),
                Cell(flips[0], detail=listing(flips[1:], 3)) if flips else Cell("", detail=tried),
            ]
        )
    return Table(["Claim", "Verdict", "It flips if"], lines)
