"""One script played on all the rows of an array at once.

A row is a path: where it came from, the state, and a code for each local. An instruction's value
is still worked out by the script's own exact arithmetic, once for each distinct set of inputs.
"""

import ast
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np

from balance.combat.scripted.arena import Arena
from balance.combat.scripted.arrays.memo import Memo
from balance.combat.scripted.arrays.rows import Array, Rows, Unsuited, distinct, joined, spread
from balance.combat.scripted.counters import NEGLIGIBLE
from balance.combat.scripted.players import draws_of
from balance.design.errors import BadInput
from balance.design.script.expressions import UNSET, Living, Registers
from balance.design.script.limits import MAX_STATE
from balance.design.script.operations import as_whole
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
    PureCall,
)
from balance.design.script.values import HP, NO_STATE, NeedsState, ScriptUnit
from balance.engine.budget import Budget
from balance.engine.luck import in_floats

ORIGIN, STATE = 0, 1
_MOST_CELLS = 30_000_000
# The code of a whole number below this is one more than the number.
_OWN_CODES = 1_000
# The work of one instruction on no rows, and how many rows add 1 to that.
_OVERHEAD, _ROWS_PER_WORK = 30, 60
# Arrays are given up if, after this many instructions, they average under this many rows.
_TRIAL, _LEAST_ROWS = 5_000, 40


@lru_cache(maxsize=64)
def _slots(program: Program) -> dict[int, int]:
    """A column for each register. Two share one if they are never needed together."""
    together: dict[int, set[int]] = defaultdict(set)
    for step, following in zip(program.code, [*program.code[1:], program.code[-1]], strict=True):
        registers = {*step.needed, *following.needed, step.target, *step.clears} - {0}
        for register in registers:
            together[register] |= registers
    slots: dict[int, int] = {}
    for register in sorted(together):
        taken = {slots.get(other) for other in together[register]}
        slots[register] = next(slot for slot in count() if slot not in taken)
    return slots


