"""The same chain in floats, one state of the attackers at a time.

In an exchange each side's losses are independent. So while the attackers stay as they are, mass
moves among the defenders' states by one linear solve, and all that leaves is one matrix product.
"""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from balance.systems.stack.dice import Die, Roll
from balance.systems.stack.fire import Salvo, Volley
from balance.systems.stack.forces import Aim, Force, Side
from balance.systems.stack.outcomes import EveryWay, Outcomes
from balance.systems.stack.rounds import OPENING, Rounds, Stage

# Mass below this is dropped. All such drops together stay under 1e-15.
NEGLIGIBLE = 1e-22

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]


@lru_cache(maxsize=4096)
def _binomial(die: Die, count: int) -> Floats:
    if count == 1:
        chance = die.chance(die.strength / die.sides)
        return np.array([(1 - die.strength / die.sides) ** die.tries, chance])
    return np.convolve(_binomial(die, count // 2), _binomial(die, count - count // 2))


def _hit_chances(roll: Roll) -> Floats:
    line = np.ones(1)
    for die, count in roll.dice:
        line = np.convolve(line, _binomial(die, count))
    return np.concatenate([np.zeros(roll.sure), line]) if roll.sure else line


class _Floats(EveryWay):
    def hits(self, roll: Roll, side: int) -> list[tuple[int, Any]]:
        return [(scored, p) for scored, p in enumerate(_hit_chances(roll).tolist()) if p]

    def share(self, part: int, whole: int) -> float:
        return part / whole


def _grown(table: NDArray[Any], *least: int, fill: int = 0) -> NDArray[Any]:
    if all(size >= need for size, need in zip(table.shape, least, strict=True)):
        return table
    sizes = [have if have >= n else n + n // 2 for have, n in zip(table.shape, least, strict=True)]
    larger = np.full(sizes, fill, table.dtype)
    larger[: table.shape[0], : table.shape[1]] = table
    return larger


class _Paths:
    """For each aim, the force that each number of hits leaves of each of a side's forces."""

    def __init__(self, side: Side, rounds: Rounds) -> None:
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

    def after(self, aim: Aim, forces: Indexes, most: int) -> tuple[Indexes, Indexes]:
        """The forces that under `most` hits can leave, and which of them each number leaves."""
        table = self._tables[aim] = _grown(self._tables[aim], len(self.side.forces), 0, fill=-1)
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
        table = self._tables[aim] = _grown(table, len(self.side.forces), 0, fill=-1)
        following = force.index
        for index in reversed(path):
            table[index, 0] = index
            table[index, 1:] = index if following == index else table[following, :-1]
            following = index


def _summed(columns: Indexes, weights: Floats, width: int) -> Floats:
    """Each row's weights, added up by column."""
    rows = len(weights)
    places = columns + np.arange(0, rows * width, width)[:, None]
    totals = np.bincount(places.ravel(), weights.ravel(), rows * width)
    return cast(Floats, totals).reshape(rows, width)


def _width(lines: Floats) -> int:
    return int(lines.nonzero()[0][-1]) + 1


class _Block(NamedTuple):
    """Nodes that fire alike: each one's chance of each state of the attackers and defenders."""

    nodes: Indexes
    then: Stage
    attackers: Indexes
    attackers_left: Floats
    defenders: Indexes
    defenders_left: Floats


class _Row:
    """The nodes of one state of the attackers, by stage and defenders, and sorted by move."""

    def __init__(self, attacker: Force) -> None:
        self.attacker = attacker
        self.nodes: list[tuple[Stage, Force]] = []
        self.places: dict[Stage, dict[int, int]] = defaultdict(dict)
        self.ended: list[int] = []
        self.alike: dict[tuple[Stage, Salvo, tuple[Aim, ...]], list[Any]] = defaultdict(list)
        self.branches: list[tuple[int, Stage, Force, Force, float]] = []


class Flow:
    """`mass[stage][a, d]` is waiting to move on. It is `trimmed` once any has been dropped."""

    def __init__(self, rounds: Rounds) -> None:
        self.rounds, self.trimmed = rounds, False
        self.attackers, self.defenders = (_Paths(side, rounds) for side in rounds.sides)
        self.outcomes = Outcomes(rounds, _Floats(1.0, lambda die, _: die.strength / die.sides))
        self.final: dict[tuple[Force, Force], float] = defaultdict(float)
        self._mass: dict[int, dict[Stage, Floats]] = defaultdict(dict)
        self._queue: list[tuple[int, tuple[int, int], int]] = []
        self._queued: dict[int, set[int]] = defaultdict(set)

    def run(self) -> dict[tuple[Force, Force], float]:
        self._held(OPENING)[0, 0] = 1.0
        self._wake(OPENING, [0])
        while self._queue:
            number, _, index = heapq.heappop(self._queue)
            self._queued[number].remove(index)
            self._mass.pop(number - 1, None)
            self._row(number, self.attackers.side.forces[index])
        return self.final

    def _held(self, stage: Stage) -> Floats:
        tables = self._mass[stage.round]
        old = tables[stage] if stage in tables else np.zeros((0, 0))
        sizes = [len(side.forces) for side in self.rounds.sides]
        if sizes[0] > len(old) or sizes[1] > old.shape[1]:
            # The charge keeps memory within bounds too.
            self.rounds.charge(sizes[0] * sizes[1] / 30)
            tables[stage] = _grown(old, *sizes)
        return tables[stage]

    def _wake(self, stage: Stage, attackers: Sequence[int]) -> None:
        queued, forces = self._queued[stage.round], self.attackers.side.forces
        for index in set(attackers) - queued:
            heapq.heappush(self._queue, (stage.round, forces[index].progress, index))
            queued.add(index)

    def _collect(self, number: int, attacker: Force) -> tuple[_Row, list[float]]:
        row, arriving, forces = _Row(attacker), list[float](), self.defenders.side.forces
        for stage, table in self._mass[number].items():
            if attacker.index < len(table):
                held = table[attacker.index]
                kept = (held > NEGLIGIBLE).nonzero()[0]
                self.trimmed |= int(np.count_nonzero(held)) > len(kept)
                row.places[stage] = {d: at for at, d in enumerate(kept.tolist(), len(row.nodes))}
                row.nodes += [(stage, forces[index]) for index in row.places[stage]]
                arriving += held[kept].tolist()
                held[:] = 0
        return row, arriving

    def _sort(self, number: int, row: _Row) -> None:
        """Find each node's move. The nodes grow to hold the rest of a round in which all miss."""
        attacker, nodes, find = row.attacker, row.nodes, self.rounds.move
        for place, (stage, defender) in enumerate(nodes):
            if (move := find(stage, attacker, defender)) is None:
                row.ended.append(place)
                continue
            attack, defence, then = move
            if then.round == number and defender.index not in (places := row.places[then]):
                places[defender.index] = len(nodes)
                nodes.append((then, defender))
            if isinstance(attack, Salvo) and isinstance(defence, Salvo):  # noqa: SIM102
                if attack.plain and defence.plain:
                    aims, lines = defence.memo or self.attackers.chances(defence)
                    row.alike[then, attack, aims].append((place, defender.index, lines))
                    continue
            for left, struck, chance in self.outcomes.of(move, attacker, defender):
                self.rounds.charge(3)
                row.branches.append((place, then, left, struck, chance))

    def _row(self, number: int, attacker: Force) -> None:
        row, arriving = self._collect(number, attacker)
        self._sort(number, row)
        if not (size := len(row.nodes)):
            return
        self.rounds.charge(60 + 2 * size + size**2 / 100 + size**3 / 30_000)
        blocks = [self._block(attacker, *key, members) for key, members in row.alike.items()]
        # Entry [i, j] ends up as whether i is j, less the chance that node j leads to node i.
        system = np.eye(size)
        inner = [self._stay(block, row, system) for block in blocks]
        leaving = []
        for branch in row.branches:
            place, then, left, struck, chance = branch
            if left is attacker and struck.index in row.places[then]:
                system[row.places[then][struck.index], place] -= chance
            else:
                leaving.append(branch)
        visits: NDArray[Any] = np.zeros(size)
        visits[: len(arriving)] = arriving
        if len(row.ended) < size:
            visits = np.linalg.solve(system, visits)
        for place in row.ended:
            if visits[place] > 0:
                self.final[attacker, row.nodes[place][1]] += float(visits[place])
        for block, inside in zip(blocks, inner, strict=True):
            self._leave(block, attacker, visits, inside)
        for place, then, left, struck, chance in leaving:
            self._held(then)[left.index, struck.index] += visits[place] * chance
            self._wake(then, [left.index])

    def _block(
        self,
        attacker: Force,
        then: Stage,
        attack: Salvo,
        aims: Sequence[Aim],
        members: Sequence[tuple[int, int, list[Floats]]],
    ) -> _Block:
        places, indexes, answers = zip(*members, strict=True)
        defenders, defenders_left = np.array(indexes), None
        for aim, line in zip(*self.defenders.chances(attack), strict=True):
            count, most = len(defenders), _width(line)
            defenders, columns = self.defenders.after(aim, defenders, most)
            step = _summed(columns, np.broadcast_to(line[:most], (count, most)), len(defenders))
            defenders_left = step if defenders_left is None else defenders_left @ step
            self.rounds.charge(40 + (columns.size + step.size) / 100)
        if defenders_left is None:
            defenders, columns = np.unique(defenders, return_inverse=True)
            defenders_left = np.eye(len(defenders))[columns]
        attackers, attackers_left = np.array([attacker.index]), np.ones((len(places), 1))
        for turn, aim in enumerate(aims):
            lines = np.array([answer[turn] for answer in answers])
            most = _width(lines.max(axis=0))
            self.rounds.charge(40 + attackers_left.size * most / 100)
            attackers, columns = self.attackers.after(aim, attackers, most)
            weights = attackers_left[:, :, None] * lines[:, None, :most]
            weights = weights.reshape(len(places), -1)
            attackers_left = _summed(columns.reshape(1, -1), weights, len(attackers))
        self.rounds.charge(60 + len(attackers) * len(defenders) * (1 + len(places) / 150) / 100)
        return _Block(np.array(places), then, attackers, attackers_left, defenders, defenders_left)

    def _stay(self, block: _Block, row: _Row, system: Floats) -> Indexes:
        """Enter the moves that lead to this row's own nodes, and return their columns."""
        where, places = np.full(len(self.defenders.side.forces), -1), row.places[block.then]
        where[list(places)] = list(places.values())
        inside = (where[block.defenders] >= 0).nonzero()[0]
        unhurt = block.attackers_left[:, np.searchsorted(block.attackers, row.attacker.index)]
        targets = where[block.defenders[inside]]
        system[targets[:, None], block.nodes] -= block.defenders_left.T[inside] * unhurt
        return inside

    def _leave(self, block: _Block, attacker: Force, visits: Floats, inside: Indexes) -> None:
        flow = (block.attackers_left.T * visits[block.nodes]) @ block.defenders_left
        flow[np.searchsorted(block.attackers, attacker.index), inside] = 0
        self._held(block.then)[block.attackers[:, None], block.defenders] += flow
        self._wake(block.then, block.attackers[flow.any(axis=1)].tolist())
