"""The next move of many states at once, looked up in tables that are filled as they are met."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from balance.systems.stack.forces import Force
from balance.systems.stack.outcomes import Outcomes
from balance.systems.stack.rounds import (
    ORDINARY_FIRE,
    ROLLED,
    Exchange,
    Pattern,
    Rounds,
    State,
    alteration,
)
from balance.systems.stack.steps import PlannedStep, RoundPoint, RoundStep
from balance.systems.stack.strikes import Floats, HitTables, InArrays, Indexes, grown

# In place of the stage that follows: there is none, or the state must be looked at by itself.
OVER, SINGLY = -1, -2
_UNKNOWN = -3
_CHECKS = frozenset((RoundStep.STALEMATE, RoundStep.RETREAT))

# The place of a state in its batch, a state that may follow it, and the chance.
Branch = tuple[int, State, float]


class Moves(NamedTuple):
    """For each state, the stage that follows, the blow to each side, and the chance of no change.

    A move that is more than two blows has none, and has `branches` for all that changes a force.
    """

    then: Indexes
    on_attackers: Indexes
    on_defenders: Indexes
    stays: Floats
    branches: list[Branch]

    @property
    def has_blows(self) -> NDArray[np.bool_]:
        return self.on_attackers + self.on_defenders > 0

    def part(self, which: Indexes) -> "Moves":
        blows = self.on_attackers[which], self.on_defenders[which]
        return Moves(self.then[which], *blows, self.stays[which], [])

    def joined(self, later: "Moves") -> "Moves":
        branches = [(place + len(self.then), state, p) for place, state, p in later.branches]
        return Moves(
            np.concatenate([self.then, later.then]),
            np.concatenate([self.on_attackers, later.on_attackers]),
            np.concatenate([self.on_defenders, later.on_defenders]),
            np.concatenate([self.stays, later.stays]),
            self.branches + branches,
        )


class MoveTables:
    """Stages are known by their place in `stages`, and forces by their index."""

    def __init__(self, rounds: Rounds) -> None:
        self.rounds, self.outcomes = rounds, Outcomes(rounds, InArrays(1.0, float))
        self.hits = HitTables(rounds.sides[0], rounds), HitTables(rounds.sides[1], rounds)
        self.stages: list[RoundPoint] = []
        self._stage_numbers: dict[RoundPoint, int] = {}
        self._sights = [np.zeros(0, np.intp), np.zeros(0, np.intp)]
        # By stage and both sights: the next stage, and each side's source of blows.
        self._plans: Indexes = np.zeros((0, 0, 0, 3), np.intp)
        # By side: each source's number, its pattern with an enemy, and its blow for each force.
        self._sources: tuple[dict[Pattern | int, int], ...] = ({}, {})
        self._patterns: tuple[list[tuple[Pattern | int, Force]], ...] = ([], [])
        self._blows = [np.zeros((0, 0), np.intp), np.zeros((0, 0), np.intp)]

    def number(self, stage: RoundPoint) -> int:
        if stage not in self._stage_numbers:
            self._stage_numbers[stage] = len(self.stages)
            self.stages.append(stage)
        return self._stage_numbers[stage]

    def state(self, stage: int, attacker: int, defender: int) -> State:
        attackers, defenders = self.rounds.sides
        return self.stages[stage], attackers.forces[attacker], defenders.forces[defender]

    def of(self, stages: Indexes, attackers: Indexes, defenders: Indexes) -> Moves:
        then, attack, defence = self._planned(stages, attackers, defenders).T
        on_defenders = self._fired(0, attack, attackers)
        on_attackers = self._fired(1, defence, defenders)
        stays = self.hits[0].misses[on_attackers] * self.hits[1].misses[on_defenders]
        moves = Moves(then, on_attackers, on_defenders, stays, [])
        silent = ~moves.has_blows & (then != OVER)
        for place in silent.nonzero()[0].tolist():
            self._singly(
                moves, place, self.state(stages[place], attackers[place], defenders[place])
            )
        stays[then == OVER] = 0
        return moves

    def _planned(self, stages: Indexes, *forces: Indexes) -> Indexes:
        for side, states in enumerate(self.rounds.sides):
            if new := [one.sight for one in states.forces[len(self._sights[side]) :]]:
                self._sights[side] = np.concatenate([self._sights[side], new])
        cells = stages, self._sights[0][forces[0]], self._sights[1][forces[1]]
        sizes = (side.sights for side in self.rounds.sides)
        size = self._plans.size
        self._plans = grown(self._plans, len(self.stages), *sizes, 3, fill=_UNKNOWN)
        self.rounds.charge((self._plans.size - size) / 30)
        if (new_cells := (self._plans[(*cells, 0)] == _UNKNOWN).nonzero()[0]).size:
            keys = zip(*(one[new_cells].tolist() for one in cells), strict=True)
            for cell, at in dict(zip(keys, new_cells.tolist(), strict=True)).items():
                self._plans[cell] = self._plan(self.state(stages[at], forces[0][at], forces[1][at]))
        return self._plans[cells]

    def _plan(self, state: State) -> tuple[int, int, int]:
        _, attacker, defender = state
        plan, sides = self.rounds.plan(*state), ((0, attacker, defender), (1, defender, attacker))
        then, sources = SINGLY, list[Pattern | int]((0, 0))
        if plan is None:
            then = SINGLY if self.rounds.battle.attacker.reserve else OVER
        elif found := self._sources_of(plan, sides):
            then, sources = self.number(plan.then), found
        for (side, _, enemy), source in zip(sides, list(sources), strict=True):
            if source not in self._sources[side]:
                self._sources[side][source] = len(self._patterns[side])
                self._patterns[side].append((source, enemy))
        return then, self._sources[0][sources[0]], self._sources[1][sources[1]]

    def _sources_of(
        self, plan: PlannedStep, sides: tuple[tuple[int, Force, Force], ...]
    ) -> list[Pattern | int] | None:
        """For each side, a pattern of fire, or the number of the one blow that its enemy takes."""
        if plan.step in ORDINARY_FIRE:
            patterns = [self.rounds.pattern(plan, *side) for side in sides]
            plain = all(group.spends is None for one in patterns for group in one.groups)
            return [*patterns] if plain else None
        if plan.step in ROLLED or plan.step in _CHECKS:
            return None
        return [self.hits[enemy].number(alteration(plan, enemy)) for enemy in (1, 0)]

    def _fired(self, side: int, sources: Indexes, forces: Indexes) -> Indexes:
        own, patterns = self.rounds.sides[side].forces, self._patterns[side]
        table = self._blows[side] = grown(self._blows[side], len(patterns), len(own), fill=_UNKNOWN)
        if (new := (table[sources, forces] == _UNKNOWN).nonzero()[0]).size:
            for source, force in set(zip(sources[new].tolist(), forces[new].tolist(), strict=True)):
                pattern, enemy = patterns[source]
                if isinstance(pattern, int):
                    table[source] = pattern
                else:
                    salvo = self.rounds.volleys(pattern, side, own[force], enemy)
                    table[source, force] = self.hits[1 - side].number(salvo)
        return table[sources, forces]

    def _singly(self, moves: Moves, place: int, state: State) -> None:
        self.rounds.charge(8)
        _, attacker, defender = state
        move, stays = self.rounds.move(*state), 0.0
        moves.then[place] = self.number(move.then) if move else OVER
        if isinstance(move, Exchange) and move.attack.plain and move.defence.plain:
            moves.on_attackers[place] = taken = self.hits[0].number(move.defence)
            moves.on_defenders[place] = dealt = self.hits[1].number(move.attack)
            stays = self.hits[0].misses[taken] * self.hits[1].misses[dealt]
        elif move:
            for left, struck, chance in self.outcomes.of(move, attacker, defender):
                self.rounds.charge(2)
                if left is attacker and struck is defender:
                    stays += chance
                else:
                    moves.branches.append((place, (move.then, left, struck), chance))
        moves.stays[place] = stays
