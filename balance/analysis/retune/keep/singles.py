"""Single values: those that the claims need, found by CP-SAT, and then those that pay."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from math import inf

import numpy as np

from balance.analysis.retune.keep.columns import Column
from balance.analysis.retune.keep.plans import Plan, single_effort
from balance.analysis.retune.keep.requirements import Requirement, cramped, missed
from balance.analysis.retune.keep.slopes import Slopes
from balance.analysis.retune.keep.trials import Values
from balance.analysis.retune.limits import SCALE, Limits, span_of
from balance.analysis.retune.moves import Value
from balance.analysis.retune.search import Search
from balance.combat.tunable import scale_of
from balance.design.stats import exact

# Sentences' worth for a claim that is met only at its edge.
_CRAMPED = 1.5
_MENDING_ROUNDS = 30
_FOUGHT_A_STEP, _MOST_FAILURES = 3, 9
_RATIOS = (1.1, 1.25, 1.5, 2)


@dataclass(frozen=True)
class _Weighted(Limits):
    """Limits under which an edit costs what `weigh` says."""

    weigh: Callable[[str, int], int] = lambda path, value: 0

    def cost(self, path: str, value: int) -> int:
        return self.weigh(path, value)


@dataclass(frozen=True)
class Finisher:
    """Adds single values to a plan of column moves. Each stays within `factor` of its column."""

    slopes: Slopes
    columns: Sequence[Column]
    limits: Limits
    factor: float
    needs: Sequence[Requirement]
    price: float

    def cost(self, plan: Plan) -> float:
        trials = self.slopes.trials
        singles = (single_effort(trials.design, plan.by_columns, *s) for s in plan.singles.items())
        effort = plan.column_effort + len(plan.ceilings) + sum(singles)
        effort += _CRAMPED * len(cramped(self.needs, plan.values))
        return trials.misfit(plan.values) + self.price * effort

    def mended(self, plan: Plan) -> Plan | None:
        """A plan that meets every requirement, with room unless that costs too much."""
        options = [self._solved(plan, self.needs)]
        if options[0] and (tight := cramped(self.needs, options[0].values)):
            options.append(self._solved(plan, [one.roomy or one for one in self.needs]))
            if not options[1] and len(tight) > 1:
                for one in tight[:3]:
                    options.append(self._solved(plan, [*self.needs, one.roomy or one]))
        return min(filter(None, options), key=self.cost, default=None)

    def _solved(self, plan: Plan, needs: Sequence[Requirement]) -> Plan | None:
        if not missed(needs, plan.values):
            return plan
        design = self.slopes.trials.design.trying(plan.by_columns)
        scale = cache(lambda path: scale_of(design, path))
        harm = self._harm(plan)

        @cache
        def weigh(path: str, steps: int) -> int:
            value = scale(path).value(steps)
            effort = single_effort(self.slopes.trials.design, plan.by_columns, path, value)
            return round(SCALE * (effort + harm(path, value) / self.price)) if effort else 0

        spans = {path: span_of(design, path, exact(self.factor)) for path in self.limits.spans}
        limits = _Weighted(spans, weigh=weigh)
        # What no single value can reach is as it is, and is slow to ask again.
        reached = [one for one in needs if one.reads.keys() & spans.keys()]
        demands = [
            replace(one.demand, design=design, limits=limits, reads={}, all_reads={}, answers={})
            for one in reached
        ]
        point = Search(limits, inf).find(demands, most_rounds=_MENDING_ROUNDS)
        if point is None:
            return None
        found = replace(plan, singles={p: scale(p).value(steps) for p, steps in point.items()})
        return None if missed(needs, found.values) else found

    def _harm(self, plan: Plan) -> Callable[[str, Value], float]:
        """The misfit that setting one value is likely to add."""
        slopes, values = self.slopes, plan.values
        scores, column_of = slopes.scores(values), {p: c for c in self.columns for p in c.values}

        def harm(path: str, value: Value) -> float:
            if path not in column_of:
                return 0
            group = (column_of[path],)
            ends = np.array([slopes.numbers(group, v) for v in (values, {**values, path: value})])
            before, after = slopes.misfits(scores, group, ends[0], ends)
            return max(0, float(after - before))

        return harm

    def polished(self, plan: Plan, most_sentences: int) -> tuple[Plan, dict[Requirement, float]]:
        """The plan with every single value that pays, and the most gain that each need refused."""
        trials, refused = self.slopes.trials, dict[Requirement, float]()
        tried: set[tuple[str, Value]] = set()
        failures = 0
        while plan.sentences < most_sentences and failures < _MOST_FAILURES and not trials.spent:
            likely = [one for one in self._likely(plan) if one not in tried][:_FOUGHT_A_STEP]
            if not likely:
                break
            options = [plan]
            for path, value in likely:
                other = plan.setting(path, value, trials.design)
                if self.cost(other) < self.cost(plan):
                    in_the_way = missed(self.needs, other.values)
                    gain = trials.drift(plan.values) - trials.drift(other.values)
                    refused |= {one: max(gain, refused.get(one, 0)) for one in in_the_way}
                    if not in_the_way:
                        options.append(other)
                        continue
                tried.add((path, value))
            failures = 0 if len(options) > 1 else failures + len(likely)
            plan = min(options, key=self.cost)
        return self._pruned(plan), refused

    def _likely(self, plan: Plan) -> list[tuple[str, Value]]:
        """Changes to one value that the slopes expect to pay or nearly so, the best first."""
        slopes, values, design = self.slopes, plan.values, self.slopes.trials.design
        scores, now = slopes.scores(values), slopes.trials.misfit(values)
        gains: dict[tuple[str, Value], float] = {}
        for column in (column for column in self.columns if column.kind != "detail"):
            start = slopes.numbers((column,), values)
            for ends in self._nearby(column, start, plan.by_columns):
                saved = now - slopes.misfits_alone(scores, column, start, ends)
                for path, old, end, gain in zip(column.values, start, ends, saved, strict=True):
                    if end != old and gain > self.price / 2:
                        value = column.typed(end)
                        spent = single_effort(design, plan.by_columns, path, column.typed(old))
                        effort = single_effort(design, plan.by_columns, path, value) - spent
                        gains[path, value] = round(gain - self.price * effort * 0.6, 6)
        return sorted((one for one in gains if gains[one] > 0), key=lambda one: -gains[one])

    def _nearby(self, column: Column, start: np.ndarray, base: Values) -> Iterator[np.ndarray]:
        home = self.slopes.numbers((column,), base)
        steps = [start + count * column.step for count in (1, -1, 2, -2)]
        for raw in (*steps, *(start * ratio**way for ratio in _RATIOS for way in (1, -1))):
            ends = column.snapped(raw)
            within = np.abs(np.log(ends / home)) <= np.log(self.factor) + 1e-9
            yield np.where(within, ends, start)

    def _pruned(self, plan: Plan) -> Plan:
        """Without any single value that later ones have made needless."""
        for path in list(plan.singles):
            other = plan.without_single(path)
            if not missed(self.needs, other.values) and self.cost(other) < self.cost(plan):
                plan = other
        return plan
