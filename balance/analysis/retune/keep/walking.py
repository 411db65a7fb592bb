"""Plain moves, found by fighting alone: step a column up or down for as long as that helps.

Slopes are too rough to see a small effect that is the difference of two large ones, as when both
sides deal 2 more damage. The exact answer to such a change is usually one of these.
"""

from collections.abc import Callable, Iterator

from balance.analysis.retune.keep.columns import Group
from balance.analysis.retune.keep.curves import MOST_GROWTH, Curve, typical
from balance.analysis.retune.keep.plans import ColumnMove, RepairPlan

_UP = (1.25, 1.5, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 100)
_DOWN = (0.8, 2 / 3, 1 / 2, 1 / 3, 1 / 4, 1 / 5, 1 / 10, 1 / 20, 1 / 50, 1 / 100)
_STRIDES = (1, 2, 3, 4, 5, 6, 8, 10)
# A column that is typically more steps than this is walked in strides of 5.
_FINE = 25
# A walk goes on past this many steps that change nothing, as under a rule that rounds.
_MOST_LEVEL = 4

Way = list[ColumnMove]


def _by_offset(group: Group) -> Iterator[Way]:
    step = max(column.step for column in group)
    step *= 5 if typical(group) > _FINE * step else 1
    for sign in (-1, 1):
        yield [ColumnMove(group, Curve(offset=round(sign * n * step, 12))) for n in _STRIDES]


def _by_factor(group: Group) -> Iterator[Way]:
    """A new rule may count one stat in quite other units, as when armour becomes a percentage."""
    any_size = len(group) == 1 and not group[0].is_hits
    for factors in (_UP, _DOWN):
        allowed = (f for f in factors if any_size or max(f, 1 / f) <= MOST_GROWTH)
        yield [ColumnMove(group, Curve(factor)) for factor in allowed]


def plain_moves(group: Group) -> list[ColumnMove]:
    """Each step of a column's walks that keeps units apart. Several are only doubled or halved."""
    moves: dict[bytes, ColumnMove] = {}
    steps = [ColumnMove(group, Curve(factor)) for factor in (2, 1 / 2)]
    if len(group) == 1:
        steps = [move for way in (*_by_factor(group), *_by_offset(group)) for move in way]
    for move in steps:
        if move.own_values and move.ties <= 1 / 2:
            moves.setdefault(move.numbers.tobytes(), move)
    return list(moves.values())


def walked(
    plan: RepairPlan, group: Group, misfit: Callable[[RepairPlan], float]
) -> Iterator[RepairPlan]:
    """The best offset and the best factor for a group, if either helps."""
    for ways in (_by_offset(group), _by_factor(group)):
        for way in ways:
            best, least, level = plan, misfit(plan), 0
            for other in (plan.swapping(None, move) for move in way):
                now = misfit(other)
                level += now == least
                if now > least or level > _MOST_LEVEL:
                    break
                if now < least:
                    best, least = other, now
            if best is not plan:
                yield best
                break
