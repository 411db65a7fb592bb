"""A new value, written in its cell as the designer wrote the old one."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from balance.design.stats import is_number
from balance.formats.onto.original import Span, spliced
from balance.formats.table import cells
from balance.formats.table.formats import cell_text

# The first choices are markup whose digits are not the cell's value.
_NUMBER = re.compile(
    r"~~.*?~~|\[\^\w+\]|<sup>.*?</sup>|<[^>]*>|\]\([^)]*\)|&#?\w+;"
    r"|(?P<sign>[-+−–]?)"
    r"(?P<digits>\d{1,3}(?:[ '’\u00a0\u202f]\d{3})+(?:[.,]\d+)?|[.,]?\d+(?:[.,]\d+)*)"
    r"(?P<percent>\s?%)?"
)
_WRAPPED = re.compile(r"\s*(?P<marks>[*_`]*)(?P<text>.*?)(?P=marks)\s*", re.DOTALL)


class Respelling(NamedTuple):
    """`is_percent` says how to write a number where the cell has none to go by."""

    stat: str
    old: Any
    new: Any
    is_percent: bool = False


def respelt(
    cell: str, edits: Sequence[Respelling], mark: str, escape: Callable[[str], str] = str
) -> str:
    """`mark` is the table's decimal mark, and `escape` makes new text safe for the file.

    >>> respelt("**1,200** coins", [Respelling("cost", 1200, 1350)], ".")
    '**1,350** coins'
    >>> respelt("2 wood, 2 gold", [Respelling("gold", 2, 3)], ".")
    '2 wood, 3 gold'
    """
    pieces: dict[Span, str] = {}
    for edit in edits:
        if not (found := _number_for(cell, edit, mark)):
            wrapped = _WRAPPED.fullmatch(cell)
            assert wrapped
            start, stop = wrapped.span("text")
            # Padding goes on both sides of a value in a blank cell.
            span = (start, stop) if start < stop else (min(1, len(cell)),) * 2
            return spliced(cell, {(span[0], span[1]): escape(_anew(edit, mark))})
        pieces[found.start(), found.end("digits")] = _like(found, edit, mark)
    return spliced(cell, pieces)


def _exact(value: Any) -> Decimal:
    return Decimal(cell_text(value))


def _number_for(cell: str, edit: Respelling, mark: str) -> re.Match[str] | None:
    """The number that gave the old value: of several alike, the one next to the stat's name."""
    if not (is_number(edit.old) and is_number(edit.new)):
        return None
    alike = [one for one in _NUMBER.finditer(cell) if one["digits"] and _scale(one, edit, mark)]
    words = "|".join(map(re.escape, edit.stat.split("_")))
    before = [one for one in alike if re.match(rf"(?i)\W*({words})", cell[one.end() :])]
    after = [one for one in alike if re.search(rf"(?i)({words})\W*$", cell[: one.start()])]
    named = before + after if cell.strip()[:1].isdigit() else after + before
    return next(iter(named or alike), None)


def _scale(found: re.Match[str], edit: Respelling, mark: str) -> int:
    """What the old value was multiplied by to be written so: 0 if this is some other number."""
    digits = re.sub(r"\s", " ", found["digits"])
    written = cells.number(found["sign"] + digits, mark)
    scales = (100, 1) if found["percent"] or edit.is_percent else (1,)
    return next((scale for scale in scales if written == _exact(edit.old) * scale), 0)


def _like(found: re.Match[str], edit: Respelling, mark: str) -> str:
    new, digits = (_exact(edit.new) * _scale(found, edit, mark)).normalize(), found["digits"]
    decimals = re.search(rf"({re.escape(mark)})(\d+)$|([.,])(\d\d?|\d{{4,}})$", digits)
    point, places = filter(None, decimals.groups()) if decimals else (mark, "")
    separator = re.search(r"\D", digits[: decimals.start()] if decimals else digits)
    whole, _, fraction = format(abs(new), ",f").partition(".")
    fraction = fraction.ljust(len(places), "0")
    text = whole.replace(",", separator[0] if separator else "")
    text += point + fraction if fraction else ""
    if new < 0:
        return ("−" if found["sign"] == "−" else "-") + text
    return "+" + text if found["sign"] == "+" else text


def _anew(edit: Respelling, mark: str) -> str:
    if edit.new in (None, (), ""):
        return "-"
    if not is_number(edit.new):
        return cell_text(edit.new)
    number = (_exact(edit.new) * (100 if edit.is_percent else 1)).normalize()
    return format(number, "f").replace(".", mark) + ("%" if edit.is_percent else "")
