"""What fire does to one side, as arrays of floats."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from balance.engine.luck import Draw, EveryWay, Tries
from balance.systems.stack.dice import Die, Roll
from balance.systems.stack.fire import Salvo, Volley
from balance.systems.stack.forces import Aim, ArmyStates, Force
from balance.systems.stack.rounds import Rounds

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]


@lru_cache(maxsize=4096)
def _binomial(die: Die, count: int) -> Floats:
    if count == 1:
        return np.array([(1 - die.strength / die.sides) ** die.tries, float(die)])
    return np.convolve(_binomial(die, count // 2), _binomial(die, count - count // 2))


def _successes(tries: Tries) -> Floats:
    line = np.ones(1)
    for count, die in tries:
        line = np.convolve(line, _binomial(die, count))
    return line


def _hit_chances(roll: Roll) -> Floats:
    line = _successes(roll.tries)
    return np.concatenate([np.zeros(roll.sure), line]) if roll.sure else line


class InArrays(EveryWay):
    """Floats, for rolls of up to thousands of dice."""

    def successes(self, tries: Tries) -> Draw[int]:
        return [(scored, p) for scored, p in enumerate(_successes(tries).tolist()) if p]


def grown(table: NDArray[Any], *least: int, fill: int = 0) -> NDArray[Any]:
    if all(size >= need for size, need in zip(table.shape, least, strict=True)):
        return table
    sizes = [have if have >= n else n + n // 2 for have, n in zip(table.shape, least, strict=True)]
    larger = np.full(sizes, fill, table.dtype)
    larger[: table.shape[0], : table.shape[1]] = table
    return larger


class HitTables:
    """For each aim, the force that each number of hits leaves of each of a side's forces."""

    def __init__(self, side: ArmyStates, rounds: Rounds) -> None:
        self.side, self.length, self._charge = side, sum(side.army.hits) + 1, rounds.charge
        self._tables: dict[Aim, Indexes] = defaultdict(lambda: np.zeros((0, self.length), np.intp))

    def chances(self, salvo: Salvo) -> tuple[tuple[Aim, ...], list[Floats]]:
        """Each volley's aim and its chance of each number of hits, up to all that can be taken."""
        if salvo.memo is None:
            volleys, lines = cast(Sequence[Volley], salvo.shots), []
            for volley in volleys:
                self._charge(20 + volley.roll.most**2 / 5_000)
                found, line = _hit_chances(volley.roll), np.zeros(self.length)
                line[: len(found)] = found[: self.length]
                line[-1] += found[self.length :].sum()
                lines.append(line)
            salvo.memo = tuple(volley.aim for volley in volleys), lines
        return cast("tuple[tuple[Aim, ...], list[Floats]]", salvo.memo)

    def _after(self, aim: Aim, forces: Indexes, most: int) -> tuple[Indexes, Indexes]:
        """The forces that under `most` hits can leave, and which of them each number leaves."""
        table = self._tables[aim] = grown(self._tables[aim], len(self.side.forces), 0, fill=-1)
        for index in forces[table[forces, 0] < 0].tolist():
            self._walk(aim, self.side.forces[index])
        reached = self._tables[aim][forces, :most]
        met = np.zeros(len(self.side.forces), bool)
        met[reached] = True
        return met.nonzero()[0], (met.cumsum() - 1)[reached]

    def _walk(self, aim: Aim, force: Force) -> None:
        table, path = self._tables[aim], list[int]()
        while force.index >= len(table) or table[force.index, 0] < 0:
            self._charge(5 + self.length / 10)
            path.append(force.index)
            if (struck := self.side.take(force, aim, 1)) is force:
                break
            force = struck
        table = self._tables[aim] = grown(table, len(self.side.forces), 0, fill=-1)
        following = force.index
        for index in reversed(path):
            table[index, 0] = index
            table[index, 1:] = index if following == index else table[following, :-1]
            following = index

    def of_many(self, salvo: Salvo, forces: Indexes) -> tuple[Indexes, Floats]:
        """What one salvo can leave of each of several forces, and a row of chances for each."""
        left = None
        for aim, line in zip(*self.chances(salvo), strict=True):
            count, most = len(forces), _width(line)
            forces, columns = self._after(aim, forces, most)
            step = _summed(columns, np.broadcast_to(line[:most], (count, most)), len(forces))
            left = step if left is None else left @ step
            self._charge(40 + (columns.size + step.size) / 100)
        if left is None:
            forces, columns = np.unique(forces, return_inverse=True)
            left = np.eye(len(forces))[columns]
        return forces, left

    def by_many(
        self, aims: Sequence[Aim], salvos: Sequence[Sequence[Floats]], force: Force
    ) -> tuple[Indexes, Floats]:
        """What each of several salvos with the same aims can leave of one force, likewise."""
        forces, left = np.array([force.index]), np.ones((len(salvos), 1))
        for turn, aim in enumerate(aims):
            lines = np.array([salvo[turn] for salvo in salvos])
            most = _width(lines.max(axis=0))
            self._charge(40 + left.size * most / 100)
            forces, columns = self._after(aim, forces, most)
            weights = (left[:, :, None] * lines[:, None, :most]).reshape(len(salvos), -1)
            left = _summed(columns.reshape(1, -1), weights, len(forces))
        return forces, left


def _summed(columns: Indexes, weights: Floats, width: int) -> Floats:
    """Each row's weights, added up by column."""
    rows = len(weights)
    places = columns + np.arange(0, rows * width, width)[:, None]
    totals = np.bincount(places.ravel(), weights.ravel(), rows * width)
    return cast(Floats, totals).reshape(rows, width)


def _width(lines: Floats) -> int:
    return int(lines.nonzero()[0][-1]) + 1
