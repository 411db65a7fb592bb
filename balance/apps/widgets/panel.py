"""Controls above a result: the frame of every notebook widget."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import ipywidgets as widgets

from balance.apps.widgets.reopened import show_widget
from balance.apps.widgets.sliders import ValueSlider
from balance.apps.widgets.status import StatusLine
from balance.apps.widgets.wording import IN_A_NOTEBOOK, Wording, reworded
from balance.design.errors import BalanceError
from balance.render.blocks import Card, Text, whole_card
from balance.render.markup import card_html
from balance.result import Result


class Frame(widgets.VBox):  # type: ignore[misc]
    """Rows of controls above a card that redraws in place. An export shows the card alone."""

    wording: Wording = IN_A_NOTEBOOK
    refusal = ""

    def __init__(self, rows: Sequence[widgets.Widget]) -> None:
        self.status, self.output = StatusLine(), widgets.HTML().add_class("bal-result")
        super().__init__([*rows, self.status, self.output])
        self.add_class("bal-panel")

    def draw(self, make: Callable[[], Card]) -> None:
        """Show a card, or the reason that there is none. The last card never stays."""
        self.refusal = ""
        with self.status.busy():
            try:
                self.output.value = card_html(reworded(make(), self.wording))
            except BalanceError as error:
                self._refuse(str(error))
            except BaseException as error:
                self._refuse(f"This stopped before it had an answer: {error!r}.")
                raise

    def _refuse(self, reason: str) -> None:
        self.refusal = reason
        self.output.value = card_html(reworded(Card("", [Text(reason, "bad")]), self.wording))

    def _ipython_display_(self) -> None:
        show_widget(self._repr_mimebundle_(), {"balance": {"refusal": self.refusal}})

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        bundle = super()._repr_mimebundle_(**options)
        return {**bundle, "text/html": self.output.value, "text/plain": "balance controls"}


class Panel(Frame):
    """A result that is worked out again whenever an input changes or the slider is dragged."""

    def __init__(
        self,
        compute: Callable[[], Result],
        rows: Sequence[widgets.Widget],
        inputs: Iterable[widgets.Widget],
        stats: ValueSlider | None = None,
    ) -> None:
        self.compute, self.stats = compute, stats
        super().__init__([*rows, *(stats.rows if stats else [])])
        if stats:
            stats.changed = self.redraw
        for control in inputs:
            control.observe(self.redraw, "value")
        self.redraw()

    def redraw(self, _: Any = None) -> None:
        self.draw(lambda: whole_card(self.compute()))
