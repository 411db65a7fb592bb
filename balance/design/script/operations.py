"""A formula's operators and functions, on GMP's fractions for speed, and on lists."""

import ast
import operator
from collections.abc import Callable, Sequence
from typing import Any

from gmpy2 import mpq

from balance.design.arithmetic import Arithmetic
from balance.design.errors import BadInput, bad_input
from balance.design.numbers import public
from balance.design.script.limits import MAX_BITS, MAX_ITEMS
from balance.design.script.values import ScriptTable, exact, loosely, not_a, shown

NUMBERS = frozenset((int, bool, type(mpq(1))))
# An irrational step is good to 60 digits, so anything this near a whole number is that number.
NEAR = mpq(1, 10**40)
_HALF = mpq(1, 2)


def as_number(value: Any) -> Any:
    if type(value) in NUMBERS:
        return value
    if isinstance(value, ScriptTable):
        raise not_a("a number", value, "It is a table: add a key, as in name[key].")
    if isinstance(value, str) and any(map(str.isdigit, value)):
        raise not_a("a number", value, "If it is dice, write roll(...) round it.")
    if isinstance(value, tuple):
        raise not_a("a number", value, "It is a list: take one item, or its sum(...).")
    raise not_a("a number", value, "Use a numeric value here.")


def as_whole(value: Any) -> int:
    if as_number(value).denominator != 1:
        raise not_a("a whole number", value, "Round it with floor, ceil or round.")
    return int(value)


def as_list(value: Any) -> tuple[Any, ...]:
    if type(value) is not tuple:
        raise not_a("a list", value, "Write a list as [a, b], or count with range(n).")
    return value


def new_list(items: Sequence[Any]) -> tuple[Any, ...]:
    size = len(items)
    for item in items:
        if type(item) is tuple:
            size += len(item)
            if tuple in map(type, item):
                raise bad_input("", "lists nest more than two deep", "Use a table of the rules.")
        if size > MAX_ITEMS:
            raise too_long()
    return tuple(items)


def too_long() -> BadInput:
    return bad_input("", f"a list or a loop has over {MAX_ITEMS:,} items", "Use fewer.")


def counted(*ends: Any) -> range:
    if len(ends) == 3 and not ends[2]:
        raise bad_input("", "range has a step of 0", "Use another step.")
    numbers = range(*map(as_whole, ends))
    if numbers[MAX_ITEMS:]:
        raise too_long()
    return numbers


def _tidy(result: Any) -> Any:
    if type(result) is not int and result.denominator == 1:
        result = int(result)
    if result.numerator.bit_length() + result.denominator.bit_length() > MAX_BITS:
        advice = "Round it, or use a smaller power."
        raise bad_input("", f"a number has over {MAX_BITS * 3 // 10:,} digits", advice)
    return result


def add(left: Any, right: Any) -> Any:
    if type(left) is int and type(right) is int:
        return left + right
    if type(left) is tuple:
        return new_list(left + as_list(right))
    return _tidy(as_number(left) + as_number(right))


def subtract(left: Any, right: Any) -> Any:
    if type(left) is int and type(right) is int:
        return left - right
    return _tidy(as_number(left) - as_number(right))


def _multiply(left: Any, right: Any) -> Any:
    return _tidy(as_number(left) * as_number(right))


def _divisor(value: Any) -> Any:
    if not as_number(value):
        raise bad_input("", "it divides by zero", "Guard it with max(1, x).")
    return value


def _divide(left: Any, right: Any) -> Any:
    return _tidy(mpq(as_number(left)) / _divisor(right))


def _floor_divide(left: Any, right: Any) -> int:
    return int(as_number(left) // _divisor(right))


def _power(base: Any, exponent: Any) -> Any:
    numbers = public(as_number(base)), public(as_number(exponent))
    return _tidy(exact(Arithmetic().operate(ast.Pow, *numbers)))


def _equal(left: Any, right: Any) -> bool:
    """A sheet's "Lawful" is a script's "lawful"."""
    if type(left) is str and type(right) is str:
        return loosely(left) == loosely(right)
    if type(left) is tuple and type(right) is tuple:
        return len(left) == len(right) and all(map(_equal, left, right))
    return bool(left == right)


def _contains(item: Any, items: Any) -> bool:
    if type(items) is str:
        return bool(items) and _equal(item, items)
    if type(items) is ScriptTable:
        return items.has(item)
    if type(item) in (str, tuple) and as_list(items):
        return any(_equal(item, other) for other in items)
    return item in as_list(items)


def _ordered(test: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    def compare(left: Any, right: Any) -> bool:
        if type(left) is int and type(right) is int:
            return test(left, right)
        return test(as_number(left), as_number(right))

    return compare


SIGNS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: add,
    ast.Sub: subtract,
    ast.Mult: _multiply,
    ast.Div: _divide,
    ast.FloorDiv: _floor_divide,
    ast.Pow: _power,
    ast.Eq: _equal,
    ast.NotEq: lambda left, right: not _equal(left, right),
    ast.Lt: _ordered(operator.lt),
    ast.LtE: _ordered(operator.le),
    ast.Gt: _ordered(operator.gt),
    ast.GtE: _ordered(operator.ge),
    ast.In: _contains,
    ast.NotIn: lambda item, items: not _contains(item, items),
}


def _floor(value: Any) -> int:
    return int(as_number(value) // 1)


def _slow(name: str) -> Callable[[Any], Any]:
    return lambda value: exact(Arithmetic().apply(name, public(as_number(value))))


def snapped(value: Any) -> Any:
    """Half-way points count too, since `round` turns on them."""
    nearest = mpq(_floor(as_number(value) * 2 + _HALF), 2)
    return nearest if abs(value - nearest) < NEAR else value


ROUNDINGS: dict[str, Callable[[Any], Any]] = {
    "floor": _floor,
    "ceil": lambda value: -_floor(-as_number(value)),
    "round": lambda value: _floor(as_number(value) + _HALF),
}
ON_ONE_NUMBER: dict[str, Callable[[Any], Any]] = {
    **ROUNDINGS,
    "abs": lambda value: abs(as_number(value)),
    **{name: _slow(name) for name in ("sqrt", "isqrt", "exp", "log")},
}


def gather(name: str, items: Sequence[Any]) -> Any:
    if name == "sum":
        total = 0
        for item in items:
            total = add(total, item)
        return total
    if not items:
        raise bad_input("", f"{name} has nothing to choose from", "Test count(...) first.")
    if not NUMBERS.issuperset(map(type, items)):
        items = [as_number(item) for item in items]
    return min(items) if name == "min" else max(items)


def count(value: Any) -> int:
    """A single word counts as a list of one, as it does for `in`."""
    if type(value) is str:
        return 1 if value else 0
    return len(as_list(value))


def item_at(items: tuple[Any, ...], index: Any) -> Any:
    if not -len(items) <= as_whole(index) < len(items):
        cause = f"the list {shown(items)} has no item {shown(index)}"
        raise bad_input("", cause, "The first is item 0. Test count(...) before reading one.")
    return items[index]
