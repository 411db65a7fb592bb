"""Spotting rows that an unquoted 1,200 has pushed along into a spare last column."""

from collections.abc import Iterator
from itertools import pairwise

from balance.design.errors import quote
from balance.formats.table import cells
from balance.formats.table.columns import Layout


def shifted_rows(layout: Layout) -> Iterator[str]:
    """A warning for each. It cannot be a refusal: the two cells may well be two numbers."""
    grid = layout.grid
    if grid.delimiter != "," or grid.turned:
        return
    body = dict(enumerate(grid.rows[layout.top + 1 :], layout.top + 1))
    split = {index: pair for index, row in body.items() if (pair := _split_number(row))}
    sound = [row for index, row in body.items() if index not in split]
    if not split or not (ends := [end for end in map(_last_number, sound) if end >= 0]):
        return
    widest = max(ends)
    for index, pair in split.items():
        if widest < (end := _last_number(body[index])) < len(layout.columns):
            yield (
                f"{grid.of_row(index)}: read {pair} as two cells, which puts a number under "
                f"{quote(layout.columns[end].header)}. If it is one number, take out its comma."
            )


def _split_number(row: list[str]) -> str:
    return next(filter(cells.is_doubtful, map(",".join, pairwise(row))), "")


def _last_number(row: list[str]) -> int:
    """The index of the last cell that holds a number, or -1."""
    return next((i for i in reversed(range(len(row))) if cells.is_plain(row[i])), -1)
