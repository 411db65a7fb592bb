"""Moving the limits that a law puts on a rescaled stat, so that they bind as tightly as before."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from math import ceil

from balance.analysis.retune.keep.columns import (
    StatColumn,
    column_name,
    make_column,
    paths_by_column,
)
from balance.analysis.retune.keep.fitting import Values
from balance.analysis.retune.keep.plans import Ceiling, RepairPlan
from balance.analysis.retune.keep.requirements import Requirement, missed
from balance.design.design import Design
from balance.design.stats import is_number

_FACTORS = [1.01**power for power in range(-210, 211)]
_ROUND = 0.05


def with_ceilings(
    plan: RepairPlan, design: Design, among: Sequence[Requirement], locked: Collection[str]
) -> RepairPlan:
    moved, found = plan.values, list[Ceiling]()
    laws = [one for one in among if one.demand.kind == "law" and one.reads.keys() & moved.keys()]
    limits = (p for law in laws for p in law.reads if p in design.rule_paths and p not in moved)
    names = dict.fromkeys(column_name(design, p) for p in limits if is_number(design.values[p]))
    columns = paths_by_column(design)
    for name in names:
        if column := make_column(design, name, columns[name], locked):
            readers = [one for one in among if one.reads.keys() & column.values.keys()]
            found += _ceiling(column, moved, readers)
    return replace(plan, ceilings=tuple(found))


def _ceiling(
    column: StatColumn, moved: Values, readers: Sequence[Requirement]
) -> Iterator[Ceiling]:
    laws = [one for one in readers if one.demand.kind == "law"]
    before, after = _tightest(column, {}, laws), _tightest(column, moved, laws)
    if before is None or after is None:
        return
    if abs(after / before - 1) < _ROUND and len(missed(laws, moved)) <= len(missed(laws, {})):
        return
    factor = round(ceil(after / before / _ROUND - 0.25) * _ROUND, 2)
    # Round numbers are better, unless the rounding breaks a claim about the limits themselves.
    steps = dict.fromkeys((column.step, min(5, column.step), min(1, column.step)))
    options = [_scaled(replace(column, step=step), factor) for step in steps]
    yield Ceiling(column, factor, min(options, key=lambda o: len(missed(readers, {**moved, **o}))))


def _scaled(column: StatColumn, factor: float) -> Values:
    return column.changes(column.snapped(column.array * factor))


def _tightest(column: StatColumn, values: Values, laws: Sequence[Requirement]) -> float | None:
    """The factor on the limits at which the laws begin or cease to hold, if there is one."""
    fine = replace(column, step=min(1, column.step))

    def hold(factor: float) -> bool:
        trying = {**values, **_scaled(fine, factor)}
        return not any(law.is_missed(trying) for law in laws)

    first, last = hold(_FACTORS[0]), hold(_FACTORS[-1])
    if first == last:
        return None
    return _FACTORS[bisect_left(_FACTORS, True, key=lambda factor: hold(factor) == last)]
