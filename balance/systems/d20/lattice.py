"""One whole turn when each side is of one type: the fast path.

Until a side runs out of shots, the two sides' losses are independent, and depend only on how many
shots each has fired, not on their order. After that only one side fires, and the order no longer
matters. So all the firing orders reduce to one table: the chance that a side's shot number i comes
after j of the enemy's.
"""

from functools import lru_cache

import numpy as np

from balance.systems.d20 import order
from balance.systems.d20.attrition import Firing, Numbers
from balance.systems.d20.battle import Initiative
from balance.systems.d20.order import Array

Crossings = tuple[Array, Array, int]


def crossings(replies: Array, defender_shots: int) -> Crossings:
    """How many of these orders have an attacker fire next, and a defender, by the shots so far.

    Both tables are indexed by the attackers' shots and then the defenders'. Last is the total.
    """
    count, shots = replies.shape
    width = defender_shots + 1
    places = (replies + np.arange(shots) * width).ravel()
    attack = np.bincount(places, minlength=shots * width).reshape(shots, width)
    # A defender fires at (i, j) if attacking shot i - 1 is past and shot i is yet to come.
    past = np.vstack([np.full(width, count), attack.cumsum(axis=1)])
    return attack[:, :-1], (past[:-1] - past[1:])[:, :-1], count


@lru_cache(maxsize=1024)
def _remembered(rules: Initiative, bonuses: tuple[int, int], shots: tuple[int, int]) -> Crossings:
    return crossings(order.replies(rules, bonuses, shots), shots[1])


def all_crossings(rules: Initiative, bonuses: tuple[int, int], shots: tuple[int, int]) -> Crossings:
    compute = _remembered if shots[0] * shots[1] <= 2_500 else _remembered.__wrapped__
    return compute(rules, bonuses, shots)


def turn(attackers: Firing, defenders: Firing, crossed: Crossings, of: Numbers) -> Array:
    """The turn's transition matrix, over pairs of an attackers' and a defenders' state."""
    attack, defence = of.ratios(crossed[0], crossed[2]), of.ratios(crossed[1], crossed[2])
    on_defenders, on_attackers = _powers(attackers, of), _powers(defenders, of)
    first = _fires_last(attackers, defenders, attack, defence, on_defenders, on_attackers, of)
    second = _fires_last(defenders, attackers, defence.T, attack.T, on_attackers, on_defenders, of)
    size = len(attackers.volleys) * len(defenders.volleys)
    return np.asarray(first.transpose(1, 2, 0, 3) + second.transpose(2, 1, 3, 0)).reshape(size, -1)


def _powers(side: Firing, of: Numbers) -> Array:
    """What 0, 1, 2 and more of its shots do."""
    powers = [of.identity(len(side.matrices[0]))]
    for _ in range(side.volleys[0, 0]):
        powers.append(powers[-1] @ side.matrices[0])
    return np.array(powers)


def _fires_last(
    own: Firing,
    enemy: Firing,
    own_next: Array,
    enemy_next: Array,
    dealt: Array,
    taken: Array,
    of: Numbers,
) -> Array:
    """The part of the turn in which the enemy runs out of shots and this side then empties its own.

    Its axes are this side's state after and before, then the enemy's before and after.
    """
    shots, enemy_shots = own.volleys[:, 0], enemy.volleys[:, 0]
    size, enemy_size, fired = len(shots), len(enemy_shots), np.arange(len(taken))[:, None, None]
    has_more, just_out = enemy_shots > fired, enemy_shots == fired
    none = of.zeros(len(own_next), 1)
    # By our shots and the enemy's: we fire next, and the enemy has just fired.
    ours, theirs = np.hstack([own_next, none]), np.hstack([none, enemy_next])
    shot = own.matrices[0]
    silencing = shot * (has_more.transpose(0, 2, 1) & ~has_more)
    following = shot * just_out.transpose(0, 2, 1)
    # For each number of shots after which the enemy fell silent, where our shots so far leave it.
    silent = of.zeros(len(taken), enemy_size, enemy_size)
    silent[0] = dealt[0] * just_out[0]
    part = of.zeros(size, size, enemy_size * enemy_size)
    ending: dict[int, list[int]] = {}
    for state, count in enumerate(shots.tolist()):
        ending.setdefault(count, []).append(state)
    for count in range(len(dealt)):
        for state in ending.get(count, ()):
            reach = taken[:, : state + 1, state].T
            part[state, : state + 1] = reach @ silent.reshape(len(taken), -1)
        if count < len(ours):
            entering = silencing * ours[count, :, None, None]
            entering += following * theirs[count, :, None, None]
            silent = silent @ shot + dealt[count] @ entering
    return part.reshape(size, size, enemy_size, enemy_size)


def work(sizes: tuple[int, int], shots: tuple[int, int]) -> int:
    """About how many multiplications a turn takes."""
    (n, m), (i, j) = sizes, (shots[0] + 1, shots[1] + 1)
    return 2 * i * j * (n**3 + m**3) + (i + j) * (n * m) ** 2 // 2
