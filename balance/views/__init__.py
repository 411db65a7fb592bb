"""How results look: tables, plots, widgets and the report.

Each module in `cards` describes a kind of result once; `markup` and `terminal` render that.
"""

from typing import TYPE_CHECKING

from balance.design.errors import NoAnswer
from balance.result import Result
from balance.views import cards  # noqa: F401  (registers every kind of result)
from balance.views.blocks import Figure, chart, rows, whole_card
from balance.views.markup import card_html

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame


def html(result: Result) -> str:
    return card_html(whole_card(result))


def text(result: Result) -> str:
    from balance.views.terminal import card_text

    return card_text(whole_card(result))


def table(result: Result) -> "DataFrame":
    import pandas as pd

    return pd.DataFrame(rows(result))


def plot(result: Result, ax: "Axes | None") -> "Axes":
    from balance.views.canvas import draw_on

    figure: Figure | None = chart(result)
    if figure is None:
        raise NoAnswer("This result has no plot; use .table().")
    return draw_on(figure, ax)
