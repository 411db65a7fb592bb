"""The opponents that a design is tried against, and what its points cost."""

from collections.abc import Mapping
from fractions import Fraction
from math import inf
from statistics import median_low
from typing import Protocol, runtime_checkable

from balance.analysis.matchups.table import spotlight
from balance.combat.fight import Fight, Fighter, Words, read_conditions, read_fight
from balance.combat.trials import SECOND, Trials
from balance.design.design import Design
from balance.design.errors import Lacking, TooLarge
from balance.design.provenance import Basis
from balance.result import Result

MOST_OPPONENTS = 8
# For all of one question's fights.
WORK = 60 * SECOND

Build = Mapping[str, int]

# No unit's id has a space.
_TRIED = "the design"


@runtime_checkable
class PointPriced(Protocol):
    """What a system adds to `System` if a unit's price is the sum of its stats' prices."""

    def price_path(self, stat: str) -> str:
        """The path of the price of one point of a stat."""

    def fighting_stats(self, design: Design, when: tuple[str, ...]) -> Mapping[str, range]:
        """The stats that such a fight reads. Below its range a unit never wins, and above it
        gains nothing."""

    def costs(self, design: Design, units: Words) -> Result:
        """What units cost to research, produce and repair."""

    def income(self, design: Design, named: Words, turns: int) -> Result:
        """What buildings bring in."""


def point_priced(design: Design) -> PointPriced:
    if not isinstance(design.system, PointPriced):
        raise Lacking("This game's units are not bought stat by stat, as grid-wargame's are.")
    return design.system


def named_units(design: Design, units: Words) -> tuple[str, ...]:
    """The units named; by default the roster, or a spread of a large one."""
    if not units:
        return spotlight(design, MOST_OPPONENTS)
    fighters = read_fight(design, units, design.units[:1]).attackers
    return tuple(dict.fromkeys(fighter.unit for fighter in fighters))


class Field:
    """A design's score is its mean chance to win, attacking and defending against each opponent."""

    def __init__(self, design: Design, when: Words = (), against: Words = ()) -> None:
        self.system, self.design = point_priced(design), design.recording()
        self.when, self.opponents = read_conditions(design, when), named_units(design, against)
        self.stats = self.system.fighting_stats(self.design, self.when)
        self.trials = Trials(self.design, exact_size=-1, most_work=WORK)
        self._scores: dict[tuple[tuple[str, int], ...], float] = {}

    @property
    def basis(self) -> Basis:
        return self.design.basis(path for path in self.design.read() if path in self.design)

    def price(self, stat: str) -> Fraction:
        return Fraction(str(self.design[self.system.price_path(stat)]))

    def build_of(self, unit: str) -> dict[str, int]:
        return {stat: self.design[f"{unit}.{stat}"] for stat in self.stats}

    def spent(self, build: Build) -> Fraction:
        return sum((self.price(stat) * points for stat, points in build.items()), Fraction(0))

    def usual_budget(self) -> Fraction:
        """What the middle unit of the roster spends on these stats."""
        return median_low(self.spent(self.build_of(unit)) for unit in named_units(self.design, ()))

    def duels(self, build: Build, attacking: bool, most: float = inf) -> list[tuple[float, float]]:
        """Its chances to win and to lose against each opponent. `most` caps each one's work."""
        design = self.design.trying({f"{_TRIED}.{stat}": points for stat, points in build.items()})
        chances = []
        for opponent in self.opponents:
            own, other = (Fighter(_TRIED),), (Fighter(opponent),)
            fight = Fight(own, other, self.when) if attacking else Fight(other, own, self.when)
            try:
                trial = self.trials.run_in(design, fight, most_work=most)
            except TooLarge:
                raise TooLarge(
                    f"The fights against {self.design.name(opponent)} are too large to compare "
                    "stats in. Name fewer or smaller units, or spend fewer points."
                ) from None
            win, loss = float(trial.win), float(trial.loss)
            chances.append((win, loss) if attacking else (loss, win))
        return chances

    def score(self, build: Build, most: float = inf) -> float:
        key = tuple(sorted(build.items()))
        if key not in self._scores:
            wins = [win for seat in (True, False) for win, _ in self.duels(build, seat, most)]
            self._scores[key] = sum(wins) / len(wins)
        return self._scores[key]
