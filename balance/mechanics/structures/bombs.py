"""The dice of a bombing raid, in plain numbers: anti-air first, and then the survivors' bombs.

Anti-air victims are random, so every set of a given size is as likely as any other. Each
distribution therefore counts the sets of each size, and weighs them by that size's chance.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from math import comb, prod
from typing import NamedTuple

from balance.design.errors import TooLarge

_MOST_STEPS = 5_000_000


class Plane(NamedTuple):
    """Its bombs do a die of `sides`, plus `bonus`. It `falls` if one anti-air hit destroys it."""

    sides: int
    bonus: int
    falls: bool


class Flak(NamedTuple):
    chance: Fraction
    dice: int


def _of_each_set(flak: Flak, planes: int) -> list[Fraction]:
    """The chance that exactly one given set of planes is hit, by the size of the set."""
    chance, dice = flak
    return [
        comb(dice, hit) * chance**hit * (1 - chance) ** (dice - hit) / comb(planes, hit)
        for hit in range(dice + 1)
    ]


def _gathered(chances: Iterable[tuple[int, Fraction]]) -> dict[int, Fraction]:
    found: dict[int, Fraction] = {}
    for value, chance in chances:
        if chance:
            found[value] = found.get(value, Fraction(0)) + chance
    return dict(sorted(found.items()))


@lru_cache(maxsize=256)
def damage(planes: tuple[Plane, ...], flak: Flak, most: int) -> Mapping[int, Fraction]:
    """The chance of each amount of damage. Any beyond `most` is wasted."""
    faces = [plane.sides for plane in planes]
    if sum(faces) * (flak.dice + 1) * min(most, sum(faces)) > _MOST_STEPS:
        raise TooLarge("This raid has too many outcomes to count. Use fewer bombers.")
    ways = Counter({(0, 0): 1})
    for plane in planes:
        before, ways = ways, Counter()
        for (hit, done), count in before.items():
            spare = hit < flak.dice
            for face in range(1, plane.sides + 1):
                after = min(most, done + face + plane.bonus)
                ways[hit, after] += count
                if spare:
                    ways[hit + 1, done if plane.falls else after] += count
    sets, rolls = _of_each_set(flak, len(planes)), prod(faces)
    return _gathered((done, sets[hit] * count / rolls) for (hit, done), count in ways.items())


def lost(planes: tuple[Plane, ...], flak: Flak) -> dict[int, Fraction]:
    """The chance of each number of planes shot down."""
    frail = sum(plane.falls for plane in planes)
    return _gathered(
        (down, chance * comb(frail, down) * comb(len(planes) - frail, hit - down))
        for hit, chance in enumerate(_of_each_set(flak, len(planes)))
        for down in range(min(hit, frail) + 1)
    )
