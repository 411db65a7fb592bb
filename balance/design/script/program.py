"""A compiled script: a flat list of instructions, and the locals that are still needed at each."""

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, NamedTuple

from balance.design.script.expressions import BUDGET, UNSET, Closures, Evaluate, Registers, work_of

# What an instruction does with its value. Plain numbers, as the solver's inner loop compares them.
SET, TEST, NEXT, JUMP, CLEAR, CHANGE, DRAW, NOTE, END, STOP = range(10)

Locals = tuple[Any, ...]


@dataclass(eq=False, slots=True)
class Instruction:
    """One step. `value` works out `node` from the registers in `reads`.

    SET    puts the value in `target`.
    TEST   goes to `jump` unless the value is true.
    NEXT   puts the next item of a loop in `target`, or goes to `jump`. It reads items and index.
    CLEAR  empties the registers in `clears`, as a function is entered.
    CHANGE sets the live field `name`, or adds to it by `sign`. The value is a unit and an amount.
    DRAW   puts the draw `name` in `target`. The value is its arguments.
    NOTE   marks a call of the script's own function, for the working.

    `written` is the part of the script that it carries out, and `loops` has the place and the
    index register of each loop round it. `called_by` is the call that it belongs to, as typed.
    """

    kind: int
    written: Any
    loops: tuple[tuple[int, int], ...]
    called_by: str
    node: ast.expr | None = None
    reads: tuple[int, ...] = ()
    target: int = 0
    jump: int = 0
    name: str = ""
    sign: int = 0
    clears: tuple[int, ...] = ()
    needed: tuple[int, ...] = ()
    work: float = 0.3
    value: Evaluate = field(init=False)
    keep: Callable[[Registers], Locals] = field(init=False)
    inputs: Callable[[Registers], Locals] = field(init=False)

    def advance(self, registers: Registers) -> bool:
        """Carry out a NEXT, and tell whether the loop goes on."""
        items, index = self.reads
        if registers[index] >= len(registers[items]):
            return False
        registers[self.target] = registers[items][registers[index]]
        registers[index] += 1
        return True

    def carry_out(self, registers: Registers, state: Any, place: int) -> int:
        """Carry out an instruction that touches only locals, and give the place of the next."""
        kind = self.kind
        if kind == SET:
            registers[self.target] = self.value(registers, state)
        elif kind == TEST:
            return place + 1 if self.value(registers, state) else self.jump
        elif kind == CLEAR:
            for register in self.clears:
                registers[register] = UNSET
        elif kind == JUMP or not self.advance(registers):
            return self.jump
        return place + 1

    def moment(self, place: int, registers: Registers) -> tuple[int, ...]:
        """A key that grows along every path, so that paths can wait for each other and merge."""
        return (*[n for head, index in self.loops for n in (head, registers[index])], place)


class PureCall(NamedTuple):
    """The body of a function that neither draws nor names the state. It runs up to `end`."""

    end: int
    reads: tuple[int, ...]
    target: int


class Program:
    """`given` has the register of each name from outside. `live` is hp and the state variables."""

    def __init__(
        self,
        code: Sequence[Instruction],
        size: int,
        given: Mapping[str, int],
        live: tuple[str, ...],
        irrational: bool,
        pure_calls: Mapping[int, PureCall],
    ) -> None:
        self.code, self.size, self.given = code, size, given
        self.live, self.irrational, self.pure_calls = live, irrational, pure_calls
        self.closures = Closures(live, snaps=irrational)
        for step, needed in zip(code, _needed(code), strict=True):
            step.needed = tuple(n for n in range(needed.bit_length()) if needed >> n & 1)
            step.keep, step.inputs = _picker(step.needed), _picker(step.reads)
            if step.node is not None:
                step.value, step.work = self.closures.of(step.node), 0.3 + work_of(step.node)

    def registers(self, which: Sequence[int], values: Locals, budget: Any) -> Registers:
        registers = [UNSET] * self.size
        registers[BUDGET] = budget
        for register, value in zip(which, values, strict=True):
            registers[register] = value
        return registers


def _picker(registers: tuple[int, ...]) -> Callable[[Registers], Locals]:
    if len(registers) > 1:
        return itemgetter(*registers)
    if not registers:
        return lambda values: ()
    only = registers[0]
    return lambda values: (values[only],)


def _bits(registers: Sequence[int]) -> int:
    return sum(1 << register for register in set(registers))


def _needed(code: Sequence[Instruction]) -> list[int]:
    """For each instruction, the set of registers that may yet be read, as bits."""
    reads = [_bits([*step.reads, *(index for _, index in step.loops)]) for step in code]
    needed, changed = [0] * (len(code) + 1), True
    while changed:
        changed = False
        for place in reversed(range(len(code))):
            step = code[place]
            later = 0 if step.kind in (JUMP, END, STOP) else needed[place + 1]
            later &= ~_bits([step.target, *step.clears])
            if step.kind in (TEST, NEXT, JUMP):
                later |= needed[step.jump]
            if later | reads[place] != needed[place]:
                needed[place], changed = later | reads[place], True
    return needed[:-1]
