"""One stack under fire: the states that it can be in, and what one shot does to them."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from gmpy2 import mpq

from balance.design.errors import TooLarge
from balance.systems.d20.battle import D20Battle, D20Stack, Shot, Strengths
from balance.systems.d20.order import Array

MOST_STATES = 600


class Numbers(NamedTuple):
    """An arithmetic: `ratio` makes one of its numbers, and `dtype` holds them in arrays."""

    ratio: Callable[[int, int], Any]
    dtype: Any

    def zeros(self, *shape: int) -> Array:
        return np.full(shape, self.ratio(0, 1), self.dtype)

    def identity(self, size: int) -> Array:
        matrix = self.zeros(size, size)
        matrix.flat[:: size + 1] = self.ratio(1, 1)
        return matrix

    def ratios(self, counts: Array, total: int) -> Array:
        return np.asarray(counts.astype(self.dtype) * self.ratio(1, total))


FLOATS = Numbers(lambda top, bottom: top / bottom, float)
EXACT = Numbers(mpq, object)


class Loss(NamedTuple):
    """The targets of one `kind` whose death leads to the state `after`."""

    kind: int
    targets: int
    after: int


class States(NamedTuple):
    """Fire only moves a stack forward in `strengths`. The last state is destroyed or collapsed."""

    strengths: tuple[Strengths, ...]
    losses: tuple[tuple[Loss, ...], ...]


def states_of(battle: D20Battle, stack: D20Stack) -> States:
    morale = tuple(stack.kinds[kind].morale for kind in stack.kind_of)
    bare = D20Stack((), stack.kind_of, stack.start)
    if found := _states(bare, morale, battle.losses_count):
        return found
    raise TooLarge("A stack has too many states to list.")


@lru_cache(maxsize=512)
def _states(stack: D20Stack, morale: tuple[int, ...], losses_count: bool) -> States | None:
    """Twin units are kept strongest first, so that swapping two is no new state."""
    gone, twins = (0,) * len(stack.start), stack.twins()

    def holds(state: Strengths) -> bool:
        units = zip(state, stack.start, morale, strict=True)
        left = (
            own - full + now if now else -full for now, full, own in units if now or losses_count
        )
        return any(state) and sum(left) >= 0

    places, moves = {stack.start: 0}, []
    listed = [stack.start]
    for state in listed:
        found = []
        for group in twins:
            weakest = {state[place]: place for place in group if state[place]}
            for strength, place in weakest.items():
                after = (*state[:place], strength - 1, *state[place + 1 :])
                targets = strength * [state[twin] for twin in group].count(strength)
                stands = after in places or holds(after)
                if stands and after not in places:
                    places[after] = len(listed)
                    listed.append(after)
                found.append((stack.kind_of[place], targets, after if stands else gone))
        if len(listed) > MOST_STATES:
            return None
        moves.append(found)
    places[gone] = len(listed)
    losses = (tuple(Loss(kind, n, places[after]) for kind, n, after in row) for row in moves)
    return States((*listed, gone), tuple(losses))


def shot_matrix(states: States, chances: list[tuple[Any, Any]], chains: bool, of: Numbers) -> Array:
    """From each state to each, by one shot and all that it passes through.

    `chances` has, for each kind of target, the chance of a kill and that a kill passes through.
    """
    size = len(states.strengths)
    single, whole = of.zeros(size, size), of.zeros(size, size)
    single[-1, -1] = whole[-1, -1] = of.ratio(1, 1)
    free_attack = whole if chains else single
    for state in reversed(range(size - 1)):
        men = sum(states.strengths[state])
        for kind, targets, after in states.losses[state]:
            share, (kills, passes) = of.ratio(targets, men), chances[kind]
            single[state, state] += share * (1 - kills)
            single[state, after] += share * kills
            whole[state, state] += share * (1 - kills)
            whole[state, after] += share * kills * (1 - passes)
            if passes:
                whole[state] += free_attack[after] * (share * kills * passes)
    return whole


def chances_of(shots: tuple[Shot, ...], die: int, of: Numbers) -> list[tuple[Any, Any]]:
    return [(of.ratio(one.hits * one.kills, die * die), of.ratio(one.passes, die)) for one in shots]


class Firing(NamedTuple):
    """One side, ready to solve.

    `volleys` has the shots of each kind in each of its states, and `matrices` what a shot of each
    kind does to the enemy.
    """

    states: States
    volleys: Array
    matrices: list[Array]


def firing(battle: D20Battle, of: Numbers) -> tuple[Firing, Firing]:
    def side(stack: D20Stack, own: States, enemy: States) -> Firing:
        matrices = [
            shot_matrix(enemy, chances_of(kind.shots, battle.die, of), battle.chains, of)
            for kind in stack.kinds
        ]
        return Firing(own, np.array([stack.volleys(one) for one in own.strengths]), matrices)

    first, second = (states_of(battle, stack) for stack in battle.stacks)
    return side(battle.attackers, first, second), side(battle.defenders, second, first)
