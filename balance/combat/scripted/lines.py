"""The working of a written rule: one round line by line, and one fight blow by blow."""

import ast
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import Any

from balance.combat.fight import Fight
from balance.combat.outcome import Stage, Step
from balance.combat.scripted.arena import OPENING, ROUND
from balance.combat.scripted.blows import blow_by_blow
from balance.combat.scripted.every_path import Exit
from balance.combat.scripted.fights import AT_OPENING, Played, ScriptedFight
from balance.combat.scripted.one_path import OnePath
from balance.combat.scripted.players import draws_of
from balance.combat.scripted.wording import Wording, chances, share
from balance.design.design import Design
from balance.design.errors import BadInput, TooLarge
from balance.design.numbers import number, public
from balance.design.script import parse
from balance.design.script.expressions import Local, Registers
from balance.design.script.operations import NUMBERS
from balance.design.script.program import (
    CHANGE,
    DRAW,
    END,
    NOTE,
    SET,
    STOP,
    TEST,
    Instruction,
    Locals,
    Program,
)
from balance.design.script.syntax import DRAWS
from balance.design.script.values import State
from balance.engine.budget import Budget
from balance.engine.luck import RealDice, in_floats
from balance.engine.sampling import SEED

_WORK, _SAMPLED_WORK, _PLAYS = 60_000, 1_000_000, 200
_MOST_LINES, _MOST_FORMS, _MOST_STATES = 150, 3, 6


@dataclass
class _Observed:
    """What one instruction did over all paths. A weight is how often, in one play of the script."""

    forms: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    values: defaultdict[Any, float] = field(default_factory=lambda: defaultdict(float))
    paths: dict[str, None] = field(default_factory=dict)


class _Lines:
    """Follows every path of one script an instruction at a time, and notes what each line does."""

    def __init__(self, played: Played, wording: Wording, path: str, program: Program) -> None:
        self._arena, self._wording, self._path, self._program = played.arena, wording, path, program
        self._names = partial(played.names, AT_OPENING if path == OPENING else 1)
        self._source = parse(played.arena.design.values[path]).source
        self._seen: dict[Instruction, _Observed] = defaultdict(_Observed)
        self.plays = 0

    def exits(self, starts: dict[State, float]) -> dict[Exit, float]:
        try:
            return self._every_path(starts)
        except TooLarge:
            self._seen.clear()
            return self._some_paths(starts)

    def _every_path(self, starts: dict[State, float]) -> dict[Exit, float]:
        program, budget = self._program, Budget(_WORK)
        ways, exits = draws_of(program, in_floats(budget), budget), defaultdict[Exit, float](float)
        waiting: dict[tuple[int, ...], dict[tuple[Locals, State], float]] = {}

        def send(place: int, registers: Registers, state: State, weight: float) -> None:
            step = program.code[place]
            budget.charge(step.work + (len(state) + len(registers)) / 50)
            paths = waiting.setdefault(step.moment(place, registers), defaultdict(float))
            paths[step.keep(registers), state] += weight

        for state, weight in starts.items():
            names = self._names(state)
            given = tuple(self._arena.given(name, state, names) for name in program.given)
            send(0, program.registers([*program.given.values()], given, budget), state, weight)
        while waiting:
            moment = min(waiting)
            place, step = moment[-1], program.code[moment[-1]]
            for (kept, state), weight in waiting.pop(moment).items():
                if step.kind >= END:
                    exits[state, step.kind == STOP] += weight
                    continue
                registers = program.registers(step.needed, kept, budget)
                try:
                    value: Any = step.value(registers, state) if step.node else None
                    results = ways(step, value) if step.kind == DRAW else [(value, 1.0)]
                    for result, chance in results if step.node else ():
                        self._note(step, registers, state, value, result, weight * chance)
                    for result, chance in results:
                        onward, after = self._carried_out(place, registers, state, result)
                        send(onward, registers, after, weight * chance)
                except BadInput as error:
                    raise self._arena.fault(error, self._path, step.written.lineno, state) from None
        return exits

    def _carried_out(
        self, place: int, registers: Registers, state: State, result: Any
    ) -> tuple[int, State]:
        step = self._program.code[place]
        if step.kind == DRAW:
            registers[step.target] = result
        elif step.kind == CHANGE:
            values = list(state)
            self._arena.change(values, step, *result)
            state = tuple(values)
        elif step.kind != NOTE:
            return step.carry_out(registers, state, place), state
        return place + 1, state

    def _some_paths(self, starts: dict[State, float]) -> dict[Exit, float]:
        budget, random, exits = Budget(_SAMPLED_WORK), Random(SEED), Counter[Exit]()
        ways = draws_of(self._program, RealDice(random, budget), budget)
        play = OnePath(self._arena, self._path, self._program, ways, budget, self._note)
        while self.plays < _PLAYS and budget.left > _SAMPLED_WORK * 0.95:
            (start,) = random.choices(list(starts), list(starts.values()))
            exits[play(start, self._names(start))[0][0]] += 1
            self.plays += 1
        each = sum(starts.values()) / self.plays
        for seen in self._seen.values():
            for weights in (seen.forms, seen.values):
                weights.update({key: weight * each for key, weight in weights.items()})
        return {end: times * each for end, times in exits.items()}

    def _note(
        self,
        step: Instruction,
        registers: Registers,
        state: Any,
        value: Any,
        result: Any,
        weight: float = 1.0,
    ) -> None:
        if not _is_worth_a_line(step):
            return
        seen = self._seen[step]
        # Past a few forms only the values are shown, and wording them is slow.
        if len(seen.forms) <= _MOST_FORMS:
            self._wording.paths = seen.paths
            self._wording.note_paths(self._program, step, registers, state)
            self._wording.paths = {}
            seen.forms[self._wording.says(self._program, step, registers, state, value)] += weight
        shown = result[1] if step.kind == CHANGE else bool(result) if step.kind == TEST else result
        seen.values[shown] += weight

    def steps(self) -> tuple[Step, ...]:
        steps, before = [], 1.0
        for step in (step for step in self._program.code if step in self._seen):
            times = round(sum(self._seen[step].values.values()), 9)
            steps.append(self._step(step, _how_often(step, times) if times != before else ""))
            before = times
        if len(steps) > _MOST_LINES:
            steps[_MOST_LINES:] = [Step(f"and {len(steps) - _MOST_LINES:,} more steps")]
        return tuple(steps)

    def _step(self, step: Instruction, how_often: str) -> Step:
        seen, typed = self._seen[step], self._source.written(step.written)
        says, only = _summary(step, seen, typed), next(iter(seen.values))
        if step.kind == SET and isinstance(getattr(step.written, "value", None), ast.Tuple):
            says = f"{step.name} is {says}"
        is_figure = step.kind != TEST and len(seen.values) == 1 and type(only) in NUMBERS - {bool}
        line = f"Line {step.written.lineno}: {typed} → {says}{how_often}"
        return Step(line, public(only) if is_figure else None, tuple(seen.paths))


