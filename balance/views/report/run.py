"""Running notebooks, each in a fresh kernel of this very Python."""

import logging
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from balance.core.errors import Lacking, Misfit, NoAnswer, TooLarge, bad_input

LAB_ONLY = "lab-only"
CELL_SECONDS = 600
NO_ANSWER = {kind.__name__ for kind in (NoAnswer, Lacking, Misfit, TooLarge)}


@dataclass(frozen=True)
class Notebook:
    """`place` names it in messages; `folder` is where its kernel runs and its images are."""

    place: str
    folder: Path
    content: Any


def read_notebook(text: str, place: str, folder: Path) -> Notebook:
    import nbformat

    try:
        content = nbformat.convert(nbformat.reader.reads(text), 4)  # type: ignore[no-untyped-call]
        for cell in content.cells:
            cell.source, cell.metadata = "".join(cell.source), cell.get("metadata", {})
            if cell.cell_type == "code":
                cell.outputs = []
    except (ValueError, AttributeError, KeyError, TypeError, nbformat.ValidationError):
        raise bad_input(place, "it is not a notebook", "Give a .ipynb file.") from None
    return Notebook(place, folder, content)


def run_all(
    notebooks: Sequence[Notebook], environment: Mapping[str, str], done: Callable[[Notebook], None]
) -> None:
    """Fill in the outputs, several notebooks at a time. The files themselves are not touched."""

    def one(notebook: Notebook) -> None:
        run(notebook, environment)
        done(notebook)

    pool = ThreadPoolExecutor(min(4, os.cpu_count() or 1))
    try:
        # The later notebooks are the slow ones, and starting them first keeps every core busy.
        list(pool.map(one, reversed(notebooks)))
    finally:
        pool.shutdown(cancel_futures=True)


def run(notebook: Notebook, environment: Mapping[str, str]) -> None:
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager
    from nbclient import NotebookClient
    from nbclient.exceptions import CellTimeoutError, DeadKernelError

    quiet = logging.Logger("report", logging.CRITICAL)
    with tempfile.TemporaryDirectory() as sockets:
        # With no kernel folders, a "python3" kernel installed elsewhere cannot stand in for ours.
        specs = KernelSpecManager(kernel_dirs=[])
        local = {} if sys.platform == "win32" else {"transport": "ipc", "ip": f"{sockets}/kernel"}
        kernel = AsyncKernelManager(
            kernel_name="python3", kernel_spec_manager=specs, log=quiet, **local
        )
        client = NotebookClient(
            notebook.content,
            km=kernel,
            log=quiet,
            allow_errors=True,
            timeout=CELL_SECONDS,
            skip_cells_with_tag=LAB_ONLY,
            store_widget_state=False,
            on_cell_executed=_ErrorWatch(notebook),
        )
        try:
            client.execute(
                cleanup_kc=True,
                cwd=str(notebook.folder),
                env=dict(environment),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        except (CellTimeoutError, DeadKernelError) as error:
            slow = isinstance(error, CellTimeoutError)
            cause = f"a cell ran for over {CELL_SECONDS} seconds" if slow else "its kernel died"
            raise bad_input(notebook.place, cause, "Run it in JupyterLab to see why.") from None


class _ErrorWatch:
    """Stops at a real error. A question with no answer is content, and so is what depends on it."""

    def __init__(self, notebook: Notebook) -> None:
        self.place, self.unanswered = notebook.place, False

    def __call__(self, cell: Any, cell_index: int, execute_reply: Any) -> None:
        reply = execute_reply["content"]
        if reply["status"] != "error" or "raises-exception" in cell.metadata.get("tags", ()):
            return
        if reply["ename"] in NO_ANSWER:
            self.unanswered = True
        elif reply["ename"] == "NameError" and self.unanswered:
            cell.outputs = [output for output in cell.outputs if output.output_type != "error"]
        else:
            cause = f"{reply['ename']}: {reply['evalue']}".removeprefix("BadInput: ").rstrip(".")
            where = f"{self.place}, cell {cell_index + 1}"
            raise bad_input(where, cause, "Run the notebook in JupyterLab to mend it.")
