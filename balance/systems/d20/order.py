"""Initiative: who shoots first, and how the two sides' shots interleave.

A side that rolled r fires its kth shot at time k / r, and the higher roll wins a dead heat.
"""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from balance.systems.d20.battle import Initiative

Array = NDArray[Any]


class FiringOrder(NamedTuple):
    """One firing order, and the number of pairs of rolls that give it.

    `replies` has the defenders' shots before each of the attackers'.
    """

    replies: tuple[int, ...]
    pairs: int

    def letters(self, defender_shots: int) -> str:
        """
        >>> FiringOrder((0, 0, 1), 1).letters(2)
        'AADAD'
        """
        edges = zip((0, *self.replies), (*self.replies, defender_shots), strict=True)
        return "A".join("D" * (after - before) for before, after in edges)


def leads(rules: Initiative, attack: Any, defence: Any) -> Any:
    """Whether the attackers shoot first, for rolls or arrays of rolls."""
    return attack >= defence if rules.tie == "attacker" else attack > defence


def replies_before(rules: Initiative, attack: Any, defence: Any, shot: Any) -> Any:
    """The defenders' shots that come before the attackers' `shot`, which counts from 0."""
    # Whoever leads wins a dead heat. Unless shots are evenly spread, both sides start at time 0.
    dead_heat = np.where(leads(rules, attack, defence), 1, 0)
    if rules.even:
        return ((shot + 1) * defence - dead_heat) // attack
    return (shot * defence - dead_heat) // attack + 1


def firing_order(rules: Initiative, attack: int, defence: int, shots: int) -> str:
    """The first shots after these rolls, while neither side has run out.

    >>> firing_order(Initiative(20, "defender", even=True), 13, 5, 18)
    'AADAAADAADAAADAAAD'
    """
    replies = replies_before(rules, attack, defence, np.arange(shots)).clip(max=shots).tolist()
    return FiringOrder(tuple(replies), 1).letters(shots)[:shots]


@lru_cache(maxsize=256)
def rolls(rules: Initiative, attack: int, defence: int) -> tuple[Array, Array]:
    """Every pair of rolls that stands, with these bonuses added. All are equally likely."""
    first, second = np.indices((rules.die, rules.die)).reshape(2, -1) + 1
    first, second = first + attack, second + defence
    stands = first != second if rules.tie == "reroll" else slice(None)
    return first[stands], second[stands]


@lru_cache(maxsize=256)
def first_shot(rules: Initiative, attack: int, defence: int) -> Fraction:
    ahead = leads(rules, *rolls(rules, attack, defence))
    return Fraction(int(ahead.sum()), len(ahead))


def replies(rules: Initiative, bonuses: tuple[int, int], shots: tuple[int, int]) -> Array:
    """`FiringOrder.replies` for each pair of rolls, when the sides have so many `shots`."""
    attack, defence = (roll[:, None] for roll in rolls(rules, *bonuses))
    return np.asarray(replies_before(rules, attack, defence, np.arange(shots[0]))).clip(0, shots[1])


@lru_cache(maxsize=64)
def orders(
    rules: Initiative, bonuses: tuple[int, int], shots: tuple[int, int]
) -> list[FiringOrder]:
    """The distinct firing orders, sorted so that neighbours begin alike."""
    counts = Counter(map(tuple, replies(rules, bonuses, shots).tolist()))
    return [FiringOrder(*entry) for entry in sorted(counts.items())]
