"""Turns an expression without draws or calls of the script's functions into nested closures."""

import ast
from collections.abc import Callable, Iterator
from typing import Any

from balance.design.errors import bad_input, quote
from balance.design.script import operations
from balance.design.script.operations import SIGNS, as_list, as_number, new_list
from balance.design.script.values import ScriptTable, ScriptUnit, State, loosely, not_a

# The script's local values by register. Register 0 holds the budget that long lists are charged to.
Registers = list[Any]
Evaluate = Callable[[Registers, State], Any]

BUDGET = 0
UNSET: Any = None
# One unit of work pays for this many items of a list, or parts of an expression.
_PER_WORK = 4
_SLOW_FUNCTIONS, _SLOW_WORK = ("sqrt", "isqrt", "exp", "log"), 100


class Local(ast.expr):
    """A register, in place of a name or of a part that has been worked out already."""

    def __init__(self, register: int = 0, name: str = "") -> None:
        self.register, self.name = register, name


class Living(ast.expr):
    """`attackers` or `defenders`: the living units of the army in a register."""

    _fields = ("army",)

    def __init__(self, army: Local) -> None:
        self.army = army


class Items(ast.expr):
    """What a loop runs over. A range is not written out."""

    _fields = ("value",)

    def __init__(self, value: ast.expr) -> None:
        self.value = value


class NoValue(ast.expr):
    """The result of a function that ended without giving one."""

    def __init__(self, function: str) -> None:
        self.function = function


def registers_read(node: ast.AST) -> tuple[int, ...]:
    found, own = set(), set()
    for part in ast.walk(node):
        if isinstance(part, Local):
            found.add(part.register)
        elif isinstance(part, ast.comprehension) and isinstance(part.target, Local):
            own.add(part.target.register)
    return tuple(sorted(found - own))


def work_of(*nodes: ast.AST) -> float:
    """What working out some expressions costs, the items of their lists aside."""
    work = 0.0
    for part in (part for node in nodes for part in ast.walk(node)):
        match part:
            case ast.Name(name) if name in _SLOW_FUNCTIONS:
                work += _SLOW_WORK
            case ast.BinOp(_, ast.Pow(), ast.Constant(int())):
                work += _SLOW_WORK / 10
            case ast.BinOp(_, ast.Pow()):
                work += _SLOW_WORK
            case ast.expr():
                work += 1 / _PER_WORK
    return work


