"""Which field each column of a table holds."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from balance.design.design import as_id
from balance.design.errors import Fault, quote
from balance.formats.table import cells
from balance.formats.table.grid import Grid

IGNORE = "ignore"
ASSUMED = "assumed"
NAMES = ("name", "id")

_HEADER_WITHIN = 60
_GENERAL = {
    "name": ("unit", "units", "unit name", "unit type"),
    "id": ("unit id",),
    "role": ("description",),
    ASSUMED: (),
}


@dataclass(frozen=True)
class Dialect:
    """What headers can mean for one import.

    `spellings` gives the fields that each header may mean; with several, it is ambiguous. `groups`
    are names that set several fields at once. `chosen` holds the user's own rulings by header.
    A dialect that `takes_any` header as a stat needs only names and a column of numbers.
    """

    spellings: Mapping[str, tuple[str, ...]]
    groups: Mapping[str, tuple[str, ...]]
    chosen: Mapping[str, str]
    takes_any: bool = False

    def meanings(self, header: str) -> tuple[str, ...]:
        if key(header) in self.chosen:
            return (self.chosen[key(header)],)
        # "Cost (gold)" is a cost, but "Def (vs air)" is not plain defence.
        bare = re.sub(r"[(\[](?!\s*(?i:vs?|against)\b).*?[)\]]", "", header[:200])
        return self.spellings.get(key(header)) or self.spellings.get(key(bare), ())


@dataclass(frozen=True)
class Column:
    """`field` is a field, a group, or "" for a header that means nothing to the game."""

    index: int
    header: str
    field: str


@dataclass(frozen=True)
class Layout:
    """A grid with units down the side, the row that heads it, and what is wrong with that row."""

    grid: Grid
    top: int
    columns: tuple[Column, ...]
    faults: tuple[Fault, ...]

    @property
    def fields(self) -> set[str]:
        return {column.field for column in self.columns} - {"", IGNORE}

    def body(self, column: Column) -> list[str]:
        return _body(self.grid, self.top, column.index)


@lru_cache(maxsize=4096)
def key(header: str) -> str:
    """
    >>> key(" Atk. Land "), key("Défense")
    ('atkland', 'defense')
    """
    return "".join(c for c in unicodedata.normalize("NFKD", header).casefold() if c.isalnum())


def stat_name(header: str) -> str:
    """
    >>> stat_name("Fire Power (max)"), stat_name("#")
    ('fire_power_max', '')
    """
    return re.sub(r"[\W_]+", "_", as_id(header)).strip("_")[:80]


def spellings(
    fields: Sequence[str], *tables: Mapping[str, Sequence[str]]
) -> dict[str, tuple[str, ...]]:
    """Each spelling with the fields that it may mean. A field's own name means only that field."""
    found: dict[str, tuple[str, ...]] = {}
    for table in (_GENERAL, *tables):
        for field, words in table.items():
            for word in map(key, (field, *words)):
                found[word] = tuple(dict.fromkeys((*found.get(word, ()), field)))
    return found | {key(field): (field,) for field in fields}


def layout(grid: Grid, dialect: Dialect) -> Layout | None:
    """The better of the two ways round; None if the grid does not hold units."""
    found = filter(None, (_upright(one, dialect) for one in (grid, grid.transposed())))
    return max(found, key=lambda one: len(one.fields), default=None)


def _upright(grid: Grid, dialect: Dialect) -> Layout | None:
    def known(row: int) -> int:
        return len({meant for cell in grid.rows[row] if (meant := dialect.meanings(cell))})

    top = max(range(min(len(grid.rows), _HEADER_WITHIN)), key=known, default=0)
    headers = grid.rows[top] if grid.rows else []
    meanings = [dialect.meanings(header) for header in headers]
    sure = [meant[0] for meant in meanings if len(meant) == 1]
    taken = {field for one in sure for field in dialect.groups.get(one, (one,))} | set(sure)
    columns, faults, first = [], [], dict[str, str]()
    for index, (header, meant) in enumerate(zip(headers, meanings, strict=True)):
        field = meant[0] if len(meant) == 1 else ""
        place = grid.of_cell(top, index)
        if len(meant) > 1 and not taken.issuperset(meant):
            cause = f"the header {quote(header)} could mean {' or '.join(meant)}"
            faults.append(
                Fault(place, cause, f"Say which: --column {quote(f'{header}={meant[0]}')}.")
            )
        elif field in first and field != IGNORE:
            cause = f"both {quote(first[field])} and {quote(header)} could mean {field}"
            hint = f"Rename one, or add --column {quote(f'{header}={IGNORE}')}."
            faults.append(Fault(place, cause, hint))
            field = IGNORE
        elif field:
            first[field] = header
        columns.append(Column(index, header, field))
    if dialect.takes_any:
        columns = _with_names(grid, top, columns, faults)
        has_numbers = any(is_numeric(_body(grid, top, column.index)) for column in columns)
        is_table = any(c.field in NAMES for c in columns) and (has_numbers or len(taken) > 1)
        return Layout(grid, top, tuple(columns), tuple(faults)) if is_table else None
    if not faults and not taken - {*NAMES, IGNORE, ASSUMED} and len(taken & set(NAMES)) < 2:
        return None
    ambiguous = bool(faults)
    columns = _with_names(grid, top, columns, faults)
    named = any(column.field in NAMES for column in columns)
    # A list of claims or of terms can have a word such as "flags" in it by chance.
    wordy = [
        c
        for c in columns
        if c.field not in ("", *NAMES) and not is_numeric(_body(grid, top, c.index))
    ]
    unknown = [column for column in columns if not column.field]
    named &= ambiguous or len(wordy) < len(taken - set(NAMES)) or len(unknown) <= len(wordy)
    return Layout(grid, top, tuple(columns), tuple(faults)) if named else None


def _body(grid: Grid, top: int, index: int) -> list[str]:
    return [row[index] for row in grid.rows[top + 1 :] if index < len(row) and row[index]]


def is_numeric(texts: Sequence[str]) -> bool:
    """Whether at least half of a column's cells are numbers."""
    filled = [text for text in texts if text.casefold() not in cells.NONE]
    return bool(texts) and 2 * sum(cells.number(t, ".") is not None for t in filled) >= len(filled)


def _with_names(grid: Grid, top: int, columns: list[Column], faults: list[Fault]) -> list[Column]:
    """Row numbers are not ids; and with no header for names, the first column of words has them."""

    def wordy(column: Column) -> bool:
        texts = _body(grid, top, column.index)
        return bool(texts) and not is_numeric(texts)

    columns = [
        Column(c.index, c.header, IGNORE) if c.field == "id" and not wordy(c) else c
        for c in columns
    ]
    unclaimed = [column for column in columns if not column.field and wordy(column)]
    if unclaimed and not any(column.field in NAMES for column in columns):
        first = unclaimed[0]
        columns[first.index] = Column(first.index, first.header, "name")
        if [one for one in unclaimed[1:2] if one.index == first.index + 1]:
            cause = (
                f"the names could be under {quote(first.header)} or {quote(unclaimed[1].header)}"
            )
            hint = f"Say which: --column {quote(f'{first.header}=name')}."
            faults.append(Fault(grid.of_cell(top, first.index), cause, hint))
    return columns
