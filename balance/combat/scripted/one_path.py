"""One play of a script with real dice."""

from collections.abc import Callable
from typing import Any

from balance.combat.scripted.arena import Arena, Names
from balance.combat.scripted.every_path import Exit, Ways
from balance.design.errors import BadInput
from balance.design.script.expressions import UNSET, Registers
from balance.design.script.program import (
    CHANGE,
    CLEAR,
    DRAW,
    END,
    JUMP,
    NEXT,
    SET,
    STOP,
    TEST,
    Instruction,
    Program,
)
from balance.design.script.values import State
from balance.engine.budget import Budget

# Sees each instruction before it takes effect: the registers, the state, its value, what was drawn.
Watcher = Callable[[Instruction, Registers, list[Any], Any, Any], None]


class OnePath:
    def __init__(
        self,
        arena: Arena,
        path: str,
        program: Program,
        ways: Ways,
        budget: Budget,
        watcher: Watcher | None = None,
    ) -> None:
        self._arena, self._path, self._program = arena, path, program
        self._ways, self._budget, self._watcher = ways, budget, watcher

    def __call__(self, start: State, names: Names) -> list[tuple[Exit, Any]]:
        arena, program, watcher = self._arena, self._program, self._watcher
        given = tuple([arena.given(name, start, names) for name in program.given])
        registers = program.registers(tuple(program.given.values()), given, self._budget)
        state: Any = list(start)
        code, place, work = program.code, 0, 5 + (len(start) + len(registers)) / 100
        try:
            while (kind := (step := code[place]).kind) < END:
                place, work = place + 1, work + step.work
                if kind == JUMP:
                    place = step.jump
                    if work > 10_000:
                        self._budget.charge(work)
                        work = 0
                elif kind == NEXT:
                    place = place if step.advance(registers) else step.jump
                elif kind == CLEAR:
                    for register in step.clears:
                        registers[register] = UNSET
                else:
                    value = step.value(registers, state)
                    result = self._ways(step, value)[0][0] if kind == DRAW else value
                    if watcher:
                        watcher(step, registers, state, value, result)
                    if kind in (SET, DRAW):
                        registers[step.target] = result
                    elif kind == CHANGE:
                        arena.change(state, step, *value)
                    elif kind == TEST and not value:
                        place = step.jump
        except BadInput as error:
            raise arena.fault(error, self._path, step.written.lineno, state) from None
        self._budget.charge(work)
        return [((tuple(state), kind == STOP), 1)]
