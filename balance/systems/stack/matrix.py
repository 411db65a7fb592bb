"""The same chain in floats, one state of the attackers at a time.

In an exchange each side's losses are independent. So while the attackers stay as they are, mass
moves among the defenders' states by one linear solve, and all that leaves is one matrix product.
"""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from balance.systems.stack.fire import Salvo
from balance.systems.stack.forces import Aim, Force
from balance.systems.stack.outcomes import Outcomes
from balance.systems.stack.rounds import OPENING, Exchange, Rounds, State
from balance.systems.stack.steps import PlannedStep, RoundPoint
from balance.systems.stack.strikes import Floats, HitTables, InArrays, Indexes, grown

# Mass below this is dropped. All such drops together stay under 1e-15.
NEGLIGIBLE = 1e-22

Time = tuple[int, int]
Node = tuple[RoundPoint, Force]
Manner = tuple[PlannedStep, tuple[Aim, ...]]
# A node's place in its row, its defenders, and the chances of their hits.
Member = tuple[int, int, list[Floats]]


def _cells(rows: Indexes, columns: Indexes) -> tuple[Any, Any]:
    """An index for a block of a table. Most are unbroken runs, and a slice is far quicker."""

    def run(of: Indexes) -> slice | None:
        unbroken = len(of) > 0 and (of == np.arange(of[0], of[0] + len(of))).all()
        return slice(of[0], of[-1] + 1) if unbroken else None

    across = run(columns)
    return (run(rows) or rows, across) if across else (rows[:, None], columns)


class _Block(NamedTuple):
    """Nodes that fire alike: each one's chance of each state of the attackers and defenders."""

    nodes: Indexes
    then: RoundPoint
    attackers: Indexes
    attackers_left: Floats
    defenders: Indexes
    defenders_left: Floats


class _Reply(NamedTuple):
    """The defenders' fire at a node, which is the same for all attackers that look alike."""

    manner: Manner
    lines: list[Floats]


class _AttackerRow:
    """The nodes of one state of the attackers, by stage and defenders, and sorted by move.

    `by_manner` is a short cut to the lists in `alike`.
    """

    def __init__(self, attacker: Force) -> None:
        self.attacker = attacker
        self.nodes: list[Node] = []
        self.places: dict[RoundPoint, dict[int, int]] = defaultdict(dict)
        self.ended: list[int] = []
        self.alike: dict[tuple[RoundPoint, Salvo, tuple[Aim, ...]], list[Member]] = defaultdict(
            list
        )
        self.by_manner: dict[Manner, list[Member]] = {}
        self.branches: list[tuple[int, RoundPoint, Force, Force, float]] = []


