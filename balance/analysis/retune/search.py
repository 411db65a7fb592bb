"""The search for a cheapest repair.

CP-SAT proposes the cheapest point that is not yet ruled out. Each demand that the point misses is
turned into boxes of points that miss it too, and those are ruled out. Proposals only get dearer, so
each is a lower bound, and the first that meets every demand is the cheapest there is.

That needs every box to be true. Boxes are grown on the guess that a demand is monotone, so before a
result is trusted each box is checked, at every point if there are few. Its corners will do only if
the designer's formulas are shown to be steady, and then lines through it are tried as well. Any
other demand, and one caught turning back, is from then on tabulated, point by point.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import inf, prod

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
from balance.design.errors import NoAnswer

# A box that costs no more than this many evaluations is checked at every point.
EXHAUSTIVE_CELLS = 12_000
# More are worth trying to show that there is no repair at all.
IMPOSSIBLE_CELLS = 50_000
_ROTATIONS = 4


class TooManyCases(NoAnswer):
    """The proof was given up."""


@dataclass
class Search:
    """`proposal` is the last point proposed, and `on_round` is called with each that misses."""

    limits: Limits
    deadline: float
    on_round: Callable[[Point], None] = lambda point: None
    boxes: list[Bound] = field(default_factory=list)
    irregular: set[Demand] = field(default_factory=set)
    rounds: int = 0
    proposal: Point = field(default_factory=dict)
    _steady: dict[Demand, bool] = field(default_factory=dict)
    _solved: dict[tuple[Clause, ...], Point | None] = field(default_factory=dict)

    def seconds_left(self) -> float:
        left = self.deadline - time.monotonic()
        if left <= 0:
            raise OutOfTime("The time limit passed.")
        return left

    def prove(self, demands: Sequence[Demand], most_rounds: float = inf) -> Point | None:
        """The cheapest point that meets the demands, or None if the checked boxes leave none."""
        last = self.rounds + most_rounds
        while True:
            point = self.find(demands, most_rounds=last - self.rounds)
            if point is None and self.rounds >= last:
                raise TooManyCases("There are too many cases to try.")
            if self._boxes_hold(demands):
                return point

    def try_every_point(self, demands: Sequence[Demand], most_cells: int) -> bool:
        """Leave nothing on trust in the demands that cost least. False if a box was untrue."""
        for demand in sorted(demands, key=self._cells_on_trust):
            most_cells -= self._cells_on_trust(demand)
            if most_cells < 0:
                break
            for box in self._of([demand]):
                if box.checked != "every" and not self._check(box, exhaustive=True):
                    return False
        return True

    def rules_out_all(self, demands: Sequence[Demand]) -> bool:
        """Whether the boxes that were tried at every point leave no point at all."""
        return self._propose([b for b in self._of(demands) if b.checked == "every"]) is None

    def lower_bound(self) -> int:
        """What any repair costs at least, as far as the search has got."""
        untried = {box.demand for box in self.boxes if box.checked != "every"}
        return self.limits.total(self.proposal) if all(map(self._is_steady, untried)) else 0

    def find(
        self, demands: Sequence[Demand], fixed: Sequence[str] = (), most_rounds: float = inf
    ) -> Point | None:
        """The same with some paths `fixed`, taking boxes on trust. None after `most_rounds`."""
        last = self.rounds + most_rounds
        while self.rounds < last and (point := self._propose(self._of(demands), fixed)) is not None:
            self.rounds += 1
            self.proposal = point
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

    def _is_steady(self, demand: Demand) -> bool:
        if demand not in self._steady:
            self._steady[demand] = demand.is_steady()
        return self._steady[demand]

    def _cells_on_trust(self, demand: Demand) -> int:
        """Boxes overlap, and no point is computed twice."""
        spans = (self.limits.spans[path] for path in demand.reads)
        in_boxes = sum(box.cells for box in self._of([demand]) if box.checked != "every")
        return min(in_boxes, prod(span.most - span.least + 1 for span in spans))

    def _propose(self, boxes: Sequence[Bound], fixed: Sequence[str] = ()) -> Point | None:
        clauses = [*map(outside, boxes)]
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
        few = sum(box.cells for box in unchecked) <= EXHAUSTIVE_CELLS
        sound = True
        for box in unchecked:
            demand = box.demand
            if demand in self.irregular:
                continue
            exhaustive = few or not self._is_steady(demand)
            if exhaustive and self._cells_on_trust(demand) > EXHAUSTIVE_CELLS:
                self._distrust(demand)
                sound = False
            elif not self._check(box, exhaustive=exhaustive):
                sound = False
        return sound

    def _distrust(self, demand: Demand) -> None:
        self.irregular.add(demand)
        self.boxes = [b for b in self.boxes if b.demand is not demand or b.checked == "every"]
        self.proposal = {}

    def _check(self, box: Bound, *, exhaustive: bool) -> bool:
        self.seconds_left()
        demand, before = box.demand, dict(box.ends)
        if exhaustive:
            regular = all(self.seconds_left() and demand.at(point) for point in box.points())
        else:
            miss = demand.at(box.seed)
            assert miss
            while odd := next((c for c in box.corners() if not miss.is_like(demand.at(c))), None):
                box.exclude(odd)
            steady = not any(bounds.turns_back(demand, line) for line in box.lines())
            regular = steady and all(map(demand.at, box.insides()))
        if not regular:
            self._distrust(demand)
            return False
        bounds.pin_new_reads(box)
        box.checked = "every" if exhaustive else "corners"
        return box.ends == before


def _holds(outer: Bound, inner: Bound) -> bool:
    spans = outer.demand.limits.spans
    for path, (low, high) in outer.ends.items():
        least, most = inner.ends.get(path, (spans[path].least, spans[path].most))
        if least < low or most > high:
            return False
    return True
