"""Which rows of a table are units, and which are headings, totals or remarks."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from balance.design.design import as_id
from balance.design.errors import Fault, quote
from balance.formats.table import cells
from balance.formats.table.columns import (
    IGNORE,
    NAMES,
    Column,
    Dialect,
    Layout,
    UnitRow,
    is_numeric,
)
from balance.formats.table.grid import tier_in
from balance.formats.table.shifted import shifted_rows

_TOTAL = r"(grand_|sub_?)?totals?"
_SUMMARY = re.compile(
    rf"(.*_)?{_TOTAL}|sum|(.*_)?(average|avg)|mean|median|std_?dev|standard_deviation"
)
# These could be a unit's name too, so the row's numbers have to bear them out.
_EXTREME = re.compile(r"min|max|minimum|maximum|lowest|highest")
_TOTAL_OF = re.compile(rf"({_TOTAL}|sum)_.*")


def with_lines(layout: Layout, dialect: Dialect) -> Layout:
    """The layout with its units' rows, and a note or a fault for each other row."""
    layout = _with_whole_notes(layout)
    grid, top = layout.grid, layout.top
    used = [c for c in layout.columns if c.field != IGNORE and (c.field or dialect.is_new)]
    numeric = [c for c in used if c.field not in NAMES and is_numeric(layout.body(c))]
    needs_numbers = dialect.is_new and ("hits" in layout.fields or len(numeric) > 1) and numeric
    titles = [grid.title, *(" ".join(row) for row in grid.rows[:top])]
    tier, section = next(filter(None, map(tier_in, reversed(titles))), None), ""
    lines, notes, faults = list[UnitRow](), list(shifted_rows(layout)), list(layout.faults)
    for index in range(top + 1, len(grid.rows)):
        texts = grid.rows[index]
        filled = [(c, text) for c in used if (text := layout.text(index, c))]
        labels = {column.field: text for column, text in filled if column.field in NAMES}
        name, place = labels.get("name") or labels.get("id", ""), grid.of_row(index)
        if texts == grid.rows[top] or not filled:
            continue
        is_alone = sum(map(bool, texts)) == 1 and (name or not is_numeric([filled[0][1]]))
        if is_alone and (heading := tier_in(filled[0][1])):
            tier = heading
        elif is_alone or (needs_numbers and not _has_numbers(layout, index, numeric)):
            section = filled[0][1].strip("#*=-: ")
            notes.append(f"{place}: left out {quote(name or filled[0][1])}, which has no values.")
        elif "id" not in labels and _is_summary(layout, UnitRow(index, name), lines, numeric):
            notes.append(f"{place}: left out {quote(name)}, which is not a unit.")
        elif any(texts[len(layout.columns) :]) and index not in layout.columns[-1].cells:
            cause = "it has more cells than the header"
            faults.append(Fault(place, cause, "Quote any cell that holds a comma."))
        elif name:
            lines.append(UnitRow(index, name, tier, section))
        elif dialect.is_new and not any(
            dialect.meanings(column.header) and cells.has_number(text) for column, text in filled
        ):
            notes.append(f"{place}: left out a row with no name.")
        else:
            faults.append(Fault(place, "it has values but no name", "Name the unit."))
    return replace(layout, lines=tuple(lines), notes=tuple(notes), faults=tuple(faults))


def _with_whole_notes(layout: Layout) -> Layout:
    """Put back together a last column of prose whose commas were not quoted."""
    grid, last = layout.grid, layout.columns[-1]
    if not grid.delimiter or grid.turned or last.field in NAMES or is_numeric(layout.body(last)):
        return layout
    whole = {
        index: f"{grid.delimiter} ".join(filter(None, row[last.index :]))
        for index, row in enumerate(grid.rows)
        if any(row[last.index + 1 :]) and row[last.index] and not is_numeric([row[last.index]])
    }
    return replace(layout, columns=(*layout.columns[:-1], replace(last, cells=whole)))


def _has_numbers(layout: Layout, row: int, columns: Sequence[Column]) -> bool:
    texts = (layout.text(row, column) for column in columns)
    return any(cells.has_number(t) or t.casefold() in cells.NONE or t[:1] == "#" for t in texts)


def _is_summary(
    layout: Layout, line: UnitRow, above: Sequence[UnitRow], columns: Sequence[Column]
) -> bool:
    word = re.sub(r"[\W_]+", "_", as_id(line.name)).strip("_")
    if _SUMMARY.fullmatch(word):
        return True
    is_extreme = _EXTREME.fullmatch(word)
    if not above or not (is_extreme or _TOTAL_OF.fullmatch(word)):
        return False
    borne_out = []
    for column in columns:
        own, *others = (cells.rough(layout.text(one.index, column)) for one in (line, *above[::-1]))
        numbers = [number for number in others if number is not None]
        if own is not None and numbers and is_extreme:
            is_beyond = (
                own <= min(numbers) if word.startswith(("min", "low")) else own >= max(numbers)
            )
            borne_out.append(is_beyond or own in numbers)
        elif own is not None and numbers:
            borne_out.append(own in accumulate(numbers))
    return bool(borne_out) and all(borne_out)
