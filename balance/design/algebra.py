"""A formula's operators and functions over sympy symbols, with rounding left out."""

import ast
from typing import Any

import sympy

from balance.design.arithmetic import OPERATORS, Arithmetic
from balance.design.errors import NoAnswer

_FUNCTIONS = {
    "abs": sympy.Abs,
    "sqrt": sympy.sqrt,
    "isqrt": sympy.sqrt,
    "exp": sympy.exp,
    "log": sympy.log,
}
_GATHERERS = {"min": sympy.Min, "max": sympy.Max, "sum": sympy.Add}


class Algebra(Arithmetic):
    def is_number(self, value: Any) -> bool:
        return isinstance(value, sympy.Expr) or super().is_number(value)

    def number(self, value: Any) -> Any:
        value = super().number(value)
        return value if isinstance(value, sympy.Expr) else sympy.Rational(*value.as_integer_ratio())

    def truth(self, value: Any) -> bool:
        _refuse_symbols(value)
        return bool(value)

    def compare(self, comparison: type, left: Any, right: Any) -> bool:
        _refuse_symbols(left, right)
        return bool(super().compare(comparison, left, right))

    def operate(self, sign: type, left: Any, right: Any) -> Any:
        left, right = self.number(left), self.number(right)
        if sign in (ast.Div, ast.FloorDiv):
            return left / right
        return left**right if sign is ast.Pow else OPERATORS[sign](left, right)

    def gather(self, name: str, items: list[Any]) -> Any:
        return _GATHERERS[name](*items)

    def apply(self, name: str, value: Any) -> Any:
        return _FUNCTIONS[name](value) if name in _FUNCTIONS else value


def _refuse_symbols(*values: Any) -> None:
    if any(getattr(value, "free_symbols", None) for value in values):
        raise NoAnswer("The rule branches on the strengths, so use the formula in shares.")
