"""What fire does to one side, as arrays of floats."""

from functools import lru_cache
from operator import ge
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from balance.engine.luck import Draw, EveryWay, Tries
from balance.systems.stack.dice import Die, Roll
from balance.systems.stack.fire import Salvo, Volley
from balance.systems.stack.forces import Aim, Alteration, ArmyStates
from balance.systems.stack.rounds import Rounds

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]


@lru_cache(maxsize=4096)
def _binomial(die: Die, count: int) -> Floats:
    if count == 1:
        return np.array([(1 - die.strength / die.sides) ** die.tries, float(die)])
    return np.convolve(_binomial(die, count // 2), _binomial(die, count - count // 2))


@lru_cache(maxsize=4096)
def _successes(tries: Tries) -> Floats:
    if not tries:
        return np.ones(1)
    count, die = tries[0]
    return np.convolve(_binomial(die, count), _successes(tries[1:]))


class InArrays(EveryWay):
    """Floats, for rolls of up to thousands of dice."""

    def successes(self, tries: Tries) -> Draw[int]:
        return [(scored, p) for scored, p in enumerate(_successes(tries).tolist()) if p]


def grown(table: NDArray[Any], *least: int, fill: int = 0) -> NDArray[Any]:
    if all(map(ge, table.shape, least)):
        return table
    sizes = [have if have >= n else n + n // 2 for have, n in zip(table.shape, least, strict=True)]
    larger = np.full(sizes, fill, table.dtype) if fill else np.zeros(sizes, table.dtype)
    larger[tuple(map(slice, table.shape))] = table
    return larger


class HitTables:
    """Blows against one side, by number. A blow is a salvo, or an alteration as one sure hit.

    Blow 0 does nothing. `misses` has each blow's chance to change nothing.
    """

    def __init__(self, side: ArmyStates, rounds: Rounds) -> None:
        self.side, self._charge = side, rounds.charge
        self._length = max(2, sum(side.army.hits) + 1)
        if any(kind.forms for kind in side.army.kinds):
            fresh = max(form.hits for kind in side.army.kinds for form in kind.forms)
            self._length += fresh * len(side.army.hits)
        self._blows: dict[Salvo | Alteration, int] = {}
        self._aims: dict[Aim | Alteration, int] = {}
        self._rolls: dict[Roll, int] = {}
        self.misses: Floats = np.ones(1)
        # By blow and by turn within it, an aim and a roll, or -1 past the last.
        self._volleys: Indexes = np.full((1, 1, 2), -1)
        # By roll, the chance of each number of hits, and how many numbers it can score.
        self._lines: Floats = np.zeros((0, self._length))
        self._widths: Indexes = np.zeros(0, np.intp)
        # By aim and force, the force that each number of hits leaves.
        self._after: NDArray[np.int32] = np.zeros((0, 0, self._length), np.int32)

    def number(self, blow: Salvo | Alteration) -> int:
        if (known := self._blows.get(blow)) is not None:
            return known
        volleys: list[tuple[Aim | Alteration, Roll]]
        if isinstance(blow, Alteration):
            volleys = [(blow, Roll(1, ()))]
        else:
            volleys = [(one.aim, one.roll) for one in cast("tuple[Volley, ...]", blow.shots)]
        number = self._blows[blow] = len(self._blows) + 1 if volleys else 0
        if volleys:
            self._volleys = grown(self._volleys, number + 1, len(volleys), 2, fill=-1)
            self.misses, missing = grown(self.misses, number + 1), 1.0
            for turn, (aim, roll) in enumerate(volleys):
                line = self._line(roll)
                self._volleys[number, turn] = self._aims.setdefault(aim, len(self._aims)), line
                missing *= self._lines[line, 0]
            self.misses[number] = missing
        return number

    def _line(self, roll: Roll) -> int:
        if (number := self._rolls.get(roll)) is None:
            self._charge(20 + roll.most**2 / 5_000)
            number = self._rolls[roll] = len(self._rolls)
            self._lines = grown(self._lines, number + 1, 0)
            self._widths = grown(self._widths, number + 1)
            found, least = _successes(roll.tries), min(roll.sure, self._length - 1)
            room = min(len(found), self._length - least)
            self._lines[number, least : least + room] = found[:room]
            if room < len(found):
                self._lines[number, -1] += found[room:].sum()
            self._widths[number] = least + room
        return number

    def _walk(self, aim: Aim, index: int) -> None:
        """Fill in what hits do to a force, and to each force that they lead to."""
        side, number, path = self.side, self._aims[aim], list[int]()
        force, known = side.forces[index], self._after[number, :, 0]
        while force.index >= len(known) or known[force.index] < 0:
            self._charge(3 + self._length / 100)
            path.append(force.index)
            if (struck := side.hit_once(force, aim)) is force:
                break
            force = struck
        self._after = grown(self._after, 0, len(side.forces), 0, fill=-1)
        table, following = self._after[number], force.index
        for earlier in reversed(path):
            table[earlier, 0] = earlier
            table[earlier, 1:] = earlier if following == earlier else table[following, :-1]
            following = earlier

    def _alter(self, how: Alteration, index: int) -> None:
        """No step alters a force twice, so what that would do is left unknown."""
        altered = self.side.altered(self.side.forces[index], how).index
        self._after[self._aims[how], index, :2] = index, altered

    def _starts(self, aims: Indexes, forces: Indexes) -> Indexes:
        """Where each aim's row for its force begins in `_after`, taken as flat."""
        self._after = grown(self._after, len(self._aims), len(self.side.forces), 0, fill=-1)
        starts: Indexes = (aims * self._after.shape[1] + forces) * self._length
        if (new := (self._after.take(starts) < 0).nonzero()[0]).size:
            named = list(self._aims)
            for aim, index in set(zip(aims[new].tolist(), forces[new].tolist(), strict=True)):
                if isinstance(how := named[aim], Alteration):
                    self._alter(how, index)
                elif self._after[aim, index, 0] < 0:
                    self._walk(how, index)
            starts = (aims * self._after.shape[1] + forces) * self._length
        return starts

    def left(
        self, blows: Indexes, forces: Indexes, rows: Indexes, least: Floats
    ) -> tuple[Indexes, Floats]:
        """What each blow can leave of its force: all such forces, and a row of chances for each.

        Only the `rows` named are filled, and a chance is left out unless it is above its `least`.
        """
        count = len(blows)
        forces, chances, done = forces[rows], np.ones(len(rows)), []
        for turn in range(self._volleys.shape[1]):
            aims, rolls = self._volleys[:, turn].take(blows, axis=0).T
            is_going = (aims >= 0)[rows]
            if not (going := is_going.nonzero()[0]).size:
                break
            if len(going) < len(rows):
                over = (~is_going).nonzero()[0]
                done.append((rows[over], forces[over], chances[over]))
                rows, forces, chances = rows[going], forces[going], chances[going]
            rolls = rolls[rows]
            width = int(self._widths[rolls].max())
            self._charge(30 + len(rows) * width / 100)
            spread = self._lines[:, :width].take(rolls, axis=0)
            kept = (spread > (least[rows] / chances)[:, None]).ravel().nonzero()[0]
            whose = kept // width
            starts = self._starts(aims[rows], forces) - width * np.arange(len(rows))
            forces = self._after.take(starts[whose] + kept).astype(np.intp)
            rows, chances = rows[whose], spread.take(kept) * chances[whose]
        if done:
            rows, forces, chances = map(
                np.concatenate, zip(*done, (rows, forces, chances), strict=True)
            )
        places = np.zeros(len(self.side.forces), np.intp)
        places[forces] = 1
        columns = places.nonzero()[0]
        places[columns] = np.arange(len(columns))
        cells = rows * len(columns) + places[forces]
        self._charge(20 + count * len(columns) / 300)
        table = np.bincount(cells, chances, count * len(columns))
        return columns, cast(Floats, table).reshape(count, len(columns))
