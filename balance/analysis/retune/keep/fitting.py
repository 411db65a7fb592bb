"""The fights that the search fits, and their figures at any point, each worked out only once."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from math import inf
from typing import Any

import numpy as np

from balance.analysis.drift import fights as drawing
from balance.analysis.drift.fights import Reference, legal_fights
from balance.analysis.drift.measures import (
    HITS_LOST,
    ReferenceFight,
    figures,
    from_tables,
    measure,
    table_work,
)
from balance.analysis.retune.moves import Value
from balance.combat.fight import Fight
from balance.combat.trials import Trials
from balance.design.design import Design

# Only the values that differ from the changed game's own.
Values = Mapping[str, Value]
Array = Any

_SEED = drawing.SEED + 1
_MOST_EXTRA, _EXTRA_A_CONDITION, _EXTRA_CAPPED = 48, 8, 16
# An extra fight stands for many that are not fought.
_EXTRA_WEIGHT = 2.0
_MOST_RECENT = 500


@dataclass
class _Bout:
    """One fight, its rows, the paths that it has read, and its figures by their values."""

    fight: Fight
    rows: list[int]
    reads: dict[str, None] = field(default_factory=dict)
    paths: tuple[str, ...] = ()
    known: dict[tuple[Any, ...], list[float]] = field(default_factory=dict)


class Fitting:
    """A row is one figure of one fight. The first `counted` rows stand for the reference fights.

    Where those are a sample, these are another, so that no repair is fitted to the fights that
    its drift is reported on. The other rows keep the search from spoiling what drift leaves out.
    """

    def __init__(self, reference: Reference, design: Design, deadline: float = inf) -> None:
        self.design, self.original, self.deadline = design, reference.design, deadline
        self._trials, self._most_work = Trials(design, exact_size=0), inf
        self._recent: dict[tuple[Any, ...], Array] = {}
        counted = _redrawn(reference) if reference.sampled else list(reference.fights)
        rows = [*counted, *_extra(reference, design)]
        before = np.array(measure(self.original, self.original, rows))
        usable = np.isfinite(before + measure(design, self.original, rows))
        self.rows = [row for row, sound in zip(rows, usable, strict=True) if sound]
        self.before, self.counted = before[usable], int(usable[: len(counted)].sum())
        weights = np.where(np.arange(len(self.rows)) < self.counted, 1.0, _EXTRA_WEIGHT)
        self.weights = weights / weights.sum()
        bouts: dict[tuple[Fight, str, bool], _Bout] = {}
        for place, row in enumerate(self.rows):
            key = row.fight, row.claim, row.is_duel
            bouts.setdefault(key, _Bout(row.fight, [])).rows.append(place)
        self.bouts = list(bouts.values())
        for bout in self.bouts:
            self._fight(bout, design)

    @property
    def work(self) -> float:
        return self._trials.work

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

    def _fight(self, bout: _Bout, design: Design) -> list[float]:
        reading, measures = design.recording(), [self.rows[row].measure for row in bout.rows]
        found = figures(self._trials, reading, self.original, bout.fight, measures)
        if not bout.reads.keys() >= set(reading.read()):
            bout.reads |= dict.fromkeys(reading.read())
            bout.paths = tuple(p for p in bout.reads if type(design.values.get(p)) in (int, float))
            bout.known.clear()
        answer = bout.known[_key(bout, design)] = [found[kind] for kind in measures]
        return answer

    def at(self, values: Values, every: int = 1) -> Array:
        """Each row's figure, or NaN if it has none. With `every`, most rows are left as before."""
        key = every, frozenset(values.items())
        if key not in self._recent:
            if len(self._recent) > _MOST_RECENT:
                self._recent.clear()
            self._recent[key] = self._figures(values, every)
        return self._recent[key]

    def _figures(self, values: Values, every: int) -> Array:
        design, found = self.design.trying(values), self.before.copy()
        unknown: list[tuple[_Bout, tuple[Any, ...]]] = []
        for bout in self.bouts[::every]:
            key = _key(bout, design)
            if key in bout.known:
                for row, figure in zip(bout.rows, bout.known[key], strict=True):
                    found[row] = figure
            else:
                unknown.append((bout, key))
        tabled = from_tables(design, [self.rows[bout.rows[0]] for bout, _ in unknown])
        self._trials.work += table_work([self.rows[unknown[place][0].rows[0]] for place in tabled])
        for place, (bout, key) in enumerate(unknown):
            if place in tabled:
                found[bout.rows[0]] = tabled[place]
                bout.known[key] = [tabled[place]]
            else:
                found[bout.rows] = self._fight(bout, design)
                if np.isnan(found[bout.rows[0]]):
                    break
        return found

    def misfit(self, values: Values, every: int = 1) -> float:
        """What the search makes small: drift over all the rows, in points."""
        squares = self.weights @ (self.at(values, every) - self.before) ** 2
        # Rounded, so that the last bits of a float never choose between two repairs.
        return inf if np.isnan(squares) else round(100 * float(np.sqrt(every * squares)), 6)

    def drift(self, values: Values) -> float:
        changes = (self.at(values) - self.before)[: self.counted]
        return float(np.nan_to_num(100 * np.sqrt(np.mean(changes**2)), nan=inf))


def _key(bout: _Bout, design: Design) -> tuple[Any, ...]:
    return tuple(map(design.values.__getitem__, bout.paths))


def _redrawn(reference: Reference) -> list[ReferenceFight]:
    named = [row for row in reference.fights if row.claim]
    count = (len(reference.fights) - len(named)) // len(reference.measures)
    drawn = legal_fights(reference.design, reference.units, reference.conditions, _SEED)
    rows = (ReferenceFight(f, kind) for f in islice(drawn, count) for kind in reference.measures)
    return [*rows, *named]


def _extra(reference: Reference, design: Design) -> Iterator[ReferenceFight]:
    """Close fights under the conditions that no claim uses, and the damage done in capped ones."""
    original, used = reference.design, {name for when in reference.conditions for name in when}
    shared = original.system.conditions(original).keys() & design.system.conditions(design).keys()
    others = sorted(shared - used)[:_MOST_EXTRA]
    for name in others:
        count = min(_EXTRA_A_CONDITION, _MOST_EXTRA // len(others))
        drawn = islice(legal_fights(original, reference.units, [(name,)], _SEED), 4 * count)
        for fight in _closest(reference, list(drawn))[:count]:
            yield from (ReferenceFight(fight, kind) for kind in reference.measures)
    if reference.measures == ("win",):
        pairs = zip(reference.fights, reference.before, strict=True)
        hopeless = [row.fight for row, win in pairs if not (win or row.fight.when or row.claim)]
        for fight in hopeless[:: 1 + len(hopeless) // _EXTRA_CAPPED]:
            if original.system.results(original, fight)[0]["undecided"] > 1 / 2:
                yield from (ReferenceFight(fight, kind) for kind in HITS_LOST)


def _closest(reference: Reference, fights: Sequence[Fight]) -> list[Fight]:
    rows = [ReferenceFight(fight, reference.measures[0]) for fight in fights]
    found = dict(zip(fights, measure(reference.design, reference.design, rows), strict=True))
    return sorted(fights, key=lambda fight: round(abs(found[fight] - 1 / 2), 9))
