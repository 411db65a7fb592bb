"""An export onto the designer's file: each value written, and each left for them to carry over."""

from balance.design.numbers import plural
from balance.formats.onto.result import Exported
from balance.render.blocks import Block, Card, Table, Text, card
from balance.render.common import short, spelled

_MOST_WRITTEN = 60


@card.register
def _(result: Exported) -> Card:
    count = len(result.written)
    written = [
        [one.path, spelled(one.old), spelled(one.new), one.place]
        for one in result.written[:_MOST_WRITTEN]
    ]
    unwritten = [[one.path, short(spelled(one.new), 60), one.why_not] for one in result.unwritten]
    blocks: list[Block] = []
    if written:
        blocks.append(Table(["Value", ">From", ">To", "Where"], written))
    if count > len(written):
        blocks.append(Text(f"And {count - len(written):,} more; --json lists them all.", "note"))
    if unwritten:
        blocks += [Text("Not written", "heading"), Table(["Value", "Now", "Why"], unwritten)]
    blocks += [Text(note, "assumed") for note in result.notes]
    title = f"Wrote {result.file}: {result.original} with {plural(count, 'value')} changed"
    return Card(title, blocks)
