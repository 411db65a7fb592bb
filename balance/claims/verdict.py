"""Judging one claim, and recording what the judgement rests on."""

from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from fractions import Fraction
from typing import Any, Literal

from balance.claims.book import Book
from balance.claims.claim import Claim, is_formula, read_figure
from balance.claims.sampled import IntervalArithmetic, Sampled, cases
from balance.claims.vocabulary import Vocabulary
from balance.combat.outcome import Method
from balance.design.arithmetic import Arithmetic
from balance.design.design import Design
from balance.design.errors import BalanceError, Lacking, NoAnswer, TooLarge, at
from balance.design.formula import parse
from balance.design.numbers import number, percent, plain
from balance.design.provenance import Basis

Word = Literal["fails", "erratum", "unchecked", "holds"]
WORDS: tuple[Word, ...] = ("fails", "erratum", "unchecked", "holds")

SHIPPED_SET = "standard"
NOW_HOLDS = "This is marked as an erratum, but it now holds."
NOT_REQUIRED = "Only the shipped set must meet it."
TOO_CLOSE = "Too close to call: its interval lies on both sides of a limit. Play more games."
ALL_OURS = (
    "It is met, but both the threshold and the values are ours, so that shows nothing. "
    "It is checked once you set one of the values, and fails if an edit breaks it."
)


@dataclass(frozen=True, eq=False)
class Verdict:
    """`margin` is the distance to the nearest limit, negative past it, in the value's own units.

    `circular` lists values that were chosen to fit this very claim, so that it proves nothing.
    `method` is "float" if a fight or a root behind the value was not solved exactly. It is
    "sampled" if games were played, and then a number has its `interval`.
    `limits` holds what the test's limits came to; a quoted figure has none. `flipped` tells, for
    each `abs` in it, whether that dropped a minus sign.
    """

    id: str
    claim: Claim
    verdict: Word
    basis: Basis
    computed: Any = None
    margin: Fraction | None = None
    note: str = ""
    circular: tuple[str, ...] = ()
    method: Method = "exact"
    near_upper_limit: bool = False
    limits: tuple[Any, ...] = ()
    flipped: tuple[bool, ...] = ()
    interval: tuple[Fraction, Fraction] | None = None

    @property
    def met(self) -> bool:
        """Whether the test passes, even if only on numbers of our own."""
        return self.verdict == "holds" or self.note == ALL_OURS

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
        return "" if self.computed is None else self.styled(self.computed)

    @property
    def stated(self) -> str:
        """The test in words, with each formula's value in its place: "at least 8"."""
        if not self.limits:
            return self.claim.stated
        pairs = zip(self.claim.limits, self.limits, strict=True)
        return self.claim.worded(self.styled(v) if is_formula(text) else text for text, v in pairs)

    @property
    def excused(self) -> bool:
        """Whether it is a law that this set does not meet, and need not."""
        return self.verdict == "unchecked" and self.note.endswith(NOT_REQUIRED)

    def styled(self, value: Any) -> str:
        if value is None:
            return "null"
        if isinstance(value, float):
            value = Fraction(value)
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
            "stated_value": self.stated,
            "was": self.claim.was,
            "threshold": self.claim.threshold,
            "computed": self.shown if many else plain(self.computed),
            "method": self.method,
            **({"interval": list(map(float, self.interval))} if self.interval else {}),
            "margin": plain(self.margin),
            "note": self.note,
            "assumes": list(self.assumes),
            "circular": list(self.circular),
        }


