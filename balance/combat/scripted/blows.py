"""One seeded fight under a written rule, blow by blow."""

from contextlib import suppress
from random import Random
from typing import Any

from balance.combat.outcome import Stage, Step
from balance.combat.scripted.arena import ROUND, read_script
from balance.combat.scripted.fights import AT_OPENING, OVER, Played
from balance.combat.scripted.one_path import OnePath
from balance.combat.scripted.players import Player, draws_of
from balance.design.errors import TooLarge
from balance.design.numbers import plural
from balance.design.script.expressions import Registers
from balance.design.script.program import CHANGE, DRAW, Instruction
from balance.design.script.values import HP, ScriptUnit, shown
from balance.engine.budget import Budget
from balance.engine.luck import RealDice
from balance.engine.sampling import SEED

_WORK = 300_000
_MOST_BLOWS, _MOST_DRAWS = 40, 4
_RESULTS = {
    "win": "The attacker wins",
    "loss": "The attacker loses",
    "both_destroyed": "Both are destroyed",
    "undecided": "Undecided",
}


class _Blows:
    """A blow is some draws in a row from one call, and the change that they lead to, if any."""

    def __init__(self, played: Played) -> None:
        self._arena = played.arena
        self.steps: list[Step] = []
        self.rounds = 0
        self._draws: list[Instruction] = []
        self._words: list[str] = []

    def watch(
        self, step: Instruction, registers: Registers, state: list[Any], value: Any, result: Any
    ) -> None:
        if step.kind not in (DRAW, CHANGE) or len(self.steps) > _MOST_BLOWS:
            return
        if self._draws and (step in self._draws or step.called_by != self._draws[-1].called_by):
            self.finish_blow()
        if step.kind == DRAW:
            if len(self._draws) == _MOST_DRAWS:
                self.finish_blow()
            self._draws.append(step)
            self._words.append(f"{step.name}({', '.join(map(shown, value))}) gives {shown(result)}")
        elif says := self._change(step, state, *value):
            self._words.append(says)
            self.finish_blow(step)

    def _change(self, step: Instruction, state: list[Any], unit: ScriptUnit, amount: Any) -> str:
        after = state.copy()
        self._arena.change(after, step, unit, amount)
        place = unit.place + self._arena.offsets[step.name]
        old, new = state[place], after[place]
        if old == new:
            return ""
        if step.name != HP:
            return f"{unit.label}'s {step.name} becomes {shown(new)}"
        left = f"has {new} hp" if new else "is on 0 hp"
        return f"{unit.label} {'gains' if new > old else 'loses'} {abs(new - old)} and {left}"

    def finish_blow(self, change: Instruction | None = None) -> None:
        first = self._draws[0] if self._draws else change
        if first:
            when = f"Round {self.rounds}" if self.rounds else "Opening"
            where = f"line {first.written.lineno}"
            where += f" for {first.called_by}" if first.called_by else ""
            self.steps.append(Step(f"{when}, {where}: {'; '.join(self._words)}"))
        self._draws, self._words = [], []


def blow_by_blow(played: Played) -> Stage:
    arena, budget, blows = played.arena, Budget(_WORK), _Blows(played)
    dice = RealDice(Random(SEED), budget)

    def player(path: str) -> Player | None:
        program = arena.program(path)
        if program is None:
            return None
        return OnePath(arena, path, program, draws_of(program, dice, budget), budget, blows.watch)

    step, position = played.steps(player, budget), played.start
    has_round = read_script(arena.design, ROUND) is not None
    with suppress(TooLarge):
        while position[0] > OVER:
            if position[0] != AT_OPENING:
                blows.rounds += 1
            is_scripted = position[0] == AT_OPENING or has_round
            position = next(iter(step(position)))[0]
            blows.finish_blow()
            if not is_scripted:
                blows.steps.append(Step(f"Round {blows.rounds}: {arena.describe(position[1])}"))
    steps = blows.steps
    if len(steps) > _MOST_BLOWS:
        steps[_MOST_BLOWS:] = [Step("and so on")]
    result = _RESULTS[played.ending(position).result] if position[0] <= OVER else "Still going"
    last = f"{result} after {plural(blows.rounds, 'round')}: {arena.describe(position[1])}"
    return Stage(f"One fight, blow by blow (seed {SEED})", (*steps, Step(last)))
