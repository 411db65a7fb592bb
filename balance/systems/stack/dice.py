"""Handfuls of dice: ordinary, best-die, Low Luck and anti-air."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from balance.engine.luck import Tries
from balance.systems.stack.battle import Gun


class Die(NamedTuple):
    """One chance to score. A best-die unit has several `tries` at it."""

    strength: int
    sides: int
    tries: int = 1

    def chance(self, each: Any) -> Any:
        """Its chance to score, given the chance of each try."""
        return each if self.tries == 1 else 1 - (1 - each) ** self.tries

    def __float__(self) -> float:
        return float(self.chance(self.strength / self.sides))


class Roll(NamedTuple):
    """Hits that are certain, and dice with how many there are of each."""

    sure: int
    dice: tuple[tuple[Die, int], ...]

    @property
    def tries(self) -> Tries:
        return tuple((count, die) for die, count in self.dice)

    @property
    def most(self) -> int:
        return self.sure + sum(count for _, count in self.dice)


class Firers(NamedTuple):
    """Units that roll alike."""

    strength: int
    dice: int
    best_die: bool
    units: int

    def power(self, sides: int) -> int:
        """What each unit counts for under Low Luck, and in the order of loss."""
        strength = limited(self.strength, sides)
        if strength and self.best_die and self.dice > 1:
            return min(sides, strength + max(1, sides // 6) * (self.dice - 1))
        return strength * max(0, self.dice)


def limited(strength: int, sides: int) -> int:
    return min(max(strength, 0), sides)


def _roll(dice: Iterable[tuple[Die, int]]) -> Roll:
    sure, counts = 0, dict[Die, int]()
    for die, count in dice:
        if die.strength >= die.sides:
            sure += count
        elif die.strength > 0 and count:
            counts[die] = counts.get(die, 0) + count
    return Roll(sure, tuple(sorted(counts.items())))


def _low_luck(power: int, sides: int) -> Roll:
    """
    >>> _low_luck(14, sides=6)
    Roll(sure=2, dice=((Die(strength=2, sides=6, tries=1), 1),))
    """
    return _roll([(Die(sides, sides), power // sides), (Die(power % sides, sides), 1)])


def roll_of(group: Sequence[Firers], sides: int, *, low_luck: bool) -> Roll:
    if low_luck:
        return _low_luck(sum(one.power(sides) * one.units for one in group), sides)
    return _roll(
        (Die(one.strength, sides, one.dice), one.units)
        if one.best_die
        else (Die(one.strength, sides), one.units * one.dice)
        for one in group
        if one.dice > 0
    )


def aa_dice(guns: Sequence[tuple[Gun, int]], targets: int) -> list[tuple[Die, int]]:
    """One die to a target, from the best guns first; guns that overstack add theirs on top."""
    dice, open_targets = [], targets
    for gun, count in sorted(guns, key=lambda one: -Fraction(one[0].strength, one[0].sides)):
        shots = open_targets if gun.shots < 0 else gun.shots * count
        if gun.shots < 0 or not gun.overstacks:
            shots = min(shots, open_targets)
            open_targets -= shots
        if shots and targets:
            dice.append((Die(gun.strength, gun.sides), shots))
    return dice


def aa_roll(dice: Sequence[tuple[Die, int]], *, low_luck: bool) -> Roll:
    if not low_luck or not dice:
        return _roll(dice)
    power = sum((Fraction(die.strength, die.sides) * count for die, count in dice), Fraction(0))
    return _low_luck(power.numerator, power.denominator)


def aa_batch(dice: Sequence[tuple[Die, int]], targets: int) -> int:
    """Under Low Luck, the number of targets of which one is sure to be hit; 0 if there is none."""
    chances = {Fraction(die.strength, die.sides) for die, _ in dice}
    if len(chances) != 1 or sum(count for _, count in dice) != targets:
        return 0
    (chance,) = chances
    return chance.denominator if chance.numerator == 1 else 0
