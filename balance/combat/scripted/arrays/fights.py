"""Whole fights on arrays. They share their rule, their cap and the sizes of their sides."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from balance.combat.scripted.arena import OPENING, ROUND, Arena
from balance.combat.scripted.arrays.rows import Array, Rows, Unsuited, distinct, joined, spread
from balance.combat.scripted.arrays.scripts import ORIGIN, STATE, ArrayScript
from balance.combat.scripted.counters import MOST_ROUNDS
from balance.design.script.compiler import ARMIES
from balance.design.script.limits import MAX_STATE
from balance.design.script.values import ScriptSide, State
from balance.engine.budget import Budget
from balance.engine.chain import absorb

# Playing at most this many states at a time keeps the arrays small.
_BATCH = 8_000
_SIDES = {"attacker": 0, "attackers": 0, "defender": 1, "defenders": 1}


class ArrayFights:
    """`sides` has each fight's attackers and defenders. A row is a fight's number and a state."""

    def __init__(
        self, arena: Arena, sides: Sequence[tuple[ScriptSide, ScriptSide]], budget: Budget
    ) -> None:
        self._arena, self._sides, self._budget = arena, sides, budget
        self._columns = range(STATE + len(arena.units) * arena.width)
        self._armies = [_numbered([pair[side] for pair in sides]) for side in (0, 1)]
        self.trimmed = np.zeros(len(sides), bool)
        self._scripts = {
            path: ArrayScript(arena, path, program, budget)
            for path in (OPENING, ROUND)
            if (program := arena.program(path, "split"))
        }

    def endings(self, starts: Sequence[State], cap: int) -> Rows:
        ends, rows = self._through(starts, cap)
        ends.append(self.to_the_end(rows) if len(rows.weights) and not cap else rows)
        return self.merged(joined(ends))

    def run_out(self, starts: Sequence[State]) -> tuple[Rows, set[int]]:
        """Plays round after round until no path is likely enough to follow, as endless states need.

        Gives the endings, and the fights that are still going on, whose endings are of no use.
        """
        self.keep_to_arrays()
        ends, rows = self._through(starts, MOST_ROUNDS)
        return self.merged(joined(ends)), set(rows.cells[:, ORIGIN].tolist())

    def keep_to_arrays(self) -> None:
        """However few the rows become, as they do while fights run out."""
        for script in self._scripts.values():
            script.gives_up = False

    def _through(self, starts: Sequence[State], last: int) -> tuple[list[Rows], Rows]:
        """The rows that are over by the end of a round, and those that are not."""
        if max(max(map(abs, start)) for start in starts) >= MAX_STATE:
            raise Unsuited
        cells = np.array([(number, *start) for number, start in enumerate(starts)], np.int32)
        rows, ends = Rows(cells, np.ones(len(starts))), []
        for turn in range(0 if OPENING in self._scripts else 1, last + 1):
            if len(rows.weights):
                rows, over = self.played(ROUND if turn else OPENING, rows, turn)
                ends.append(rows.chosen(np.flatnonzero(over)))
                rows = self.merged(rows.chosen(np.flatnonzero(~over)))
        return ends, rows

    def wins(self, endings: Rows) -> Array:
        """Each fight's chance that the attackers win."""
        attackers, defenders = self.standing(endings.cells)
        won = endings.chosen(np.flatnonzero(attackers & ~defenders))
        size = len(self._sides)
        chances = np.bincount(won.cells[:, ORIGIN], won.weights, size)
        ways = np.bincount(won.cells[:, ORIGIN], minlength=size)
        always = ways == np.bincount(endings.cells[:, ORIGIN], minlength=size)
        # Rounding must not turn a near-certainty into a certainty, or the reverse.
        is_certain = (always | (ways == 0)) & ~self.trimmed
        return np.where(is_certain, always, chances.clip(5e-324, 1 - 2**-53))

    def merged(self, rows: Rows) -> Rows:
        return rows.merged(self._columns) if len(rows.weights) else rows

    def standing(self, cells: Array) -> tuple[Any, Any]:
        width, divide = self._arena.width, STATE + self._arena.divide
        return cells[:, STATE:divide:width].any(axis=1), cells[:, divide::width].any(axis=1)

    def played(
        self, path: str, rows: Rows, turn: int, origins: Array | None = None
    ) -> tuple[Rows, Array]:
        """The rows after a script, and which are over. `origins` replace the fights' numbers."""
        script = self._scripts[path]
        given = {name: self.given(name, rows.cells, turn) for name in script.names}
        fights = rows.cells[:, ORIGIN]
        if origins is not None:
            rows = Rows(np.column_stack([origins, rows.cells[:, STATE:]]), rows.weights)
        after, stopped = script.play(rows, given)
        for lost in script.take_trimmed():
            self.trimmed[lost if origins is None else fights[lost]] = True
        attackers, defenders = self.standing(after.cells)
        return after, stopped | ~(attackers & defenders)

    def given(self, name: str, cells: Array, turn: int) -> tuple[list[Any], Array]:
        if name not in _SIDES:
            return [self._arena.given(name, (), {"turn": turn})], np.zeros(len(cells), np.intp)
        armies, army_of_fight = self._armies[_SIDES[name]]
        choice = army_of_fight[cells[:, ORIGIN]]
        if name in ARMIES:
            return armies, choice
        alive = np.column_stack([choice, cells[:, STATE :: self._arena.width] > 0])
        first, group = distinct(alive, range(alive.shape[1]))
        pairs = zip(choice[first].tolist(), cells[first, STATE:].tolist(), strict=True)
        return [armies[army].living(state)[0] for army, state in pairs], group

    def to_the_end(self, starts: Rows) -> Rows:
        """Plays one round from each state that can be reached, and then solves the chain."""
        # Each state is a row with one more column: whether the fight is over.
        states = np.column_stack([starts.cells, np.zeros(len(starts.cells), np.int32)])
        moves, fresh = [], np.arange(len(states))
        while len(fresh):
            origins, reached, chances = self._rounds(states, fresh)
            known = len(states)
            states, numbers = self._joined(states, reached)
            moves.append((origins, numbers, chances))
            fresh = known + np.flatnonzero(states[known:, -1] == 0)
        mass = np.zeros(len(states))
        mass[: len(starts.weights)] = starts.weights
        before, onward, chances = map(np.concatenate, zip(*moves, strict=True))
        final = _settled(mass, before, onward, chances, self._budget)
        return Rows(states[final, :-1], mass[final])

    def _joined(self, states: Array, reached: Array) -> tuple[Array, Array]:
        """The states with any new ones after them, and the number of each that was reached."""
        known, both = len(states), np.concatenate([states, reached])
        self._budget.charge(100 + len(both) / 8)
        first, group = distinct(both, range(both.shape[1]))
        numbers = np.full(len(first), -1)
        numbers[group[:known]] = np.arange(known)
        new = np.flatnonzero(numbers < 0)
        numbers[new] = np.arange(known, known + len(new))
        return np.concatenate([states, both[first[new]]]), numbers[group[known:]]

    def _rounds(self, states: Array, numbers: Array) -> tuple[Array, ...]:
        batches = np.array_split(numbers, -(-len(numbers) // _BATCH))
        played = (self._round(states, batch) for batch in batches)
        return tuple(map(np.concatenate, zip(*played, strict=True)))

    def _round(self, states: Array, numbers: Array) -> tuple[Array, Array, Array]:
        """Each move from some states: the number of its state, where it leads, and its chance."""
        rows = Rows(states[numbers, :-1], np.ones(len(numbers)))
        after, over = self.played(ROUND, rows, 1, np.arange(len(numbers)))
        self._budget.charge(len(over) / 10)
        reached = np.column_stack([after.cells, over])
        origins = numbers[after.cells[:, ORIGIN]]
        reached[:, ORIGIN] = states[origins, ORIGIN]
        return origins, reached, after.weights


def _numbered(armies: list[ScriptSide]) -> tuple[list[ScriptSide], Array]:
    numbers = {army: number for number, army in enumerate(dict.fromkeys(armies))}
    return list(numbers), np.array([numbers[army] for army in armies])


def _settled(mass: Array, before: Array, after: Array, chances: Array, budget: Budget) -> Array:
    """Moves the mass on to the states where it stays, and gives their numbers.

    States are emptied a layer at a time. What lies on or past a cycle is left to the engine.
    """
    moving = np.flatnonzero((before != after) & (chances > 0))
    moving = moving[np.argsort(before[moving], kind="stable")]
    before, after, chances, size = before[moving], after[moving], chances[moving], len(mass)
    chances /= np.bincount(before, chances, size)[before]
    counts, unfed = np.bincount(before, minlength=size), np.bincount(after, minlength=size)
    starts = np.cumsum(counts) - counts
    layer = np.flatnonzero((unfed == 0) & (counts > 0))
    while len(layer):
        edges = spread(starts[layer], counts[layer])
        budget.charge(40 + len(edges) / 20)
        targets = after[edges]
        np.add.at(mass, targets, mass[before[edges]] * chances[edges])
        np.subtract.at(unfed, targets, 1)
        mass[layer] = 0
        layer = np.unique(targets[(unfed[targets] == 0) & (counts[targets] > 0)])
    held = np.flatnonzero((mass > 0) & (counts > 0))
    entering = list(zip(held.tolist(), mass[held].tolist(), strict=True))
    mass[held] = 0

    def step(state: int) -> list[tuple[int, float]]:
        if state < 0:
            return entering
        own = slice(starts[state], starts[state] + counts[state])
        return list(zip(after[own].tolist(), chances[own].tolist(), strict=True))

    if entering:
        for state, weight in absorb(-1, step, 1.0, budget).items():
            mass[state] += weight
    return np.flatnonzero(mass)
