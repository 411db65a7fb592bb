"""The search for a cheapest repair.

CP-SAT proposes the cheapest point that is not yet ruled out. Each demand that the point misses is
turned into boxes of points that miss it too, and those are ruled out. Proposals only get dearer, so
each is a lower bound, and the first that meets every demand is the cheapest there is.

That needs every box to be true. Boxes are grown on the guess that a demand is monotone, so before a
result is trusted each box is checked: at every point if there are few, else at its corners and
along lines through it. A demand caught turning back is from then on tabulated, point by point.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from balance.analysis.retune import bounds
from balance.analysis.retune.bounds import Bound
from balance.analysis.retune.demands import Demand
from balance.analysis.retune.limits import Limits, Point
from balance.analysis.retune.model import (
    Clause,
    OutOfTime,
    cheapest,
    components,
    outside,
    unchanged,
)

# A box that costs no more than this many evaluations is checked at every point.
EXHAUSTIVE_CELLS = 12_000
_ROTATIONS = 4


@dataclass
class Search:
    """`floor` is the cost of the last proposal, and `on_round` is told of each."""

    limits: Limits
    deadline: float
    on_round: Callable[[Point], None] = lambda point: None
    boxes: list[Bound] = field(default_factory=list)
    irregular: set[Demand] = field(default_factory=set)
    rounds: int = 0
    _solved: dict[tuple[Clause, ...], Point | None] = field(default_factory=dict)

    def seconds_left(self) -> float:
        left = self.deadline - time.monotonic()
        if left <= 0:
            raise OutOfTime("The time limit passed.")
        return left

    def prove(self, demands: Sequence[Demand]) -> Point | None:
        """The cheapest point that meets the demands, or None if there is none."""
        while True:
            point = self.find(demands)
            if self._boxes_hold(demands):
                return point

    def find(
        self, demands: Sequence[Demand], fixed: Sequence[str] = (), most_rounds: float = 1e18
    ) -> Point | None:
        """The same with some paths `fixed`, taking boxes on trust. None after `most_rounds`."""
        last = self.rounds + most_rounds
        while self.rounds < last and (point := self._propose(demands, fixed)) is not None:
            self.rounds += 1
            missed = [demand for demand in demands if demand.at(point)]
            if not missed:
                return point
            self.on_round(point)
            for demand in missed:
                self._rule_out(demand, point)
        return None

    def trusted(self, demands: Sequence[Demand]) -> list[str]:
        """The demands whose boxes were too large to check at every point."""
        boxes = (box for box in self._of(demands) if box.checked != "every")
        return list(dict.fromkeys(box.demand.id for box in boxes))

    def _of(self, demands: Sequence[Demand]) -> list[Bound]:
        wanted = set(demands)
        return [box for box in self.boxes if box.demand in wanted]

    def _propose(self, demands: Sequence[Demand], fixed: Sequence[str]) -> Point | None:
        clauses = [*map(outside, self._of(demands))]
        clauses += [clause for path in fixed for clause in unchanged(self.limits, path)]
        point: Point = {}
        for group in map(tuple, components(clauses)):
            if group not in self._solved:
                self._solved[group] = cheapest(self.limits, group, self.seconds_left())
            if (part := self._solved[group]) is None:
                return None
            point |= part
        return self.limits.tidy(point)

    def _rule_out(self, demand: Demand, point: Point) -> None:
        self.seconds_left()
        if demand in self.irregular:
            self._keep(bounds.tabulated(demand, point))
            return
        self._keep(bounds.monotone(demand, point))
        if len(demand.reads) <= _ROTATIONS:
            for first in range(len(demand.reads)):
                self._keep(bounds.monotone(demand, point, first, evenly=False))

    def _keep(self, box: Bound) -> None:
        """Add a box, unless one already holds it, and drop those that it holds."""
        own = [other for other in self.boxes if other.demand is box.demand]
        if not any(_holds(other, box) for other in own):
            inside = {other for other in own if _holds(box, other) and not other.checked}
            self.boxes = [other for other in self.boxes if other not in inside] + [box]

    def _boxes_hold(self, demands: Sequence[Demand]) -> bool:
        """Check each box not yet checked, and mend the false ones."""
        unchecked = [box for box in self._of(demands) if not box.checked]
        exhaustive = sum(box.cells for box in unchecked) <= EXHAUSTIVE_CELLS
        sound = True
        for box in unchecked:
            if box.demand not in self.irregular:
                self.seconds_left()
                sound &= self._check(box, exhaustive)
        return sound

    def _check(self, box: Bound, exhaustive: bool) -> bool:
        demand, before = box.demand, dict(box.ends)
        if exhaustive:
            regular = all(map(demand.at, box.points()))
        else:
            way = getattr(demand.at(box.seed), "way", None)
            while odd := next((c for c in box.corners() if not _misses(demand, c, way)), None):
                box.exclude(odd)
            steady = not any(bounds.turns_back(demand, line) for line in box.lines())
            regular = steady and all(map(demand.at, box.insides()))
        if not regular:
            self.irregular.add(demand)
            self.boxes = [b for b in self.boxes if b.demand is not demand or b.checked == "every"]
            return False
        bounds.pin_new_reads(box)
        box.checked = "every" if exhaustive else "corners"
        return box.ends == before


def _misses(demand: Demand, point: Point, way: str | None) -> bool:
    shortfall = demand.at(point)
    return shortfall is not None and shortfall.way == way


def _holds(outer: Bound, inner: Bound) -> bool:
    spans = outer.demand.limits.spans
    for path, (low, high) in outer.ends.items():
        least, most = inner.ends.get(path, (spans[path].least, spans[path].most))
        if least < low or most > high:
            return False
    return True
