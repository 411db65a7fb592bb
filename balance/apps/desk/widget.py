"""The desk in a notebook: a channel between the clerk and the browser."""

from importlib.resources import files
from typing import Any, Generic

import anywidget

from balance.analysis.retune.repair import G
from balance.apps.desk.clerk import Clerk
from balance.apps.desk.still import still
from balance.render.markup import card_html, stylesheet


def _joined(*names: str) -> str:
    folder = files("balance.apps.desk")
    return "\n".join(folder.joinpath(name).read_text(encoding="utf-8") for name in names)


class DeskWidget(anywidget.AnyWidget, Generic[G]):
    """The designer's desk. `game` is the game as it now stands there."""

    # A widget has one module, so the scripts share a scope and import nothing.
    _esm = _joined("entries.js", "results.js", "desk.js")
    _css = stylesheet() + _joined("desk.css")

    def __init__(self, clerk: Clerk[G]) -> None:
        super().__init__()
        self.clerk = clerk
        clerk.post = self.send
        self.on_msg(lambda _, order, buffers: clerk.take(order))

    @property
    def game(self) -> G:
        return self.clerk.game

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        bundle, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        html = card_html(still(self.clerk.services.title, self.clerk.draft))
        return {**bundle, "text/html": html, "text/plain": "balance desk"}, metadata
