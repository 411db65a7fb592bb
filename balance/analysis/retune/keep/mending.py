"""The single values that a plan needs to meet every claim and law, found by CP-SAT."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from math import ceil, floor, inf

import numpy as np

from balance.analysis.retune.demands import Demand, Shortfall
from balance.analysis.retune.keep.plans import RepairPlan, single_effort
from balance.analysis.retune.keep.requirements import Requirement, missed
from balance.analysis.retune.keep.slopes import Slopes
from balance.analysis.retune.limits import SCALE, Limits, Span, span_of
from balance.analysis.retune.moves import Value
from balance.analysis.retune.search import Search
from balance.design.design import Design
from balance.design.stats import exact

_ROUNDS = 40


class _OutOfWork(Exception):
    pass


@dataclass(frozen=True)
class _Weighted(Limits):
    """Limits under which an edit costs what `weigh` says."""

    weigh: Callable[[str, int], int] = lambda path, value: 0

    def cost(self, path: str, value: int) -> int:
        return self.weigh(path, value)


def _span(unmoved: Design, moved: Design, path: str, factor: float) -> Span:
    """Within the factor of its value before the column moves, or after them, or in between."""
    old, new = (span_of(design, path, exact(factor)) for design in (unmoved, moved))
    least, most = (end * old.step / new.step for end in (old.least, old.most))
    return replace(new, least=min(new.least, ceil(least)), most=max(new.most, floor(most)))


class Mender:
    """The least change from one plan's column moves, where an edit costs its effort and its harm.

    What it learns of one set of requirements serves for the next. `judged` counts its work.
    """

    def __init__(
        self, plan: RepairPlan, slopes: Slopes, paths: Sequence[str], factor: float, price: float
    ) -> None:
        self.plan, self.slopes, self.price = plan, slopes, price
        self.design = design = slopes.fitting.design.trying(plan.values)
        self.judged, self._most_judged = 0, inf
        self._scores = slopes.scores(plan.values)
        self._columns = {path: column for column in slopes.slopes for path in column.values}
        spans = {path: _span(slopes.fitting.design, design, path, factor) for path in paths}
        self._search = Search(_Weighted(spans, weigh=cache(self._weigh)), inf)
        self._demand = cache(self._demand_for)

    def mended(self, needs: Sequence[Requirement], allowance: float = inf) -> RepairPlan | None:
        """None if there is no way, or none is found in `allowance` judgements of a claim."""
        plan, spans = self.plan, self._search.limits.spans
        if not missed(needs, plan.values):
            return plan
        self._most_judged = self.judged + allowance
        # What no single value can reach stays as it is, and may be slow to judge again.
        reached = [self._demand(one) for one in needs if one.reads.keys() & spans.keys()]
        try:
            point = self._search.find(reached, most_rounds=_ROUNDS)
        except _OutOfWork:
            return None
        if point is None:
            return None
        found = replace(plan, singles=self._search.limits.values(point))
        return None if missed(needs, found.values) else found

    def _demand_for(self, need: Requirement) -> Demand:
        def test(design: Design) -> Shortfall | None:
            if need.demand.kind == "relationship":
                if self.judged > self._most_judged:
                    raise _OutOfWork
                self.judged += 1
            return need.demand.test(design)

        limits = self._search.limits
        return replace(
            need.demand, test=test, design=self.design, limits=limits, reads={}, answers={}
        )

    def _weigh(self, path: str, steps: int) -> int:
        value, design = self._search.limits.spans[path].real(steps), self.slopes.fitting.design
        effort = single_effort(design, self.plan.values, path, value)
        return round(SCALE * (effort + self._harm(path, value) / self.price)) if effort else 0

    def _harm(self, path: str, value: Value) -> float:
        """The misfit that setting one value is likely to add."""
        if path not in self._columns:
            return 0
        group, values = (self._columns[path],), self.plan.values
        ends = np.array([self.slopes.numbers(group, v) for v in (values, {**values, path: value})])
        before, after = self.slopes.misfits(self._scores, group, ends[0], ends)
        return max(0, float(after - before))
