"""The single values that pay their way: ranked by the slopes, fought, and held to the claims."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from balance.analysis.retune.keep.columns import StatColumn
from balance.analysis.retune.keep.fitting import Values
from balance.analysis.retune.keep.plans import RepairPlan, single_effort
from balance.analysis.retune.keep.requirements import Requirement, cramped, missed
from balance.analysis.retune.keep.slopes import Slopes
from balance.analysis.retune.moves import Value

# A claim that is met only at its edge costs these sentences, and this share of the misfit.
_CRAMPED, _CRAMPED_SHARE = 1.5, 0.15
_FOUGHT_A_STEP, _MOST_FAILURES = 3, 9
_RATIOS = (1.1, 1.25, 1.5, 2)


@dataclass(frozen=True)
class Polisher:
    """A plan's cost is its misfit, plus `price` points for each sentence of effort.

    A single value stays within `factor` of where the column moves put it.
    """

    slopes: Slopes
    factor: float
    needs: Sequence[Requirement]
    price: float

    def cost(self, plan: RepairPlan) -> float:
        fitting = self.slopes.fitting
        tight = len(cramped(self.needs, plan.values))
        effort = plan.effort(fitting.design) + _CRAMPED * tight
        return fitting.misfit(plan.values) * (1 + _CRAMPED_SHARE * tight) + self.price * effort

    def polished(
        self, plan: RepairPlan, most_sentences: int
    ) -> tuple[RepairPlan, dict[Requirement, float]]:
        """The plan with every single value that pays, and the most gain that each need refused."""
        fitting, refused = self.slopes.fitting, dict[Requirement, float]()
        tried: set[tuple[str, Value]] = set()
        failures = 0
        while plan.sentences < most_sentences and failures < _MOST_FAILURES and not fitting.spent:
            likely = [one for one in self._likely(plan) if one not in tried][:_FOUGHT_A_STEP]
            if fitting.is_small:
                likely += (one for one in self._steps(plan) if one not in likely)
            if not likely:
                break
            options = [plan]
            for path, value in likely:
                other = plan.setting(path, value, fitting.design)
                is_luck = fitting.is_luck(plan.values, other.values)
                if not is_luck and self.cost(other) < self.cost(plan):
                    in_the_way = missed(self.needs, other.values)
                    gain = fitting.drift(plan.values) - fitting.drift(other.values)
                    refused |= {one: max(gain, refused.get(one, 0)) for one in in_the_way}
                    if not in_the_way and not self._loses_room(plan, other):
                        options.append(other)
                        continue
                tried.add((path, value))
            failures = 0 if len(options) > 1 else failures + len(likely)
            plan = min(options, key=self.cost)
        return self._pruned(plan), refused

    def _loses_room(self, plan: RepairPlan, other: RepairPlan) -> bool:
        """Drift pulls a mended claim back to its edge, where the next edit would break it."""
        return not set(cramped(self.needs, other.values)) <= set(cramped(self.needs, plan.values))

    def _likely(self, plan: RepairPlan) -> list[tuple[str, Value]]:
        """Changes to one value that the slopes expect to pay or nearly so, the best first."""
        slopes, values, design = self.slopes, plan.values, self.slopes.fitting.design
        scores, now = slopes.scores(values), slopes.fitting.misfit(values)
        gains: dict[tuple[str, Value], float] = {}
        for column in (column for column in slopes.slopes if column.kind != "detail"):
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

    def _steps(self, plan: RepairPlan) -> Iterator[tuple[str, Value]]:
        """Each value a step or two either way, whatever the slopes expect."""
        for column in (column for column in self.slopes.slopes if column.kind != "detail"):
            start = self.slopes.numbers((column,), plan.values)
            for ends in islice(self._nearby(column, start, plan.by_columns), 4):
                moved = zip(column.values, start, ends, strict=True)
                yield from ((path, column.typed(end)) for path, old, end in moved if end != old)

    def _nearby(self, column: StatColumn, start: np.ndarray, base: Values) -> Iterator[np.ndarray]:
        home = self.slopes.numbers((column,), base)
        steps = [start + count * column.step for count in (1, -1, 2, -2)]
        for raw in (*steps, *(start * ratio**way for ratio in _RATIOS for way in (1, -1))):
            ends = column.snapped(raw)
            within = np.abs(np.log(ends / home)) <= np.log(self.factor) + 1e-9
            yield np.where(within, ends, start)

    def _pruned(self, plan: RepairPlan) -> RepairPlan:
        """Without any single value that later ones have made needless."""
        for path in list(plan.singles):
            other = plan.without_single(path)
            is_sound = not missed(self.needs, other.values) and not self._loses_room(plan, other)
            if is_sound and self.cost(other) < self.cost(plan):
                plan = other
        return plan
