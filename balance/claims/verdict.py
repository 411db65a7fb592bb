"""Judging one claim, and recording what the judgement rests on."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from fractions import Fraction
from typing import Any, Literal

from balance.claims.book import Book
from balance.claims.claim import Claim, read_figure
from balance.claims.vocabulary import Vocabulary
from balance.core.arithmetic import Arithmetic
from balance.core.design import Design
from balance.core.errors import BalanceError, Lacking, NoAnswer, TooLarge, at
from balance.core.formula import parse
from balance.core.numbers import number, percent, plain
from balance.core.provenance import Basis

Word = Literal["fails", "erratum", "unchecked", "holds"]
WORDS: tuple[Word, ...] = ("fails", "erratum", "unchecked", "holds")

SHIPPED_SET = "standard"
NOW_HOLDS = "This is marked as an erratum, but it now holds."
NOT_REQUIRED = "This set does not meet it, but only the shipped set must."


@dataclass(frozen=True, eq=False)
class Verdict:
    """`margin` is the distance to the nearest limit, negative past it, in the value's own units.

    `circular` lists values that were chosen to fit this very claim, so that it proves nothing.
    `method` is "float" if a fight or a root behind the value was not solved exactly.
    """

    id: str
    claim: Claim
    verdict: Word
    basis: Basis
    computed: Any = None
    margin: Fraction | None = None
    note: str = ""
    circular: tuple[str, ...] = ()
    method: Literal["exact", "float"] = "exact"
    near_upper_limit: bool = False

    @property
    def kind(self) -> str:
        return "figure" if self.claim.is_figure else "relationship"

    @property
    def assumes(self) -> tuple[str, ...]:
        return self.basis.assumed

    @property
    def in_percent(self) -> bool:
        return any(limit.endswith("%") for limit in self.claim.limits)

    @property
    def shown(self) -> str:
        """The computed value in the style of the stated one."""
        value = self.computed
        if value is None:
            return ""
        if isinstance(value, bool):
            return str(value).lower()
        if not isinstance(value, int | Fraction):
            return ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)
        return percent(value) if self.in_percent else number(value)

    def as_json(self) -> dict[str, Any]:
        many = isinstance(self.computed, tuple)
        return {
            "id": self.id,
            "source": self.claim.source or "",
            "says": self.claim.says or "",
            "topic": self.claim.topic or "",
            "kind": self.kind,
            "verdict": self.verdict,
            "stated": self.claim.stated,
            "threshold": self.claim.threshold,
            "computed": self.shown if many else plain(self.computed),
            "method": self.method,
            "margin": plain(self.margin),
            "note": self.note,
            "assumes": list(self.assumes),
            "circular": list(self.circular),
        }


class _ClaimArithmetic(Arithmetic):
    """An edit can leave a sound claim without a value; that fails the claim, not the run."""

    def no_value(self, cause: str, suggestion: str) -> BalanceError:
        return NoAnswer(f"It has no value: {cause}.")

    def number(self, value: Any) -> Any:
        if value is None:
            raise NoAnswer("It has no value.")
        self.rounded |= isinstance(value, float)
        return super().number(value)


def judge(design: Design, book: Book, name: str) -> Verdict:
    claim, reading = book.claims[name], design.recording()
    if claim.unchecked:
        return Verdict(name, claim, "unchecked", Basis(), note=claim.unchecked)
    assert claim.value
    names, arithmetic = Vocabulary(reading, book), _ClaimArithmetic()
    try:
        with at(book.place("claim", name)):
            computed = parse(claim.value).value(names, arithmetic)
            if isinstance(computed, float):
                computed = arithmetic.number(computed)
            holds, margin, high = _test(claim, computed, names, arithmetic)
    except (Lacking, TooLarge) as error:
        return Verdict(name, claim, "unchecked", reading.basis(), note=str(error))
    except NoAnswer as error:
        cause = str(error).removeprefix(f"{book.place('claim', name)}, ")
        return Verdict(name, claim, _word(design, claim, False)[0], reading.basis(), note=cause)
    basis, (word, note) = reading.basis(), _word(design, claim, holds)
    return Verdict(
        name,
        claim,
        word,
        basis,
        computed,
        margin,
        note,
        _circular(design, claim, basis),
        "float" if arithmetic.rounded else "exact",
        high,
    )


def _word(design: Design, claim: Claim, holds: bool) -> tuple[Word, str]:
    if claim.erratum:
        return ("holds", NOW_HOLDS) if holds else ("erratum", claim.erratum)
    if not holds and claim.law and design.set_id != SHIPPED_SET:
        return "unchecked", NOT_REQUIRED
    return ("holds" if holds else "fails"), ""


def _test(
    claim: Claim, computed: Any, names: Vocabulary, arithmetic: Arithmetic
) -> tuple[bool, Fraction | None, bool]:
    """Whether it holds, its margin, and whether the nearest limit is an upper one."""
    if claim.quoted is not None:
        figure, tolerance = read_figure(claim.quoted)
        margin = tolerance - abs(arithmetic.number(computed) - figure)
        return margin >= 0, margin, computed > figure
    limits = [parse(limit).value(names, arithmetic) for limit in claim.limits]
    if claim.test == "equals":
        if not all(type(side) in (int, Fraction) for side in (computed, *limits)):
            return computed == limits[0], None, False
        return computed == limits[0], -abs(Fraction(computed - limits[0])), computed > limits[0]
    value, *ends = (Fraction(arithmetic.number(side)) for side in (computed, *limits))
    high = value * 2 > sum(ends) if claim.test == "between" else claim.test in ("at_most", "below")
    margin = max(ends) - value if high else value - min(ends)
    return margin > 0 or (margin == 0 and claim.test not in ("above", "below")), margin, high


def _circular(design: Design, claim: Claim, basis: Basis) -> tuple[str, ...]:
    """A glob covers assumed values; a derived one is fitted only if it is named outright."""
    matched = (p for p in basis.assumed if any(fnmatchcase(p, glob) for glob in claim.fitted))
    named = (
        p for p in claim.fitted if p in basis.reads and design.source(p).provenance == "derived"
    )
    return (*matched, *named)
