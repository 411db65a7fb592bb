"""The win chances of a great many live duels at once, in floats, on the scripts' arrays."""

from typing import Any, NamedTuple

import numpy as np

from balance.combat.scripted.arena import Arena
from balance.combat.scripted.arrays.fights import ArrayFights
from balance.combat.scripted.arrays.rows import Array, Rows, Unsuited, joined, spread
from balance.combat.scripted.arrays.scripts import ORIGIN, STATE
from balance.combat.scripted.counters import MOST_ROUNDS, has_counter
from balance.design.design import Design
from balance.design.script.values import ScriptSide, exact
from balance.engine.budget import Budget
from balance.systems.race.formulas import OPENING, ROUND, has_script, varies
from balance.systems.race.many_rounds import Party, damages, exact_shares, shares

# Up to this many, every pair of hits left is played at once, whether or not a duel can reach it.
_MOST_AT_ONCE = 60_000


class Pairings(NamedTuple):
    """An item of each for every duel. `guns` and `planes` count only where flak is `fired`.

    A `limit` of 0 is none, and an `expendable` attacker fights in one turn only.
    """

    attack: Party
    defence: Party
    hits: Any
    target_hits: Any
    answered: Any
    ambush: Any
    limit: Any
    expendable: Any
    fired: Any
    guns: Party
    planes: Party


