"""The fights that the search fits, and their figures at any point, each worked out only once."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf, isnan, prod
from typing import Any

import numpy as np

from balance.analysis.drift.fights import (
    SEED,
    Reference,
    affordable,
    changed_paths,
    draw,
    has_slow_duels,
    pairings,
)
from balance.analysis.drift.measures import HITS_LOST, Measurer, ReferenceFight
from balance.analysis.drift.pace import pace
from balance.analysis.retune.moves import Value
from balance.combat.fight import Fight
from balance.combat.trials import SECOND
from balance.design.design import Design
from balance.design.stats import is_number

# Only the values that differ from the changed game's own.
Values = Mapping[str, Value]
Array = Any

_SEED = SEED + 1
_WORK, _SMALL = 4 * SECOND // 5, SECOND // 100
_MOST_EXTRA, _EXTRA_A_CONDITION, _EXTRA_CAPPED = 48, 8, 16
# An extra fight stands for many that are not fought, but all of them weigh only a share.
_EXTRA_WEIGHT, _EXTRA_SHARE, _UNTOUCHED_WEIGHT = 2, 0.15, 4
# A trial that makes the fights this many times slower, as many more hits may, is given up.
_TOO_SLOW = 10
# How many times quicker or slower than both the old game and the changed one a repair may go.
_PACE_LEEWAY = 1.5
_MOST_RECENT = 500
_SLOW_DUEL, _MOST_FOR_ALL, _FEW_FIGHTS = SECOND // 50, 3 * _WORK, 16


@dataclass
class _Bout:
    """One fight, its rows, the paths that it has read, and its figures by their values."""

    fight: Fight
    rows: list[int]
    reads: dict[str, None] = field(default_factory=dict)
    paths: tuple[str, ...] = ()
    known: dict[tuple[Any, ...], list[float]] = field(default_factory=dict)

    def key(self, design: Design) -> tuple[Any, ...]:
        return tuple(map(design.values.__getitem__, self.paths))

    def note_reads(self, reading: Design) -> None:
        if not self.reads.keys() >= set(reading.read()):
            self.reads |= dict.fromkeys(reading.read())
            self.paths = tuple(path for path in self.reads if is_number(reading.values.get(path)))
            self.known.clear()


class FittedFights:
    """A row is one figure of one fight. The first `counted` rows stand for the reference fights.

    Where those are a sample, these are another, so that no repair is fitted to the fights that
    its drift is reported on. The other rows keep the search from spoiling what drift leaves out.
    `full_work` is what fighting them all takes.
    """

    def __init__(self, reference: Reference, design: Design, deadline: float = inf) -> None:
        self.design, self.deadline, self._most_work = design, deadline, inf
        self.measurer = measurer = Measurer(reference.design, reference.typical_work)
        self._recent: dict[tuple[Any, ...], Array] = {}
        counted = _counted(reference, measurer)
        quick = _quickest(counted, measurer, design)
        self.sampled, counted = reference.sampled or len(quick) < len(counted), quick
        before = counted | _extra(reference, measurer, design)
        work, figures = self.work, measurer.figures(design, list(before))
        self.full_work = self.work - work
        now = dict(zip(before, figures, strict=True))
        self.rows = [row for row in before if np.isfinite(before[row] + now[row])]
        self.before = np.array([before[row] for row in self.rows])
        self.counted = len(counted.keys() & self.rows)
        bouts: dict[tuple[Fight, str, bool], _Bout] = {}
        for place, row in enumerate(self.rows):
            key = row.fight, row.claim, row.is_duel
            bouts.setdefault(key, _Bout(row.fight, [])).rows.append(place)
        self.bouts = list(bouts.values())
        for bout in self.bouts:
            # A batch does not tell which duel read what, and one round shows that more cheaply.
            in_batch = measurer.has_batches and self.rows[bout.rows[0]].is_duel
            reading = design.recording()
            measurer.one(reading, replace(bout.fight, turns=1) if in_batch else bout.fight, ["win"])
            bout.note_reads(reading)
            bout.known[bout.key(design)] = [now[self.rows[row]] for row in bout.rows]
        self._pace = partial(pace, reference, measurer=measurer)
        self._paces = [self._pace(design), self._pace(reference.design)]
        is_slow = self.bouts and has_slow_duels(design) and not self.is_small
        self._usual_work = max(self._pilot_work(design), measurer.typical) if is_slow else 0
        self.weights = self._weights(changed_paths(reference.design, design))

    def _weights(self, changed: Sequence[str]) -> Array:
        """Spreading a change over fights that it never touched would lower drift, and undo it."""
        weights, extra = np.ones(len(self.rows)), len(self.rows) - self.counted
        weights[self.counted :] = min(_EXTRA_WEIGHT, _EXTRA_SHARE * self.counted / max(1, extra))
        weights /= weights.sum()
        is_same = np.abs(self.at({}) - self.before) < 1e-9
        for bout in self.bouts:
            if bout.reads.keys().isdisjoint(changed) and is_same[bout.rows].all():
                weights[bout.rows] *= _UNTOUCHED_WEIGHT
        return weights

    @property
    def work(self) -> float:
        return self.measurer.work

    @property
    def is_small(self) -> bool:
        """Whether the fights are so quick that hundreds of moves can simply be tried."""
        return self.full_work < _SMALL

    @property
    def work_left(self) -> float:
        return self._most_work - self.work

    def allow(self, work: float) -> None:
        """From now on, the search is `spent` after this much more work."""
        self._most_work = self.work + work

    @property
    def out_of_time(self) -> bool:
        return time.monotonic() > self.deadline

    @property
    def spent(self) -> bool:
        return self.work_left < 0 or self.out_of_time

    def readers(self) -> dict[str, list[int]]:
        """The rows that read each path."""
        found: dict[str, list[int]] = {}
        for bout in self.bouts:
            for path in bout.reads:
                found.setdefault(path, []).extend(bout.rows)
        return found

    def at(self, values: Values, every: int = 1) -> Array:
        """Each row's figure, with a NaN if the trial fails. `every` leaves most rows as before."""
        key = every, frozenset(values.items())
        if key not in self._recent:
            if len(self._recent) > _MOST_RECENT:
                self._recent.clear()
            self._recent[key] = self._figures(self.design.trying(values), every)
        return self._recent[key]

    def _figures(self, design: Design, every: int) -> Array:
        found, unknown = self.before.tolist(), list[_Bout]()
        for bout in self.bouts[::every]:
            if (known := bout.known.get(bout.key(design))) is None:
                unknown.append(bout)
            for row, figure in zip(bout.rows, known or (), strict=False):
                found[row] = figure
        allowance = max(_TOO_SLOW * self.full_work / every, SECOND / 2)
        last, firsts = self.work + allowance, [self.rows[bout.rows[0]] for bout in unknown]
        slower = self._slowdown(design) if len(unknown) > len(self.bouts) / every / 2 else 1
        batched = self.measurer.batched(design, firsts, allowance, slower)
        if _was_given_up(batched):
            return self.before * np.nan
        for place, bout in enumerate(unknown):
            figures = [batched[place] or 0.0] if place in batched else self._fight(bout, design)
            if np.isnan(figures[0]) or self.work > last:
                return self.before * np.nan
            bout.known[bout.key(design)] = figures
            for row, figure in zip(bout.rows, figures, strict=True):
                found[row] = figure
        return np.array(found)

    def _slowdown(self, design: Design) -> float:
        """Weaker blows make a scripted duel longer without limit, and one duel shows how much."""
        return self._pilot_work(design) / self._usual_work if self._usual_work else 1

    def _pilot_work(self, design: Design) -> float:
        before = self.work
        self.measurer.one(design, self.bouts[0].fight, ["win"])
        return self.work - before

    def _fight(self, bout: _Bout, design: Design) -> list[float]:
        reading, measures = design.recording(), [self.rows[row].measure for row in bout.rows]
        figures = self.measurer.one(reading, bout.fight, measures)
        bout.note_reads(reading)
        return [figure or 0.0 for figure in figures]

    def misfit(self, values: Values, every: int = 1) -> float:
        """What the search makes small: drift over all the rows, in points."""
        squares = np.sum(self.weights * (self.at(values, every) - self.before) ** 2)
        # Rounded, so that the last bits of a float never choose between two repairs.
        return inf if np.isnan(squares) else round(100 * float(np.sqrt(every * squares)), 6)

    def keeps_pace(self, values: Values) -> bool:
        """Many weak blows hide almost any change of rule, but nobody wants such long fights."""
        slowest, quickest = sorted(self._paces)
        if not slowest:
            return True
        now = self._pace(self.design.trying(values))
        return slowest / _PACE_LEEWAY <= now <= quickest * _PACE_LEEWAY

    def is_luck(self, old: Values, new: Values) -> bool:
        """Whether a gain on a sample rests on so few fights that another sample may not show it."""
        squares = [self.weights * (self.at(values) - self.before) ** 2 for values in (old, new)]
        gains = np.sort(squares[0] - squares[1])
        return self.sampled and bool(gains[:-2].sum() < gains.sum() / 4)

    def drift(self, values: Values) -> float:
        squares = np.mean((self.at(values) - self.before)[: self.counted] ** 2)
        return inf if np.isnan(squares) else 100 * float(np.sqrt(squares))


