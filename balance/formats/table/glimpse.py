"""The headers and first rows of a table, whether or not it can be imported."""

from typing import Any, NamedTuple

from balance.design.errors import BadInput
from balance.design.features import Features
from balance.formats.format import ImportOptions
from balance.formats.table.reading import grids
from balance.formats.table.written_units import own_table

_MOST_ROWS, _MOST_COLUMNS = 5, 60


class Glimpse(NamedTuple):
    header: str
    cells: tuple[str, ...]


def glimpse(features: Features, source: Any, sheet: str | None) -> list[Glimpse]:
    """Nothing for a source that holds no table of units."""
    try:
        table = own_table(features, *grids(source, sheet), ImportOptions())
    except BadInput:
        return []
    found: dict[str, Glimpse] = {}
    for layout in table.layouts:
        rows = [layout.grid.rows[line.index] for line in (layout.lines or ())[:_MOST_ROWS]]
        for column in layout.columns:
            cells = tuple("".join(row[column.index : column.index + 1]) for row in rows)
            if column.header or any(cells):
                found.setdefault(column.header, Glimpse(column.header, cells))
    return list(found.values())[:_MOST_COLUMNS]
