"""The same chain in floats, many states at a time.

In an exchange each side's losses are independent, so all that leaves a batch of states is one
matrix product. While rounds are counted, a batch is a step of a round. After that it is the states
that have made least progress, and what moves among them is solved for first.
"""

from collections import defaultdict
from typing import NamedTuple, cast

import numpy as np

from balance.systems.stack.masses import Masses
from balance.systems.stack.moves import OVER, Moves, MoveTables
from balance.systems.stack.rounds import OPENING, Rounds, State
from balance.systems.stack.strikes import Floats, Indexes

# A state with less mass than FINE is dropped. Where there are MANY pairs of forces the limit is
# COARSE, or as much less as keeps the sum well under MOST_DROPPED.
FINE, COARSE, MANY, MOST_DROPPED = 1e-22, 4e-12, 8_000, 1e-9
# A single way into a state must be this much less likely again.
_A_WAY = 1e-2
# States of unequal progress need a dense solve, which is quick up to the first size.
_MOST_SOLVED, _A_PART = 130, 200


class _Batch(NamedTuple):
    stages: Indexes
    attackers: Indexes
    defenders: Indexes
    mass: Floats

    def part(self, which: Indexes) -> "_Batch":
        stages, attackers, defenders, mass = self
        return _Batch(stages[which], attackers[which], defenders[which], mass[which])

    def listed(self) -> list[tuple[int, int, int, float]]:
        return list(zip(*(column.tolist() for column in self), strict=True))


class _Left(NamedTuple):
    """The forces that a batch can leave of one side, and each state's chance of each."""

    forces: Indexes
    chances: Floats

    @property
    def totals(self) -> Floats:
        return self.chances @ np.ones(len(self.forces))

    def of(self, forces: Indexes) -> Floats:
        if not self.forces.size:
            return np.zeros((len(self.chances), len(forces)))
        columns = self.forces.searchsorted(forces) % len(self.forces)
        found = self.chances.take(columns, axis=1)
        found[:, self.forces[columns] != forces] = 0
        return found


