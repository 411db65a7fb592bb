"""Whether the designer's formulas can make a demand rise and fall again along one value.

A formula is run on symbols, and the sign of each slope is read off. The answer errs one way only:
a formula that cannot be shown steady is treated as one that turns back.
"""

import ast
from collections.abc import Callable, Container, Iterable
from functools import partial
from typing import Any

import sympy

from balance.claims.book import Book
from balance.claims.claim import Claim
from balance.claims.vocabulary import Vocabulary
from balance.design.arithmetic import OPERATORS, Arithmetic
from balance.design.design import Design
from balance.design.errors import BalanceError, NoAnswer
from balance.design.formula import parse
from balance.design.ranges import legal_range

# These are greatest or least in a close fight, or weigh a gain against a loss.
_PEAKED = ("undecided", "both_destroyed", "swing")


class _MayTurn(NoAnswer):
    """A slope has no one sign."""


class _Slopes(Arithmetic):
    """Each rounding, root or `max` becomes a new symbol, which moves as its arguments do.

    A direction is 1 or -1, times a symbol for each thing that moves one way but we know not which.
    """

    def __init__(self, *, abs_keeps_sign: bool) -> None:
        super().__init__()
        self.abs_keeps_sign = abs_keeps_sign
        self.moves: dict[Any, dict[str, Any]] = {}

    def symbol(self, name: str, directions: dict[str, Any], *, positive: bool) -> Any:
        symbol = sympy.Symbol(name, positive=positive or None, real=True)
        self.moves[symbol] = directions
        return symbol

    def directions(self, *values: Any) -> dict[str, Any]:
        """The way in which all these values move with each variable."""
        found: dict[str, Any] = {}
        for value in filter(_varies, values):
            for symbol in value.free_symbols:
                sign = _sign(sympy.cancel(value.diff(symbol)))
                for name, direction in self.moves[symbol].items():
                    if found.setdefault(name, sign * direction) != sign * direction:
                        raise _MayTurn
        return found

    def is_number(self, value: Any) -> bool:
        return _varies(value) or super().is_number(value)

    def truth(self, value: Any) -> bool:
        if _varies(value):
            raise _MayTurn
        return bool(value)

    def compare(self, comparison: type, left: Any, right: Any) -> bool:
        if _varies(left) or _varies(right):
            raise _MayTurn
        return super().compare(comparison, left, right)

    def operate(self, sign: type, left: Any, right: Any) -> Any:
        left, right = self.number(left), self.number(right)
        if not (_varies(left) or _varies(right)):
            return super().operate(sign, left, right)
        left, right = sympy.S(left), sympy.S(right)
        if sign is ast.Pow:
            return self._raised(left, right)
        if sign not in (ast.Div, ast.FloorDiv):
            return OPERATORS[sign](left, right)
        _sign(right)  # A quotient jumps where its divisor crosses zero.
        return left / right if sign is ast.Div else self.apply("floor", left / right)

    def _raised(self, base: Any, exponent: Any) -> Any:
        if exponent.is_Integer and 0 <= exponent <= 8:
            return base**exponent
        if _sign(base) < 0 or (base.free_symbols and exponent.free_symbols):
            raise _MayTurn
        rising = base * exponent if base.free_symbols else exponent * (base - 1)
        return self.symbol(f"({base})^({exponent})", self.directions(rising), positive=True)

    def gather(self, name: str, items: list[Any]) -> Any:
        if name == "sum" or not any(map(_varies, items)):
            return super().gather(name, items)
        signs = [bool(sympy.S(item).is_nonnegative) for item in items]
        positive = any(signs) if name == "max" else all(signs)
        return self.symbol(f"{name}{items}", self.directions(*items), positive=positive)

    def apply(self, name: str, value: Any) -> Any:
        if not _varies(value):
            return super().apply(name, value)
        label, directions = f"{name}({value})", self.directions(value)
        if name == "abs" and not value.is_nonnegative:
            if not self.abs_keeps_sign:
                raise _MayTurn
            directions = {path: way * sympy.Symbol(label) for path, way in directions.items()}
        never_negative = name in ("abs", "sqrt", "isqrt", "exp")
        positive = never_negative or (name != "log" and bool(value.is_nonnegative))
        return self.symbol(label, directions, positive=positive)


def _varies(value: Any) -> bool:
    return isinstance(value, sympy.Expr)


def _sign(value: Any) -> int:
    if value.is_nonnegative:
        return 1
    if value.is_nonpositive:
        return -1
    raise _MayTurn


def steady_rules(design: Design, reads: Iterable[str]) -> bool:
    """Whether each formula among the rules read only rises, or only falls, with each name in it."""
    texts = (path for path in reads if path in design.rule_paths and not path.endswith(".says"))
    return all(_steady_rule(design.values[p]) for p in texts if legal_range(design, p).is_text)


def _steady_rule(text: Any) -> bool:
    if not isinstance(text, str):
        return True
    slopes = _Slopes(abs_keeps_sign=False)
    try:
        value = parse(text).value(lambda n: slopes.symbol(n, {n: 1}, positive=True), slopes)
        slopes.directions(value)
    except BalanceError:
        return False
    return True


def steady_claim(design: Design, book: Book, claim: Claim, varied: Container[str]) -> bool:
    """Whether the gap to each limit is steady, given that each quantity in it is.

    The search keeps the two sides of an `abs` apart, so within one box it is no turn.
    """
    assert claim.value
    slopes = _Slopes(abs_keeps_sign=True)

    def look_up(name: str, *arguments: Any) -> Any:
        if any(map(_varies, arguments)):
            raise _MayTurn
        reading = design.recording()
        value = Vocabulary(reading, book)(name)
        if callable(value) and not arguments:
            function: Callable[..., Any] = partial(look_up, name)
            return function
        value = value(*arguments) if arguments else value
        if not (paths := [path for path in reading.read() if path in varied]):
            return value
        if name.endswith(_PEAKED) or not slopes.is_number(value):
            raise _MayTurn
        label = f"{name}{arguments}"
        direction = 1 if name in varied else sympy.Symbol(label)
        return slopes.symbol(label, dict.fromkeys(paths, direction), positive=value >= 0)

    try:
        value = parse(claim.value).value(look_up, slopes)
        for limit in claim.limits if claim.quoted is None else ("0",):
            slopes.directions(slopes.operate(ast.Sub, value, parse(limit).value(look_up, slopes)))
    except BalanceError:
        return False
    return True
