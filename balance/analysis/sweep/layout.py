"""Which plot suits a grid. It is known before the sweep runs, so a plot can be refused early."""

from collections.abc import Sequence
from dataclasses import dataclass

from balance.analysis.sweep.grid import Axis, size

MOST_LINES = 6
# Two ranges longer than this read better as contours.
_FEW = 4

NO_PLOT = (
    f"A plot shows two paths, or one path and up to {MOST_LINES} combinations of the others. "
    "Sweep fewer, or use the table."
)


@dataclass(frozen=True)
class PlotLayout:
    """`across` runs along the bottom. Either `up` runs up the side, or `lines` have one each."""

    across: Axis
    up: Axis | None = None
    lines: tuple[Axis, ...] = ()


def layout_of(axes: Sequence[Axis]) -> PlotLayout | None:
    moving = [axis for axis in axes if len(axis.values) > 1] or [axes[0]]
    if len(moving) == 2 and all(axis.numeric and len(axis.values) > _FEW for axis in moving):
        return PlotLayout(moving[0], up=moving[1])
    for across in sorted(moving, key=lambda axis: (not axis.numeric, -len(axis.values))):
        others = tuple(axis for axis in moving if axis is not across)
        if size(others) <= MOST_LINES:
            return PlotLayout(across, lines=others)
    return PlotLayout(moving[0], up=moving[1]) if len(moving) == 2 else None
