"""Every way that one script can go, from any state.

Most of a script does not depend on the state: it reads stats, draws and does sums. That part is
worked out once for a fight, into forks. A fork is an instruction with the locals still needed
there. It may ask one question of the state, and for each answer it has branches: a chance, some
changes to the units, and the next fork. States then flow through the forks, and merge at each.
"""

from collections.abc import Callable
from heapq import heappop, heappush
from typing import Any, NamedTuple

from balance.combat.scripted.arena import Arena, Names
from balance.design.errors import BadInput
from balance.design.script.expressions import UNSET, Registers
from balance.design.script.program import (
    CHANGE,
    CLEAR,
    DRAW,
    JUMP,
    NEXT,
    SET,
    STOP,
    TEST,
    Instruction,
    Locals,
    Program,
)
from balance.design.script.values import NO_STATE, NeedsState, State
from balance.engine.budget import Budget
from balance.engine.luck import Draw

# The results of a DRAW, given its arguments.
Ways = Callable[[Instruction, tuple[Any, ...]], Draw[Any]]
# The state after a script, and whether it called stop().
Exit = tuple[State, bool]

_UNASKED: Any = object()


class PendingChange:
    """A CHANGE with its unit and amount, or else with the registers to work them out from."""

    __slots__ = ("registers", "step", "value")

    def __init__(self, step: Instruction, value: Any, registers: Registers | None) -> None:
        self.step, self.value, self.registers = step, value, registers


class Fork:
    """`starts` has the chance of each set of locals. They all ask the same of `asking`, if set."""

    __slots__ = ("asking", "branches", "order", "place", "starts")

    def __init__(
        self, place: int, starts: dict[Locals, Any], asking: Registers | None, order: Any
    ) -> None:
        self.place, self.starts, self.asking, self.order = place, starts, asking, order
        self.branches: dict[Any, list[tuple[Any, tuple[PendingChange, ...], Fork]]] = {}


class Halt(NamedTuple):
    """How far a path got without the state."""

    changes: tuple[PendingChange, ...]
    place: int
    locals: Locals
    asks: bool


