"""The compiler's bookkeeping: registers, names in scope, jumps and open loops."""

import ast
from dataclasses import dataclass, field
from typing import Any

from balance.design.script import program
from balance.design.script.expressions import Items, Local, registers_read
from balance.design.script.limits import MAX_INSTRUCTIONS
from balance.design.script.program import Instruction
from balance.design.script.source import line_fault


@dataclass
class RegisterFrame:
    """The registers of the script, of one call, or of a comprehension."""

    outer: "RegisterFrame | None"
    registers: dict[str, int]
    body: list[ast.stmt] = field(default_factory=list)
    function: str = ""
    result: int = 0
    returns: list[Instruction] = field(default_factory=list)

    def find(self, name: str) -> int | None:
        return self.registers.get(name) or (self.outer.find(name) if self.outer else None)

    def around(self, function: ast.FunctionDef) -> "RegisterFrame":
        return self if function in self.body or not self.outer else self.outer.around(function)


class Emitter:
    """The instructions so far, and the loops that are open."""

    def __init__(self) -> None:
        self.code: list[Instruction] = []
        self.size = 1
        self.called_by = ""
        self._loops: tuple[tuple[int, int], ...] = ()
        self._exits: list[list[Instruction]] = []

    def register(self) -> int:
        self.size += 1
        return self.size - 1

    def emit(self, kind: int, written: Any, node: Any = None, **parts: Any) -> Instruction:
        if len(self.code) >= MAX_INSTRUCTIONS or self.size >= MAX_INSTRUCTIONS:
            cause = (
                f"the script comes to over {MAX_INSTRUCTIONS:,} steps with its calls written out"
            )
            raise line_fault(written.lineno, cause, "Use a loop in place of repeated calls.")
        parts.setdefault("reads", registers_read(node) if node else ())
        self.code.append(Instruction(kind, written, self._loops, self.called_by, node, **parts))
        return self.code[-1]

    def hold(self, value: ast.expr, written: ast.AST, target: int = 0) -> Local:
        """Work a value out now, and give what stands for it from here on."""
        target = target or self.register()
        self.emit(program.SET, written, value, target=target)
        return ast.copy_location(Local(target), written)

    def land(self, jumps: list[Instruction]) -> None:
        for jump in jumps:
            jump.jump = len(self.code)

    def open_loop(self, items: ast.expr, target: int, written: ast.AST) -> None:
        held, index = self.hold(Items(items), written), self.hold(ast.Constant(0), written)
        self._loops += ((len(self.code), index.register),)
        reads = held.register, index.register
        self._exits.append([self.emit(program.NEXT, written, target=target, reads=reads)])

    def leave_loop(self, written: ast.AST) -> None:
        self._exits[-1].append(self.emit(program.JUMP, written))

    def close_loop(self, written: ast.AST) -> None:
        self.emit(program.JUMP, written, jump=self._loops[-1][0])
        self._loops = self._loops[:-1]
        self.land(self._exits.pop())
