"""The joint distribution of a fight's endings. Every figure about the fight derives from it."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from functools import cached_property, total_ordering
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, TypeVar

from balance.design.numbers import Chance, Number, public, total
from balance.engine.policy import Method as Method
from balance.engine.policy import Solution
from balance.engine.sampling import Interval, chance_interval

Side = Literal["attacker", "defender"]
SIDES: tuple[Side, Side] = ("attacker", "defender")
RESULTS = ("win", "loss", "both_destroyed", "undecided")

# By the hits left to the attackers and to the defenders: "fight", "withdraw", or "depends" where
# that turns on which units are left or on the round.
RetreatChart = Mapping[tuple[int, int], str]

Key = TypeVar("Key", bound=Hashable)


@total_ordering
@dataclass(frozen=True, eq=False, slots=True)
class Ending:
    """The hits left on each unit, in the order that the fight names them.

    A unit that cannot be a casualty, such as a factory, has 0 hits from the start. `spent` and
    `wrecked` list the attackers and the defenders that are lost whatever their hits. `ruling` is
    the result where hits alone do not tell it, as when a side submerges.

    It also serves as the tuple `(attackers, defenders, spent)`.

    >>> ending = Ending((2,), (0,))
    >>> ending.result, ending == ((2,), (0,), ()), ending._replace(ruling="loss").result
    ('win', True, 'loss')
    """

    attackers: tuple[int, ...]
    defenders: tuple[int, ...]
    spent: tuple[int, ...] = ()
    wrecked: tuple[int, ...] = ()
    ruling: str = ""

    @property
    def result(self) -> str:
        """One of RESULTS."""
        if self.ruling:
            return self.ruling
        if any(self.attackers):
            return "undecided" if any(self.defenders) else "win"
        return "loss" if any(self.defenders) else "both_destroyed"

    def hits(self, side: Side) -> tuple[int, ...]:
        return self.attackers if side == "attacker" else self.defenders

    def written_off(self, side: Side) -> tuple[int, ...]:
        return self.spent if side == "attacker" else self.wrecked

    def hits_left(self, side: Side) -> int:
        return sum(self.hits(side))

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        return iter((self.attackers, self.defenders, self.spent))

    def __len__(self) -> int:
        return 3

    def __getitem__(self, index: Any) -> Any:
        return tuple(self)[index]

    def __hash__(self) -> int:
        return hash((self.attackers, self.defenders, self.spent))

    def __eq__(self, other: object) -> bool:
        return self._compared() == (other._compared() if isinstance(other, Ending) else other)

    def __lt__(self, other: Any) -> bool:
        return self._compared() < (other._compared() if isinstance(other, Ending) else other)

    def _compared(self) -> tuple[Any, ...]:
        if self.wrecked or self.ruling:
            return self.attackers, self.defenders, self.spent, self.wrecked, self.result
        return self.attackers, self.defenders, self.spent

    def _asdict(self) -> dict[str, Any]:
        return asdict(self) | {"result": self.result}

    def _replace(self, **changes: Any) -> "Ending":
        return replace(self, **changes)


class Fate(NamedTuple):
    """One unit's chance to be lost, and the mean hits that it loses, all of them if it is lost."""

    lost: Chance
    hits_lost: Chance


class Step(NamedTuple):
    """One line of working, and the paths that it brings in."""

    says: str
    value: Number | None = None
    paths: tuple[str, ...] = ()


class ChanceStep(Step):
    """A step whose value is a chance, and so is shown in percent."""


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

    If `trimmed`, endings too unlikely to show in any figure were left out, and no chance is off by
    more than `dropped`. Where a system has tactics, `retreats` is the chance of ending in a
    withdrawal, `takes` that of a win with a land unit left, and `policy` the best retreat. Where a
    system counts it, `work` is what solving took, in steps of about a nanosecond.
    """

    start: Ending
    weights: Mapping[Ending, Any]
    method: Method
    trials: int | None = None
    seed: int | None = None
    trimmed: bool = False
    dropped: float = 0.0
    retreats: Chance = Fraction(0)
    takes: Chance | None = None
    policy: RetreatChart | None = None
    work: float = 0.0

    @classmethod
    def of(cls, start: Ending, solved: Solution[Ending]) -> "Outcome":
        return cls(start, solved.weights, solved.method, solved.trials, solved.seed, solved.trimmed)

    @property
    def endings(self) -> Mapping[Ending, Chance]:
        # The view is made afresh, since one that was kept would not pickle.
        return MappingProxyType(self._chances)

    @cached_property
    def _chances(self) -> dict[Ending, Chance]:
        return {end: public(weight) for end, weight in self.weights.items()}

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
        others = [index for index in ending.written_off(side) if hits[index] or not start[index]]
        return hits.count(0) - start.count(0) + len(others)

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

    def interval(self, result: str = "win") -> Interval | None:
        """The 95% Wilson interval of a sampled result; None unless sampled."""
        return chance_interval(float(self.results[result]), self.trials) if self.trials else None


class LaterStages(Sequence[Stage]):
    """A working that is written when it is first looked at: it can take longer than the odds."""

    def __init__(self, write: Callable[[], Sequence[Stage]]) -> None:
        self._write = write

    @cached_property
    def _stages(self) -> Sequence[Stage]:
        return self._write()

    def __getitem__(self, index: Any) -> Any:
        return self._stages[index]

    def __len__(self) -> int:
        return len(self._stages)
