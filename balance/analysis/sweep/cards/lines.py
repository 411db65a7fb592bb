"""A sweep along one path, with a line for each quantity or each value of the others."""

from collections.abc import Sequence
from itertools import product
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from balance.analysis.sweep.cards.scales import (
    GAP,
    TODAY,
    grid_of,
    label_axis,
    limit_grids,
    limit_label,
    name_of,
    place_today,
    places_of,
    scale_label,
    tick_format,
    today_label,
    value_label,
)
from balance.analysis.sweep.grid import Axis
from balance.analysis.sweep.layout import PlotLayout
from balance.analysis.sweep.result import Series, Sweep
from balance.render import palette

_MARKERS = "os^Dvp"
# Past this, a mark on every point would hide the line.
_MOST_ON_A_LINE = 40


def draw_lines(sweep: Sweep, layout: PlotLayout, panel: Sequence[Series], ax: Axes) -> None:
    across, places = layout.across, places_of(layout.across)
    ordered = (sorted(axis.values) if axis.numeric else axis.values for axis in layout.lines)
    names = [", ".join(map(value_label, values)) for values in product(*ordered)]
    lines = [
        (name or name_of(series), row)
        for series in panel
        for name, row in zip(names, grid_of(sweep, series, across, lambda r: r.value), strict=True)
    ]
    for index, (name, row) in enumerate(lines):
        answered = np.pad(~np.isnan(row), 1)
        # A point between two gaps has no line to show it.
        alone = answered[1:-1] & ~answered[:-2] & ~answered[2:]
        ax.plot(
            places,
            row,
            color=palette.SERIES[index],
            linestyle="-" if across.numeric else "none",
            marker=_MARKERS[index],
            # Hollow marks let lines that coincide show through each other.
            markerfacecolor="none" if index else None,
            markersize=(4.5 if across.numeric else 7) + 2.5 if index else 0,
            markevery=list(alone | (len(places) <= _MOST_ON_A_LINE) | (not across.numeric)),
            # A key leaves out any label that starts with an underscore.
            label=" " * name.startswith("_") + fill(name, 36),
        )
    for series in (one for one in panel if one.method == "sampled"):
        lows = grid_of(sweep, series, across, lambda one: one.interval and one.interval[0])
        highs = grid_of(sweep, series, across, lambda one: one.interval and one.interval[1])
        for low, high in zip(lows, highs, strict=True):
            ax.vlines(places, low, high, color=palette.GREY, linewidth=1, zorder=1)
    gaps = places[np.isnan([row for _, row in lines]).any(axis=0)]
    if len(gaps):
        edge = ax.get_xaxis_transform()
        ax.plot(gaps, 0 * gaps, transform=edge, label="no answer", **GAP)
        ax.update_datalim([(places[0], 0), (places[-1], 0)], updatey=False)
    _limit_lines(sweep, panel[0], across, ax)
    today = [float(one.today.value) for one in panel if one.today.value is not None]
    if today and all(place_today(axis) is not None for axis in sweep.axes):
        ax.plot(np.full(len(today), place_today(across)), today, label=today_label(sweep), **TODAY)
    label_axis(ax.xaxis, across, max(8, 70 // len(places)))
    if not across.numeric:
        ax.set_xlim(-0.5, len(places) - 0.5)
    ax.yaxis.set_major_formatter(tick_format(panel[0]))
    if not panel[0].measure.in_percent and all(np.nansum(row % 1) == 0 for _, row in lines):
        ax.yaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    chances = "Chance" if panel[0].measure.in_percent else ""
    ax.set_ylabel(scale_label(panel[0]) if len(panel) == 1 else chances)
    ax.grid()


def _limit_lines(sweep: Sweep, series: Series, across: Axis, ax: Axes) -> None:
    limits, places = limit_grids(sweep, series, across), places_of(across)
    if not limits:
        return
    style: dict[str, Any] = {"linestyle": "--", "linewidth": 1.1}
    ax.plot([], [], color=palette.INK, label=limit_label(series), **style)
    levels = [np.unique(limit[~np.isnan(limit)]) for limit in limits]
    for limit, level in zip(limits, levels, strict=True):
        if len(level) == 1:
            ax.axhline(level[0], color=palette.INK, **style)
            continue
        # A limit that moves with the sweep has a line for each line of the quantity.
        for row, colour in zip(limit, palette.SERIES, strict=False):
            ax.plot(
                places, row, color=colour if len(limit) > 1 else palette.INK, marker="_", **style
            )
    test = series.measure.claim and series.measure.claim.test
    if test not in ("quoted", "equals") and all(len(level) == 1 for level in levels):
        bottom, top = ax.get_ylim()
        other = bottom if test in ("at_most", "below") else top
        ends = [*(level[0] for level in levels), other][:2]
        ax.axhspan(*ends, color=palette.GREEN, alpha=0.09, linewidth=0, label="the claim holds")
        ax.set_ylim(bottom, top)
