"""One whole turn for any stacks, shot by shot. Orders that begin alike share that work."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from balance.systems.d20.attrition import Firing, Numbers, States
from balance.systems.d20.battle import D20Battle, D20Stack
from balance.systems.d20.order import Array, FiringOrder


def bonuses(battle: D20Battle, stack: D20Stack, states: States) -> list[int]:
    """The stack's initiative in each state in which it still stands."""
    pick = max if battle.best_leads else min
    own = [stack.kinds[kind].initiative for kind in stack.kind_of]
    return [
        pick(bonus for bonus, strength in zip(own, state, strict=True) if strength)
        for state in states.strengths[:-1]
    ]


def shots_played(orders: list[FiringOrder], defender_shots: int) -> int:
    """The shots that `turn` works through."""
    words = ["", *(order.letters(defender_shots) for order in orders)]
    return sum(len(word) - _shared(last, word) for last, word in pairwise(words))


def _shared(first: str, second: str) -> int:
    return next((k for k, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), 0)


def turn(
    battle: D20Battle,
    sides: tuple[Firing, Firing],
    starts: Array,
    orders: list[FiringOrder],
    of: Numbers,
) -> Array:
    """The rows of the transition matrix for some starting states, which share these orders."""
    n, m = (len(side.volleys) for side in sides)
    begun = np.divmod(starts, m)
    mass = of.zeros(n, len(starts), m)
    mass[begun[0], np.arange(len(starts)), begun[1]] = of.ratio(1, 1)
    firers = [list(_firers(battle, side, of)) for side in sides]

    def fire(mass: Array, side: int, shot: int) -> Array:
        after = None
        for matrix, chance, standing in firers[side][shot]:
            if not battle.only_living_fire:
                chance = np.outer(standing[0], chance[begun[side]]) + standing[1][:, None]
            chance = chance.reshape(len(chance), -1)
            moved = mass * (chance.T[None] if side else chance[:, :, None])
            if matrix is not None and side:
                moved = (matrix.T @ moved.reshape(n, -1)).reshape(mass.shape)
            elif matrix is not None:
                moved = (moved.reshape(-1, m) @ matrix).reshape(mass.shape)
            after = moved if after is None else after + moved
        return mass if after is None else after

    total, length = sum(order.pairs for order in orders), len(firers[0]) + len(firers[1])
    words = [(order.letters(len(firers[1])), order.pairs) for order in orders]
    ended, waiting = of.zeros(*mass.shape), [(mass, 0, words)]
    while waiting:
        mass, done, words = waiting.pop()
        if done == length:
            ended += mass * of.ratio(words[0][1], total)
            continue
        for side, letter in enumerate("AD"):
            if branch := [word for word in words if word[0][done] == letter]:
                shot = branch[0][0].count(letter, 0, done)
                waiting.append((fire(mass, side, shot), done + 1, branch))
    return ended.transpose(1, 0, 2).reshape(len(starts), -1)


_Firer = tuple[Array | None, Array, tuple[Array, Array]]


def _firers(battle: D20Battle, side: Firing, of: Numbers) -> Iterator[list[_Firer]]:
    """For each shot of the turn, each kind's matrix and its chance to fire in each state.

    A matrix of None is nobody firing. The last item serves where shots are counted at the start of
    the turn: a stack that has since fallen fires no more.
    """
    ends, totals = side.volleys.cumsum(axis=1), side.volleys.sum(axis=1)
    stands = np.arange(len(totals)) < len(totals) - 1
    up, down, never = (
        of.ratios(mask.astype(int), 1) for mask in (stands, ~stands, np.zeros_like(stands))
    )
    shares = np.array(
        [
            of.ratios(row, max(total, 1))
            for row, total in zip(side.volleys, totals.tolist(), strict=True)
        ]
    )
    for shot in range(totals[0]):
        if battle.fires_in_order:
            chances = of.ratios(((ends - side.volleys <= shot) & (shot < ends)).astype(int), 1)
        else:
            chances = np.where((shot < totals)[:, None], shares, of.ratio(0, 1))
        firers: list[_Firer] = [(None, of.ratios((shot >= totals).astype(int), 1), (up, down))]
        for matrix, chance in zip(side.matrices, chances.T, strict=True):
            if chance.any():
                firers.append((matrix, chance, (up, never)))
        yield firers