def _was_given_up(batched: Mapping[int, float | None]) -> bool:
    return any(win is not None and isnan(win) for win in batched.values())


def _counted(reference: Reference, measurer: Measurer) -> dict[ReferenceFight, float]:
    every = dict(zip(reference.fights, reference.before, strict=True))
    if not reference.sampled:
        return every
    fights = pairings(reference.design, reference.units, reference.conditions, _SEED)
    count = affordable(measurer, reference.measures, _WORK)
    named = {row: figure for row, figure in every.items() if row.claim}
    return draw(measurer, fights, reference.measures, count) | named


def _quickest(
    rows: dict[ReferenceFight, float], measurer: Measurer, design: Design
) -> dict[ReferenceFight, float]:
    """Where many hits meet dice, a few duels take most of the time, and the search does without."""
    if not has_slow_duels(design) or measurer.typical < _SLOW_DUEL:
        return rows

    def size(row: ReferenceFight) -> float:
        fighters = (*row.fight.attackers, *row.fight.defenders)
        return prod(design.values[f"{one.unit}.{design.system.hits_stat}"] for one in fighters)

    kept = sorted(rows, key=size)
    while len(kept) > _FEW_FIGHTS and _was_given_up(measurer.batched(design, kept, _MOST_FOR_ALL)):
        kept = kept[: max(_FEW_FIGHTS, len(kept) // 2)]
    return {row: figure for row, figure in rows.items() if row in kept}


def _extra(reference: Reference, measurer: Measurer, design: Design) -> dict[ReferenceFight, float]:
    """Close fights under the conditions that no claim uses, and the damage done in capped ones."""
    original, used = reference.design, {name for when in reference.conditions for name in when}
    shared = original.system.conditions(original).keys() & design.system.conditions(design).keys()
    most = min(_MOST_EXTRA, int(_WORK / 3 / measurer.typical))
    others, found = sorted(shared - used)[:most], dict[ReferenceFight, float]()
    for name in others:
        count = min(_EXTRA_A_CONDITION, most // len(others))
        fights = pairings(original, reference.units, [(name,)], _SEED)
        drawn = draw(measurer, fights, reference.measures, 4 * count)
        closest = sorted(drawn.items(), key=lambda row: round(abs(row[1] - 1 / 2), 9))
        found |= closest[:count]
    if reference.measures == ("win",):
        pairs = zip(reference.fights, reference.before, strict=True)
        hopeless = [row.fight for row, win in pairs if not (win or row.fight.when or row.claim)]
        for fight in hopeless[:: 1 + len(hopeless) // _EXTRA_CAPPED]:
            if measurer.trials.run(fight).loss < 1 / 2:
                found |= draw(measurer, iter([fight]), HITS_LOST, 1)
    return found
