"""The joint distribution of a fight's endings. Every figure about the fight derives from it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import sqrt
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, TypeVar

from balance.design.numbers import Chance, Number, public, total

Method = Literal["exact", "float", "sampled"]
Side = Literal["attacker", "defender"]
SIDES: tuple[Side, Side] = ("attacker", "defender")
RESULTS = ("win", "loss", "both_destroyed", "undecided")

Key = TypeVar("Key", bound=Hashable)


class Ending(NamedTuple):
    """The hits left on each unit, in the order that the fight names them.

    A unit that cannot be a casualty, such as a factory, has 0 hits from the start. `spent` lists
    the attackers that are lost whatever their hits.
    """

    attackers: tuple[int, ...]
    defenders: tuple[int, ...]
    spent: tuple[int, ...] = ()

    @property
    def result(self) -> str:
        """One of RESULTS, judged on hits alone."""
        if any(self.attackers):
            return "undecided" if any(self.defenders) else "win"
        return "loss" if any(self.defenders) else "both_destroyed"

    def hits(self, side: Side) -> tuple[int, ...]:
        return self.attackers if side == "attacker" else self.defenders

    def written_off(self, side: Side) -> tuple[int, ...]:
        return self.spent if side == "attacker" else ()

    def hits_left(self, side: Side) -> int:
        return sum(self.hits(side))


class RuledEnding(Ending):
    """An ending that hits alone do not tell, as when a side submerges or loses a factory.

    It is an `Ending` with two more items: the defenders lost whatever their hits, and the result.
    """

    __slots__ = ()

    def __new__(cls, *parts: Any) -> "RuledEnding":
        return tuple.__new__(cls, parts)

    def _item(self, index: int) -> Any:
        return self[index]

    @property
    def result(self) -> str:
        return str(self._item(4))

    def written_off(self, side: Side) -> tuple[int, ...]:
        return tuple(self._item(2 if side == "attacker" else 3))

    def __repr__(self) -> str:
        return f"RuledEnding{tuple(self)}"


class Fate(NamedTuple):
    """One unit's chance to be lost, and the mean hits that it loses, all of them if it is lost."""

    lost: Chance
    hits_lost: Chance


class Step(NamedTuple):
    """One line of working, and the paths that it brings in."""

    says: str
    value: Number | None = None
    paths: tuple[str, ...] = ()


class Stage(NamedTuple):
    title: str
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class Losses:
    """What one side loses on average, over all endings."""

    hits_lost: Chance
    units_lost: Chance


@dataclass(frozen=True, eq=False)
class Outcome:
    """`weights` are in the solver's own numbers. `trials` and `seed` are set only if sampled.

    If `trimmed`, endings too unlikely to show in any figure were left out.
    """

    start: Ending
    weights: Mapping[Ending, Any]
    method: Method
    trials: int | None = None
    seed: int | None = None
    trimmed: bool = False

    @cached_property
    def endings(self) -> Mapping[Ending, Chance]:
        return MappingProxyType({end: public(weight) for end, weight in self.weights.items()})

    def _grouped(self, key: Callable[[Ending], Key]) -> dict[Key, Any]:
        groups: dict[Key, list[Any]] = defaultdict(list)
        for ending, weight in self.weights.items():
            groups[key(ending)].append(weight)
        return {value: total(weights) for value, weights in groups.items()}

    def by(self, key: Callable[[Ending], Key]) -> dict[Key, Chance]:
        """The distribution of anything that an ending determines."""
        return {value: public(weight) for value, weight in self._grouped(key).items()}

    def mean(self, measure: Callable[[Ending], int]) -> Chance:
        return public(total(value * weight for value, weight in self._grouped(measure).items()))

    @cached_property
    def results(self) -> dict[str, Chance]:
        found = self.by(lambda ending: ending.result)
        if self.method == "exact":
            return {result: found.get(result, Fraction(0)) for result in RESULTS}
        if self.trimmed:
            found = {"win": 0.0, "loss": 0.0} | found
        # Rounding must not turn a near-certainty into a certainty, or the reverse.
        least, most = (1.0, 1.0) if len(found) == 1 else (5e-324, 1 - 2**-53)
        return {r: min(max(found[r], least), most) if r in found else 0.0 for r in RESULTS}

    def losses(self, side: Side) -> Losses:
        start = self.start.hits_left(side)
        return Losses(
            self.mean(lambda ending: start - ending.hits_left(side)),
            self.mean(lambda ending: self.units_lost(ending, side)),
        )

    def units_lost(self, ending: Ending, side: Side) -> int:
        start, hits = self.start.hits(side), ending.hits(side)
        others = sum(bool(hits[index] or not start[index]) for index in ending.written_off(side))
        return hits.count(0) - start.count(0) + others

    def fates(self, side: Side, given: str | None = None) -> list[Fate]:
        """What becomes of each unit of a side: over all endings, or `given` one of RESULTS."""
        start = self.start.hits(side)
        groups = self._grouped(
            lambda end: given in (None, end.result) and (end.hits(side), end.written_off(side))
        )
        states = [(*state, weight) for state, weight in groups.items() if state]
        mass = total(weight for *_, weight in states)
        if not mass:
            return []
        fates = []
        for index, full in enumerate(start):
            left: dict[int | None, list[Any]] = defaultdict(list)
            for hits, off, weight in states:
                gone = index in off or (full and not hits[index])
                left[None if gone else hits[index]].append(weight)
            # Dividing once, at the end, matters when the fractions are long.
            sums = {hits: total(weights) for hits, weights in left.items()}
            damage = total(weight * (full - (hits or 0)) for hits, weight in sums.items())
            fates.append(Fate(public(sums.get(None, 0 * mass) / mass), public(damage / mass)))
        return fates

    def interval(self, result: str = "win") -> tuple[float, float] | None:
        """The 95% Wilson interval of a sampled result; None unless sampled."""
        if not self.trials:
            return None
        seen, pull = float(self.results[result]), 1.96**2 / self.trials
        reach = sqrt(pull * seen * (1 - seen) + pull**2 / 4)
        low, high = ((seen + pull / 2 + way * reach) / (1 + pull) for way in (-1, 1))
        return max(0.0, low), min(1.0, high)
