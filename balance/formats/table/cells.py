"""Reading one cell as the kind of value that its field holds."""

import json
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any

from balance.design.design import as_id
from balance.design.errors import BadInput, bad_input, quote
from balance.design.own_stats import BLANKS, StatKind
from balance.design.stats import held

NONE = {"-", "--", "–", "—", "−", "none", "null"}

_TRUTHS = dict.fromkeys(("true", "yes", "y", "x", "1", "✓"), True) | dict.fromkeys(
    ("false", "no", "n", "0", *NONE), False
)
DOMAINS = {
    **dict.fromkeys(("land", "ground"), "land"),
    **dict.fromkeys(("sea", "naval", "navy", "water", "ship"), "sea"),
    **dict.fromkeys(("air", "flying", "flyer", "flier", "aerial", "aircraft"), "air"),
}
_GROUPED = re.compile(r"[1-9]\d{0,2}([,. '’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_PLAIN = re.compile(r"(?:\d{1,15}(?:[.,]\d{0,20})?|[.,]\d{1,20})(?:[eE][-+]?\d\d?)?")
_THREE_PLACES = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")


def decimal_mark(cells: Iterable[str]) -> str:
    """The mark that the cells themselves show to be decimal, as in 6,0; "" if they do not."""
    marks = {m[1] for cell in cells if (m := re.fullmatch(r"\d+([.,])(?:\d\d?|\d{4,})", cell))}
    return marks.pop() if len(marks) == 1 else ""


def is_plain(text: str) -> bool:
    """Whether it is a number written with digits and at most a decimal mark."""
    return bool(_PLAIN.fullmatch(text))


def has_number(text: str) -> bool:
    """Whether it starts as a number or dice do."""
    return bool(re.match(r"[-+−–$€£¥~]? ?[.,dD]?\d", text))


def rough(text: str, decimal: str = ".") -> int | float | None:
    """What `amount` reads, or None where it would refuse."""
    with suppress(BadInput):
        return amount(text, decimal)
    return None


def is_doubtful(text: str) -> bool:
    """Whether a number could have either a decimal mark or a thousands separator, as in 1.200."""
    return bool(_THREE_PLACES.fullmatch(text))


def number(text: str, decimal: str) -> Decimal | None:
    """None if it is not a number at all.

    >>> [str(number(text, ".")) for text in ("1,200", "1 200", "6.0", "—", "lots")]
    ['1200', '1200', '6.0', '0', 'None']
    >>> number("1.200", ","), number("6,0", "")
    (Decimal('1200'), Decimal('6.0'))
    """
    if text.isascii() and text.isdigit() and len(text) < 16:
        return Decimal(text)
    if text.casefold() in NONE:
        return Decimal(0)
    text = unicodedata.normalize("NFKC", text) if text.translate(_WIDE).isascii() else text
    sign, digits = (-1 if text[:1] in "-−–" else 1), text[text[:1] in "+-−–" :]
    if (three := _THREE_PLACES.fullmatch(digits)) and three[1] == decimal:
        return sign * Decimal(digits.replace(",", "."))
    if three and three[1] == "." and not decimal:
        raise _either(digits)
    if len(digits) < 30 and (grouped := _GROUPED.fullmatch(digits)):
        digits = digits.replace(grouped[1], "")
    return sign * Decimal(digits.replace(",", ".")) if _PLAIN.fullmatch(digits) else None


# Only full-width digits are folded: a footnote's ² is not a digit.
_WIDE = dict.fromkeys(range(0xFF0B, 0xFF1A), "0")


def any_number(text: str, decimal: str) -> int | float:
    if (value := number(text, decimal.replace(";", ","))) is None:
        raise not_a_number(text)
    return int(value) if value == value.to_integral_value() else float(value)


def whole(text: str, decimal: str) -> int:
    """In a whole number, three places after a mark are thousands, unless it is decimal here."""
    if three := _THREE_PLACES.fullmatch(text):
        if three[1] == "," != decimal or (three[1] == "." and decimal in (",", ";")):
            return int(text.replace(three[1], ""))
        raise _either(text)
    if isinstance(value := any_number(text, decimal), int):
        return value
    raise bad_input("", f"{quote(text)} is not a whole number", "Round it, or scale the column.")


def _either(text: str) -> BadInput:
    small, large = Decimal(text.replace(",", ".")).normalize(), re.sub("[.,]", "", text)
    cause = f"{quote(text)} could be {small:f} or {large}"
    return bad_input("", cause, "Write it without the separator.")


def not_a_number(text: str) -> BadInput:
    if text.startswith("#NO SAVED"):
        hint = "Open the workbook in a spreadsheet and save it."
        return bad_input("", "its formula has no saved result", hint)
    return bad_input("", f"{quote(text)} is not a number", "Write a number, or a dash for none.")


def amount(text: str, decimal: str) -> int | float:
    """A number, a percentage, or a roll to be made such as 3+.

    >>> amount("75%", "."), amount("12,5 %", ","), amount("3+", "."), amount("-", ".")
    (0.75, 0.125, 3, 0)
    """
    if re.fullmatch(r"\d{1,3}\+", text):
        return int(text[:-1])
    if not text.endswith("%"):
        return any_number(text, decimal)
    if (value := number(text[:-1].strip(), decimal.replace(";", ","))) is None:
        raise not_a_number(text)
    return held(Fraction(value) / 100)


def of_kind(kind: StatKind, text: str, decimal: str) -> Any:
    """A cell of a stat that the game declares. A dash is that kind's blank."""
    if text.casefold() in NONE:
        return BLANKS.get(kind, 0)
    match kind:
        case "whole" if not text.endswith("+"):
            return whole(text, decimal)
        case "whole" | "number" | "percent":
            return amount(text, decimal)
        case "flag":
            return truth(text)
        case "words":
            return _parts(text, "[,;|]")
    return text


def is_truth(text: str) -> bool:
    return text.casefold() in _TRUTHS


def truth(text: str) -> bool:
    if text.casefold() not in _TRUTHS:
        raise bad_input("", f"{quote(text)} is not yes or no", "Write true or false.")
    return _TRUTHS[text.casefold()]


@cache
def _by_key(choices: tuple[str, ...]) -> dict[str, str]:
    return {one.casefold().replace("_", ""): one for one in choices}


def choice(text: str, choices: tuple[str, ...]) -> str:
    """The choice that it spells, in any case and spacing; else as an id, to be validated."""
    name = re.sub(r"\W+", "_", as_id(text)).strip("_") or text
    known = _by_key(choices)
    return known.get(name.replace("_", "")) or known.get(DOMAINS.get(name, ""), name)


def items(text: str, choices: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(choice(part, choices) for part in _parts(text, "[,;|]"))


def lines(text: str) -> tuple[str, ...]:
    """A list of texts. A comma parts single words, but not a sentence.

    >>> lines("it flies, at times; it digs"), lines('["a; b"]'), lines("flies, digs")
    (('it flies, at times', 'it digs'), ('a; b',), ('flies', 'digs'))
    """
    return _parts(text, "," if re.fullmatch(r"\w+(, \w+)*", text) else "[;|]")


def _parts(text: str, separator: str) -> tuple[str, ...]:
    if text.startswith('["'):
        with suppress(ValueError, RecursionError):
            if all(isinstance(part, str) for part in json.loads(text)):
                return tuple(json.loads(text))
    parts = () if text.casefold() in NONE else re.split(separator, text.strip("[]{}"))
    return tuple(part.strip(" '\"") for part in parts if part.strip())