class Flow:
    """`_mass` is waiting to move on, and `dropped` is all that was left out."""

    def __init__(self, rounds: Rounds) -> None:
        self.rounds, self.dropped = rounds, 0.0
        self._tables = MoveTables(rounds)
        self._mass: dict[int, Masses] = defaultdict(Masses)
        self._final: dict[tuple[int, ...], float] = defaultdict(float)
        self._progress = [np.zeros(0, np.intp), np.zeros(0, np.intp)]
        self._least = FINE

    def run(self) -> dict[State, float]:
        stages, steady = self._tables.stages, self.rounds.planner.steady_round
        self._add([(self._tables.number(OPENING), 0, 0, 1.0)])
        while self._mass:
            first = min(self._mass, key=lambda one: (stages[one].time, stages[one].step))
            if stages[first].round == steady and not self.rounds.battle.rounds:
                self._run_to_the_end(stages[first].wave)
            else:
                self._run_step(first)
        return {self._tables.state(*key): mass for key, mass in self._final.items()}

    def _add(self, arrivals: list[tuple[int, int, int, float]]) -> None:
        by_stage = defaultdict(list)
        for stage, *arrival in arrivals:
            by_stage[stage].append(arrival)
        for stage, its in by_stage.items():
            size = self._mass[stage].size
            self._mass[stage].add(*map(np.array, zip(*its, strict=True)))
            self.rounds.charge(30 + (self._mass[stage].size - size) / 60)

    def _run_step(self, stage: int) -> None:
        attackers, defenders, mass = self._mass.pop(stage).everything()
        batch = self._likely(_Batch(np.full(len(mass), stage), attackers, defenders, mass))
        if batch.mass.size:
            moves = self._moves(batch)
            self._leave_in_parts(batch, moves)
            quiet = batch._replace(stages=moves.then, mass=batch.mass * moves.stays)
            self._add(quiet.part(((moves.stays > 0) & ~moves.has_blows).nonzero()[0]).listed())

    def _run_to_the_end(self, wave: int) -> None:
        """No state at or below `done`, in the sum of both sides' progress, has any mass left."""
        done, span = -(2**40), 2
        while True:
            stages = [one for one in self._mass if self._tables.stages[one].wave == wave]
            if (pairs := self._pairs(done, span)) is None:
                break
            scanned, attackers, defenders = pairs
            batch = self._likely(self._waiting(stages, attackers, defenders))
            if not batch.mass.size:
                done, span = scanned, 2 * span
                continue
            levels = self._progress[0][batch.attackers] + self._progress[1][batch.defenders]
            ranked = np.sort(levels)
            done, top = int(ranked[0]), int(ranked[-1])
            if len(ranked) > _MOST_SOLVED:
                top = int(ranked[max(0, ranked.searchsorted(ranked[_MOST_SOLVED]) - 1)])
                batch = batch.part((levels <= top).nonzero()[0])
            is_crowded = len(batch.mass) > _MOST_SOLVED / 2
            span = 2 * (top - done) + (2 if is_crowded else 2 * span)
            self._advance(batch, is_level=top == done)
        for stage in stages:
            del self._mass[stage]

    def _pairs(self, done: int, span: int) -> tuple[int, Indexes, Indexes] | None:
        """The pairs of forces whose progress is the least above `done`, or up to `span` more."""
        for side, states in enumerate(self.rounds.sides):
            if new := [one.progress for one in states.forces[len(self._progress[side]) :]]:
                self._progress[side] = np.concatenate([self._progress[side], new])
        own, order = self._progress[0], self._progress[1].argsort(kind="stable")
        theirs = self._progress[1][order]
        firsts = theirs.searchsorted(done - own, "right")
        if not (any_left := firsts < len(theirs)).any():
            return None
        top = int((own[any_left] + theirs[firsts[any_left]]).min()) + min(span, 2**20) - 1
        counts = theirs.searchsorted(top - own, "right") - firsts
        places = np.arange(counts.sum()) + (firsts - counts.cumsum() + counts).repeat(counts)
        self.rounds.charge(40 + len(places) * len(self._mass) / 100)
        return top, np.arange(len(own)).repeat(counts), order[places]

    def _waiting(self, stages: list[int], attackers: Indexes, defenders: Indexes) -> _Batch:
        mass = np.concatenate([self._mass[stage].at(attackers, defenders) for stage in stages])
        stage, pair = np.divmod(held := (mass > 0).nonzero()[0], len(attackers))
        return _Batch(np.array(stages)[stage], attackers[pair], defenders[pair], mass[held])

    def _likely(self, batch: _Batch) -> _Batch:
        attackers, defenders = self.rounds.sides
        if len(attackers.forces) * len(defenders.forces) > MANY:
            room = (0.7 * MOST_DROPPED - self.dropped) / 4
            self._least = max(FINE, min(COARSE, room / (1 + len(batch.mass))))
        if (kept := batch.mass > self._least).all():
            return batch
        self.dropped += float(batch.mass[~kept].sum())
        self._empty(batch.part((~kept).nonzero()[0]))
        return batch.part(kept.nonzero()[0])

    def _empty(self, batch: _Batch) -> None:
        for stage in self._mass.keys() & batch.stages.tolist():
            its = batch.stages == stage
            self._mass[stage].empty(batch.attackers[its], batch.defenders[its])

    def _moves(self, batch: _Batch) -> Moves:
        self.rounds.charge(100 + len(batch.mass) / 3)
        return self._tables.of(batch.stages, batch.attackers, batch.defenders)

    def _advance(self, batch: _Batch, *, is_level: bool) -> None:
        """Count each state's visits, and pass on what leaves the batch."""
        batch, moves, following = self._with_quiet_rounds(batch, self._moves(batch))
        if is_level:
            batch = batch._replace(mass=_visits(batch.mass, moves.stays, following))
            self._leave_in_parts(batch, moves)
            return
        size = len(batch.mass)
        self.rounds.charge(size**2 / 100 + size**3 / 30_000)
        # Entry [i, j] is the chance that state i leads to state j.
        if effects := self._effects(batch, moves, np.full(size, batch.mass.sum())):
            within = effects[0].of(batch.attackers)
            within *= effects[1].of(batch.defenders)
            for stage in set(batch.stages.tolist()):
                elsewhere = (moves.has_blows & (moves.then != stage)).nonzero()[0]
                within[elsewhere[:, None], batch.stages == stage] = 0
        else:
            within = np.zeros((size, size))
        quiet = ((moves.stays > 0) & ~moves.has_blows).nonzero()[0]
        within[quiet, following[quiet]] = moves.stays[quiet]
        within.flat[:: size + 1] -= 1
        visits = cast(Floats, np.linalg.solve(within.T, -batch.mass))
        if effects:
            self._exchange(visits * moves.has_blows, moves.then, *effects)
        self._empty(batch)
        self._settle(batch._replace(mass=visits), moves)

    def _with_quiet_rounds(self, batch: _Batch, moves: Moves) -> tuple[_Batch, Moves, Indexes]:
        """Add the rest of a round in which nothing changes. Also, the state that each leads to."""
        if not ((moves.stays > 0) & (moves.then != batch.stages)).any():
            return batch, moves, np.arange(len(batch.mass))
        pairs = batch.attackers * len(self.rounds.sides[1].forces) + batch.defenders
        span = int(pairs.max()) + 1
        while True:
            keys, wanted = batch.stages * span + pairs, moves.then * span + pairs
            order = keys.argsort()
            following = order[keys.searchsorted(wanted, sorter=order) % len(keys)]
            missing = ((moves.stays > 0) & (keys[following] != wanted)).nonzero()[0]
            if not missing.size:
                return batch, moves, following
            at = missing[np.unique(wanted[missing], return_index=True)[1]]
            more = batch.part(at)._replace(stages=moves.then[at], mass=np.zeros(len(at)))
            moves = moves.joined(self._moves(more))
            batch = _Batch._make(map(np.concatenate, zip(batch, more, strict=True)))
            pairs = np.concatenate([pairs, pairs[at]])

    def _effects(self, batch: _Batch, moves: Moves, weights: Floats) -> tuple[_Left, _Left] | None:
        """A state without blows has a row of zeros."""
        if not (at := (moves.has_blows & (weights > 0)).nonzero()[0]).size:
            return None
        least = np.full(len(weights), np.finfo(float).tiny)
        if self._least > FINE:
            least[at] = self._least * _A_WAY / weights[at]
        ours, theirs = self._tables.hits
        return (
            _Left(*ours.left(moves.on_attackers, batch.attackers, at, least)),
            _Left(*theirs.left(moves.on_defenders, batch.defenders, at, least)),
        )

    def _leave_in_parts(self, batch: _Batch, moves: Moves) -> None:
        """Attackers that were met together lead to the same forces, which keeps a product small."""
        at = (moves.has_blows & (batch.mass > 0)).nonzero()[0]
        parts = [at]
        if len(at) > 2 * _A_PART:
            order = np.lexsort((batch.attackers[at], moves.then[at]))
            parts = np.array_split(at[order], len(at) // _A_PART)
        for part in parts:
            some, its = batch.part(part), moves.part(part)
            if effects := self._effects(some, its, some.mass):
                self._exchange(some.mass, its.then, *effects)
        self._settle(batch, moves)

    def _settle(self, batch: _Batch, moves: Moves) -> None:
        """Pass on the mass of the states that have no blows."""
        for *state, mass in batch.part((moves.then == OVER).nonzero()[0]).listed():
            self._final[tuple(state)] += mass
        number = self._tables.number
        self._add(
            [
                (number(then), left.index, struck.index, batch.mass[place] * chance)
                for place, (then, left, struck), chance in moves.branches
            ]
        )

    def _exchange(self, mass: Floats, then: Indexes, left: _Left, struck: _Left) -> None:
        if self._least > FINE:
            kept = left.totals * struck.totals
            self.dropped += max(FINE, float(mass @ (1 - kept)))
        stages = set(then[mass > 0].tolist())
        for stage in stages:
            (down, ours), (across, theirs) = left, struck
            if len(stages) == 1:
                ours = ours * mass[:, None]
            else:
                its = (then == stage).nonzero()[0]
                ours, theirs = ours[its] * mass[its, None], theirs[its]
                used, met = _filled_columns(ours), _filled_columns(theirs)
                ours, theirs = ours.take(used, axis=1), theirs.take(met, axis=1)
                down, across = down[used], across[met]
            if not down.size or not across.size:
                continue
            size = self._mass[stage].size
            self._mass[stage].add_product(down, ours, across, theirs)
            # The charge for a larger table keeps memory within bounds.
            work = len(down) * len(across) * (1 + len(ours) / 200) / 200
            self.rounds.charge(20 + work + (self._mass[stage].size - size) / 60)


def _filled_columns(chances: Floats) -> Indexes:
    """A product with ones is far quicker than a sum or `any`."""
    return (np.ones(len(chances)) @ chances).nonzero()[0]


def _visits(mass: Floats, stays: Floats, following: Indexes) -> Floats:
    """Each pass doubles the number of steps without a change that have been counted."""
    while stays.max() > 1e-18:
        mass = mass + np.bincount(following, mass * stays, len(mass))
        stays, following = stays * stays[following], following[following]
    return mass
