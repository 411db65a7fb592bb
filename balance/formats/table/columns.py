"""A table's columns, and what their headers can mean."""

import re
import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from dataclasses import field as described
from functools import cached_property
from typing import NamedTuple

from balance.design.design import as_id
from balance.design.errors import Fault
from balance.formats.table import cells
from balance.formats.table.grid import Grid, key

IGNORE = "ignore"
ASSUMED = "assumed"
NAMES = ("name", "id")

# Joins the fields of a column that fills several.
AND = "+"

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
    One that `is_new` starts a game, which keeps every column. If it `takes_any` header as a stat,
    it needs only names and a column of numbers. `needed` are the fields that a unit must have.
    """

    spellings: Mapping[str, tuple[str, ...]]
    groups: Mapping[str, tuple[str, ...]]
    chosen: Mapping[str, str]
    needed: tuple[str, ...] = ()
    is_new: bool = False
    takes_any: bool = False

    def filled_by(self, field: str) -> tuple[str, ...]:
        """The fields that a column sets."""
        return tuple(one for part in field.split(AND) for one in self.groups.get(part, (part,)))

    def meanings(self, header: str) -> tuple[str, ...]:
        if key(header) in self.chosen:
            return (self.chosen[key(header)],)
        # "Cost (gold)" is a cost, but "Def (vs air)" is not plain defence.
        bare = re.sub(r"[(\[](?!\s*(?i:vs?|against)\b).*?[)\]]", "", header[:200])
        return self.spellings.get(key(header)) or self.spellings.get(key(bare), ())


@dataclass(frozen=True)
class Column:
    """`field` is a field, a group, or "" for a header that means nothing to the game.

    `cells` has text to read in place of the file's own, by row. In `guessed` rows it is assumed.
    """

    index: int
    header: str
    field: str
    cells: Mapping[int, str] = described(default_factory=dict)
    guessed: frozenset[int] = frozenset()


class UnitRow(NamedTuple):
    """A unit's row. Its `tier` and `section` come from the headings above it."""

    index: int  # type: ignore[assignment]
    name: str
    tier: int | None = None
    section: str = ""


@dataclass(frozen=True)
class Layout:
    """A grid with units down the side, the row that heads it, and what is wrong or worth a note.

    `lines` is None until the units' rows have been told from the others.
    """

    grid: Grid
    top: int
    columns: tuple[Column, ...]
    faults: tuple[Fault, ...]
    lines: tuple[UnitRow, ...] | None = None
    notes: tuple[str, ...] = ()

    @cached_property
    def fields(self) -> set[str]:
        return {part for column in self.columns for part in column.field.split(AND)} - {"", IGNORE}

    @cached_property
    def decimal(self) -> str:
        """The decimal mark, as the cells or else the kind of file show it."""
        stats = (c for c in self.columns if c.field not in ("", IGNORE, *NAMES))
        return cells.decimal_mark(t for c in stats for t in self.body(c)) or self.grid.decimal

    def text(self, row: int, column: Column) -> str:
        if row in column.cells:
            return column.cells[row]
        texts = self.grid.rows[row]
        return texts[column.index] if column.index < len(texts) else ""

    def texts(self, column: Column) -> dict[int, str]:
        """A column's filled cells, by row."""
        below = range(self.top + 1, len(self.grid.rows))
        rows = below if self.lines is None else (line.index for line in self.lines)
        return {row: text for row in rows if (text := self.text(row, column))}

    def body(self, column: Column) -> list[str]:
        return list(self.texts(column).values())

    def place(self, row: int, column: Column) -> str:
        return f"{self.grid.of_cell(row, column.index)} ({column.header or 'names'})"


def ask(place: str, cause: str, lead: str, rulings: Mapping[str, str]) -> Fault:
    """A doubt about columns, with the options that settle it."""
    options = " ".join(f"--column {in_quotes(f'{h}={field}')}" for h, field in rulings.items())
    return Fault(place, cause, f"{lead} {options}.", {"columns": dict(rulings)})


def in_quotes(word: str) -> str:
    """One word of a command line. Double quotes serve every shell, unless it would expand them."""
    return shlex.quote(word) if re.search(r'["$`!\\]', word) else f'"{word}"'


def stat_name(header: str) -> str:
    """
    >>> stat_name("Fire Power (max)"), stat_name("#")
    ('fire_power_max', '')
    """
    return re.sub(r"[\W_]+", "_", as_id(header)).strip("_")[:80]


def words_of(header: str) -> list[str]:
    """
    >>> words_of("baseHP"), words_of("Cost (gold)")
    (['base', 'hp'], ['cost', 'gold'])
    """
    return stat_name(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)).split("_")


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


def is_numeric(texts: Sequence[str]) -> bool:
    """Whether at least half of a column's cells are numbers."""
    filled = {text: n for text, n in Counter(texts).items() if text.casefold() not in cells.NONE}
    numbers = sum(n for text, n in filled.items() if cells.number(text, ".") is not None)
    return bool(texts) and 2 * numbers >= sum(filled.values())
