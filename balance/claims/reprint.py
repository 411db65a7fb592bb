"""Bringing quoted figures up to date, in the format that they were printed in."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from balance.claims.book import Book
from balance.claims.verdict import Verdict
from balance.design.numbers import Number, fixed, number

_MOST_PLACES = 12


@dataclass(frozen=True)
class Reprint:
    """`test` is what replaces the claim's old test; `now` is the same in words."""

    verdict: Verdict
    now: str
    test: dict[str, Any]

    @property
    def printed(self) -> str:
        """What the documents have."""
        return self.verdict.claim.was or self.verdict.claim.stated

    def as_json(self) -> dict[str, Any]:
        return {"id": self.verdict.id, "from": self.verdict.claim.stated, "to": self.now}


def like(printed: str, value: Number) -> str:
    """A value with the digits, separators and percent sign of a printed figure.

    It gains digits rather than round a chance to a false certainty, or anything to a false zero.

    >>> like("7.7%", Fraction(31, 10000)), like("83%", Fraction(998, 1000)), like("9,375", 12500)
    ('0.3%', '99.8%', '12,500')
    """
    figure = printed.strip().rstrip("% ")
    suffix = printed.strip()[len(figure) :]
    scaled, places = Fraction(value) * (100 if suffix else 1), len(figure.partition(".")[2])
    edges = (0, 100) if suffix else (0,)
    while places < _MOST_PLACES and any(
        Fraction(fixed(scaled, places)) == e != scaled for e in edges
    ):
        places += 1
    whole, dot, rest = fixed(scaled, places).partition(".")
    return (f"{int(whole):,}" if "," in figure and int(whole) else whole) + dot + rest + suffix


def stale_figures(verdicts: Iterable[Verdict]) -> tuple[Reprint, ...]:
    """A new test for each figure that fails."""
    stale = (one for one in verdicts if one.verdict == "fails" and one.claim.is_figure)
    return tuple(map(_reprint, stale))


def _reprint(verdict: Verdict) -> Reprint:
    value, claim = verdict.computed, verdict.claim
    if value is None:
        reason = f"This figure no longer has a value. {verdict.note}"[:500]
        return Reprint(verdict, "no value", {"unchecked": reason})
    if type(value) not in (int, Fraction):
        return Reprint(verdict, verdict.shown, {"equals": _literal(value), "kind": "figure"})
    model = claim.quoted or ("0.0%" if verdict.in_percent else number(value, 2).lstrip("<>"))
    return Reprint(verdict, now := like(model, value), {"quoted": now})


def _literal(value: Any) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, str):
        return f"'{value}'" if '"' in value else f'"{value}"'
    return "null" if value is None else str(value).lower()


def reprinted(book: Book, reprints: Iterable[Reprint]) -> Book:
    """Each new figure remembers what the source has, however often it is reprinted."""
    tests = {one.verdict.id: one.test | {"was": one.printed[:500]} for one in reprints}
    return book.adding({"claim": tests}, "a reprint", overlay=True)
