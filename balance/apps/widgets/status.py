"""The line between a widget's controls and its result, which tells when the result is stale."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files

import anywidget
from traitlets import Bool


class StatusLine(anywidget.AnyWidget):
    """It watches the box of class `bal-panel` that holds it, and fades the `bal-result` there."""

    _esm = files("balance.apps.widgets").joinpath("status.js").read_text(encoding="utf-8")
    # The delay keeps a quick answer from flickering.
    _css = """
        .bal-status { min-height: 20px; margin: 2px; font-weight: 600; opacity: 0; }
        .bal-stale .bal-status { opacity: 1; transition: opacity 0.1s 0.15s; }
        .bal-stale .bal-result { opacity: 0.25; transition: opacity 0.1s 0.15s; }
    """
    working = Bool(False).tag(sync=True)

    def __init__(self) -> None:
        super().__init__()
        self.add_class("bal-status")
        self.on_msg(lambda _, ping, buffers: self.send(ping))

    @contextmanager
    def busy(self) -> Iterator[None]:
        self.working = True
        try:
            yield
        finally:
            self.working = False
