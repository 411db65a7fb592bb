"""The quantities of a sweep, and reading them off one design."""

import ast
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from balance.claims.book import Book
from balance.claims.claim import Claim, read_figure
from balance.claims.sampled import Sampled
from balance.claims.verdict import ClaimArithmetic, Word, judge
from balance.claims.vocabulary import Vocabulary
from balance.combat.outcome import Method
from balance.design.design import Design
from balance.design.errors import (
    BadInput,
    BalanceError,
    Faults,
    NoAnswer,
    bad_input,
    quote,
    unknown,
)
from balance.design.formula import Formula, parse
from balance.design.numbers import Number
from balance.design.provenance import Basis

MAX_QUANTITIES = 12


@dataclass(frozen=True)
class Measure:
    """A formula, or the value of the claim whose id is `name`."""

    name: str
    formula: str
    in_percent: bool
    claim: Claim | None = None


@dataclass(frozen=True, slots=True)
class Measurement:
    """One quantity at one point. Without a `value`, `reason` says why.

    A sampled value has an `interval`, and only a claim has the rest.
    Its `limits` are formulas, so they may move from point to point.
    """

    value: Number | None = None
    reason: str = ""
    method: Method | None = None
    basis: Basis = Basis()  # noqa: RUF009  (it is frozen)
    verdict: Word | None = None
    margin: Number | None = None
    limits: tuple[Number, ...] = ()
    circular: tuple[str, ...] = ()
    interval: tuple[float, float] | None = None


def read_measures(design: Design, book: Book, given: str | Iterable[str]) -> tuple[Measure, ...]:
    texts = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    names = dict.fromkeys(filter(None, (str(text).strip() for text in texts)))
    if not names:
        advice = 'Give a formula such as "assault.win", or a claim\'s id.'
        raise bad_input("sweep", "it has no quantity", advice)
    if len(names) > MAX_QUANTITIES:
        advice = f"Use {MAX_QUANTITIES} or fewer."
        raise bad_input("sweep", f"it has {len(names)} quantities", advice)
    faults, measures = Faults(), []
    for name in names:
        with faults.at(f"quantity {quote(name)}"):
            measures.append(_measure(design, book, name))
    faults.raise_any()
    return tuple({measure.name: measure for measure in measures}.values())


def _measure(design: Design, book: Book, text: str) -> Measure:
    name = next((c for c in (text, text.casefold()) if c in book.claims), text)
    if claim := book.claims.get(name):
        if claim.unchecked or not claim.value:
            cause = f"the claim cannot be computed: {str(claim.unchecked).rstrip('.')}"
            raise bad_input("", cause, "Sweep another.")
        _vet(design, book, claim.value)
        in_percent = any(limit.endswith("%") for limit in claim.limits)
        return Measure(
            name, claim.value, in_percent or _is_chance(design, book, claim.value), claim
        )
    try:
        _vet(design, book, text)
    except BadInput:
        # A mistyped id also reads as a subtraction, whose fault would only puzzle.
        if re.fullmatch(r"\w+(-\w+)+", text):
            raise unknown("claim", text, book.claims) from None
        raise
    return Measure(text, text, _is_chance(design, book, text))


def _vet(design: Design, book: Book, text: str) -> None:
    """Refuse what no point could mend. Having no answer today is not such a fault."""
    formula, names = parse(text), Vocabulary(design, book)
    for name in formula.names():
        with suppress(NoAnswer):
            names(name)
    with suppress(NoAnswer):
        _number(formula, names, ClaimArithmetic())


def _is_chance(design: Design, book: Book, text: str) -> bool:
    """Whether a formula is a chance, or a sum, difference or extreme of chances."""
    formula = parse(text)

    def chance(node: ast.expr) -> bool:
        match node:
            case ast.BinOp(left, ast.Add() | ast.Sub(), right):
                return all(chance(side) or is_one(side) for side in (left, right))
            case ast.Call(ast.Name(id=slot), parts) if formula.slots[slot] in ("min", "max", "abs"):
                return all(map(chance, parts))
            case ast.Call(inner) | ast.GeneratorExp(inner):
                return chance(inner)
            case ast.Name(id=slot):
                name = str(formula.slots[slot])
                head, _, word = name.partition(".")
                subject = book.subjects.get(head)
                words = book.words
                known = words.kinds[subject.kind].quantities(design) if subject else words.functions
                quantity = known.get(word if subject else name)
                return quantity is not None and "chance" in quantity.says
        return False

    def is_one(node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and formula.slots[node.id] == 1

    return chance(formula.tree)


def _number(formula: Formula, names: Vocabulary, arithmetic: ClaimArithmetic) -> int | Fraction:
    value: Any = arithmetic.number(formula.value(names, arithmetic))
    if abs(value) > sys.float_info.max:
        raise NoAnswer("It is too large to show.")
    return int(value) if isinstance(value, bool) else value


def read(design: Design, book: Book, measure: Measure) -> Measurement:
    """Never raises for a user's fault: one point without an answer must not lose the others."""
    reading, arithmetic = design.recording(), ClaimArithmetic()
    names, verdict = Vocabulary(reading, book), None
    try:
        verdict = judge(reading, book, measure.name) if measure.claim else None
        value = _number(parse(measure.formula), names, arithmetic)
    except BalanceError as error:
        word = verdict.verdict if verdict else None
        return Measurement(reason=reason(error), basis=reading.basis(), verdict=word)
    method = verdict.method if verdict and arithmetic.method == "exact" else arithmetic.method
    shown = value if arithmetic.method == "exact" else float(value)
    interval = (float(value.ends[0]), float(value.ends[1])) if isinstance(value, Sampled) else None
    if verdict is None:
        return Measurement(shown, method=method, basis=reading.basis(), interval=interval)
    return Measurement(
        shown,
        verdict.note if verdict.computed is None else "",
        method,
        reading.basis(),
        verdict.verdict,
        verdict.margin,
        _limits(verdict.claim, names),
        verdict.circular,
        interval,
    )


def _limits(claim: Claim, names: Vocabulary) -> tuple[Number, ...]:
    if claim.quoted is not None:
        return (read_figure(claim.quoted)[0],)
    try:
        limits = (_number(parse(limit), names, ClaimArithmetic()) for limit in claim.limits)
        return tuple(float(one) if isinstance(one, Sampled) else one for one in limits)
    except BalanceError:
        return ()


def reason(error: BalanceError) -> str:
    return " ".join(str(error).splitlines())
