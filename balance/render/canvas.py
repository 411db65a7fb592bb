"""Where figures are drawn. The style is scoped, so users' own plots are never affected."""

import base64
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO, StringIO
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure as PlotFigure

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


def data_uri(figure: Figure) -> str:
    text = StringIO()
    with styled():
        plot = PlotFigure(figsize=(figure.width, figure.height), layout="constrained")
        figure.draw(plot.subplots())
        plot.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    svg = re.sub(r"font-family: 'DejaVu Sans'[^;\"]*", _FONTS, text.getvalue())
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()


def picture(figure: Figure, kind: str) -> bytes:
    """The contents of a PNG, SVG or PDF file."""
    data = BytesIO()
    with styled():
        plot = PlotFigure(figsize=(figure.width, figure.height), layout="constrained")
        figure.draw(plot.subplots())
        plot.savefig(data, format=kind, dpi=150)
    return data.getvalue()
