"""From a checked syntax tree to a `Program`. Each call is replaced by the function's body."""

import ast
from collections.abc import Iterator
from copy import copy
from itertools import groupby
from typing import Any, Literal

from balance.design.errors import quote
from balance.design.script import program
from balance.design.script.emitter import Emitter, RegisterFrame
from balance.design.script.expressions import Living, Local, NoValue
from balance.design.script.program import Instruction, Program, PureCall
from balance.design.script.source import line_fault
from balance.design.script.syntax import DRAWS, Syntax, assigned

ARMIES = ("attackers", "defenders")
# "noted" also marks each call. In "split", each read of the state is an instruction of its own.
Form = Literal["plain", "noted", "split"]


class Compiler(Emitter):
    def __init__(self, syntax: Syntax, live: tuple[str, ...], form: Form) -> None:
        super().__init__()
        self._syntax, self._live, self._form = syntax, live, form
        self._given: dict[str, int] = {}
        self._pure_calls: dict[int, PureCall] = {}
        self._acting: dict[ast.AST, bool] = {}

    def program(self) -> Program:
        tree = self._syntax.source.tree
        registers = {name: self.register() for name in dict.fromkeys(assigned(tree.body))}
        self._block(tree.body, RegisterFrame(None, registers, tree.body))
        self.emit(program.END, tree.body[-1] if tree.body else None)
        irrational = any(map(_may_be_irrational, ast.walk(tree)))
        return Program(self.code, self.size, self._given, self._live, irrational, self._pure_calls)

    def _block(self, body: list[ast.stmt], frame: RegisterFrame) -> None:
        for node in body:
            self._statement(node, frame)

    def _statement(self, node: ast.stmt, frame: RegisterFrame) -> None:
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                held = [self._held(value, frame) for value in values]
                for target, value in zip(targets, held, strict=True):
                    self._assign(node, target, value, frame)
            case ast.Assign([ast.Attribute(owner) as target], value) if self._acts(owner):
                self._assign(node, target, self._held(value, frame), frame)
            case ast.Assign([target], value):
                self._assign(node, target, self._value(value, frame), frame)
            case ast.AugAssign(ast.Attribute() as target, sign, value):
                self._add_to_field(node, target, sign, value, frame)
            case ast.AugAssign(target, sign, value):
                total = ast.copy_location(ast.BinOp(target, sign, value), node)
                self._assign(node, target, self._value(total, frame), frame)
            case ast.If(test, body, orelse):
                failures = self._unless(test, frame)
                self._block(body, frame)
                done = [self.emit(program.JUMP, node)] if orelse else []
                self.land(failures)
                self._block(orelse, frame)
                self.land(done)
            case ast.For(ast.Name(name), items, body):
                self.open_loop(self._value(items, frame), frame.registers[name], node)
                self._block(body, frame)
                self.close_loop(node)
            case ast.Break():
                self.leave_loop(node)
            case ast.Return(given):
                result = self._value(given, frame) if given else NoValue(frame.function)
                if frame.result or given:
                    self.hold(result, node, frame.result)
                frame.returns.append(self.emit(program.JUMP, node))
            case ast.Expr(ast.Call(ast.Name("stop"))):
                self.emit(program.STOP, node)
            case ast.Expr(ast.Call() as call) if call in self._syntax.callees:
                self._inline(call, frame, result=0)
            case ast.Expr(value):
                self.hold(self._value(value, frame), node)

    def _assign(
        self, node: ast.stmt, target: ast.expr, value: ast.expr, frame: RegisterFrame
    ) -> None:
        if isinstance(target, ast.Name):
            self.emit(program.SET, node, value, target=frame.registers[target.id], name=target.id)
        else:
            assert isinstance(target, ast.Attribute)
            self._change(node, target, self._value(target.value, frame), value, sign=0)

    def _add_to_field(
        self,
        node: ast.stmt,
        target: ast.Attribute,
        sign: Any,
        value: ast.expr,
        frame: RegisterFrame,
    ) -> None:
        if self._acts(value):
            # As in Python, the field is read before the call that may change it.
            owner = self._held(target.value, frame)
            before = self.hold(ast.Attribute(owner, target.attr, ast.Load()), target)
            total = ast.copy_location(ast.BinOp(before, sign, self._value(value, frame)), node)
            self._change(node, target, owner, total, sign=0)
        else:
            unit, amount = self._value(target.value, frame), self._value(value, frame)
            self._change(node, target, unit, amount, 1 if isinstance(sign, ast.Add) else -1)

    def _change(
        self, node: ast.stmt, target: ast.Attribute, unit: ast.expr, value: ast.expr, sign: int
    ) -> None:
        if target.attr not in self._live:
            advice = f"A stat is fixed. Add {target.attr}_bonus = 0 under [combat.state]."
            if target.attr == "hits":
                advice = "That is the full figure; the hits left are hp."
            raise line_fault(node.lineno, f"{quote(target.attr)} cannot be set", advice)
        both = ast.Tuple([unit, value], ast.Load())
        self.emit(program.CHANGE, node, both, name=target.attr, sign=sign)

    def _unless(self, test: ast.expr, frame: RegisterFrame) -> list[Instruction]:
        """Go on if the test holds. Gives the jumps that are taken if it does not."""
        if isinstance(test, ast.BoolOp) and self._has_steps(test):
            if isinstance(test.op, ast.And):
                return [jump for part in self._grouped(test) for jump in self._unless(part, frame)]
            passed = []
            for part in test.values[:-1]:
                failures = self._unless(part, frame)
                passed.append(self.emit(program.JUMP, part))
                self.land(failures)
            failures = self._unless(test.values[-1], frame)
            self.land(passed)
            return failures
        return [self.emit(program.TEST, test, self._value(test, frame))]

    def _grouped(self, test: ast.BoolOp) -> Iterator[ast.expr]:
        """The operands, with neighbours that draw nothing kept together as one test."""
        for has_steps, group in groupby(test.values, self._has_steps):
            first, *rest = group
            if has_steps or not rest or self._form == "noted":
                yield from (first, *rest)
            else:
                yield ast.copy_location(ast.BoolOp(test.op, [first, *rest]), first)

    def _held(self, node: ast.expr, frame: RegisterFrame) -> Local:
        return self.hold(self._value(node, frame), node)

    def _value(self, node: ast.expr, frame: RegisterFrame) -> ast.expr:
        """Emit the draws and calls in an expression, and give what is left to work out."""
        left = ast.copy_location(self._simplified(node, frame), node)
        return self.hold(left, node) if self._form == "split" and self._reads_state(node) else left

    def _simplified(self, node: Any, frame: RegisterFrame) -> ast.expr:
        match node:
            case ast.Name(name):
                register = frame.find(name) or self._given.get(name)
                if register is None:
                    register = self._given[name] = self.register()
                local = Local(register, name)
                return Living(local) if self._is_army(node) else local
            case ast.Call() if node in self._syntax.callees:
                return Local(self._inline(node, frame, self.register()))
            case ast.Call(ast.Name(name), arguments) if name in DRAWS:
                given = ast.Tuple(self._values(arguments, frame), ast.Load())
                step = self.emit(program.DRAW, node, given, target=self.register(), name=name)
                return Local(step.target)
            case ast.Call(function, arguments):
                return ast.Call(function, self._values(arguments, frame), [])
            case ast.BoolOp() if self._has_steps(node):
                truths = (ast.copy_location(ast.Constant(one), node) for one in (True, False))
                return self._choice(node, *truths, frame=frame)
            case ast.IfExp(test, body, orelse) if self._has_steps(node):
                return self._choice(test, body, orelse, frame=frame)
            case ast.ListComp() | ast.GeneratorExp():
                return self._comprehension(node, frame)
        parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        new = dict(zip(parts, self._values(parts, frame), strict=True))
        rebuilt: ast.expr = copy(node)
        for name, part in ast.iter_fields(node):
            if isinstance(part, list):
                setattr(rebuilt, name, [new.get(one, one) for one in part])
            elif isinstance(part, ast.expr):
                setattr(rebuilt, name, new[part])
        return rebuilt

    def _values(self, nodes: list[ast.expr], frame: RegisterFrame) -> list[ast.expr]:
        """Left to right: a value is held if a later one may change the units that it reads."""
        last = max((index for index, node in enumerate(nodes) if self._acts(node)), default=0)
        return [
            self._held(node, frame) if index < last else self._value(node, frame)
            for index, node in enumerate(nodes)
        ]

    def _choice(self, test: ast.expr, *options: ast.expr, frame: RegisterFrame) -> Local:
        result, (yes, no) = self.register(), options
        failures = self._unless(test, frame)
        self.hold(self._value(yes, frame), yes, result)
        done = self.emit(program.JUMP, test)
        self.land(failures)
        self.hold(self._value(no, frame), no, result)
        self.land([done])
        return Local(result)

    def _comprehension(
        self, node: ast.ListComp | ast.GeneratorExp, frame: RegisterFrame
    ) -> ast.expr:
        in_steps, loops = self._has_steps(node), list[Any]()
        result = self.hold(ast.List([], ast.Load()), node) if in_steps else Local()
        for loop in node.generators:
            assert isinstance(loop.target, ast.Name)
            items, target = self._value(loop.iter, frame), Local(self.register(), loop.target.id)
            frame = RegisterFrame(frame, {target.name: target.register})
            if in_steps:
                self.open_loop(items, target.register, node)
                loops.append([jump for test in loop.ifs for jump in self._unless(test, frame)])
            else:
                loops.append(ast.comprehension(target, items, self._values(loop.ifs, frame), 0))
        element = self._value(node.elt, frame)
        if not in_steps:
            return ast.ListComp(element, loops)
        longer = ast.BinOp(result, ast.Add(), ast.List([element], ast.Load()))
        self.hold(longer, node, result.register)
        for skips in reversed(loops):
            self.land(skips)
            self.close_loop(node)
        return Local(result.register)

    def _inline(self, call: ast.Call, caller: RegisterFrame, result: int) -> int:
        function = self._syntax.callees[call]
        values, own = self._values(call.args, caller), dict.fromkeys(assigned(function.body))
        if self._form == "noted":
            self.emit(program.NOTE, call, ast.Tuple(values, ast.Load()), name=function.name)
        given = {}
        for argument, value, written in zip(function.args.args, values, call.args, strict=True):
            shared = value if isinstance(value, Local) and argument.arg not in own else None
            given[argument.arg] = (shared or self.hold(value, written)).register
        start, first_own = len(self.code), self.size
        others = {name: self.register() for name in own if name not in given}
        if others:
            self.emit(program.CLEAR, call, clears=tuple(others.values()))
        frame = RegisterFrame(
            caller.around(function), given | others, function.body, function.name, result
        )
        outer, self.called_by = self.called_by, self.called_by or self._syntax.source.written(call)
        self._block(function.body, frame)
        self.called_by = outer
        if result:
            self.hold(NoValue(function.name), call, result)
        self.land(frame.returns)
        if result and self._form == "split" and all(map(self._is_pure, self.code[start:])):
            read = {register for step in self.code[start:] for register in step.reads}
            outer_values = (n for n in read if n < first_own or n in self._given.values())
            self._pure_calls[start] = PureCall(len(self.code), tuple(sorted(outer_values)), result)
        return result

    def _is_pure(self, step: Instruction) -> bool:
        if step.kind in (program.DRAW, program.CHANGE, program.STOP):
            return False
        return not (isinstance(step.node, Living) or (step.node and self._reads_state(step.node)))

    def _is_army(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Name) and node.id in ARMIES and node in self._syntax.outside

    def _reads_state(self, node: ast.AST) -> bool:
        return self._is_army(node) or (isinstance(node, ast.Attribute) and node.attr in self._live)

    def _has_steps(self, node: ast.expr) -> bool:
        return any(
            part in self._syntax.callees
            or (isinstance(part, ast.Call) and getattr(part.func, "id", "") in DRAWS)
            or (self._form == "split" and self._reads_state(part))
            for part in ast.walk(node)
        )

    def _acts(self, node: ast.AST) -> bool:
        """Whether working this out may change a unit."""
        if node not in self._acting:
            callees = self._syntax.callees
            self._acting[node] = any(
                (isinstance(part, ast.Attribute) and isinstance(part.ctx, ast.Store))
                or (isinstance(part, ast.Call) and part in callees and self._acts(callees[part]))
                for part in ast.walk(node)
            )
        return self._acting[node]


def _may_be_irrational(node: ast.AST) -> bool:
    match node:
        case ast.BinOp(_, ast.Pow(), exponent):
            return not (isinstance(exponent, ast.Constant) and isinstance(exponent.value, int))
        case ast.Call(ast.Name("sqrt" | "exp" | "log")):
            return True
    return False