def _summary(step: Instruction, seen: _Observed, typed: str) -> str:
    forms = list(seen.forms)
    are_many = len(forms) > _MOST_FORMS
    if step.kind == DRAW:
        drawn = f"{forms[0]} and the like" if are_many else " or ".join(forms)
        return chances(seen.values) if drawn == typed else f"{drawn} gives {chances(seen.values)}"
    if step.kind == TEST and len(forms) > 1:
        if len(seen.values) == 1:
            return "always true" if True in seen.values else "never true"
        return f"true {share(seen.values[True] / sum(seen.values.values()))} of the time"
    if not are_many:
        return "; or ".join(forms)
    if step.kind == NOTE or len(seen.values) == 1:
        return f"{forms[0]}, and the like"
    return chances(seen.values) + ("" if _passes_on(step) else f"; as in {forms[0]}")


def _passes_on(step: Instruction) -> bool:
    """Whether its value is only what a draw or a call has just given."""
    return isinstance(step.node, Local) and not step.node.name


def _is_worth_a_line(step: Instruction) -> bool:
    if step.kind == SET and step.name:
        value = step.written.value
        parts = value.elts if isinstance(value, ast.Tuple) else [value]
        return not all(getattr(getattr(part, "func", 0), "id", "") in DRAWS for part in parts)
    if step.kind == SET:
        return isinstance(step.written, ast.Return) and not _passes_on(step)
    return not (step.kind == TEST and _passes_on(step))


def _how_often(step: Instruction, times: float) -> str:
    """It is said only where it changes."""
    if not step.loops:
        return f" (reached {share(times)} of the time)" if times != 1 else ""
    return " (once)" if times == 1 else f" ({number(times, 2)} times on average)"


def working(design: Design, fight: Fight) -> tuple[Stage, ...]:
    """It records no reads but those of the scripts and the starting hits: `solve` does that."""
    wording = Wording(design)
    return stages_of(ScriptedFight(design, fight, wording.read), wording)


def stages_of(played: Played, wording: Wording) -> tuple[Stage, ...]:
    """The fight's arena must read its values through `wording.read`."""
    arena, stages = played.arena, []
    arena.label_units()
    starts = {played.start[1]: 1.0}
    for path, name in ((OPENING, "the opening"), (ROUND, "round 1")):
        program = arena.program(path, "noted")
        if program is None or not starts:
            continue
        lines = _Lines(played, wording, path, program)
        exits = lines.exits(starts)
        how = f" (sampled from {lines.plays:,} plays)" if lines.plays else ""
        stages.append(Stage(f"{name.capitalize()}, line by line{how}", lines.steps()))
        stages.append(Stage(f"After {name}{how}", _states(played, exits)))
        starts = {
            state: weight
            for (state, stopped), weight in exits.items()
            if not (stopped or arena.is_decided(state))
        }
    return (*stages, blow_by_blow(played))


def _states(played: Played, exits: dict[Exit, float]) -> tuple[Step, ...]:
    likeliest = sorted(exits.items(), key=lambda pair: -pair[1])
    shown = likeliest if len(likeliest) <= _MOST_STATES + 1 else likeliest[:_MOST_STATES]
    steps = [
        Step(f"{share(weight)}: {played.arena.describe(state)}{', stopped' if stopped else ''}")
        for (state, stopped), weight in shown
    ]
    if rest := likeliest[len(shown) :]:
        steps.append(Step(f"{share(sum(weight for _, weight in rest))}: {len(rest):,} others"))
    return tuple(steps)
