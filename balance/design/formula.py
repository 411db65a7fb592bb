"""The one formula reader, for rules and claims. Text is parsed and walked, never run."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

from balance.design.arithmetic import COMPARISONS, FUNCTIONS, OPERATORS, Arithmetic
from balance.design.errors import BadInput, bad_input, quote, unknown

MAX_LENGTH = 1000
MAX_DEPTH = 60
MAX_ITEMS = 200_000

Names = Callable[[str], Any]

_TOKEN = re.compile(
    r"""(?P<text>"[^"]*"|'[^']*')
      | (?P<number>(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,3})?(?![\w.])%?)
      | (?P<name>\w+(?:\.\w+)*)
      | (?P<sign>\*\*|//|[<>=!]=|[-+*/^(),<>\[\]×−])
      | (?P<space>\s+)
      | (?P<other>.)""",
    re.VERBOSE | re.DOTALL,
)
_WORDS = {"and", "or", "not", "if", "else", "for", "in"}
KEYWORDS = {*_WORDS, *FUNCTIONS, "true", "false", "null", "units"}
_SIGNS = {"^": "**", "×": "*", "−": "-"}
_ALLOWED = (
    *(ast.Name, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Call, ast.List),
    *(ast.GeneratorExp, ast.comprehension, ast.Load, ast.Store),
    *(ast.And, ast.Or, ast.Not, ast.USub, ast.UAdd, *OPERATORS, *COMPARISONS),
)
_SYNTAX = "Use numbers, names, + - * / // ^, comparisons, and functions such as floor(x)."


@dataclass(frozen=True)
class Formula:
    """A parsed formula. Names and literals sit in `slots`, out of reach of Python's grammar.

    >>> parse("floor(1000 * A^2 / (A^2 + D^2))").value({"A": 4000, "D": 5000}.__getitem__)
    390
    >>> parse("infantry.def * 15%").value({"infantry.def": 5}.__getitem__)
    Fraction(3, 4)
    """

    text: str
    tree: ast.expr
    slots: Mapping[str, Any]

    def value(self, names: Names, arithmetic: Arithmetic | None = None) -> Any:
        return _Walk(self, names, arithmetic or Arithmetic()).value(self.tree, {})

    def names(self) -> list[str]:
        """The names that it needs from outside: all but functions it calls and loop variables."""
        free = set(self._free(self.tree, frozenset()))
        return list(dict.fromkeys(name for slot, name in self.slots.items() if slot in free))

    def paths(self) -> list[str]:
        """Every name with a dot in it, even one that starts with a loop variable."""
        names = (name for slot, name in self.slots.items() if slot.startswith("name"))
        return [name for name in names if "." in name]

    def _free(self, node: ast.AST, bound: frozenset[str]) -> Iterator[str]:
        parts: Iterable[ast.AST] = ast.iter_child_nodes(node)
        match node:
            case ast.Name(slot) if slot.startswith("name") and _head(self.slots[slot]) not in bound:
                yield slot
            case ast.Call(ast.Name(slot), arguments) if self.slots[slot] in FUNCTIONS:
                parts = arguments
            case ast.GeneratorExp(item, loops):
                for loop in loops:
                    assert isinstance(loop.target, ast.Name)
                    yield from self._free(loop.iter, bound)
                    bound |= {self.slots[loop.target.id]}
                    for test in loop.ifs:
                        yield from self._free(test, bound)
                parts = [item]
        for part in parts:
            yield from self._free(part, bound)


def unknown_name(name: str, known: Iterable[str], place: str = "") -> BadInput:
    """The error for a name that a formula cannot see."""
    if name not in FUNCTIONS:
        return unknown("name", name, known, place)
    cause = f"{quote(name)} is a function ({FUNCTIONS[name]}), and has no value of its own"
    return bad_input(place, cause, f"Write {name}(...), or use another name.")


@lru_cache(maxsize=4096)
def parse(text: str) -> Formula:
    if len(text) > MAX_LENGTH:
        raise bad_input("", f"the formula is over {MAX_LENGTH:,} characters long", "Shorten it.")
    slots: dict[str, Any] = {}
    code = " ".join(_tokens(text, slots))
    try:
        tree = ast.parse(code, mode="eval").body
    except (SyntaxError, RecursionError, MemoryError):
        unmatched = code.count("(") != code.count(")")
        cause = "its brackets do not match" if unmatched else "a value or an operator is missing"
        raise _unreadable(text, cause) from None
    _vet(tree, text, MAX_DEPTH)
    return Formula(text, tree, slots)


def _unreadable(text: str, cause: str) -> BadInput:
    return bad_input("", f"cannot read the formula {quote(text)}: {cause}", _SYNTAX)


def _head(name: str) -> str:
    return name.partition(".")[0]


def _tokens(text: str, slots: dict[str, Any]) -> Iterator[str]:
    for match in _TOKEN.finditer(text):
        kind, token = match.lastgroup, match.group()
        if kind == "other":
            raise _unreadable(
                text, f"{quote(token)} at character {match.start() + 1} is not allowed"
            )
        if kind == "sign" or token in _WORDS:
            yield _SIGNS.get(token, token)
        elif kind != "space":
            slot = f"{kind}{len(slots)}"
            slots[slot] = _literal(kind, token)
            yield slot


def _literal(kind: str | None, token: str) -> Any:
    if kind != "number":
        return token[1:-1] if kind == "text" else token
    value = Fraction(token.rstrip("%")) / (100 if token.endswith("%") else 1)
    return int(value) if value.denominator == 1 else value


def _vet(node: ast.AST, text: str, depth: int) -> None:
    if depth == 0:
        raise _unreadable(text, f"it nests more than {MAX_DEPTH} deep")
    if not isinstance(node, _ALLOWED):
        raise _unreadable(text, "it is not plain arithmetic")
    if isinstance(node, ast.Call) and not _is_name(node.func):
        raise _unreadable(text, "an operator is missing before a bracket")
    if isinstance(node, ast.comprehension) and not _is_name(node.target):
        raise _unreadable(text, '"for" must be followed by one name')
    for child in ast.iter_child_nodes(node):
        _vet(child, text, depth - 1)


def _is_name(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) and node.id.startswith("name")


class _Walk:
    """One evaluation. `bound` holds the loop variables of `... for u in units`."""

    def __init__(self, formula: Formula, names: Names, arithmetic: Arithmetic) -> None:
        self.slots, self.names, self.arithmetic = formula.slots, names, arithmetic
        self.items = 0

    def value(self, node: ast.expr, bound: Mapping[str, Any]) -> Any:
        do = self.arithmetic
        # The two commonest nodes are told apart first, as `match` is several times slower.
        if type(node) is ast.Name:
            return self._plain(node.id, bound)
        if type(node) is ast.BinOp:
            left, right = self.value(node.left, bound), self.value(node.right, bound)
            return do.operate(type(node.op), left, right)
        match node:
            case ast.Call(ast.Name(id=slot), arguments):
                return self._call(slot, [self.value(part, bound) for part in arguments], bound)
            case ast.UnaryOp(ast.Not(), operand):
                return not do.truth(self.value(operand, bound))
            case ast.UnaryOp(op, operand):
                sign = -1 if isinstance(op, ast.USub) else 1
                return do.operate(ast.Mult, sign, self.value(operand, bound))
            case ast.BoolOp(op, parts):
                combine = all if isinstance(op, ast.And) else any
                return combine(do.truth(self.value(part, bound)) for part in parts)
            case ast.Compare(first, ops, rest):
                sides = [self.value(side, bound) for side in (first, *rest)]
                return all(map(do.compare, map(type, ops), sides, sides[1:]))
            case ast.IfExp(test, body, orelse):
                return self.value(body if do.truth(self.value(test, bound)) else orelse, bound)
            case ast.List(parts):
                return tuple(self.value(part, bound) for part in parts)
            case ast.GeneratorExp(item, loops):
                return tuple(self.value(item, inner) for inner in self._loop(loops, bound))
        raise AssertionError(f"{node} passed the allow-list")

    def _look_up(self, name: str, bound: Mapping[str, Any]) -> Any:
        head, dot, rest = name.partition(".")
        if head not in bound:
            return self.names(name)
        return self.names(f"{bound[head]}.{rest}") if dot else bound[head]

    def _plain(self, slot: str, bound: Mapping[str, Any]) -> Any:
        if not slot.startswith("name"):
            return self.slots[slot]
        name = self.slots[slot]
        try:
            value = self._look_up(name, bound)
        except BadInput:
            if name not in FUNCTIONS:
                raise
            raise unknown_name(name, ()) from None
        if callable(value) and not self.arithmetic.is_number(value):
            raise bad_input("", f"{quote(name)} needs arguments", f"Write {name}(...).")
        return value

    def _call(self, slot: str, arguments: list[Any], bound: Mapping[str, Any]) -> Any:
        name = self.slots[slot]
        if name in FUNCTIONS:
            return self.arithmetic.call(name, arguments)
        function = self._look_up(name, bound)
        if not callable(function):
            raise unknown("function", name, FUNCTIONS)
        return function(*arguments)

    def _loop(
        self, loops: list[ast.comprehension], bound: Mapping[str, Any]
    ) -> Iterator[Mapping[str, Any]]:
        if not loops:
            yield bound
            return
        loop = loops[0]
        assert isinstance(loop.target, ast.Name)
        for item in self.arithmetic.listed(self.value(loop.iter, bound)):
            self.items += 1
            if self.items > MAX_ITEMS:
                raise bad_input("", f"the formula loops over {MAX_ITEMS:,} times", "Narrow it.")
            inner = {**bound, self.slots[loop.target.id]: item}
            if all(self.arithmetic.truth(self.value(test, inner)) for test in loop.ifs):
                yield from self._loop(loops[1:], inner)
