"""What is measured of a reference fight, and measuring many at once in floats."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import inf, nan
from statistics import fmean
from typing import Literal, cast

from balance.combat.fight import Fight, Fighter
from balance.combat.outcome import Side
from balance.combat.system import Scriptable
from balance.combat.trials import SECOND, Trials
from balance.design.design import Design
from balance.design.errors import BadInput, NoAnswer, TooLarge
from balance.engine.budget import NANOSECONDS, Budget

Measure = Literal["win", "attacker_hits_lost", "defender_hits_lost"]

HITS_LOST: tuple[Measure, ...] = ("attacker_hits_lost", "defender_hits_lost")
_LOSERS: Mapping[Measure, Side] = {
    "attacker_hits_lost": "attacker",
    "defender_hits_lost": "defender",
}
# Work is counted as `Trials` counts it. A batch of duels is set up once, and arrays then do the
# rest of each duel's work about this many times faster.
_A_BATCH, _SETTING_UP, _ARRAYS_FASTER = 2_000_000, 300_000, 8
_WORTH_A_BATCH, _WORTH_A_SLOW_BATCH = 12, 30
# Even a few duels are quicker in a batch if they take this long one by one.
_SLOW_ALONE = SECOND // 4
# A budget must be finite to tell how much of it was spent.
_MOST_IN_A_BATCH = 1_000 * SECOND


@dataclass(frozen=True)
class ReferenceFight:
    """One figure of one fight, from 0 to 1. `claim` is the fight's name, if the claims have it."""

    fight: Fight
    measure: Measure = "win"
    claim: str = ""

    @property
    def units(self) -> tuple[str, ...]:
        fighters = (*self.fight.attackers, *self.fight.defenders, *self.fight.support)
        return tuple({one.unit: None for one in fighters})

    @property
    def is_duel(self) -> bool:
        """Whether it is a cell of a table of matchups."""
        sizes = len(self.fight.attackers), len(self.fight.defenders)
        return sizes == (1, 1) and self.measure == "win" and not self.claim

    def title(self, design: Design) -> str:
        side = _LOSERS.get(self.measure)
        return self.fight.title(design) + (f": the {side}'s hits lost" if side else "")


class Measurer:
    """Measures fights in games that are versions of `original`, and counts the work.

    `typical` is what one of its fights takes when fought on its own.
    """

    def __init__(self, original: Design, typical: float = _SETTING_UP) -> None:
        self.original, self.typical = original, typical
        self.trials = Trials(original, exact_size=0)
        self.has_batches = isinstance(original.system, Scriptable)

    @property
    def work(self) -> float:
        return self.trials.work

    @property
    def batched_work(self) -> float:
        """What a typical duel takes as one of a batch."""
        return max(self.typical - _SETTING_UP, _SETTING_UP / 10) / _ARRAYS_FASTER

    def one(self, design: Design, fight: Fight, measures: Sequence[Measure]) -> list[float | None]:
        """None if the attack is not allowed, and NaN if it is too large or has no value."""
        try:
            fight = _as_damaged(design, self.original, fight)
            trial = self.trials.run_in(design, fight, losses=set(measures) != {"win"})
        except (NoAnswer, BadInput):
            return [nan for _ in measures]
        if trial.refusal:
            return [None for _ in measures]
        return [
            float(trial.win) if kind == "win" else fmean(trial.lost[_LOSERS[kind]])
            for kind in measures
        ]

    def batched(
        self,
        design: Design,
        fights: Sequence[ReferenceFight],
        most_work: float = inf,
        slower: float = 1,
    ) -> dict[int, float | None]:
        """By place in `fights`, the win chance of each duel that is quicker in a batch.

        Not every batch counts its work, so `slower` says if its duels are known to be longer.
        """
        found: dict[int, float | None] = {}
        if not self.has_batches:
            return found
        system = cast(Scriptable, design.system)
        batches: dict[tuple[str, ...], dict[int, tuple[str, str]]] = {}
        for place, one in enumerate(fights):
            if one.is_duel:
                pair = one.fight.attackers[0].unit, one.fight.defenders[0].unit
                batches.setdefault(one.fight.when, {})[place] = pair
        least = _WORTH_A_BATCH if self.typical < _A_BATCH else _WORTH_A_SLOW_BATCH
        for when, pairs in batches.items():
            if len(pairs) < least and len(pairs) * self.typical < _SLOW_ALONE:
                continue
            each = self.batched_work * max(slower, self.growth(design))
            expected = _A_BATCH + max(least, len(pairs)) * each
            if expected > most_work:
                return dict.fromkeys(pairs, nan)
            allowed = min(most_work, _MOST_IN_A_BATCH) / NANOSECONDS
            budget = Budget(allowed)
            # One duel at fault spoils its batch, and then each is left to be fought on its own.
            with suppress(TooLarge, BadInput):
                wins = system.duel_wins(design, list(pairs.values()), Fight((), (), when), budget)
                found |= zip(pairs, wins, strict=True)
            self.trials.work += max(expected, (allowed - budget.left) * NANOSECONDS)
            if budget.left < 0:
                return dict.fromkeys(pairs, nan)
        return found

    def growth(self, design: Design) -> float:
        """About how many times more states a fight has than in the original."""
        paths = [f"{unit}.{design.system.hits_stat}" for unit in self.original.units[:50]]
        old, new = (sum(one.values.get(p, 1) for p in paths) for one in (self.original, design))
        return float(new / old) ** 2

    def many(self, design: Design, fights: Sequence[ReferenceFight]) -> list[float | None]:
        found = self.batched(design, fights)
        places: dict[Fight, dict[int, Measure]] = {}
        for place, one in enumerate(fights):
            if place not in found:
                places.setdefault(one.fight, {})[place] = one.measure
        for fight, wanted in places.items():
            found |= zip(wanted, self.one(design, fight, list(wanted.values())), strict=True)
        return [found[place] for place in range(len(fights))]

    def figures(self, design: Design, fights: Sequence[ReferenceFight]) -> list[float]:
        """Each fight's figure. An attack that is no longer allowed wins and costs nothing."""
        return [figure or 0.0 for figure in self.many(design, fights)]


def _as_damaged(design: Design, reference: Design, fight: Fight) -> Fight:
    """A unit that starts damaged keeps the same share of its hits as in the reference."""

    def scaled(one: Fighter) -> Fighter:
        if one.hits is None:
            return one
        path = f"{one.unit}.{design.system.hits_stat}"
        return Fighter(one.unit, max(1, round(one.hits * design[path] / reference.values[path])))

    if all(one.hits is None for one in (*fight.attackers, *fight.defenders)):
        return fight
    attackers, defenders = tuple(map(scaled, fight.attackers)), tuple(map(scaled, fight.defenders))
    return replace(fight, attackers=attackers, defenders=defenders)