class ArrayScript:
    def __init__(self, arena: Arena, path: str, program: Program, budget: Budget) -> None:
        self._arena, self._path, self._program, self._budget = arena, path, program, budget
        self._ways = draws_of(program, in_floats(budget), budget)
        self._locals = STATE + len(arena.units) * arena.width
        self._columns = {n: self._locals + slot for n, slot in _slots(program).items()}
        self._width = max(self._columns.values(), default=self._locals - 1) + 1
        self._values: list[Any] = [UNSET, *range(_OWN_CODES)]
        self._codes = {value: code for code, value in enumerate(self._values)}
        self._registers = program.registers((), (), budget)
        self._memos: dict[Instruction, Memo] = {}
        self._drawn: dict[Instruction, tuple[list[int], list[float]]] = defaultdict(
            lambda: ([], [])
        )
        self._faulty: Instruction | None = None
        self._instructions = self._rows = 0
        self._trimmed: list[Array] = []
        self.gives_up = True
        self.names = [name for name, n in program.given.items() if n in program.code[0].needed]

    def play(self, starts: Rows, given: dict[str, tuple[list[Any], Array]]) -> tuple[Rows, Array]:
        """The rows after the script, and which of them called stop().

        `starts` has each row's origin and state. For each of `names`, `given` has some values and
        each row's choice among them.
        """
        cells = np.zeros((len(starts.cells), self._width), np.int32)
        cells[:, : self._locals] = starts.cells
        for name, (values, choice) in given.items():
            codes = np.array([self._code(value) for value in values])
            cells[:, self._columns[self._program.given[name]]] = codes[choice]
        waiting: dict[int, list[Rows]] = {0: [Rows(cells, starts.weights)]}
        exits, stops = [Rows(starts.cells[:0], starts.weights[:0])], [np.zeros(0, bool)]
        # Loops jump back from their last instruction, so the lowest place always waits for none.
        while waiting:
            place = min(waiting)
            rows, step = joined(waiting.pop(place)), self._program.code[place]
            if step.kind >= END:
                exits.append(Rows(rows.cells[:, : self._locals], rows.weights))
                stops.append(np.full(len(rows.weights), step.kind == STOP))
                continue
            for onward, part in self._carry_out(step, place, rows):
                waiting.setdefault(onward, []).append(part)
        return joined(exits), np.concatenate(stops)

    def take_trimmed(self) -> list[Array]:
        """The origins of the paths that have been left out since this was last asked."""
        trimmed, self._trimmed = self._trimmed, []
        return trimmed

    def _carry_out(self, step: Instruction, place: int, rows: Rows) -> list[tuple[int, Rows]]:
        if step.kind == JUMP:
            return [(step.jump, rows)]
        self._charge(len(rows.weights))
        cells = rows.cells
        if call := self._program.pure_calls.get(place):
            result = self._each(step, cells, call.reads, lambda r: self._called(place, call, r))
            cells[:, self._columns[call.target]] = result[0]
            return [(call.end, rows)]
        if step.kind == CLEAR:
            cells[:, [self._columns[register] for register in step.clears]] = 0
        elif step.kind == SET:
            cells[:, self._columns[step.target]] = self._worked_out(step, cells)
        elif step.kind == CHANGE:
            self._change(step, cells)
        elif step.kind == DRAW:
            rows = self._thinned(step, rows)
            return [(place + 1, self._draw(step, rows))] if len(rows.weights) else []
        elif step.kind == TEST:
            holds = self._each(step, cells, step.reads, lambda r: [bool(step.value(r, NO_STATE))])
            return _parted(rows, holds[0], place + 1, step.jump)
        elif step.kind == NEXT:
            return self._next(step, place, rows)
        return [(place + 1, rows)]

    def _charge(self, rows: int) -> None:
        self._budget.charge(_OVERHEAD + rows / _ROWS_PER_WORK)
        self._instructions, self._rows = self._instructions + 1, self._rows + rows
        is_narrow = self._instructions > _TRIAL and self._rows < _LEAST_ROWS * self._instructions
        if is_narrow and self.gives_up:
            raise Unsuited

    def _code(self, value: Any) -> int:
        code = self._codes.setdefault(value, len(self._values))
        if code == len(self._values):
            self._values.append(value)
        return code

    def _each(
        self,
        step: Instruction,
        cells: Array,
        reads: Sequence[int],
        work_out: Callable[[Registers], Sequence[int]],
        size: int = 1,
    ) -> Array:
        """`size` whole numbers for each row, from the registers that an instruction reads."""
        if step not in self._memos:
            self._memos[step] = Memo([self._columns[register] for register in reads], size)
        registers, values = self._registers, self._values

        def for_row(codes: tuple[int, ...], row: int) -> Sequence[int]:
            self._budget.charge(4 + step.work)
            for register, code in zip(reads, codes, strict=True):
                registers[register] = values[code]
            try:
                return work_out(registers)
            except NeedsState:
                raise Unsuited from None
            except BadInput as error:
                state, line = cells[row, STATE : self._locals].tolist(), self._faulty or step
                raise self._arena.fault(error, self._path, line.written.lineno, state) from None

        return self._memos[step].look_up(cells, for_row)

    def _called(self, place: int, call: PureCall, registers: Registers) -> list[int]:
        """A function that neither draws nor touches the state is run whole, as one instruction."""
        while place != call.end:
            step = self._faulty = self._program.code[place]
            place = step.carry_out(registers, NO_STATE, place)
            self._budget.charge(step.work)
        self._faulty = None
        return [self._code(registers[call.target])]

    def _worked_out(self, step: Instruction, cells: Array) -> Any:
        node = step.node
        if isinstance(node, Living):
            return self._living(step, cells)
        if isinstance(node, ast.Constant):
            return self._code(node.value)
        if not (isinstance(node, ast.Attribute) and node.attr in self._program.live):
            each = self._each(
                step, cells, step.reads, lambda r: [self._code(step.value(r, NO_STATE))]
            )
            return each[0]

        def column(registers: Registers) -> list[int]:
            owner = self._program.closures.of(node.value)(registers, NO_STATE)
            return [_column(owner, self._arena.offsets[node.attr])]

        numbers = cells[_at(self._each(step, cells, step.reads, column)[0])]
        if numbers.min() >= 0 and numbers.max() < _OWN_CODES:
            return numbers + 1
        found, group = np.unique(numbers, return_inverse=True)
        return np.array([self._code(number) for number in found.tolist()])[group]

    def _living(self, step: Instruction, cells: Array) -> Any:
        armies = cells[:, self._columns[step.reads[0]]]
        alive = cells[:, STATE : self._locals : self._arena.width] > 0
        first, group = distinct(np.column_stack([armies, alive]), range(alive.shape[1] + 1))
        self._budget.charge(len(first) * 3)
        states = cells[first, STATE : self._locals].tolist()
        pairs = zip(armies[first].tolist(), states, strict=True)
        return np.array([self._code(self._values[army].living(s)) for army, s in pairs])[group]

    def _next(self, step: Instruction, place: int, rows: Rows) -> list[tuple[int, Rows]]:
        index = step.reads[1]

        def advanced(registers: Registers) -> tuple[int, int]:
            if not step.advance(registers):
                return 0, 0
            return self._code(registers[step.target]), self._code(registers[index])

        items, indexes = self._each(step, rows.cells, step.reads, advanced, size=2)
        # A row whose loop is over keeps the last item, as in Python.
        np.copyto(rows.cells[:, self._columns[step.target]], items, where=items > 0)
        rows.cells[:, self._columns[index]] = indexes
        return _parted(rows, items, place + 1, step.jump)

    def _change(self, step: Instruction, cells: Array) -> None:
        def change(registers: Registers) -> tuple[int, int, int]:
            unit, amount = step.value(registers, NO_STATE)
            column, most = _column(unit, self._arena.offsets[step.name]), 4 * MAX_STATE
            return self._code(unit), column, max(-most, min(most, as_whole(amount)))

        units, columns, amounts = self._each(step, cells, step.reads, change, size=3)
        where = _at(columns)
        before = cells[where]
        after = before + step.sign * amounts if step.sign else amounts
        if step.name == HP:
            after = np.maximum(after, 0)
            if self._arena.shielded:
                is_attacker = columns < STATE + self._arena.divide
                after = np.where(is_attacker, np.maximum(after, before), after)
            if len(healed := np.flatnonzero(after > before)):
                codes, group = np.unique(units[healed], return_inverse=True)
                hits = np.array([self._values[code].entries["hits"] for code in codes.tolist()])
                after[healed] = np.minimum(after[healed], hits[group])
        if np.abs(after).max() >= MAX_STATE:
            raise Unsuited
        cells[where] = after

    def _thinned(self, step: Instruction, rows: Rows) -> Rows:
        if len(rows.weights) > 8:
            rows = rows.merged([*range(self._locals), *(self._columns[n] for n in step.needed)])
        negligible = rows.weights < NEGLIGIBLE
        if not negligible.any():
            return rows
        self._trimmed.append(rows.cells[negligible, ORIGIN])
        return rows.chosen(np.flatnonzero(~negligible))

    def _draw(self, step: Instruction, rows: Rows) -> Rows:
        codes, chances = self._drawn[step]

        def listed(registers: Registers) -> tuple[int, int]:
            ways = self._ways(step, step.value(registers, NO_STATE))
            self._budget.charge(len(ways))
            codes.extend(self._code(value) for value, _ in ways)
            chances.extend(chance for _, chance in ways)
            return len(codes) - len(ways), len(ways)

        starts, counts = self._each(step, rows.cells, step.reads, listed, size=2)
        if counts.sum() * self._width > _MOST_CELLS:
            self._budget.refuse()
        self._charge(3 * int(counts.sum()) + len(codes))
        picks, cells = spread(starts, counts), np.repeat(rows.cells, counts, axis=0)
        cells[:, self._columns[step.target]] = np.array(codes)[picks]
        return Rows(cells, np.repeat(rows.weights, counts) * np.array(chances)[picks])


def _column(unit: Any, offset: int) -> int:
    if type(unit) is not ScriptUnit:
        raise Unsuited
    return STATE + unit.place + offset


def _at(columns: Array) -> tuple[Any, Any]:
    """The index of one cell in each row."""
    if (columns == columns[0]).all():
        return slice(None), columns[0]
    return np.arange(len(columns)), columns


def _parted(rows: Rows, holds: Array, if_true: int, if_false: int) -> list[tuple[int, Rows]]:
    count = np.count_nonzero(holds)
    if count in (0, len(holds)):
        return [(if_true if count else if_false, rows)]
    fails = holds == 0
    return [
        (if_true, rows.chosen(np.flatnonzero(~fails))),
        (if_false, rows.chosen(np.flatnonzero(fails))),
    ]
