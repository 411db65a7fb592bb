"""A table as plain text cells, whatever kind of file it came from."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import zip_longest

from balance.design.errors import bad_input

MAX_ROWS = 50_000
MAX_CELLS = 2_000_000

_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X")
# A spreadsheet would run a cell that starts with one of these.
FORMULA_START = re.compile(r"'*\s*[=+\-@]")


@dataclass(frozen=True)
class Grid:
    """`numbers` are the rows' numbers in the file. `decimal` is its decimal mark, if known,
    or ";" where only semicolons suggest a comma.

    `title` is the heading or sheet name above it. A grid that is `turned` has been transposed.
    A `whole_set` is unit-set JSON, which cannot mark what is assumed.
    `delimiter` is what split its cells, in CSV or TSV. `heading` is the nearest one above it, or
    its sheet's name. One that `is_fenced` stands in a document's code block.
    """

    file: str
    rows: list[list[str]]
    numbers: list[int]
    part: str = ""
    title: str = ""
    decimal: str = ""
    turned: bool = False
    whole_set: bool = False
    delimiter: str = ""
    warning: str = ""
    heading: str = ""
    is_fenced: bool = False

    @property
    def place(self) -> str:
        return f"{self.file}, {self.part}" if self.part else self.file

    def of_row(self, row: int) -> str:
        """Where one of its rows is in the file."""
        line = f"column {letters(row)}" if self.turned else f"row {self.numbers[row]}"
        return f"{self.place}, {line}"

    def of_cell(self, row: int, column: int) -> str:
        row, column = (column, row) if self.turned else (row, column)
        return f"{self.place}, row {self.numbers[row]}, column {letters(column)}"

    def transposed(self) -> "Grid":
        rows = [list(column) for column in zip_longest(*self.rows, fillvalue="")]
        return replace(self, rows=rows, turned=True)


@lru_cache(maxsize=4096)
def key(header: str) -> str:
    """
    >>> key(" Atk. Land "), key("Défense")
    ('atkland', 'defense')
    """
    return "".join(c for c in unicodedata.normalize("NFKD", header).casefold() if c.isalnum())


def letters(column: int) -> str:
    """
    >>> letters(0), letters(27)
    ('A', 'AB')
    """
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def tier_in(title: str) -> int | None:
    """
    >>> tier_in("8.3 Tier 2: Workshop"), tier_in("**Tier IV**"), tier_in("Land")
    (2, 4, None)
    """
    found = re.search(r"\b(?:tier|industry|level)\s*(\d{1,2}|[IVX]{1,4})\b", title, re.IGNORECASE)
    if not found or not (found[1].isdigit() or found[1].upper() in _ROMAN):
        return None
    return int(found[1]) if found[1].isdigit() else _ROMAN.index(found[1].upper()) + 1


def tidy(text: str) -> str:
    """A cell without stray spaces, invisible marks or separately typed accents."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", re.sub("[\u200b\u200e\u200f\ufeff]", "", text))
    return " ".join(text.split())


def gathered(
    place: str, rows: Iterable[tuple[int, Iterable[str]]]
) -> tuple[list[list[str]], list[int]]:
    """Tidy rows and their numbers, without the empty ones. It stops early if there are too many."""
    kept, numbers, width, seen = [], [], 0, 0
    for number, row in rows:
        cells = [tidy(cell) for cell in row]
        seen += max(1, len(cells))
        if any(cells):
            kept.append(cells)
            numbers.append(number)
            width = max(width, len(cells))
        # Rows times width, since turning a ragged table fills it out.
        if len(kept) > MAX_ROWS or len(kept) * width > MAX_CELLS or seen > 5 * MAX_CELLS:
            cause = f"it has over {MAX_ROWS:,} rows or {MAX_CELLS:,} cells"
            raise bad_input(place, cause, "Remove what is not units, or split it.")
    return kept, numbers
