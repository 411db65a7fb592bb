"""The desk in a notebook: a channel between its controller and the browser."""

from importlib.resources import files
from typing import Any, Generic

import anywidget
from IPython.core.getipython import get_ipython

from balance.apps.desk.cards import static_card
from balance.apps.desk.controller import DeskController
from balance.apps.desk.notices import Order
from balance.apps.widgets.reopened import show_widget
from balance.render.markup import card_html, stylesheet
from balance.store.game import AnyGame

# For each notebook cell, the desks that each of its runs has made.
_DESKS: dict[str, dict[str, list[DeskController[Any]]]] = {}


def _joined(*names: str) -> str:
    folder = files("balance.apps.desk")
    return "\n".join(folder.joinpath(name).read_text(encoding="utf-8") for name in names)


def _running_cell() -> tuple[str, str]:
    """The ids of the cell that is being run and of this run; empty outside a notebook."""
    kernel = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent() if kernel else {}
    return request.get("metadata", {}).get("cellId", ""), request.get("msg_id", "")


class DeskWidget(anywidget.AnyWidget, Generic[AnyGame]):
    """The designer's desk. `game` is the game as it now stands there."""

    # A widget has one module, so the scripts share a scope and import nothing.
    _esm = _joined("entries.js", "written.js", "results.js", "bar.js", "desk.js")
    _css = stylesheet() + _joined("desk.css")

    def __init__(self, game: AnyGame) -> None:
        super().__init__()
        self.controller = self._shown = DeskController(game)
        cell, run = _running_cell()
        self._runs = _DESKS.setdefault(cell, {}) if cell else {}
        made = self._runs.setdefault(run, [])
        self._place = len(made)
        made.append(self.controller)
        self.on_msg(lambda _, order, buffers: self._take(order))

    @property
    def game(self) -> AnyGame:
        return self.controller.game

    def _take(self, order: Order) -> None:
        # A reloaded page shows the outputs that were last saved, which may be an earlier run's.
        # Such a view is given the desk that has taken this one's place.
        if order["do"] == "open":
            self._shown.listeners.pop(self.model_id, None)
            runs = reversed(self._runs.values())
            self._shown = next(made[self._place] for made in runs if self._place < len(made))
            self._shown.listeners[self.model_id] = self.send
        self._shown.take(order)

    def _ipython_display_(self) -> None:
        show_widget(*self._repr_mimebundle_())

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        bundle, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        html = card_html(static_card(self.controller.title, self.controller.draft))
        return {**bundle, "text/html": html, "text/plain": "balance desk"}, metadata
