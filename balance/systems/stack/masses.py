"""The mass that waits at one stage, by the attackers' force and the defenders'."""

import numpy as np

from balance.systems.stack.strikes import Floats, Indexes, grown


class _Axis:
    """Only the forces that have had mass get a place, since most never meet most stages."""

    def __init__(self) -> None:
        self.forces: Indexes = np.zeros(0, np.intp)
        self._places: Indexes = np.full(1, -1)

    def known(self, forces: Indexes) -> Indexes:
        """Each one's place, or -1."""
        return self._places.take(forces, mode="clip")

    def placed(self, forces: Indexes) -> Indexes:
        """The places of some different forces, with new ones for those that lack one."""
        if (places := self.known(forces)).min() >= 0:
            return places
        new = forces[places < 0]
        # The last entry stays -1, and stands for every force beyond it.
        self._places = grown(self._places, int(new.max()) + 2, fill=-1)
        self._places[new] = np.arange(len(self.forces), len(self.forces) + len(new))
        self.forces = np.concatenate([self.forces, new])
        return self._places[forces]


class Masses:
    """The last row and column stay empty, for forces that have no place."""

    def __init__(self) -> None:
        self._rows, self._columns, self._table = _Axis(), _Axis(), np.zeros((1, 1))

    @property
    def size(self) -> int:
        return self._table.size

    def _placed(self, attackers: Indexes, defenders: Indexes) -> tuple[Indexes, Indexes]:
        rows, columns = self._rows.placed(attackers), self._columns.placed(defenders)
        self._table = grown(self._table, len(self._rows.forces) + 1, len(self._columns.forces) + 1)
        return rows, columns

    def add_product(
        self, attackers: Indexes, ours: Floats, defenders: Indexes, theirs: Floats
    ) -> None:
        """Each row of `ours` has masses for the attackers, and that of `theirs` their shares."""
        rows, columns = self._placed(attackers, defenders)
        # Whole runs of a row are far quicker to add to than single cells.
        first, last = columns.min(), columns.max()
        wide = np.zeros((len(theirs), last + 1 - first))
        wide[:, columns - first] = theirs
        self._table[rows, first : last + 1] += ours.T @ wide

    def add(self, attackers: Indexes, defenders: Indexes, mass: Floats) -> None:
        self._placed(np.unique(attackers), np.unique(defenders))
        np.add.at(self._table, self._cells(attackers, defenders), mass)

    def _cells(self, attackers: Indexes, defenders: Indexes) -> tuple[Indexes, Indexes]:
        return self._rows.known(attackers), self._columns.known(defenders)

    def at(self, attackers: Indexes, defenders: Indexes) -> Floats:
        """A place of -1 wraps round to an empty cell, in a flat table too."""
        rows, columns = self._cells(attackers, defenders)
        return self._table.take(rows * self._table.shape[1] + columns, mode="wrap")

    def empty(self, attackers: Indexes, defenders: Indexes) -> None:
        self._table[self._cells(attackers, defenders)] = 0

    def everything(self) -> tuple[Indexes, Indexes, Floats]:
        rows, columns = self._table.nonzero()
        return self._rows.forces[rows], self._columns.forces[columns], self._table[rows, columns]
