"""What a change and its repair do to the game, beyond the claims that they were held to."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from statistics import fmean
from typing import Any, NamedTuple

from balance.analysis.drift.drift import Drift, DriftedFight
from balance.analysis.drift.measures import Measurer
from balance.analysis.drift.pace import pace
from balance.design.design import Design

# A favourite has flipped only if the chance moved this far; 49% to 51% is no news.
FLIP = 0.05
# Smaller moves are lost in rounding when shown.
NOTICEABLE = 0.005
_MOST_LISTED = 10


class Fortune(NamedTuple):
    """The mean change in a unit's favour over its reference fights, in points."""

    unit: str
    points: float


class Swap(NamedTuple):
    """`risen` was below `passed` on a stat, and is now above it."""

    stat: str
    risen: str
    passed: str


class Paces(NamedTuple):
    """The share of its hits that a side loses in a first turn."""

    before: float
    after: float


@dataclass(frozen=True, eq=False)
class SideEffects:
    """`design` is the game at the end, which is compared with the drift's reference."""

    drift: Drift
    design: Design

    @cached_property
    def moved(self) -> tuple[DriftedFight, ...]:
        """The fights that moved, most first, with each pair of sides only once."""
        pairs: dict[frozenset[str], DriftedFight] = {}
        for one in sorted(self.drift.fights, key=_size, reverse=True):
            if _size(one) >= NOTICEABLE:
                pairs.setdefault(frozenset(one.of.units), one)
        return tuple(pairs.values())

    @cached_property
    def flips(self) -> tuple[DriftedFight, ...]:
        """The fights whose attacker was more likely than not to win and is not, or the reverse."""
        wins = (one for one in self.drift.fights if one.of.measure == "win" and _size(one) >= FLIP)
        flipped = (one for one in wins if (one.before > 0.5) != (one.repaired > 0.5))
        return tuple(sorted(flipped, key=_size, reverse=True))

    @cached_property
    def fortunes(self) -> tuple[Fortune, ...]:
        """From the unit that gains most to the one that loses most."""
        gains = defaultdict(list)
        for one in (one for one in self.drift.fights if not one.of.claim):
            shift = 100 * (one.repaired - one.before)
            for_attacker = -shift if one.of.measure == "attacker_hits_lost" else shift
            gains[one.of.fight.attackers[0].unit].append(for_attacker)
            gains[one.of.fight.defenders[0].unit].append(-for_attacker)
        means = (Fortune(unit, fmean(shifts)) for unit, shifts in gains.items())
        return tuple(sorted(means, key=lambda one: -one.points))

    @cached_property
    def swaps(self) -> tuple[Swap, ...]:
        """Among the reference's units, since a large roster has too many pairs."""
        reference = self.drift.reference
        old, new = reference.design.values, self.design.values
        found = []
        for stat in (stat for stat in self.design.stats if stat in reference.design.stats):
            ends = {
                unit: (old[f"{unit}.{stat}"], new[f"{unit}.{stat}"]) for unit in reference.units
            }
            for low, high in combinations(sorted(ends, key=ends.__getitem__), 2):
                if ends[low][0] < ends[high][0] and ends[low][1] > ends[high][1]:
                    found.append(Swap(stat, low, high))
        return tuple(found)

    @cached_property
    def paces(self) -> Paces | None:
        """None unless the game has a script, and a first turn does some harm."""
        reference = self.drift.reference
        measurer = Measurer(reference.design)
        before, after = (pace(reference, one, measurer) for one in (reference.design, self.design))
        return Paces(before, after) if before and after else None

    def as_json(self) -> dict[str, Any]:
        return {
            "flips": [one.as_json(self.design) for one in self.flips],
            "moved": [one.as_json(self.design) for one in self.moved[:_MOST_LISTED]],
            "units": [one._asdict() for one in self.fortunes],
            "swaps": [one._asdict() for one in self.swaps],
            "pace": self.paces._asdict() if self.paces else None,
        }


def _size(fight: DriftedFight) -> float:
    return abs(fight.repaired - fight.before)