class Flow:
    """`mass[stage][a, d]` is waiting to move on. It is `trimmed` once any has been dropped."""

    def __init__(self, rounds: Rounds) -> None:
        self.rounds, self.dropped = rounds, 0.0
        self.attackers, self.defenders = (HitTables(side, rounds) for side in rounds.sides)
        self.outcomes = Outcomes(rounds, InArrays(1.0, float))
        self.final: dict[State, float] = defaultdict(float)
        self._mass: dict[Time, dict[RoundPoint, Floats]] = defaultdict(dict)
        self._replies: dict[int, dict[Node, _Reply]] = defaultdict(dict)
        self._queue: list[tuple[Time, tuple[int, int, int], int]] = []
        self._queued: dict[Time, set[int]] = defaultdict(set)

    def run(self) -> dict[State, float]:
        self._held(OPENING)[0, 0] = 1.0
        self._wake(OPENING, [0])
        while self._queue:
            number, _, index = heapq.heappop(self._queue)
            self._queued[number].remove(index)
            self._mass.pop((number[0], number[1] - 1), None)
            self._row(number, self.attackers.side.forces[index])
        return self.final

    def _held(self, stage: RoundPoint) -> Floats:
        tables = self._mass[stage.time]
        old = tables[stage] if stage in tables else np.zeros((0, 0))
        sizes = [len(side.forces) for side in self.rounds.sides]
        if sizes[0] > len(old) or sizes[1] > old.shape[1]:
            # The charge keeps memory within bounds too.
            self.rounds.charge(sizes[0] * sizes[1] / 30)
            tables[stage] = grown(old, *sizes)
        return tables[stage]

    def _wake(self, stage: RoundPoint, attackers: Sequence[int]) -> None:
        queued, forces = self._queued[stage.time], self.attackers.side.forces
        for index in set(attackers) - queued:
            heapq.heappush(self._queue, (stage.time, forces[index].progress, index))
            queued.add(index)

    def _collect(self, number: Time, attacker: Force) -> tuple[_AttackerRow, list[float]]:
        row, arriving, forces = _AttackerRow(attacker), list[float](), self.defenders.side.forces
        for stage, table in self._mass[number].items():
            if attacker.index < len(table):
                held = table[attacker.index]
                kept = (held > NEGLIGIBLE).nonzero()[0]
                self.dropped += float(held[held <= NEGLIGIBLE].sum())
                row.places[stage] = {d: at for at, d in enumerate(kept.tolist(), len(row.nodes))}
                row.nodes += [(stage, forces[index]) for index in row.places[stage]]
                arriving += held[kept].tolist()
                held[:] = 0
        return row, arriving

    def _sort(self, number: Time, row: _AttackerRow) -> None:
        """Find each node's move. The nodes grow to hold the rest of a round in which all miss."""
        replies, nodes, by_manner = self._replies[row.attacker.sight], row.nodes, row.by_manner
        for place, node in enumerate(nodes):
            index, then = node[1].index, None
            if (reply := replies.get(node)) and (alike := by_manner.get(reply.manner)):
                alike.append((place, index, reply.lines))
                then = reply.manner[0].then
            then = then or self._enter(row, place)
            if then and then.time == number and index not in (places := row.places[then]):
                places[index] = len(nodes)
                nodes.append((then, node[1]))

    def _enter(self, row: _AttackerRow, place: int) -> RoundPoint | None:
        """Work out a node's move, and return the stage that follows it."""
        attacker, (stage, defender) = row.attacker, row.nodes[place]
        if (move := self.rounds.move(stage, attacker, defender)) is None:
            row.ended.append(place)
            return None
        if isinstance(move, Exchange) and move.attack.plain and move.defence.plain:
            aims, lines = self.attackers.chances(move.defence)
            alike = row.alike[move.then, move.attack, aims]
            alike.append((place, defender.index, lines))
            plan = self.rounds.plan(stage, attacker, defender)
            # Whether a step in which the defenders hold fire is skipped depends on the attackers.
            if aims and plan and plan.then == move.then:
                self._replies[attacker.sight][stage, defender] = _Reply((plan, aims), lines)
                row.by_manner[plan, aims] = alike
        else:
            for left, struck, chance in self.outcomes.of(move, attacker, defender):
                self.rounds.charge(5)
                row.branches.append((place, move.then, left, struck, chance))
        return move.then

    def _row(self, number: Time, attacker: Force) -> None:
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
                self.final[row.nodes[place][0], attacker, row.nodes[place][1]] += float(
                    visits[place]
                )
        for block, inside in zip(blocks, inner, strict=True):
            self._leave(block, attacker, visits, inside)
        for place, then, left, struck, chance in leaving:
            self._held(then)[left.index, struck.index] += visits[place] * chance
            self._wake(then, [left.index])

    def _block(
        self,
        attacker: Force,
        then: RoundPoint,
        attack: Salvo,
        aims: Sequence[Aim],
        members: Sequence[Member],
    ) -> _Block:
        places, indexes, answers = zip(*members, strict=True)
        defenders, defenders_left = self.defenders.of_many(attack, np.array(indexes))
        attackers, attackers_left = self.attackers.by_many(aims, answers, attacker)
        self.rounds.charge(60 + len(attackers) * len(defenders) * (1 + len(places) / 150) / 100)
        return _Block(np.array(places), then, attackers, attackers_left, defenders, defenders_left)

    def _stay(self, block: _Block, row: _AttackerRow, system: Floats) -> Indexes:
        """Enter the moves that lead to this row's own nodes, and return their columns."""
        where, places = np.full(len(self.defenders.side.forces), -1), row.places[block.then]
        where[list(places)] = list(places.values())
        inside = (where[block.defenders] >= 0).nonzero()[0]
        unhurt = block.attackers_left[:, np.searchsorted(block.attackers, row.attacker.index)]
        targets = where[block.defenders[inside]]
        system[_cells(targets, block.nodes)] -= block.defenders_left.T[inside] * unhurt
        return inside

    def _leave(self, block: _Block, attacker: Force, visits: Floats, inside: Indexes) -> None:
        flow = (block.attackers_left.T * visits[block.nodes]) @ block.defenders_left
        flow[np.searchsorted(block.attackers, attacker.index), inside] = 0
        self._held(block.then)[_cells(block.attackers, block.defenders)] += flow
        self._wake(block.then, block.attackers[flow.any(axis=1)].tolist())
