"""Sharing out supports and penalties among the units that are present."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from balance.systems.stack.battle import SupportBonus

# The effects that add to strength, and to dice, in each kind of fire.
ORDINARY, ANTI_AIR = ("strength", "roll"), ("aaStrength", "aaRoll")


class Rank(NamedTuple):
    """Units of one kind that have the same strength and dice."""

    kind: int
    strength: int
    dice: int
    units: int


class SupportPool(NamedTuple):
    """One side's supports, and how many units of each kind are there to give them."""

    supports: Sequence[SupportBonus]
    givers: Sequence[int]


def supported(
    ranks: Sequence[Rank], supplies: Sequence[SupportPool], effects: tuple[str, str]
) -> list[Rank]:
    """The ranks with their bonuses added, strongest served first, and nothing yet limited."""
    rules = [
        (rule, givers[rule.giver], (source, rule.label))
        for source, (supports, givers) in enumerate(supplies)
        for rule in supports
        if givers[rule.giver] and not rule.effects.isdisjoint(effects)
    ]
    if not rules:
        return list(ranks)
    adds_strength, adds_dice = effects
    left = [rule.number * givers for rule, givers, _ in rules]

    def serve(rank: Rank) -> Iterator[Rank]:
        waiting = rank.units
        offers = [at for at, (rule, *_) in enumerate(rules) if left[at] and rank.kind in rule.to]
        while waiting:
            taken: dict[int, int] = {}
            held: dict[tuple[int, str], int] = defaultdict(int)
            for index in offers:
                rule, givers, label = rules[index]
                room = givers if rule.limit < 0 else rule.limit - held[label]
                if rule.overshoots and room > 0:
                    room = max(room, rule.limit)
                # One giver helps one recipient once.
                if room > 0 and (bonuses := min(room, givers, left[index])):
                    taken[index] = bonuses
                    held[label] += bonuses
            alike = min([waiting, *(left[index] // bonuses for index, bonuses in taken.items())])
            strength, dice = rank.strength, rank.dice
            for index, bonuses in taken.items():
                rule = rules[index][0]
                left[index] -= alike * bonuses
                if adds_strength in rule.effects:
                    strength += rule.bonus * bonuses
                if adds_dice in rule.effects:
                    dice += rule.bonus * bonuses
            waiting -= alike
            yield Rank(rank.kind, strength, dice, alike)

    return [one for rank in sorted(ranks, key=lambda rank: -rank.strength) for one in serve(rank)]
