"""A win chance as a formula, with today's value of each symbol."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING, Any, Literal, cast, get_args

from balance.design.errors import NoAnswer, unknown
from balance.design.provenance import Basis
from balance.result import Result

if TYPE_CHECKING:
    from sympy import Expr

Form = Literal["shares", "strengths", "general"]
Terms = Mapping[tuple[int, ...], int]


def read_form(form: str) -> Form:
    if form not in get_args(Form):
        raise unknown("form", str(form), get_args(Form), "formula")
    return cast(Form, form)


@dataclass(frozen=True)
class Letter:
    """A symbol of a formula, what it stands for, and its value today."""

    name: str
    says: str
    value: Fraction


@dataclass(frozen=True, eq=False, repr=False)
class WinFormula(Result):
    """`terms` maps powers to coefficients when the formula is a polynomial in its letters.

    `compact` is the same formula in pieces that fit a page: pairs of a name and its expression.
    """

    title: str
    expression: "Expr"
    letters: tuple[Letter, ...]
    note: str
    basis: Basis
    terms: Terms | None = None
    compact: tuple[tuple[str, "Expr"], ...] = ()

    def along(self, name: str) -> list[Fraction]:
        """Coefficients by power of one share, with the other shares held at today's values."""
        names = [letter.name for letter in self.letters]
        if name not in names:
            raise unknown("symbol", name, names)
        if self.terms is None:
            raise NoAnswer("Only the formula in shares is a polynomial; use odds.formula().")
        chosen = names.index(name)
        held = [Fraction(1) if one.name == name else one.value for one in self.letters]
        line = [Fraction(0)] * (max((powers[chosen] for powers in self.terms), default=0) + 1)
        for powers, coefficient in self.terms.items():
            line[powers[chosen]] += coefficient * prod(map(pow, held, powers))
        return line

    @property
    def has_curves(self) -> bool:
        """Whether every letter is a chance, and so can be plotted from 0 to 1."""
        return bool(self.terms or (self.letters and all(0 < one.value < 1 for one in self.letters)))

    def curve(self, name: str, chances: Sequence[Fraction]) -> list[Fraction | None]:
        """The win chance as one letter takes these values; None where the formula has none."""
        top, bottom = (self.along(name), [Fraction(1)]) if self.terms else self._ratio_along(name)
        return [
            evaluate(top, chance) / below if (below := evaluate(bottom, chance)) else None
            for chance in chances
        ]

    def _ratio_along(self, name: str) -> list[list[Fraction]]:
        import sympy

        held = {
            sympy.Symbol(o.name): sympy.Rational(o.value) for o in self.letters if o.name != name
        }
        parts = self.expression.xreplace(held).as_numer_denom()
        return [
            [Fraction(c.p, c.q) for c in sympy.Poly(part, sympy.Symbol(name)).all_coeffs()[::-1]]
            for part in parts
        ]

    @cached_property
    def slopes(self) -> dict[str, Fraction]:
        """For each share, the win chance gained per unit of it at today's value."""
        slopes = {}
        for letter in self.letters:
            derivative = [power * c for power, c in enumerate(self.along(letter.name))][1:]
            slopes[letter.name] = evaluate(derivative, letter.value)
        return slopes

    def as_json(self) -> dict[str, Any]:
        letters = {one.name: {"says": one.says, "value": float(one.value)} for one in self.letters}
        keys = {"symbolic": str(self.expression), "symbols": letters, "note": self.note}
        if self.terms is not None:
            keys["slopes"] = {name: float(slope) for name, slope in self.slopes.items()}
        return keys | {"assumes": list(self.basis.assumed)}


def evaluate(coefficients: list[Fraction], at: Fraction) -> Fraction:
    """A polynomial at a point, exactly: its terms cancel far too much for floats.

    >>> evaluate([Fraction(0), Fraction(2), Fraction(-1)], Fraction(1, 2))
    Fraction(3, 4)
    """
    value = Fraction(0)
    for coefficient in reversed(coefficients):
        value = value * at + coefficient
    return value
