"""What is measured of a reference fight, and measuring many at once in floats."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import nan
from statistics import fmean
from typing import Literal

from balance.combat.fight import Fight, Fighter
from balance.combat.outcome import Side
from balance.combat.system import RoundRobin
from balance.combat.trials import Trials
from balance.design.design import Design
from balance.design.errors import BadInput, NoAnswer, TooLarge

Measure = Literal["win", "attacker_hits_lost", "defender_hits_lost"]

HITS_LOST: tuple[Measure, ...] = ("attacker_hits_lost", "defender_hits_lost")
_LOSERS: Mapping[Measure, Side] = {
    "attacker_hits_lost": "attacker",
    "defender_hits_lost": "defender",
}
# Fewer duels than this are quicker one at a time than as a table.
_WORTH_A_TABLE = 12
_A_TABLE, _A_CELL = 2_000_000, 2_500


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


def has_quick_tables(design: Design) -> bool:
    """Whether a whole table of duels costs about as much as a dozen of them one at a time."""
    return isinstance(design.system, RoundRobin) and design.system.sheet.army == 1


def figures(
    trials: Trials, design: Design, reference: Design, fight: Fight, measures: Iterable[Measure]
) -> dict[Measure, float]:
    """Some figures of one fight, and NaN if it is too large or its formulas have no value.

    An attack that is no longer allowed wins nothing and costs nothing.
    """
    measures = tuple(measures)
    try:
        fight = _as_damaged(design, reference, fight)
        trial = trials.run_in(design, fight, losses=measures != ("win",))
    except (NoAnswer, BadInput):
        return dict.fromkeys(measures, nan)
    lost = {kind: fmean(trial.lost.get(side) or [0]) for kind, side in _LOSERS.items()}
    return {kind: float(trial.win) if kind == "win" else lost[kind] for kind in measures}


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


def from_tables(design: Design, fights: Sequence[ReferenceFight]) -> dict[int, float]:
    """By place in `fights`, the win chance of each duel that is quicker to take from a table."""
    system, found = design.system, dict[int, float]()
    if not (isinstance(system, RoundRobin) and has_quick_tables(design)):
        return found
    tables: dict[tuple[str, ...], list[tuple[int, str, str]]] = {}
    for place, one in enumerate(fights):
        if one.is_duel:
            duel = place, one.fight.attackers[0].unit, one.fight.defenders[0].unit
            tables.setdefault(one.fight.when, []).append(duel)
    for when, duels in tables.items():
        if len(duels) < _WORTH_A_TABLE:
            continue
        # One duel at fault spoils its table, and then each is left to be fought on its own.
        with suppress(TooLarge, BadInput):
            units = list({unit: None for _, *pair in duels for unit in pair})
            rows = system.round_robin(design, units, Fight((), (), when))
            index = {unit: number for number, unit in enumerate(units)}
            found |= {place: rows[index[a]][index[d]] or 0.0 for place, a, d in duels}
    return found


def table_work(duels: Sequence[ReferenceFight]) -> float:
    """What `from_tables` spends on them, counted as `Trials` counts."""
    tables = len({one.fight.when for one in duels})
    units = len({one.fight.defenders[0].unit for one in duels})
    return tables * (_A_TABLE + _A_CELL * units**2)


def measure(design: Design, reference: Design, fights: Sequence[ReferenceFight]) -> list[float]:
    """Each fight's figure in `design`."""
    found, trials = from_tables(design, fights), Trials(design, exact_size=0)
    places: dict[Fight, dict[int, Measure]] = {}
    for place, one in enumerate(fights):
        if place not in found:
            places.setdefault(one.fight, {})[place] = one.measure
    for fight, wanted in places.items():
        measured = figures(trials, design, reference, fight, dict.fromkeys(wanted.values()))
        found |= {place: measured[kind] for place, kind in wanted.items()}
    return [found[place] for place in range(len(fights))]