class EveryPath:
    def __init__(
        self, arena: Arena, path: str, program: Program, ways: Ways, one: Any, budget: Budget
    ) -> None:
        self._arena, self._path, self._program = arena, path, program
        self._ways, self._one, self._budget = ways, one, budget
        self._code = program.code
        needed = program.code[0].needed
        self._outside = [(name, n) for name, n in program.given.items() if n in needed]
        self._entries: dict[Locals, Fork] = {}
        self._forks: dict[tuple[Any, ...], Fork] = {}
        self._changes: dict[tuple[Any, ...], PendingChange] = {}
        self._ended, self._stopped = Fork(0, {}, None, ()), Fork(0, {}, None, ())
        self._made = 0

    def __call__(self, start: State, names: Names) -> list[tuple[Exit, Any]]:
        entry, one, budget = self._entry(start, names), self._one, self._budget
        ended: dict[State, Any] = {}
        stopped: dict[State, Any] = {}
        waiting = {self._ended: ended, self._stopped: stopped, entry: {start: one}}
        queue = [(entry.order, entry)]
        # A longer state takes longer to copy and to look up.
        price = 1 + len(start) / 20
        while queue:
            fork = heappop(queue)[1]
            step, asking, known = self._code[fork.place], fork.asking, fork.branches
            answer = None
            for state, mass in waiting.pop(fork).items():
                if asking:
                    try:
                        answer = step.value(asking, state)
                    except BadInput as error:
                        raise self._fault(error, step, state) from None
                branches = known.get(answer)
                if branches is None:
                    branches = known[answer] = self._branches(fork, answer, state)
                budget.charge(step.work + price * len(branches))
                for weight, changes, following in branches:
                    after = self._changed(state, changes) if changes else state
                    share = mass if weight is one else mass * weight
                    there = waiting.get(following)
                    if there is None:
                        waiting[following] = {after: share}
                        heappush(queue, (following.order, following))
                    elif after in there:
                        there[after] = there[after] + share
                    else:
                        there[after] = share
            if budget.price:
                budget.surcharge(len(there or ()), mass, weight)
        exits = [((state, False), mass) for state, mass in ended.items()]
        return exits + [((state, True), mass) for state, mass in stopped.items()]

    def _entry(self, state: State, names: Names) -> Fork:
        values = tuple([self._arena.given(name, state, names) for name, _ in self._outside])
        if values not in self._entries:
            registers = self._program.registers([n for _, n in self._outside], values, self._budget)
            starts = {self._code[0].keep(registers): self._one}
            self._entries[values] = Fork(0, starts, None, ())
        return self._entries[values]

    def _changed(self, state: State, changes: tuple[PendingChange, ...]) -> State:
        values: Any = list(state)
        work = 0.0
        for change in changes:
            step = change.step
            try:
                unit, amount = change.value or step.value(change.registers or [], values)
                work += 1 if change.value else 1 + step.work
                self._arena.change(values, step, unit, amount)
            except BadInput as error:
                raise self._fault(error, step, values) from None
        self._budget.charge(work)
        return tuple(values)

    def _fault(self, error: BadInput, step: Instruction, state: State) -> BadInput:
        return self._arena.fault(error, self._path, step.written.lineno, state)

    def _registers(self, place: int, values: Locals) -> Registers:
        return self._program.registers(self._code[place].needed, values, self._budget)

    def _branches(
        self, fork: Fork, answer: Any, state: State
    ) -> list[tuple[Any, tuple[PendingChange, ...], Fork]]:
        """Go on through draws until some path changes a unit, asks of the state, or ends."""
        halts: dict[Halt, Any] = {}
        draws: dict[tuple[int, ...], dict[Locals, list[Any]]] = {}

        def follow(place: int, registers: Registers, weight: Any, value: Any = _UNASKED) -> None:
            place, changes, asks, arguments = self._run(place, registers, value, state)
            step = self._code[place]
            if arguments is None or changes:
                halt = Halt(changes, place, step.keep(registers), asks)
                halts[halt] = halts[halt] + weight if halt in halts else weight
            else:
                paths = draws.setdefault(step.moment(place, registers), {})
                kept = step.keep(registers)
                if kept in paths:
                    paths[kept][0] = paths[kept][0] + weight
                else:
                    paths[kept] = [weight, registers, arguments]

        for values, weight in fork.starts.items():
            given = answer if fork.asking else _UNASKED
            follow(fork.place, self._registers(fork.place, values), weight, given)
        while draws and not halts:
            moment = min(draws)
            step = self._code[moment[-1]]
            for weight, registers, arguments in draws.pop(moment).values():
                try:
                    ways = self._ways(step, arguments)
                except BadInput as error:
                    raise self._fault(error, step, state) from None
                self._budget.surcharge(len(ways), weight, ways[0][1])
                for registers[step.target], chance in ways:
                    share = chance if weight is self._one else weight * chance
                    follow(moment[-1] + 1, registers.copy(), share)
        for moment, paths in draws.items():
            halts |= {Halt((), moment[-1], kept, False): path[0] for kept, path in paths.items()}
        return self._joined(halts) or [
            (weight, halt.changes, self._fork(halt)) for halt, weight in halts.items()
        ]

    def _joined(self, halts: dict[Halt, Any]) -> list[tuple[Any, tuple[PendingChange, ...], Fork]]:
        """One fork for all the paths, if they have changed nothing and all ask the same."""
        first = next(iter(halts))
        if len(halts) == 1 or any(h.changes or not h.asks or h.place != first.place for h in halts):
            return []
        step, asking = self._code[first.place], self._registers(first.place, first.locals)
        question = step.inputs(asking)
        if any(step.inputs(self._registers(h.place, h.locals)) != question for h in halts):
            return []
        starts = {halt.locals: weight for halt, weight in halts.items()}
        return [(self._one, (), Fork(first.place, starts, asking, self._order(first, asking)))]

    def _fork(self, halt: Halt) -> Fork:
        kind = self._code[halt.place].kind
        if kind > DRAW:
            return self._stopped if kind == STOP else self._ended
        key = halt.place, halt.locals
        fork = self._forks.get(key)
        if fork is None:
            registers = self._registers(halt.place, halt.locals)
            starts, asking = {halt.locals: self._one}, registers if halt.asks else None
            fork = self._forks[key] = Fork(halt.place, starts, asking, self._order(halt, registers))
            self._budget.charge(5 + len(registers) / 20)
        return fork

    def _order(self, halt: Halt, registers: Registers) -> tuple[Any, ...]:
        self._made += 1
        return self._code[halt.place].moment(halt.place, registers), self._made

    def _run(
        self, place: int, registers: Registers, value: Any, state: State
    ) -> tuple[int, tuple[PendingChange, ...], bool, Any]:
        """Run to a draw, a question or the end. `value` is that of the first instruction, if known.

        Gives the place, the changes on the way, whether it is a question, and a draw's arguments.
        """
        code, work, asks, arguments = self._code, 3 + len(registers) / 50, False, None
        changes: list[PendingChange] = []
        try:
            while True:
                step = code[place]
                kind = step.kind
                work += step.work
                if kind <= TEST or kind == DRAW:
                    if value is _UNASKED:
                        value = step.value(registers, NO_STATE)
                    if kind == DRAW:
                        arguments = value
                        break
                    if kind == SET:
                        registers[step.target] = value
                    place = place + 1 if kind == SET or value else step.jump
                    value = _UNASKED
                elif kind == JUMP:
                    place = step.jump
                    if work > 10_000:
                        self._budget.charge(work)
                        work = 0
                elif kind == NEXT:
                    place = place + 1 if step.advance(registers) else step.jump
                elif kind == CHANGE:
                    changes.append(self._change(place, registers))
                    place += 1
                elif kind == CLEAR:
                    for register in step.clears:
                        registers[register] = UNSET
                    place += 1
                else:
                    break
        except NeedsState:
            asks = True
        except BadInput as error:
            raise self._fault(error, step, self._changed(state, tuple(changes))) from None
        self._budget.charge(work)
        return place, tuple(changes), asks, arguments

    def _change(self, place: int, registers: Registers) -> PendingChange:
        """Equal changes are one object, so that the paths that make them merge."""
        step = self._code[place]
        key = place, step.inputs(registers)
        change = self._changes.get(key)
        if change is None:
            try:
                value = step.value(registers, NO_STATE)
                same = place, None, value
                change = self._changes.setdefault(same, PendingChange(step, value, None))
            except NeedsState:
                change = PendingChange(step, None, registers.copy())
            self._changes[key] = change
        return change
