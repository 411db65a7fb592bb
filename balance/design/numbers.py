"""Exact numbers: adding them quickly, and rounding them only for display."""

from collections.abc import Iterable
from fractions import Fraction
from math import floor, fsum
from typing import Any

from gmpy2 import lcm, mpq, mpz

Number = int | Fraction | float
Chance = Fraction | float

PER_MILLE = 1000


def scale(value: int, permille: int) -> int:
    """Apply one per-mille multiplier, flooring as the game does (US-030).

    >>> scale(7500, 1250)
    9375
    """
    return value * permille // PER_MILLE


def ceil_div(amount: int, per: int) -> int:
    return -(-amount // per)


def quick(value: Fraction | int) -> mpq:
    """The same exact number in GMP, which solvers compute with: it is many times faster."""
    return mpq(value.numerator, value.denominator)


def public(value: Any) -> Chance:
    """A solver's number as users get it: a Fraction or a float.

    >>> public(mpq(6, 8)) + Fraction(1, 4), public(0.5)
    (Fraction(1, 1), 0.5)
    """
    if isinstance(value, float):
        return value
    return Fraction(int(value.numerator), int(value.denominator))


def total(weights: Iterable[Any]) -> Any:
    """A sum of solver numbers: exact for GMP's, and unaffected by order for floats.

    >>> total([mpq(1, 3**400), mpq(2, 3**400), mpq(1, 2)]) == mpq(1, 3**399) + mpq(1, 2)
    True
    """
    terms = list(weights)
    if terms and isinstance(terms[0], float):
        return fsum(terms)
    if len(terms) > 2 and type(terms[0]) is mpq and terms[0].denominator.bit_length() > 500:
        # Reducing once is far quicker than reducing a long fraction after every addition.
        common = lcm(*(term.denominator for term in terms))
        return mpq(sum(term.numerator * (common // term.denominator) for term in terms), common)
    return sum(terms, mpq(0))


def digits(whole: int) -> str:
    """An integer of any size as text; `str` refuses past 4,300 digits."""
    return str(mpz(whole))


def ratio(value: Fraction) -> str:
    return f"{digits(value.numerator)}/{digits(value.denominator)}"


def fixed(value: Number, places: int) -> str:
    """Round half away from zero, as a person would.

    >>> fixed(Fraction(1, 8), 2), fixed(-3, 0), fixed(Fraction(-1, 1000), 1)
    ('0.13', '-3', '0.0')
    """
    scaled = floor(abs(Fraction(value)) * 10**places + Fraction(1, 2))
    text = digits(scaled).rjust(places + 1, "0")
    sign = "-" if value < 0 and scaled else ""
    return f"{sign}{text[:-places]}.{text[-places:]}" if places else sign + text


def number(value: Number, places: int = 3) -> str:
    """A quantity without trailing zeros, and never a false zero.

    >>> number(Fraction(241, 125)), number(299), number(Fraction(1, 10**6))
    ('1.928', '299', '<0.001')
    """
    text = fixed(value, places)
    if value and not text.strip("0."):
        return ("<" if value > 0 else ">-") + fixed(Fraction(1, 10**places), places)
    return text.rstrip("0").rstrip(".") if places else text


def amount(value: Number) -> str:
    """A price.

    >>> amount(1200), amount(Fraction(7, 2))
    ('1,200', '3.5')
    """
    return f"{int(value):,}" if value == int(value) else number(value, 2)


def percent(chance: Number, places: int = 2) -> str:
    """A chance, which reads as certain or impossible only when it is.

    >>> percent(0.0771), percent(0.99996), percent(0.000006), percent(1), percent(0.996, 0)
    ('7.71%', '>99.9%', '<0.1%', '100%', '>99%')
    """
    if chance in (0, 1):
        return f"{int(chance) * 100}%"
    edge = Fraction(1, 1000 if places else 100)
    if 0 < chance < edge:
        return f"<{number(edge * 100)}%"
    if 1 - edge < chance < 1:
        return f">{number(100 - edge * 100)}%"
    return f"{fixed(chance * 100, places)}%"


def plural(count: int, noun: str, nouns: str = "") -> str:
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def plain(value: object) -> object:
    """A value as JSON or pandas wants it: Fractions become ints or floats."""
    if isinstance(value, Fraction):
        return value.numerator if value.denominator == 1 else float(value)
    return value
