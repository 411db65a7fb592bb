"""Tables of how fights end, made by the game's combat system as they are first needed."""

from bisect import bisect
from collections.abc import Mapping
from itertools import accumulate
from random import Random
from typing import Generic, NamedTuple, Protocol, TypeVar, runtime_checkable

from balance.combat.fight import Fight, Fighter
from balance.design.design import Design
from balance.design.errors import Lacking, NoAnswer, TooLarge
from balance.design.numbers import Chance
from balance.mechanics.production.strike import WorksRaid, fly

Result = TypeVar("Result", tuple[int, int], tuple[int, bool])
When = tuple[str, ...]

# No fight reads these sections unless a written rule names them.
_STRATEGIC = ("campaign", "ladder", "conquest", "cities", "production", "supply", "setup")
_DESIGNS_KEPT = 3


@runtime_checkable
class Shells(Protocol):
    """A combat system in which a gun can fire with no assault to follow."""

    def shell(
        self, design: Design, gun: str, target: Fighter, when: When
    ) -> Mapping[tuple[int, bool], Chance]:
        """The chance of the target's hits left after a turn, and of whether it is suppressed."""


class Chances(Generic[Result]):
    def __init__(self, chances: Mapping[Result, Chance]) -> None:
        self.results: list[Result] = sorted(chances)
        self.chances = [float(chances[result]) for result in self.results]
        self._edges = list(accumulate(self.chances))[:-1]

    def draw(self, random: Random) -> Result:
        return self.results[bisect(self._edges, random.random())]

    def mean(self, part: int) -> float:
        return sum(one[part] * p for one, p in zip(self.results, self.chances, strict=True))


class DuelOdds(NamedTuple):
    """`endings` are the hits left to each unit. `dealt` and `taken` are mean hits."""

    endings: Chances[tuple[int, int]]
    dealt: float
    taken: float


class FightTables:
    def __init__(self, design: Design) -> None:
        if not isinstance(system := design.system, Shells):
            raise Lacking("This game's combat system cannot play a campaign.")
        self._design, self._shell = design, system.shell
        self._conditions = tuple(design.system.conditions(design))
        self._duels: dict[tuple[str, int, str, int, When], DuelOdds | None] = {}
        self._shellings: dict[tuple[str, str, int, When], Chances[tuple[int, bool]]] = {}
        self._raids: dict[WorksRaid, Chances[tuple[int, int]]] = {}

    def duel(self, unit: str, hits: int, target: str, left: int, when: When) -> DuelOdds | None:
        """None if the attack is not allowed."""
        key = unit, hits, target, left, when
        if key not in self._duels:
            self._duels[key] = self._solved(*key)
        return self._duels[key]

    def _solved(self, unit: str, hits: int, target: str, left: int, when: When) -> DuelOdds | None:
        fight = Fight((Fighter(unit, hits),), (Fighter(target, left),), self._known(when))
        try:
            outcome, _ = self._design.system.solve(self._design, fight)
        except TooLarge:
            raise
        except NoAnswer:
            return None
        chances: dict[tuple[int, int], Chance] = {}
        for end, weight in outcome.weights.items():
            pair = 0 if end.spent else end.attackers[0], 0 if end.wrecked else end.defenders[0]
            chances[pair] = chances.get(pair, 0.0) + float(weight)
        endings = Chances(chances)
        return DuelOdds(endings, left - endings.mean(1), hits - endings.mean(0))

    def shelling(self, gun: str, target: str, left: int, when: When) -> Chances[tuple[int, bool]]:
        if (key := (gun, target, left, when)) not in self._shellings:
            found = self._shell(self._design, gun, Fighter(target, left), self._known(when))
            self._shellings[key] = Chances(found)
        return self._shellings[key]

    def raid(self, striker: str, flak: tuple[str, ...]) -> Chances[tuple[int, int]]:
        """Works hits scored, and the hits left to a striker that set out undamaged."""
        if (raid := WorksRaid(striker, flak, fort=False)) not in self._raids:
            self._raids[raid] = Chances(fly(self._design, raid).endings)
        return self._raids[raid]

    def _known(self, when: When) -> When:
        return tuple(name for name in self._conditions if name in when)


_kept: dict[str, FightTables] = {}


def tables_of(design: Design) -> FightTables:
    """Designs that fight alike share their tables, which take seconds to fill."""
    scripts = str([design.values[path] for path in design.rule_paths if path.startswith("combat.")])
    unread = (*(f"{section}." for section in _STRATEGIC if section not in scripts),)
    unread_stats = () if "move" in scripts else (".move",)
    key = str(
        [
            (path, value)
            for path, value in design.values.items()
            if not path.startswith(unread) and not path.endswith(unread_stats)
        ]
    )
    _kept[key] = _kept.pop(key) if key in _kept else FightTables(design)
    if len(_kept) > _DESIGNS_KEPT:
        del _kept[next(iter(_kept))]
    return _kept[key]
