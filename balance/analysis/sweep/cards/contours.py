"""A sweep over two paths: contours between numbers, and cells between choices."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator

from balance.analysis.sweep.cards.scales import (
    GAP,
    TODAY,
    Grid,
    grid_of,
    label_axis,
    limit_grids,
    limit_label,
    place_today,
    places_of,
    scale_label,
    tick_format,
    today_label,
)
from balance.analysis.sweep.grid import Axis
from balance.analysis.sweep.result import Series, Sweep
from balance.render import palette

_SHADES = LinearSegmentedColormap.from_list("sweep", ["#f7fbfd", "#a9d5f0", "#3f9bd3"])
# Past this, a mark on every point would hide the picture.
_MOST_ON_A_MAP = 700


def draw_contours(sweep: Sweep, across: Axis, up: Axis, series: Series, ax: Axes) -> None:
    x, y = np.meshgrid(places_of(across), places_of(up))
    values = grid_of(sweep, series, across, lambda one: one.value)
    gaps, smooth = np.isnan(values), across.numeric and up.numeric
    if not gaps.all():
        low, high = np.nanmin(values), np.nanmax(values)
        levels = MaxNLocator(10, steps=[1, 2, 5, 10]).tick_values(low, high)
        shades: Any
        if smooth and high - low > 1e-9 * max(abs(low), abs(high)):
            shades = ax.contourf(x, y, values, levels, cmap=_SHADES)
            edges = ax.contour(x, y, values, levels, colors=palette.GREY, linewidths=0.5)
            if not series.measure.claim:  # Labels would collide with a claim's limits and dots.
                ax.clabel(edges, fmt=tick_format(series), fontsize=8, colors=palette.INK)
            _limit_contours(sweep, series, across, (x, y, values), ax)
        else:
            shades = ax.pcolormesh(x, y, values, cmap=_SHADES, shading="nearest")
        scale = ax.figure.colorbar(shades, cax=ax.inset_axes((1.03, 0, 0.025, 1)))
        scale.ax.yaxis.set_major_formatter(tick_format(series))
        scale.set_label(scale_label(series))
        scale.outline.set_visible(False)
    few = values.size <= _MOST_ON_A_MAP
    if series.measure.claim:
        holds = grid_of(sweep, series, across, lambda one: one.verdict == "holds") == 1
        if few or not smooth:
            spot: dict[str, Any] = {"color": palette.INK, "markersize": 3.5, "clip_on": False}
            ax.plot(x[holds], y[holds], "o", label="the claim holds", **spot)
        else:
            hatched = ax.contourf(x, y, holds, [0.5, 1.5], colors="none", hatches=["/"])
            hatched.set_edgecolor(palette.GREY)
            hatched.set_linewidth(0)
            ax.fill([], [], fill=False, hatch="///", color=palette.GREY, label="the claim holds")
    if gaps.any():
        style: dict[str, Any] = GAP | {"markersize": 6 if few else 2}
        ax.plot(x[gaps], y[gaps], label="no answer", **style)
    if all(place_today(axis) is not None for axis in sweep.axes):
        today: Any = (place_today(across), place_today(up))
        ax.plot(*today, label=today_label(sweep), **TODAY)
    label_axis(ax.xaxis, across, max(8, 60 // len(across.values)))
    label_axis(ax.yaxis, up, 24)


def _limit_contours(
    sweep: Sweep, series: Series, across: Axis, surface: tuple[Grid, Grid, Grid], ax: Axes
) -> None:
    x, y, values = surface
    overs = (values - limit for limit in limit_grids(sweep, series, across))
    crossed = [over for over in overs if (over < 0).any() and (over > 0).any()]
    for over in crossed:
        ax.contour(x, y, over, [0], colors=palette.INK, linewidths=1.8, linestyles="--")
    if crossed:
        ax.plot([], [], "--", color=palette.INK, linewidth=1.8, label=limit_label(series))
