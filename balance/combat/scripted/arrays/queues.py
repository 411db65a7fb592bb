"""Armies of one type each, under a rule that sees only the two units in front.

Such a fight is a run of duels, so one pair's duels serve armies of every size.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import coo_array, eye_array
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu

from balance.combat.scripted.arrays.fights import ArrayFights
from balance.combat.scripted.arrays.rows import Array
from balance.combat.scripted.arrays.scripts import ORIGIN, STATE
from balance.combat.system import Clash
from balance.design.script.values import State

# A move's `fallen` is the sum of these, for the units that it destroys.
_ATTACKER, _DEFENDER = 1, 2


class Queue:
    """One pair's duel as a chain, in which a fresh unit takes the place of any that falls.

    `hits` has both front units' hits in each state, and state 0 has both fresh. The moves are
    columns: from, to, and who has fallen. No move leaves a state in which the duel is endless.
    """

    def __init__(self, hits: Array, moves: Array, chances: Array) -> None:
        self._hits, self._moves, self._chances = hits, moves, chances
        self._known: dict[tuple[int, int], Array] = {}

    def clash(self, attackers: int, defenders: int) -> Clash:
        for ours in range(attackers + 1):
            for theirs in range(defenders + 1):
                if (ours, theirs) not in self._known:
                    self._known[ours, theirs] = self._figures(ours, theirs)
        win, loss, *left = self._known[attackers, defenders][0].tolist()
        lost = (max(0, round(n - x, 12)) for n, x in zip((attackers, defenders), left, strict=True))
        return Clash(min(win, 1.0), min(loss, 1.0), *lost)

    @cached_property
    def _entries(self) -> Array:
        """The states in which a duel can begin, or can become endless."""
        before, after, fallen = self._moves.T
        endless = np.setdiff1d(np.arange(len(self._hits)), before)
        return np.unique(np.concatenate([[0], after[fallen > 0], endless]))

    @cached_property
    def _duels(self) -> Array:
        """By who falls, the chance of each entry after a duel from each. With 0, it is endless."""
        size, entries = len(self._hits), self._entries
        before, after, fallen = self._moves.T
        within = fallen == 0
        rounds = coo_array((self._chances[within], (after[within], before[within])), (size, size))
        starts = np.zeros((size, len(entries)))
        starts[entries, np.arange(len(entries))] = 1
        visits = splu((eye_array(size) - rounds).tocsc()).solve(starts)
        duels = np.zeros((4, len(entries), len(entries)))
        for who in (_ATTACKER, _DEFENDER, _ATTACKER + _DEFENDER):
            if (these := fallen == who).any():
                places = np.searchsorted(entries, after[these]), before[these]
                duels[who] = (
                    coo_array((self._chances[these], places), (len(entries), size)) @ visits
                )
        endless = ~np.isin(entries, before)
        duels[0, endless] = visits[entries[endless]]
        return duels.transpose(0, 2, 1)

    def _figures(self, ours: int, theirs: int) -> Array:
        """From each entry: the chances to win and lose, and each side's mean units' worth left."""
        counts, hits = np.array([ours, theirs]), self._hits[self._entries]
        figures = np.empty((len(hits), 4))
        figures[:, :2] = ours > 0 == theirs, theirs > 0 == ours
        figures[:, 2:] = np.where(counts > 0, counts - 1 + hits / self._hits[0], 0)
        if not ours or not theirs:
            return figures
        known, duels = self._known, self._duels
        total: Array = (
            duels[0] @ figures
            + duels[_ATTACKER] @ known[ours - 1, theirs]
            + duels[_DEFENDER] @ known[ours, theirs - 1]
            + duels[_ATTACKER + _DEFENDER] @ known[ours - 1, theirs - 1]
        )
        return total


class ArrayQueues(ArrayFights):
    def queues(self, starts: Sequence[State]) -> list[Queue]:
        """One for each fight, which must be a duel with no opening, cap or `stop()`."""
        fresh = np.array([(number, *start, 0) for number, start in enumerate(starts)], np.int32)
        states, moves, chances = self._chain(fresh)
        kept = ~_is_endless(len(states), moves)[moves[:, 0]]
        moves, chances = moves[kept], chances[kept]
        fights = states[:, ORIGIN]
        own_states, own_moves = (_grouped(of, len(starts)) for of in (fights, fights[moves[:, 0]]))
        numbers = np.empty(len(states), np.intp)
        for own in own_states:
            numbers[own] = np.arange(len(own))
        moves[:, :2] = numbers[moves[:, :2]]
        hits = states[:, [STATE, STATE + self._arena.divide]]
        pairs = zip(own_states, own_moves, strict=True)
        return [Queue(hits[own], moves[its], chances[its]) for own, its in pairs]

    def _chain(self, fresh: Array) -> tuple[Array, Array, Array]:
        divide = STATE + self._arena.divide
        sides = {_ATTACKER: slice(STATE, divide), _DEFENDER: slice(divide, -1)}
        states, moves, chances, new = fresh, [], [], np.arange(len(fresh))
        while len(new):
            origins, reached, weights = self._rounds(states, new)
            fallen = np.zeros(len(reached), np.intp)
            for side, columns in sides.items():
                dead = reached[:, columns.start] == 0
                reached[dead, columns] = fresh[reached[dead, ORIGIN], columns]
                fallen[dead] += side
            reached[:, -1] = 0
            known = len(states)
            states, numbers = self._joined(states, reached)
            moves.append(np.column_stack([origins, numbers, fallen])[weights > 0])
            chances.append(weights[weights > 0])
            new = np.arange(known, len(states))
        return states, np.concatenate(moves), np.concatenate(chances)


def _is_endless(size: int, moves: Array) -> Array:
    """Whether each state leads only to states that lead back to it, with nobody falling."""
    before, after, fallen = moves.T
    rounds = coo_array((np.ones(len(moves)), (before, after)), (size, size))
    count, group = connected_components(rounds, connection="strong")
    has_exit = np.zeros(count, bool)
    has_exit[group[before[(fallen > 0) | (group[before] != group[after])]]] = True
    endless: Array = ~has_exit[group]
    return endless


def _grouped(keys: Array, count: int) -> list[Array]:
    """The places of each key from 0 to `count`, in order."""
    order = np.argsort(keys, kind="stable")
    return np.split(order, np.cumsum(np.bincount(keys, minlength=count))[:-1])
