"""What the operators and functions of a formula do: exact wherever the answer is rational."""

import ast
import decimal
import math
import operator
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

from balance.design.errors import BadInput, BalanceError, bad_input, quote

MAX_POWER_BITS = 1_000
MAX_BITS = 400_000

OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: Fraction,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: lambda base, exponent: Fraction(base) ** exponent,
}
COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}
FUNCTIONS = {
    "floor": "round down",
    "ceil": "round up",
    "round": "round to the nearest whole number, halves up",
    "abs": "drop the sign",
    "sqrt": "square root",
    "isqrt": "square root, rounded down",
    "exp": "e to a power",
    "log": "natural logarithm",
    "min": "the least of several values or of a list",
    "max": "the greatest of several values or of a list",
    "sum": "the total of several values or of a list",
    "count": "how many items a list has",
}

_DECIMALS = decimal.Context(prec=60, Emax=300, Emin=-300)
# An irrational step is good to 60 digits, so anything this near a whole number is that number.
_NEAR = Fraction(1, 10**40)
_UNDEFINED = ("a root or logarithm has no value here", "Keep its argument above 0.")


class Arithmetic:
    """Fraction arithmetic with caps. `rounded` says whether an irrational step was taken."""

    def __init__(self) -> None:
        self.rounded = False

    def no_value(self, cause: str, suggestion: str) -> BalanceError:
        """The error for a sound formula that has no value at these numbers."""
        return bad_input("", cause, suggestion)

    def is_number(self, value: Any) -> bool:
        return isinstance(value, int | Fraction | float)

    def number(self, value: Any) -> Any:
        if type(value) is int:
            return value
        if not self.is_number(value):
            raise bad_input("", f"{quote(value)} is not a number", "Use a numeric value here.")
        # By its digits, so that a stat of 1.1 is eleven tenths.
        return Fraction(repr(value)) if isinstance(value, float) else value

    def listed(self, value: Any) -> tuple[Any, ...]:
        if not isinstance(value, tuple):
            raise bad_input("", f"{quote(value)} is not a list", "Write a list as [a, b].")
        return value

    def truth(self, value: Any) -> bool:
        return bool(value)

    def compare(self, comparison: type, left: Any, right: Any) -> bool:
        if comparison in (ast.In, ast.NotIn):
            right = self.listed(right)
        elif comparison not in (ast.Eq, ast.NotEq):
            left, right = self.number(left), self.number(right)
        return COMPARISONS[comparison](left, right)

    def operate(self, sign: type, left: Any, right: Any) -> Any:
        left, right = self.number(left), self.number(right)
        try:
            result = self._power(left, right) if sign is ast.Pow else OPERATORS[sign](left, right)
        except ZeroDivisionError:
            raise self.no_value("the formula divides by zero", "Guard it with max(1, x).") from None
        if _bits(result) > MAX_BITS:
            raise _too_large()
        return result.numerator if result.denominator == 1 else result

    def call(self, name: str, arguments: Sequence[Any]) -> Any:
        if name in ("min", "max", "sum", "count"):
            one_list = len(arguments) == 1 and isinstance(arguments[0], tuple)
            items = arguments[0] if one_list else arguments
            return len(items) if name == "count" else self.gather(name, [*map(self.number, items)])
        if len(arguments) != 1:
            raise bad_input("", f"{name} takes one value", f"Write {name}(x).")
        return self.apply(name, self.number(arguments[0]))

    def gather(self, name: str, items: list[Any]) -> Any:
        if name == "sum":
            running = 0
            for item in items:
                running = self.operate(ast.Add, running, item)
            return running
        if not items:
            raise self.no_value(f"{name} has nothing to choose from", "Give it a value.")
        return min(items) if name == "min" else max(items)

    def apply(self, name: str, value: Any) -> Any:
        match name:
            case "floor":
                return math.floor(self._snapped(value))
            case "ceil":
                return math.ceil(self._snapped(value))
            case "round":
                return math.floor(self._snapped(value + Fraction(1, 2)))
            case "abs":
                return abs(value)
            case "sqrt":
                return self.operate(ast.Pow, value, Fraction(1, 2))
            case "isqrt" if value >= 0:
                return math.isqrt(math.floor(value))
            case "exp":
                return self._irrational(_DECIMALS.exp, value)
            case "log" if value > 0:
                return self._irrational(_DECIMALS.ln, value)
        raise self.no_value(*_UNDEFINED)

    def _snapped(self, value: Any) -> Any:
        return round(value) if self.rounded and abs(value - round(value)) < _NEAR else value

    def _power(self, base: Any, exponent: Any) -> Any:
        if exponent.denominator == 1:
            if abs(exponent) > 4 and _bits(base) * abs(exponent) > MAX_POWER_BITS:
                raise _too_large()
            return OPERATORS[ast.Pow](base, int(exponent))
        if exponent == Fraction(1, 2) and base >= 0:
            root = Fraction(math.isqrt(base.numerator), math.isqrt(base.denominator))
            if root * root == base:
                return root
        return self._irrational(_DECIMALS.power, base, exponent)

    def _irrational(self, function: Callable[..., Decimal], *values: Any) -> Fraction:
        self.rounded = True
        try:
            return _in_decimals(function, *values)
        except (decimal.Overflow, OverflowError):
            raise _too_large() from None
        except decimal.DecimalException:
            raise self.no_value(*_UNDEFINED) from None


@lru_cache(maxsize=4096)
def _in_decimals(function: Callable[..., Decimal], *values: Any) -> Fraction:
    """Remembered, since a search asks for the same few roots thousands of times."""
    return Fraction(function(*(_DECIMALS.divide(*v.as_integer_ratio()) for v in values)))


def _bits(value: int | Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _too_large() -> BadInput:
    return bad_input("", "the formula's result is too large", "Use a smaller power.")
