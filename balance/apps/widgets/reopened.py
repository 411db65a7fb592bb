"""What a widget leaves in a saved notebook, for when it is opened without its kernel."""

import os
from typing import Any

from IPython.display import display

from balance.render.markup import FOR_A_REPORT

# JupyterLab then puts only "model not found" in the widget's place. This style outlives the kernel.
_RUN_AGAIN = """<style>
.jp-OutputArea-output.jupyter-widgets:not(:has(*))::before {
  content: "These controls lost their kernel. To bring them back, choose Run > Run All Cells.";
  display: block; padding: 7px 12px; border-left: 3px solid #e69f00; font-weight: 600;
}
</style>"""


def show_widget(bundle: dict[str, Any], metadata: dict[str, Any] | None = None) -> None:
    if FOR_A_REPORT not in os.environ:
        display({"text/html": _RUN_AGAIN}, raw=True)  # type: ignore[no-untyped-call]
    display(bundle, metadata=metadata, raw=True)  # type: ignore[no-untyped-call]
