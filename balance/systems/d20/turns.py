"""The chain of whole turns, in any arithmetic, and what it costs to solve."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from balance.combat.outcome import Ending
from balance.systems.d20 import lattice, order, volleys
from balance.systems.d20.attrition import Firing, Numbers, States, states_of
from balance.systems.d20.battle import D20Battle
from balance.systems.d20.build import opening_initiative
from balance.systems.d20.order import Array, FiringOrder

MOST_PAIRS = 3_000
MOST_SHOTS = 2_000
# What a call to numpy costs, whatever its size, in multiplications.
_CALL = 40_000


def on_lattice(battle: D20Battle) -> bool:
    return battle.only_living_fire and all(len(stack.kinds) == 1 for stack in battle.stacks)


def _shots(battle: D20Battle) -> tuple[int, int]:
    return battle.attackers.most_shots, battle.defenders.most_shots


def _orders(battle: D20Battle, bonuses: tuple[int, int] | None = None) -> list[FiringOrder]:
    return order.orders(battle.initiative, bonuses or opening_initiative(battle), _shots(battle))


def _starts(battle: D20Battle, first: States, second: States) -> dict[tuple[int, int], list[int]]:
    """The states in which a turn can start, by the two sides' initiative."""
    if battle.turns == 1:
        return {opening_initiative(battle): [0]}
    starts: dict[tuple[int, int], list[int]] = {}
    defence = volleys.bonuses(battle, battle.defenders, second)
    for a, attack in enumerate(volleys.bonuses(battle, battle.attackers, first)):
        for d, bonus in enumerate(defence):
            key = (attack, bonus) if battle.rolls_each_turn else opening_initiative(battle)
            starts.setdefault(key, []).append(a * len(second.strengths) + d)
    return starts


def work(battle: D20Battle) -> tuple[float, float]:
    """About how many multiplications a solution takes, and what its calls to numpy add.

    Raises TooLarge if a stack has too many states even to count.
    """
    shots = _shots(battle)
    if sum(shots) > MOST_SHOTS:
        return np.inf, np.inf
    first, second = (states_of(battle, stack) for stack in battle.stacks)
    n, m = len(first.strengths), len(second.strengths)
    if n * m > MOST_PAIRS:
        return np.inf, np.inf
    chains = 1 if battle.rolls_each_turn else len(_orders(battle))
    products = chains * (n * m) ** 2 * (battle.turns or 1)
    if on_lattice(battle):
        calls = chains * (sum(shots) + n + m + n * m // 4 + 10)
        return products + chains * lattice.work((n, m), shots), calls * _CALL
    kinds, calls = max(len(stack.kinds) for stack in battle.stacks), 0
    for bonuses, starts in _starts(battle, first, second).items():
        alone = not battle.rolls_each_turn
        played = (
            chains * sum(shots)
            if alone
            else volleys.shots_played(_orders(battle, bonuses), shots[1])
        )
        # Each shot also passes over the whole array a few times, which costs more than its product.
        products += played * len(starts) * n * m * kinds * (max(n, m) + 12)
        calls += played * kinds
        if calls * _CALL > 1e11:
            return np.inf, np.inf
    return products, calls * _CALL


def matrices(
    battle: D20Battle, sides: tuple[Firing, Firing], of: Numbers
) -> Iterator[tuple[Array, Any]]:
    """The turn's transition matrix; or if initiative is rolled once, one for each order."""
    if battle.rolls_each_turn:
        yield _matrix(battle, sides, None, of), of.ratio(1, 1)
        return
    total = sum(one.pairs for one in _orders(battle))
    for one in _orders(battle):
        yield _matrix(battle, sides, one, of), of.ratio(one.pairs, total)


def _matrix(
    battle: D20Battle, sides: tuple[Firing, Firing], only: FiringOrder | None, of: Numbers
) -> Array:
    shots = _shots(battle)
    if on_lattice(battle):
        if only:
            crossed = lattice.crossings(np.array([only.replies], int), shots[1])
        else:
            crossed = lattice.all_crossings(battle.initiative, opening_initiative(battle), shots)
        return lattice.turn(*sides, crossed, of)
    size = len(sides[0].volleys) * len(sides[1].volleys)
    matrix = of.zeros(size, size)
    for bonuses, starts in _starts(battle, sides[0].states, sides[1].states).items():
        orders = [only] if only else _orders(battle, bonuses)
        matrix[starts] = volleys.turn(battle, sides, np.array(starts), orders, of)
    return matrix


def final_mass(battle: D20Battle, sides: tuple[Firing, Firing], of: Numbers) -> Array:
    """The chance of ending in each pair of states, with the attackers' as rows."""
    n, m = (len(side.volleys) for side in sides)
    fighting = [a * m + d for a in range(n - 1) for d in range(m - 1)]
    ended = of.zeros(n * m)
    for matrix, chance in matrices(battle, sides, of):
        mass = of.zeros(n * m)
        mass[0] = chance
        if battle.turns:
            rows = matrix[fighting]
            for _ in range(battle.turns):
                moved = mass[fighting] @ rows
                mass[fighting] = of.ratio(0, 1)
                mass += moved
        else:
            _absorb(mass, matrix, fighting)
        ended += mass
    return ended.reshape(n, m)


def _absorb(mass: Array, matrix: Array, fighting: list[int]) -> None:
    """States only move forward, so one pass settles them. One that cannot be left is final."""
    for state in fighting:
        if held := mass[state]:
            onward = matrix[state, state + 1 :]
            if leaving := onward.sum():
                mass[state + 1 :] += onward * (held / leaving)
                mass[state] = held * 0


def endings(sides: tuple[Firing, Firing], mass: Array) -> dict[Ending, Any]:
    return {
        Ending(attackers, defenders): chance
        for attackers, row in zip(sides[0].states.strengths, mass.tolist(), strict=True)
        for defenders, chance in zip(sides[1].states.strengths, row, strict=True)
        if chance
    }