class LiveDuels(ArrayFights):
    def __init__(
        self, design: Design, pairs: Pairings, when: tuple[str, ...], budget: Budget
    ) -> None:
        self.design, self.pairs, self.budget = design, pairs, budget
        ours, theirs = (
            [party.strengths[index].unit for index in party.index.tolist()]
            for party in (pairs.attack, pairs.defence)
        )
        self.arena = arena = Arena(design, ours[:1], theirs[:1], when)
        attackers, defenders = (
            {unit: ScriptSide([arena.unit(unit, side)]) for unit in dict.fromkeys(units)}
            for side, units in enumerate((ours, theirs))
        )
        sides = [(attackers[a], defenders[d]) for a, d in zip(ours, theirs, strict=True)]
        super().__init__(arena, sides, budget)
        self._target, self._varies = STATE + arena.divide, varies(design)
        self._steady: dict[str, tuple[list[Any], Array]] = {}

    def win_chances(self, turns: int) -> Array:
        pairs, ends = self.pairs, []
        duels = np.arange(len(pairs.hits))
        rows = Rows(self._fresh(duels, pairs.hits, pairs.target_hits), np.ones(len(duels)))
        for _ in range(turns):
            after = self._turn(rows)
            ours, theirs = self.standing(after.cells)
            goes_on = ours & theirs & ~pairs.expendable[after.cells[:, ORIGIN]]
            ends.append(_where(after, ~goes_on))
            cells, weights = _where(after, goes_on)
            fresh = self._fresh(cells[:, ORIGIN], cells[:, STATE], cells[:, self._target])
            rows = self.merged(Rows(fresh, weights))
            if not len(weights):
                break
        return self.wins(joined([*ends, rows]))

    def _fresh(self, duels: Array, own: Array, other: Array) -> Array:
        """Rows whose state variables are as a duel starts."""
        cells = np.tile(np.array((0, *self.arena.start((0, 0))), np.int32), (len(duels), 1))
        cells[:, ORIGIN], cells[:, STATE], cells[:, self._target] = duels, own, other
        return cells

    def _turn(self, rows: Rows) -> Rows:
        pairs, rows = self.pairs, self._after_flak(rows)
        ends, rows = (
            [_where(rows, rows.cells[:, STATE] == 0)],
            _where(rows, rows.cells[:, STATE] > 0),
        )

        def play(path: str, chosen: Array, shielded: Array) -> None:
            """One script for the duels chosen. The others wait."""
            nonlocal rows
            duels = rows.cells[:, ORIGIN]
            going = [_where(rows, ~chosen[duels])]
            for is_shielded in (False, True):
                self.arena.shielded = is_shielded
                part = _where(rows, (chosen & (shielded == is_shielded))[duels])
                if len(part.weights):
                    after, over = self.played(path, part, 1)
                    ends.append(_where(after, over))
                    going.append(_where(after, ~over))
            rows = self.merged(joined(going))

        at_first = pairs.ambush | ~pairs.answered
        if has_script(self.design, OPENING):
            play(OPENING, np.ones(len(at_first), bool), at_first)
        play(ROUND, pairs.ambush | (pairs.limit > 0), at_first)
        for played in range(1, pairs.limit.max()):
            if not (pairs.limit[rows.cells[:, ORIGIN]] > played).any():
                break
            play(ROUND, pairs.limit > played, ~pairs.answered)
        duels = rows.cells[:, ORIGIN]
        ends.append(_where(rows, pairs.limit[duels] > 0))
        if has_counter(self.design):
            self.keep_to_arrays()
            rows = _where(rows, pairs.limit[duels] == 0)
            for _ in range(MOST_ROUNDS):
                if not len(rows.weights):
                    return joined(ends)
                play(ROUND, pairs.limit == 0, ~pairs.answered)
            raise Unsuited
        for is_shielded in (False, True):
            self.arena.shielded = is_shielded
            part = _where(rows, ((pairs.limit == 0) & (pairs.answered != is_shielded))[duels])
            if len(part.weights):
                ends.append(self.to_the_end(self._with_all_hits(part)))
        return joined(ends)

    def _with_all_hits(self, rows: Rows) -> Rows:
        """Adds rows of no weight, so that one play of the script covers what would take many."""
        duels = np.unique(rows.cells[:, ORIGIN])
        own, other = self.pairs.hits[duels], self.pairs.target_hits[duels]
        sizes = own * other
        if sizes.sum() > _MOST_AT_ONCE:
            return rows
        ours, theirs = np.divmod(spread(0 * sizes, sizes), np.repeat(other, sizes))
        cells = self._fresh(np.repeat(duels, sizes), ours + 1, theirs + 1)
        return self.merged(joined([rows, Rows(cells, np.zeros(len(cells)))]))

    def _after_flak(self, rows: Rows) -> Rows:
        pairs = self.pairs
        fired = pairs.fired[rows.cells[:, ORIGIN]]
        cells, weights = _where(rows, fired)
        if not len(weights):
            return rows
        places = (np.cumsum(pairs.fired) - 1)[cells[:, ORIGIN]]
        guns = pairs.guns.where(places).at(cells[:, self._target])
        planes = pairs.planes.where(places).at(cells[:, STATE])
        chance, hit = shares(self.design, guns, planes), cells.copy()
        hit[:, STATE] = np.maximum(0, cells[:, STATE] - damages(self.design, guns, planes))
        shot_at = joined([Rows(hit, weights * chance), Rows(cells, weights * (1 - chance))])
        return joined([_where(rows, ~fired), _where(shot_at, shot_at.weights > 0)])

    def played(
        self, path: str, rows: Rows, turn: int, origins: Array | None = None
    ) -> tuple[Rows, Array]:
        if has_script(self.design, path):
            return super().played(path, rows, turn, origins)
        self.budget.charge(100 + len(rows.weights) / 2)
        design, parties = self.design, self._parties(rows.cells)
        won, lost, chance = rows.cells.copy(), rows.cells.copy(), shares(design, *parties)
        won[:, self._target] = np.maximum(0, won[:, self._target] - damages(design, *parties))
        if not self.arena.shielded:
            lost[:, STATE] = np.maximum(0, lost[:, STATE] - damages(design, *parties, reply=True))
        if origins is not None:
            won[:, ORIGIN] = lost[:, ORIGIN] = origins
        after = joined([Rows(won, rows.weights * chance), Rows(lost, rows.weights * (1 - chance))])
        after = _where(after, np.concatenate([chance > 0, chance < 1]))
        ours, theirs = self.standing(after.cells)
        return after, ~(ours & theirs)

    def _parties(self, cells: Array) -> tuple[Party, Party]:
        duels = cells[:, ORIGIN]
        attack, defence = self.pairs.attack.where(duels), self.pairs.defence.where(duels)
        if not self._varies:
            return attack, defence
        return attack.at(cells[:, STATE : self._target]), defence.at(cells[:, self._target :])

    def given(self, name: str, cells: Array, turn: int) -> tuple[list[Any], Array]:
        if name not in ("A", "D", "share", "deals", "takes"):
            return super().given(name, cells, turn)
        if self._varies:
            self.budget.charge(100 + len(cells) / 2)
            return self._worked_out(name, *self._parties(cells))
        if name not in self._steady:
            self._steady[name] = self._worked_out(name, self.pairs.attack, self.pairs.defence)
        values, choice = self._steady[name]
        return values, choice[cells[:, ORIGIN]]

    def _worked_out(self, name: str, attack: Party, defence: Party) -> tuple[list[Any], Array]:
        if name in ("A", "D"):
            party = attack if name == "A" else defence
            return [one.value for one in party.strengths], party.index
        if name == "share":
            found = exact_shares(self.design, attack, defence).tolist()
        else:
            found = damages(self.design, attack, defence, reply=name == "takes").tolist()
        places = {value: place for place, value in enumerate(dict.fromkeys(found))}
        return [*map(exact, places)], np.array([places[value] for value in found])


def _where(rows: Rows, chosen: Array) -> Rows:
    return rows.chosen(np.flatnonzero(chosen))