class Closures:
    """`live` names hp and the state variables. With `snaps`, rounding allows for roots."""

    def __init__(self, live: tuple[str, ...], snaps: bool) -> None:
        self._offsets = {name: offset for offset, name in enumerate(live)}
        self._snaps = snaps

    def of(self, node: ast.expr) -> Evaluate:
        match node:
            case ast.Constant(value):
                return lambda registers, state: value
            case Local():
                return _local(node.register, node.name)
            case Living():
                return _living(node.army.register)
            case Items(value=ast.Call(ast.Name("range"), ends)):
                return self._applied(operations.counted, ends)
            case Items():
                return self._applied(_loop_items, [node.value])
            case NoValue():
                return _no_value(node.function)
            case ast.Attribute(owner, name):
                return self._attribute(self.of(owner), name)
            case ast.Subscript(owner, key):
                return self._subscript(self.of(owner), self.of(key))
            case ast.BinOp(left, ast.Add(), right):
                return _charged(self._binary(operations.add, left, right))
            case ast.Compare(left, [ast.In() | ast.NotIn() as test], [right]):
                item, items, holds = self.of(left), _charged(self.of(right)), SIGNS[type(test)]
                return lambda registers, state: holds(
                    item(registers, state), items(registers, state)
                )
            case ast.Compare(left, [sign], [right]) if not _may_compare_lists(node):
                return self._binary(SIGNS[type(sign)], left, right)
            case ast.BinOp(left, operator, right):
                return self._binary(SIGNS[type(operator)], left, right)
            case ast.Compare(first, signs, rest):
                tests = [SIGNS[type(sign)] for sign in signs]
                return _chained(tests, [_charged(self.of(side)) for side in (first, *rest)])
            case ast.UnaryOp(ast.Not(), operand):
                inner = self.of(operand)
                return lambda registers, state: not inner(registers, state)
            case ast.UnaryOp(change, operand):
                sum_of = ast.Sub if isinstance(change, ast.USub) else ast.Add
                return self._binary(SIGNS[sum_of], ast.Constant(0), operand)
            case ast.BoolOp(joiner, parts):
                return _joined([self.of(part) for part in parts], isinstance(joiner, ast.Or))
            case ast.IfExp(condition, body, orelse):
                asks, yes, no = self.of(condition), self.of(body), self.of(orelse)
                return lambda registers, state: (yes if asks(registers, state) else no)(
                    registers, state
                )
            case ast.List(parts):
                return _charged(self._applied(lambda *items: new_list(items), parts))
            case ast.Tuple(parts):
                return self._applied(lambda *items: items, parts)
            case ast.ListComp(element, loops):
                return self._comprehension(element, loops)
            case ast.Call(ast.Name(name), arguments):
                return self._call(name, arguments)
        raise AssertionError(f"{node} passed the allow-list")

    def _binary(self, sign: Callable[[Any, Any], Any], left: ast.expr, right: ast.expr) -> Evaluate:
        first = self.of(left)
        if isinstance(right, ast.Constant):
            constant = right.value
            return lambda registers, state: sign(first(registers, state), constant)
        second = self.of(right)
        return lambda registers, state: sign(first(registers, state), second(registers, state))

    def _applied(self, function: Callable[..., Any], arguments: list[ast.expr]) -> Evaluate:
        if len(arguments) == 2:
            return self._binary(function, *arguments)
        parts = [self.of(argument) for argument in arguments]
        if len(parts) == 1:
            only = parts[0]
            return lambda registers, state: function(only(registers, state))
        return lambda registers, state: function(*[part(registers, state) for part in parts])

    def _call(self, name: str, arguments: list[ast.expr]) -> Evaluate:
        if name == "range":
            return _charged(
                self._applied(lambda *ends: tuple(operations.counted(*ends)), arguments)
            )
        if name in operations.ON_ONE_NUMBER:
            function = operations.ON_ONE_NUMBER[name]
            if self._snaps and name in operations.ROUNDINGS:
                return self._applied(lambda value: function(operations.snapped(value)), arguments)
            return self._applied(function, arguments)
        if name == "count":
            several = len(arguments) > 1
            return self._applied(
                (lambda *items: len(items)) if several else operations.count, arguments
            )
        if len(arguments) > 1:
            return self._applied(lambda *items: operations.gather(name, items), arguments)
        whole = _charged(self.of(arguments[0]))

        def gathered(registers: Registers, state: State) -> Any:
            items = whole(registers, state)
            return operations.gather(name, items) if type(items) is tuple else as_number(items)

        return gathered

    def _attribute(self, owner_of: Evaluate, name: str) -> Evaluate:
        offset = self._offsets.get(name)

        def attribute(registers: Registers, state: State) -> Any:
            owner = owner_of(registers, state)
            if type(owner) is ScriptUnit:
                return owner.entries[name] if offset is None else state[owner.place + offset]
            if type(owner) is ScriptTable:
                return owner.entries[name]
            advice = "Take one item, as in defenders[0]." if type(owner) is tuple else ""
            raise not_a("a unit", owner, advice or f"Only a unit or a table has .{name}.")

        return attribute

    def _subscript(self, owner_of: Evaluate, key_of: Evaluate) -> Evaluate:
        offsets = self._offsets

        def subscript(registers: Registers, state: State) -> Any:
            owner, key = owner_of(registers, state), key_of(registers, state)
            if type(owner) is tuple:
                return operations.item_at(owner, key)
            if type(owner) is ScriptTable:
                return owner.entries[key]
            if type(owner) is not ScriptUnit:
                raise not_a("a list, a table or a unit", owner, "Remove the [...] after it.")
            if type(key) is not str:
                raise not_a("the name of a stat", key, 'Use a word, as in unit["attack"].')
            if key not in owner.entries:
                offset = offsets.get(key, offsets.get(loosely(key)))
                if offset is not None:
                    return state[owner.place + offset]
            return owner.entries[key]

        return subscript

    def _comprehension(self, element: ast.expr, loops: list[ast.comprehension]) -> Evaluate:
        item_of, work = self.of(element), work_of(element, *loops)
        levels = [
            (registers_read(loop.target)[0], self.of(Items(loop.iter)), [*map(self.of, loop.ifs)])
            for loop in loops
        ]

        def items(level: int, registers: Registers, state: State) -> Iterator[Any]:
            target, source, tests = levels[level]
            values = source(registers, state)
            registers[BUDGET].charge(len(values) * work)
            for registers[target] in values:
                if tests and not all(test(registers, state) for test in tests):
                    continue
                if level + 1 < len(levels):
                    yield from items(level + 1, registers, state)
                else:
                    yield item_of(registers, state)

        return lambda registers, state: new_list([*items(0, registers, state)])


def _local(register: int, name: str) -> Evaluate:
    def local(registers: Registers, state: State) -> Any:
        value = registers[register]
        if value is UNSET:
            advice = "Set it first on every path. A name that a function sets is its own."
            raise bad_input("", f"{quote(name)} has no value yet", advice)
        return value

    return local


def _living(register: int) -> Evaluate:
    def living(registers: Registers, state: State) -> Any:
        army = registers[register]
        registers[BUDGET].charge(len(army.units) / 25)
        return army.living(state)

    return living


def _no_value(function: str) -> Evaluate:
    def no_value(registers: Registers, state: State) -> Any:
        raise bad_input("", f"{function} gave no value", "End each of its paths with return.")

    return no_value


def _loop_items(value: Any) -> tuple[Any, ...]:
    """A single word is a list of one, as it is for `in`."""
    if type(value) is str:
        return (value,) if value else ()
    return as_list(value)


def _may_compare_lists(node: ast.Compare) -> bool:
    sides = node.left, *node.comparators
    is_equality = isinstance(node.ops[0], ast.Eq | ast.NotEq)
    return is_equality and not any(isinstance(side, ast.Constant) for side in sides)


def _chained(tests: list[Callable[[Any, Any], Any]], parts: list[Evaluate]) -> Evaluate:
    def chained(registers: Registers, state: State) -> bool:
        sides = [part(registers, state) for part in parts]
        return all(test(a, b) for test, a, b in zip(tests, sides, sides[1:], strict=False))

    return chained


def _joined(parts: list[Evaluate], decides: bool) -> Evaluate:
    def joined(registers: Registers, state: State) -> bool:
        for part in parts:
            if bool(part(registers, state)) is decides:
                return decides
        return not decides

    return joined


def _charged(inner: Evaluate) -> Evaluate:
    def charged(registers: Registers, state: State) -> Any:
        value = inner(registers, state)
        if type(value) is tuple and len(value) > 16:
            registers[BUDGET].charge(len(value) / _PER_WORK)
        return value

    return charged
