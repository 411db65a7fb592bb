"""The panels of a sweep's plot, with their captions and keys."""

from collections.abc import Sequence
from textwrap import fill

from matplotlib.axes import Axes

from balance.analysis.sweep.cards.contours import draw_contours
from balance.analysis.sweep.cards.lines import draw_lines
from balance.analysis.sweep.cards.scales import value_label
from balance.analysis.sweep.layout import PlotLayout
from balance.analysis.sweep.result import Series, Sweep
from balance.design.provenance import merged
from balance.render import palette
from balance.render.blocks import SIGNS
from balance.render.common import listing


def draw(sweep: Sweep, layout: PlotLayout, panels: Sequence[Sequence[Series]], ax: Axes) -> None:
    """Panels share the room of `ax`, which becomes the first of them."""
    axes, room = [ax], ax.get_subplotspec()
    if room and len(panels) > 1:
        rows = room.subgridspec(len(panels), 1)
        ax.set_subplotspec(rows[0])
        axes += [ax.figure.add_subplot(rows[row]) for row in range(1, len(panels))]
    for panel, one in zip(panels, axes, strict=False):
        if layout.up:
            draw_contours(sweep, layout.across, layout.up, panel[0], one)
        else:
            draw_lines(sweep, layout, panel, one)
        caption, pad = _caption(sweep, layout, panel), 26 if layout.up else 6
        one.set_title(caption, loc="left", size=8.5, color=palette.GREY, pad=pad)
        if not one.get_legend_handles_labels()[0]:
            continue
        if layout.up:
            one.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4, borderaxespad=0.3)
        else:
            heading = fill(", ".join(axis.path for axis in layout.lines), 34)
            one.legend(loc="upper left", bbox_to_anchor=(1.01, 1), title=heading, alignment="left")


def _caption(sweep: Sweep, layout: PlotLayout, panel: Sequence[Series]) -> str:
    """A plot may travel without its card, so it says what it rests on."""
    basis, drawn = merged(one.basis for one in panel), (layout.across, layout.up, *layout.lines)
    parts = [f"Variant {' + '.join(sweep.variants)}."] if sweep.variants else []
    parts += [
        f"{axis.path} = {value_label(axis.values[0])}." for axis in sweep.axes if axis not in drawn
    ]
    parts += [
        f"{SIGNS[kind]} {kind.capitalize()}: {listing(paths, 3)}."
        for kind, paths in (("assumed", basis.assumed), ("edited", basis.edited))
        if paths
    ]
    parts += ["Not exact."] if any(one.method in ("float", "sampled") for one in panel) else []
    return fill(" ".join(parts), 100)
