"""Stale figures in documents, by line."""

from balance.design.numbers import plural
from balance.formats.markdown.printed import PrintedFigures
from balance.render.blocks import Card, Cell, Table, Text, card
from balance.render.common import listing, marked


@card.register
def _(result: PrintedFigures) -> Card:
    lines = [
        [
            Cell(f"{one.file}:{one.line}"),
            Cell(one.verdict.id),
            Cell(one.printed),
            marked(one.now, one.verdict.basis) if one.now else Cell("no number", badge="fails"),
        ]
        for one in result.stale
    ]
    reprinted = sum(one.now is not None for one in result.stale)
    tally = f"{plural(len(result.figures), 'tagged figure')}: {len(lines)} stale"
    if result.fixed:
        tally += f", {reprinted} reprinted."
    else:
        tally += ". Add --fix to reprint." if reprinted else "."
    table = Table(["Line", "Claim", ">Printed", ">Now"], lines) if lines else None
    return Card(listing(result.files), [Text(tally, "good" if result.passed else "bad"), table])
