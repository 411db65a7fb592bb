"""A claim as a designer writes it: a quantity and one test."""

import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator

from balance.design.errors import BalanceError, quote
from balance.design.formula import parse
from balance.design.schema import FormulaText, Line, Record, bad_value

TESTS = ("quoted", "equals", "at_least", "at_most", "above", "below", "between")

_FIGURE = re.compile(r"([-+]?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.(\d+))?) ?(%?)")


def _as_text(value: Any) -> Any:
    """TOML numbers and booleans stand for the formula that they spell."""
    if isinstance(value, Decimal):
        return format(value, "f") if abs(value.adjusted()) < 100 else str(value)
    return str(value).lower() if isinstance(value, int | float) else value


Limit = Annotated[FormulaText, BeforeValidator(_as_text)]


def read_figure(text: str) -> tuple[Fraction, Fraction]:
    """A quoted figure and its tolerance, which is half of its last digit.

    >>> read_figure("7.7%")
    (Fraction(77, 1000), Fraction(1, 2000))
    """
    match = _FIGURE.fullmatch(text.strip()) if len(text) < 100 else None
    if not match:
        raise bad_value(f"{quote(text)} is not a figure", 'Write it as printed: "299" or "7.7%".')
    unit = Fraction(1, 100 if match[3] else 1)
    return Fraction(match[1].replace(",", "")) * unit, unit / 10 ** len(match[2] or "") / 2


def is_formula(limit: str) -> bool:
    """Whether a limit depends on the game, so that its text does not tell its value."""
    return any(name not in ("true", "false", "null") for name in parse(limit).names())


def constant(limit: str) -> int | Fraction | None:
    with suppress(BalanceError):
        if not parse(limit).names():
            value = parse(limit).value(lambda _: None)
            return value if isinstance(value, int | Fraction) else None
    return None


class Claim(Record):
    """See docs/reference/claims.md for each key."""

    says: Line | None = None
    source: Line | None = None
    topic: Line | None = None
    value: FormulaText | None = None
    quoted: Annotated[str, BeforeValidator(_as_text)] | None = None
    equals: Limit | None = None
    at_least: Limit | None = None
    at_most: Limit | None = None
    above: Limit | None = None
    below: Limit | None = None
    between: Annotated[list[Limit], Field(min_length=2, max_length=2)] | None = None
    kind: Literal["figure", "relationship"] | None = None
    threshold: Literal["stated", "assumed"] = "stated"
    fitted: list[str] = Field(default_factory=list)
    counter: Annotated[list[Line], Field(min_length=2, max_length=2)] | None = None
    law: bool = False
    erratum: Line | None = None
    unchecked: Line | None = None
    was: Line | None = None

    @model_validator(mode="after")
    def _has_one_test(self) -> "Claim":
        tests = [test for test in TESTS if getattr(self, test) is not None]
        if len(tests) > 1:
            raise bad_value(f"it has both {tests[0]} and {tests[1]}", "Keep one test.")
        if not self.unchecked and not tests:
            raise bad_value("it has no test", f"Add one of: {', '.join(TESTS)}.")
        if not self.unchecked and not self.value:
            raise bad_value("it has no value", 'Add one, as in value = "assault.win".')
        if self.quoted is not None:
            read_figure(self.quoted)
        if self.between:
            low, high = map(constant, self.between)
            if low is not None and high is not None and low > high:
                right = ", ".join(map(quote, reversed(self.between)))
                raise bad_value("its limits are reversed", f"Write between = [{right}].")
        return self

    @property
    def test(self) -> str | None:
        return next((test for test in TESTS if getattr(self, test) is not None), None)

    @property
    def limits(self) -> tuple[str, ...]:
        """The text of the test's figure or limits."""
        limit = getattr(self, self.test) if self.test else []
        return tuple(limit) if isinstance(limit, list) else (limit,)

    @property
    def is_figure(self) -> bool:
        """A figure is expected to move with the game; a relationship is the design itself."""
        return self.kind == "figure" if self.kind else self.quoted is not None

    @property
    def stated(self) -> str:
        """The test in words, as written."""
        return self.worded(self.limits)

    @property
    def has_formula_limit(self) -> bool:
        return self.quoted is None and any(map(is_formula, self.limits))

    def worded(self, limits: Iterable[str]) -> str:
        words = "" if self.test in (None, "quoted", "equals") else f"{self.test} "
        return words.replace("_", " ") + " and ".join(limits)
