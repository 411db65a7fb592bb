"""The joint distribution of a fight's endings. Every figure about the fight derives from it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import sqrt
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, TypeVar

from balance.core.numbers import Chance, Number, public, total

Method = Literal["exact", "float", "sampled"]
Side = Literal["attacker", "defender"]
RESULTS = ("win", "loss", "both_destroyed", "undecided")

Key = TypeVar("Key", bound=Hashable)


class Ending(NamedTuple):
    """The hits left on each unit. `spent` lists the attackers used up by attacking."""

    attackers: tuple[int, ...]
    defenders: tuple[int, ...]
    spent: tuple[int, ...] = ()

    @property
    def result(self) -> str:
        """One of RESULTS, judged on hits alone."""
        if any(self.attackers):
            return "undecided" if any(self.defenders) else "win"
        return "loss" if any(self.defenders) else "both_destroyed"

    def hits_left(self, side: Side) -> int:
        return sum(self.attackers if side == "attacker" else self.defenders)

    def units_lost(self, side: Side) -> int:
        if side == "defender":
            return self.defenders.count(0)
        return self.attackers.count(0) + sum(self.attackers[index] > 0 for index in self.spent)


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
    """`weights` are in the solver's own numbers. `trials` and `seed` are set only if sampled."""

    start: Ending
    weights: Mapping[Ending, Any]
    method: Method
    trials: int | None = None
    seed: int | None = None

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
        # Rounding must not turn a near-certainty into a certainty, or the reverse.
        least, most = (1.0, 1.0) if len(found) == 1 else (5e-324, 1 - 2**-53)
        return {r: min(max(found[r], least), most) if r in found else 0.0 for r in RESULTS}

    def losses(self, side: Side) -> Losses:
        start = self.start.hits_left(side)
        return Losses(
            self.mean(lambda ending: start - ending.hits_left(side)),
            self.mean(lambda ending: ending.units_lost(side)),
        )

    def interval(self, result: str = "win") -> tuple[float, float] | None:
        """The 95% Wilson interval of a sampled result; None unless sampled."""
        if not self.trials:
            return None
        seen, pull = float(self.results[result]), 1.96**2 / self.trials
        reach = sqrt(pull * seen * (1 - seen) + pull**2 / 4)
        low, high = ((seen + pull / 2 + way * reach) / (1 + pull) for way in (-1, 1))
        return max(0.0, low), min(1.0, high)
