"""Plain moves, found by fighting alone: step a column up or down for as long as that helps.

Slopes are too rough to see a small effect that is the difference of two large ones, as when both
sides deal 2 more damage. The exact answer to such a change is usually one of these.
"""

from collections.abc import Callable, Iterator

from balance.analysis.retune.keep.columns import Group
from balance.analysis.retune.keep.curves import Curve, typical
from balance.analysis.retune.keep.plans import ColumnMove, RepairPlan

_WALKS_BY_FACTOR = ((1.25, 1.5, 2, 3, 4), (0.8, 2 / 3, 1 / 2, 1 / 3, 1 / 4))
_STRIDES = (1, 2, 3, 4, 5, 6, 8, 10)
# A column that is typically more steps than this is walked in strides of 5.
_FINE = 25


def walked(
    plan: RepairPlan, group: Group, misfit: Callable[[RepairPlan], float]
) -> Iterator[RepairPlan]:
    """The best offset and the best factor for a group, if either helps."""
    step = max(column.step for column in group)
    step *= 5 if typical(group) > _FINE * step else 1
    by_offset = [[Curve(offset=round(way * n * step, 12)) for n in _STRIDES] for way in (-1, 1)]
    by_factor = [[Curve(factor) for factor in factors] for factors in _WALKS_BY_FACTOR]
    for ways in (by_offset, by_factor):
        for curves in ways:
            best = plan
            for other in (plan.swapping(None, ColumnMove(group, curve)) for curve in curves):
                if misfit(other) > misfit(best):
                    break
                best = other
            if misfit(best) < misfit(plan):
                yield best
                break
