"""The allow-list: what a script may say, and which names it needs from outside."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from balance.design.arithmetic import COMPARISONS, FUNCTIONS, OPERATORS
from balance.design.errors import BadInput, Fault, quote, suggest
from balance.design.script.limits import MAX_ITEMS
from balance.design.script.source import ScriptText, line_fault

DRAWS = {
    "chance": ((1,), "chance(p)"),
    "roll": ((1, 2), 'roll(n, sides) or roll("2d6+1")'),
    "dice": ((2,), "dice(n, sides)"),
    "between": ((2,), "between(a, b)"),
    "successes": ((2,), "successes(n, p)"),
    "pick": ((1, 2), "pick(list) or pick(list, weights)"),
}
GATHERERS = ("min", "max", "sum", "count")
# How many values each takes, and how it is written.
BUILT_IN: dict[str, tuple[Sequence[int], str]] = {
    **{name: ((1,), f"{name}(x)") for name in FUNCTIONS},
    **{name: (range(1, MAX_ITEMS), f"{name}(list)") for name in GATHERERS},
    **DRAWS,
    "range": ((1, 2, 3), "range(n) or range(first, past_last)"),
    "stop": ((0,), "stop()"),
}
_OTHER_NAMES = {"len": "count", "int": "floor", "randint": "between", "random": "chance"}
_OTHER_NAMES |= {"choice": "pick", "exit": "stop"}
_REFUSED: dict[type, tuple[str, str]] = {
    ast.While: ('"while"', "Rounds repeat by themselves; or write for n in range(10), and break."),
    ast.Continue: ('"continue"', 'Put the rest of the loop under an "if".'),
    ast.Pass: ('"pass"', "Leave the empty branch out."),
    ast.Global: ('"global"', "Return the value, or keep it under [combat.state]."),
    ast.Nonlocal: ('"nonlocal"', "Return the value, or keep it under [combat.state]."),
    ast.Import: ('"import"', "Draws and arithmetic are built in."),
    ast.ImportFrom: ('"import"', "Draws and arithmetic are built in."),
    ast.Lambda: ('"lambda"', 'Write a function with "def".'),
    ast.Tuple: ("a list without square brackets", "Write it as [a, b]."),
    ast.Slice: ("a slice", "Write [items[n] for n in range(3)]."),
    ast.Constant: ("this value", "Use a number, a text in quotes, True or False."),
}
_STATEMENTS = "A script has =, +=, -=, if, for, break, def, return, calls and formulas."


@dataclass(eq=False)
class Scope:
    """The names that a script, a function or a comprehension has for its own."""

    outer: "Scope | None"
    variables: set[str]
    functions: dict[str, ast.FunctionDef] = field(default_factory=dict)

    def owner(self, name: str) -> "Scope | None":
        if name in self.variables or name in self.functions:
            return self
        return self.outer.owner(name) if self.outer else None

    def names(self) -> list[str]:
        return [*sorted(self.variables), *(self.outer.names() if self.outer else ())]


def assigned(body: Sequence[ast.AST]) -> Iterator[str]:
    """The local names that some statements set, those inside functions aside."""
    for node in body:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif not isinstance(node, ast.FunctionDef | ast.comprehension):
            yield from assigned(list(ast.iter_child_nodes(node)))


class Syntax:
    """Checks a whole script, functions that are never called too, and reports every fault.

    `outside` has each use of a name that the script does not set, with the local names there.
    """

    def __init__(self, source: ScriptText) -> None:
        self.source = source
        self.outside: dict[ast.Name, Scope] = {}
        self.callees: dict[ast.Call, ast.FunctionDef] = {}
        self._faults: list[Fault] = []
        self._body(source.tree.body, None, [], in_function=False)
        self._refuse_recursion()
        if self._faults:
            faults = sorted(dict.fromkeys(self._faults), key=lambda one: int(one.place.split()[1]))
            raise BadInput(*faults[:20])

    def _fault(self, node: Any, cause: str, suggestion: str) -> None:
        self._faults += line_fault(node.lineno, cause, suggestion).faults

    def _refuse(self, node: ast.AST) -> None:
        what, advice = _REFUSED.get(type(node), (quote(self.source.written(node)), _STATEMENTS))
        self._fault(node, f"{what} is not allowed", advice)

    def _new_name(self, node: ast.AST, name: str) -> None:
        if name.startswith("_") and name != "_":
            self._fault(node, f"{quote(name)} is a private name", "Start it with a letter.")
        elif not name.isidentifier():
            self._fault(node, f"{quote(name)} is not a name", "Use letters, digits and _.")

    def _body(
        self, body: list[ast.stmt], outer: Scope | None, given: list[str], *, in_function: bool
    ) -> None:
        scope = Scope(outer, {*given, *assigned(body)})
        functions = [node for node in body if isinstance(node, ast.FunctionDef)]
        for node in functions:
            if node.name in BUILT_IN or scope.owner(node.name) is scope:
                self._fault(node, f"the name {quote(node.name)} is taken", "Choose another.")
            scope.functions[node.name] = node
        for statement in body:
            if isinstance(statement, ast.FunctionDef):
                self._function(statement, scope)
            else:
                self._statement(statement, scope, in_function, in_loop=False)

    def _function(self, node: ast.FunctionDef, scope: Scope) -> None:
        given = node.args
        names = [argument.arg for argument in given.args]
        extras = given.posonlyargs or given.kwonlyargs or given.vararg or given.kwarg
        typed = node.returns or any(argument.annotation for argument in given.args)
        if extras or typed or given.defaults or len(set(names)) < len(names):
            advice = f"Write def {node.name}(a, b):"
            self._fault(node, "a function takes plain names, each once", advice)
        for name in (node.name, *names):
            self._new_name(node, name)
        self._body(node.body, scope, names, in_function=True)

    def _statement(self, node: ast.stmt, scope: Scope, in_function: bool, in_loop: bool) -> None:
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
                for target, value in zip(targets, values, strict=True):
                    self._target(target, scope)
                    self._expression(value, scope)
            case ast.Assign([ast.Tuple()], _):
                self._fault(node, "each name needs its own value", "Write a, b = x, y.")
            case ast.Assign([target], value) | ast.AugAssign(target, ast.Add() | ast.Sub(), value):
                self._target(target, scope)
                self._expression(value, scope)
            case ast.AugAssign():
                self._fault(node, "only += and -= change a value in place", "Write x = x * 2.")
            case ast.If(test, body, orelse):
                self._expression(test, scope)
                for inner in (*body, *orelse):
                    self._statement(inner, scope, in_function, in_loop)
            case ast.For(ast.Name() as name, items, body, []):
                self._target(name, scope)
                self._expression(items, scope)
                for inner in body:
                    self._statement(inner, scope, in_function, in_loop=True)
            case ast.For():
                self._fault(node, '"for" takes one name, and no "else"', "Write for x in items:")
            case ast.Break() if not in_loop:
                self._fault(node, '"break" is outside a loop', "To end the fight, call stop().")
            case ast.Return() if not in_function:
                self._fault(node, '"return" is outside a function', 'Put the rest under an "if".')
            case ast.Return(value) if value:
                self._expression(value, scope)
            case ast.Break() | ast.Return():
                pass
            case ast.Expr(ast.Call() as call):
                self._call(call, scope)
            case ast.Expr(ast.Name("stop")):
                self._fault(node, '"stop" does nothing', "Write stop().")
            case ast.Expr():
                cause = f"{quote(self.source.written(node))} does nothing"
                self._fault(node, cause, "Set something with =, or start a comment with #.")
            case ast.FunctionDef():
                self._fault(node, '"def" is inside an "if" or a loop', "Move it out.")
            case _:
                self._refuse(node)

    def _target(self, node: ast.expr, scope: Scope) -> None:
        if isinstance(node, ast.Name):
            self._new_name(node, node.id)
        elif isinstance(node, ast.Attribute):
            self._expression(node, scope)
        else:
            cause = f"{quote(self.source.written(node))} cannot be set"
            self._fault(node, cause, "Set a local name, hp or a state variable.")

    def _expression(self, node: ast.expr, scope: Scope) -> None:
        parts: list[ast.expr] = []
        match node:
            case ast.Constant(value) if value is not None and value is not Ellipsis:
                pass
            case ast.Name(name):
                self._name(node, name, scope)
            case ast.Attribute(owner, name):
                if name.startswith("_"):
                    self._fault(node, f"{quote(name)} is private", "Read a stat, as in unit.hits.")
                parts = [owner]
            case ast.Subscript(owner, key):
                parts = [owner, key]
            case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
                parts = [left, right]
            case ast.UnaryOp(ast.Not() | ast.USub() | ast.UAdd(), operand):
                parts = [operand]
            case ast.Compare(first, signs, rest) if all(type(s) in COMPARISONS for s in signs):
                parts = [first, *rest]
            case ast.Compare():
                self._fault(node, '"is" is not allowed', "Write == or !=.")
            case ast.BoolOp(_, values) | ast.List(values):
                parts = values
            case ast.IfExp(test, body, orelse):
                parts = [test, body, orelse]
            case ast.ListComp(item, loops) | ast.GeneratorExp(item, loops):
                self._comprehension(item, loops, scope)
            case ast.Call(ast.Name("stop")):
                self._fault(node, "stop() gives no value", "Put it on a line of its own.")
            case ast.Call():
                self._call(node, scope)
            case _:
                self._refuse(node)
        for part in parts:
            self._expression(part, scope)

    def _name(self, node: ast.Name, name: str, scope: Scope) -> None:
        owner = scope.owner(name)
        if owner is None:
            self._new_name(node, name)
            self.outside[node] = scope
        elif name in owner.functions:
            self._fault(node, f"{quote(name)} is a function", f"Call it: {name}(...).")

    def _comprehension(self, item: ast.expr, loops: list[ast.comprehension], scope: Scope) -> None:
        for loop in loops:
            self._expression(loop.iter, scope)
            if not isinstance(loop.target, ast.Name) or loop.is_async:
                self._fault(loop.target, '"for" takes one name', "Write for x in items.")
                return
            self._target(loop.target, scope)
            scope = Scope(scope, {loop.target.id})
            for test in loop.ifs:
                self._expression(test, scope)
        self._expression(item, scope)

    def _call(self, node: ast.Call, scope: Scope) -> None:
        if not isinstance(node.func, ast.Name):
            cause = f"{quote(self.source.written(node.func))} is not a function"
            meant = getattr(node.func, "attr", "")
            meant = _OTHER_NAMES.get(meant, meant)
            advice = "Is an operator missing? To add to a list, write a += [x]."
            self._fault(
                node, cause, f"Write {BUILT_IN[meant][1]}." if meant in BUILT_IN else advice
            )
            return
        for argument in node.args:
            self._expression(argument, scope)
        name, owner = node.func.id, scope.owner(node.func.id)
        if owner and name in owner.functions:
            function = self.callees[node] = owner.functions[name]
            names = [argument.arg for argument in function.args.args]
            counts: Sequence[int] = (len(names),)
            usage = f"{name}({', '.join(names)})"
        elif name in BUILT_IN:
            counts, usage = BUILT_IN[name]
        else:
            known = [*_functions(scope), *BUILT_IN]
            advice = suggest(_OTHER_NAMES.get(name, name), known)
            if name == "clamp":
                advice = "Write min(high, max(low, x))."
            self._fault(node, f"no function {quote(name)}", advice)
            return
        if node.keywords or len(node.args) not in counts:
            self._fault(node, f"{name} is given the wrong values", f"Write {usage}.")

    def _refuse_recursion(self) -> None:
        calls = {
            function: [node for node in ast.walk(function) if node in self.callees]
            for function in self.callees.values()
        }
        for function, own in calls.items():
            waiting, seen = list(own), set[ast.FunctionDef]()
            while waiting:
                call = waiting.pop()
                assert isinstance(call, ast.Call)
                callee = self.callees[call]
                if callee is function:
                    cause = f"{quote(function.name)} calls itself"
                    self._fault(call, cause, "Repeat with for n in range(10), and break.")
                    return
                if callee not in seen:
                    seen.add(callee)
                    waiting += calls[callee]


def _functions(scope: Scope | None) -> list[str]:
    return [*scope.functions, *_functions(scope.outer)] if scope else []