class ClaimArithmetic(IntervalArithmetic):
    """An edit can leave a sound claim without a value; that fails the claim, not the run."""

    def __init__(self) -> None:
        super().__init__()
        self.flipped: list[bool] = []

    @property
    def method(self) -> Method:
        return "sampled" if self.sampled else "float" if self.rounded else "exact"

    def apply(self, name: str, value: Any) -> Any:
        if name == "abs":
            self.flipped.append(value < 0)
        return super().apply(name, value)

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
    names, arithmetic = Vocabulary(reading, book), ClaimArithmetic()
    try:
        with at(book.place("claim", name)):
            computed = parse(claim.value).value(names, arithmetic)
            if isinstance(computed, float):
                computed = arithmetic.number(computed)
            texts = claim.limits if claim.quoted is None else ()
            limits = tuple(parse(limit).value(names, arithmetic) for limit in texts)
            holds, margin, high = _test(claim, computed, limits, arithmetic)
            is_decided = _is_decided(claim, computed, limits, arithmetic)
    except NoAnswer as error:
        place = book.place("claim", name)
        cause = str(error).removeprefix(f"{place}, ").removeprefix(f"{place}: ")
        lacking = isinstance(error, Lacking | TooLarge)
        word = "unchecked" if lacking else _word(design, claim, False)[0]
        return Verdict(name, claim, word, reading.basis(), note=cause)
    basis, (word, note) = reading.basis(), _word(design, claim, holds)
    circular = _circular(design, claim, basis)
    if word == "holds" and not note and circular and _all_ours(design, claim, basis):
        word, note = "unchecked", ALL_OURS
    if not is_decided:
        word, note = "unchecked", TOO_CLOSE
    verdict = Verdict(
        name,
        claim,
        word,
        basis,
        _estimate(computed),
        margin,
        note,
        circular,
        arithmetic.method,
        high,
        tuple(map(_estimate, limits)),
        tuple(arithmetic.flipped),
        computed.ends if isinstance(computed, Sampled) else None,
    )
    return replace(verdict, note=f"{_against(verdict)} {note}") if note == NOT_REQUIRED else verdict


def _estimate(value: Any) -> Any:
    return Fraction(value) if isinstance(value, Sampled) else value


def _is_decided(
    claim: Claim, computed: Any, limits: tuple[Any, ...], arithmetic: ClaimArithmetic
) -> bool:
    """Whether the test comes out the same over the whole of every interval."""
    if Sampled not in map(type, (computed, *limits)):
        return not arithmetic.unsure
    arithmetic.sampled = True
    figure = read_figure(claim.quoted)[:1] if claim.quoted is not None else ()
    every = cases(computed, *limits, *figure)
    results = {_test(claim, value, tuple(ends), arithmetic)[0] for value, *ends in every}
    return len(results) == 1 and not arithmetic.unsure


def _against(verdict: Verdict) -> str:
    """As in "24, where US-1340 says 20."."""
    claim = verdict.claim
    who = claim.source if claim.source and claim.threshold == "stated" else "the claim"
    return f"{verdict.shown or 'No value'}, where {who} says {verdict.stated}."


def _word(design: Design, claim: Claim, holds: bool) -> tuple[Word, str]:
    if claim.erratum:
        return ("holds", NOW_HOLDS) if holds else ("erratum", claim.erratum)
    if not holds and claim.law and design.set_id != SHIPPED_SET:
        return "unchecked", NOT_REQUIRED
    return ("holds" if holds else "fails"), ""


def _test(
    claim: Claim, computed: Any, limits: tuple[Any, ...], arithmetic: Arithmetic
) -> tuple[bool, Fraction | None, bool]:
    """Whether it holds, its margin, and whether the nearest limit is an upper one."""
    if claim.quoted is not None:
        figure, tolerance = read_figure(claim.quoted)
        margin = tolerance - abs(arithmetic.number(computed) - figure)
        return margin >= 0, margin, computed > figure
    if claim.test == "equals":
        if not all(type(side) in (int, Fraction) for side in (computed, *limits)):
            return computed == limits[0], None, False
        return computed == limits[0], -abs(Fraction(computed - limits[0])), computed > limits[0]
    value, *ends = (Fraction(arithmetic.number(side)) for side in (computed, *limits))
    high = value * 2 > sum(ends) if claim.test == "between" else claim.test in ("at_most", "below")
    margin = max(ends) - value if high else value - min(ends)
    return margin > 0 or (margin == 0 and claim.test not in ("above", "below")), margin, high


def _all_ours(design: Design, claim: Claim, basis: Basis) -> bool:
    """Whether we chose the threshold, each combat stat and cost read, and each fitted value."""

    def decides(path: str) -> bool:
        is_stat = path.partition(".")[2] in design.stats and path not in design.rule_paths
        return is_stat or (path in basis.edited and any(fnmatchcase(path, g) for g in claim.fitted))

    theirs = (path for path in basis.reads if path not in basis.assumed and design.values[path])
    return claim.threshold == "assumed" and not any(map(decides, theirs))


def _circular(design: Design, claim: Claim, basis: Basis) -> tuple[str, ...]:
    """A glob covers assumed values; a derived one is fitted only if it is named outright."""
    matched = (p for p in basis.assumed if any(fnmatchcase(p, glob) for glob in claim.fitted))
    named = (
        p for p in claim.fitted if p in basis.reads and design.source(p).provenance == "derived"
    )
    return (*matched, *named)
