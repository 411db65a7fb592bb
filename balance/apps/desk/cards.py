"""What stands for the desk where it cannot be used: in a report, or a notebook not yet run."""

from balance.apps.desk.draft import Draft
from balance.claims.cards.check import claims_table, headline, laws
from balance.claims.check import check
from balance.design.errors import BalanceError
from balance.design.numbers import plural
from balance.render.blocks import Block, Card, Cell, Table, Text
from balance.render.common import listing, value_cell

_MOST_ROWS = 8
_NOTE = (
    "In JupyterLab this is an editable roster with live claims, matchups and power: run the "
    "notebook to use it. † rests on an assumed value, * on an edited one."
)


def static_card(title: str, draft: Draft) -> Card:
    design = draft.design
    try:
        blocks = _verdicts(draft)
    except BalanceError as error:
        blocks = [Text(str(error), "bad")]
    edited = [path for path in design.values if design.source(path).provenance == "edited"]
    if edited:
        lines = [[Cell(path), value_cell(design, path)] for path in edited[:_MOST_ROWS]]
        blocks.append(Table(["Edited", ">Value"], lines))
    if rest := edited[_MOST_ROWS:]:
        blocks.append(Text(f"Also edited: {listing(rest)}.", "note"))
    return Card(f"The desk: {title}", [*blocks, Text(_NOTE, "note")])


def _verdicts(draft: Draft) -> list[Block]:
    found = check(draft.design, draft.book)
    failing = [one for one in found.claims if one.verdict == "fails"]
    broken = [one for one in failing if not one.claim.is_figure][:_MOST_ROWS]
    blocks: list[Block] = [headline(found)]
    blocks += [Table(t.columns, t.rows[:_MOST_ROWS]) for t in laws(found) if isinstance(t, Table)]
    blocks += [claims_table(broken)] if broken else []
    if more := len(failing) - len(broken):
        blocks.append(Text(f"game.check() lists {plural(more, 'other failing claim')}.", "note"))
    return blocks
