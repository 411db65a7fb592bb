"""Where figures are drawn. The style is scoped, so users' own plots are never affected."""

import base64
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO, StringIO
from math import ceil
from textwrap import fill
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure as PlotFigure
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from balance.render import palette
from balance.render.blocks import Figure

_STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": palette.GREY,
    "axes.facecolor": "white",
    "axes.labelcolor": palette.INK,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "figure.facecolor": "white",
    "font.size": 9.5,
    "grid.color": palette.RULE,
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "balance",
    "text.color": palette.INK,
    "text.parse_math": False,  # A name with $ in it is not a formula.
    "xtick.color": palette.INK,
    "ytick.color": palette.INK,
}
# In inches. A phone shows this at about nine tenths of its size.
_NARROW = 4.2
_LETTERS_ACROSS, _LETTERS_IN_A_LABEL = 60, 42
_FONTS = "font-family: system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"


@contextmanager
def styled() -> Iterator[None]:
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        # SVG text is drawn by the reader's browser, which has more scripts than matplotlib.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def draw_on(figure: Figure, ax: Axes | None) -> Axes:
    import matplotlib.pyplot as plt

    # Choosing a backend changes rcParams, which the style's scope would undo.
    plt.get_backend()
    with styled():
        ax = ax or plt.subplots(figsize=(figure.width, figure.height), layout="constrained")[1]
        figure.draw(ax)
    return ax


def _narrow(figure: Figure) -> PlotFigure:
    """The figure at a phone's width, with its key in fewer columns and its long labels wrapped."""
    plot = PlotFigure(figsize=(_NARROW, figure.height), layout="constrained")
    figure.draw(ax := plot.subplots())
    ax.tick_params(labelsize=8.5)
    ax.set_xlabel(fill(ax.get_xlabel(), _LETTERS_IN_A_LABEL), size=9)
    if legend := ax.get_legend():
        labels = [text.get_text() for text in legend.get_texts()]
        columns = max(1, _LETTERS_ACROSS // (max(map(len, labels), default=0) + 6))
        legend.remove()
        handles = [handle for handle in legend.legend_handles if handle]
        plot.legend(handles, labels, loc="outside upper left", ncols=columns, fontsize=8.5)
        plot.set_figheight(plot.get_figheight() + 0.2 * ceil(len(labels) / columns))
    plot.draw_without_rendering()
    plot.set_layout_engine(None)
    _thin_out(ax.get_xticklabels())
    return plot


def _thin_out(labels: list[Text]) -> None:
    """Of labels that would overlap, keep the longest, which is a word among numbers."""
    kept: list[Bbox] = []
    for label in sorted(labels, key=lambda one: -len(one.get_text())):
        box = label.get_window_extent().padded(1.5)
        if any(map(box.overlaps, kept)):
            label.set_visible(False)
        else:
            kept.append(box)


def _wide(figure: Figure) -> PlotFigure:
    plot = PlotFigure(figsize=(figure.width, figure.height), layout="constrained")
    figure.draw(plot.subplots())
    return plot


def data_uri(figure: Figure, *, narrow: bool = False) -> str:
    text = StringIO()
    with styled():
        plot = _narrow(figure) if narrow else _wide(figure)
        # A map keeps its shape, and so does not fill the height that it had when wide.
        crop = "tight" if narrow and plot.axes[0].get_aspect() != "auto" else None
        plot.savefig(text, format="svg", bbox_inches=crop, metadata={"Date": None, "Creator": None})
    svg = re.sub(r"font-family: 'DejaVu Sans'[^;\"]*", _FONTS, text.getvalue())
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()


def picture(figure: Figure, kind: str) -> bytes:
    """The contents of a PNG, SVG or PDF file."""
    data = BytesIO()
    with styled():
        _wide(figure).savefig(data, format=kind, dpi=150)
    return data.getvalue()
