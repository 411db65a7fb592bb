"""What line and contour plots share: readings as arrays, scales and labels."""

from collections.abc import Callable
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from balance.analysis.sweep.grid import Axis
from balance.analysis.sweep.measures import Measurement
from balance.analysis.sweep.result import Series, Sweep
from balance.design.numbers import Number
from balance.design.stats import is_number
from balance.render import palette
from balance.render.blocks import SIGNS
from balance.render.common import short, spelled

Grid = NDArray[np.float64]

GAP: dict[str, Any] = {"marker": "x", "linestyle": "none", "color": palette.INK, "clip_on": False}
TODAY: dict[str, Any] = {
    "marker": "*",
    "linestyle": "none",
    "markersize": 14,
    "color": palette.ORANGE,
    "markeredgecolor": palette.INK,
    "markeredgewidth": 0.7,
    "clip_on": False,
    "zorder": 5,
}


def value_label(value: Any) -> str:
    return short(spelled(value), 60)


def name_of(series: Series) -> str:
    return short(series.measure.name, 60) + SIGNS.get(series.basis.mark, "")


def scale_label(series: Series) -> str:
    """A claim's id does not say what is measured."""
    formula = f"\n{short(series.measure.formula, 28)}" if series.measure.claim else ""
    return fill(name_of(series), 36) + formula


def limit_label(series: Series) -> str:
    claim = series.measure.claim
    assert claim
    words = {"quoted": "quoted as ", "equals": "equal to "}.get(str(claim.test), "")
    return short(words + claim.stated, 36) + (" (assumed)" if claim.threshold == "assumed" else "")


def today_label(sweep: Sweep) -> str:
    return "today" + (" (assumed)" if sweep.assumed_today else "")


def places_of(axis: Axis) -> Grid:
    return np.array(sorted(axis.values) if axis.numeric else range(len(axis.values)), dtype=float)


def place_today(axis: Axis) -> float | None:
    if not axis.numeric:
        return axis.values.index(axis.today) if axis.today in axis.values else None
    inside = is_number(axis.today) and min(axis.values) <= axis.today <= max(axis.values)
    return axis.today if inside else None


def grid_of(
    sweep: Sweep, series: Series, across: Axis, pick: Callable[[Measurement], Number | None]
) -> Grid:
    """A row for each combination of the other paths, with NaN for a gap and numbers in order."""
    picked = (np.nan if (found := pick(one)) is None else float(found) for one in series.readings)
    grid = np.fromiter(picked, float).reshape([len(axis.values) for axis in sweep.axes])
    for index, axis in enumerate(sweep.axes):
        if axis.numeric:
            grid = grid.take(np.argsort(axis.values), index)
    return np.moveaxis(grid, sweep.axes.index(across), -1).reshape(-1, len(across.values))


def limit_grids(sweep: Sweep, series: Series, across: Axis) -> list[Grid]:
    def limit(end: int) -> Grid:
        return grid_of(sweep, series, across, lambda one: one.limits[end] if one.limits else None)

    return [limit(end) for end in range(max(len(one.limits) for one in series.readings))]


def label_axis(side: Any, axis: Axis, wrap: int) -> None:
    side.set_label_text(axis.path)
    if not axis.numeric:
        names = [fill(value_label(value), wrap) for value in axis.values]
        every = len(names) // 13 + 1
        side.set_ticks(places_of(axis)[::every], names[::every], parse_math=False)
    elif len(axis.values) <= 13 and not np.diff(places_of(axis), 2).any():
        side.set_ticks(places_of(axis))
    else:
        are_whole = all(type(value) is int for value in axis.values)
        side.set_major_locator(MaxNLocator(integer=are_whole, steps=[1, 2, 5, 10]))


def tick_format(series: Series) -> Callable[..., str]:
    if series.measure.in_percent:
        return lambda value, _=None: f"{round(value * 100, 10) + 0:.6g}%"
    return lambda value, _=None: f"{round(value, 12) + 0:,.7g}"
