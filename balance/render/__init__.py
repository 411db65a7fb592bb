"""Blocks, and their HTML, terminal text and plots. Knows no kind of result.

Each feature's `cards` describe its results once, in blocks; `markup` and `terminal` render them.
"""

from typing import TYPE_CHECKING

from balance.design.errors import NoAnswer
from balance.render.blocks import Figure, chart, load_cards, rows, whole_card
from balance.render.markup import card_html
from balance.render.symbols import printable
from balance.result import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame


def html(result: Result) -> str:
    return card_html(whole_card(result))


def text(result: Result) -> str:
    from balance.render.terminal import card_text

    # So that printing a result from a script cannot fail where the output is not Unicode.
    return printable(card_text(whole_card(result)))


def as_markdown(result: Result) -> str:
    from balance.render.markdown import card_markdown

    return card_markdown(whole_card(result))


def table(result: Result) -> "DataFrame":
    import pandas as pd

    load_cards(result.__module__)
    return pd.DataFrame(rows(result))


def plot(result: Result, ax: "Axes | None") -> "Axes":
    from balance.render.canvas import draw_on

    return draw_on(_figure(result), ax)


def picture(result: Result, kind: str) -> bytes:
    from balance.render import canvas

    return canvas.picture(_figure(result), kind)


def _figure(result: Result) -> Figure:
    load_cards(result.__module__)
    figure: Figure | None = chart(result)
    if figure is None:
        raise NoAnswer("This result has no plot; use .table().")
    return figure
