"""Running notebooks, each from a clean start in a kernel of this very Python."""

import logging
import os
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from balance.design.errors import Lacking, Misfit, NoAnswer, TooLarge, bad_input

LAB_ONLY = "lab-only"
CELL_SECONDS = 600
NO_ANSWER = {kind.__name__ for kind in (NoAnswer, Lacking, Misfit, TooLarge)}
# In bytes, on macOS. Linux allows 107.
_LONGEST_SOCKET_PATH = 103
# Solvers make millions of small tuples, and by default the collector goes through them too often.
_CLEAN_START = """\
import gc, os
gc.set_threshold(100_000)
os.chdir({folder!r})
get_ipython().reset()
"""


@dataclass(frozen=True)
class Notebook:
    """`place` names it in messages; `folder` is where its kernel runs and its images are."""

    place: str
    folder: Path
    content: Any

    @property
    def is_shipped(self) -> bool:
        """Whether it began as one of ours, whose prose teaches and says nothing of the game."""
        return "balance" in self.content.get("metadata", {})

    @property
    def refusal(self) -> str:
        """Once it has run: why its first question has no answer, if none of them has one."""
        outputs = (one for cell in self.content.cells for one in cell.get("outputs", ()))
        reasons = [_refusal(one) for one in outputs if one.get("name") != "stderr"]
        return reasons[0] if reasons and all(reasons) else ""

    @property
    def shares_kernel(self) -> bool:
        """Its metadata vouches that it changes nothing in Python but its own variables."""
        return self.content.get("metadata", {}).get("balance", {}).get("shares_kernel") is True


def _refusal(output: Any) -> str:
    """A question raises its refusal, and a widget shows its own."""
    if output.get("ename") in NO_ANSWER:
        return str(output.evalue)
    return str(output.get("metadata", {}).get("balance", {}).get("refusal", ""))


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
    # The later notebooks are the slow ones, and starting them first keeps every core busy.
    waiting = deque(reversed(notebooks))

    def remaining() -> Iterator[Notebook]:
        with suppress(IndexError):
            while True:
                yield waiting.popleft()

    def work() -> None:
        # Starting a kernel and importing take longer than most notebooks, so one serves several.
        kernel, shared = ExitStack(), None
        try:
            for notebook in remaining():
                if notebook.shares_kernel:
                    shared = shared or kernel.enter_context(_client(notebook, environment))
                    _run(notebook, shared)
                else:
                    with _client(notebook, environment) as own:
                        _run(notebook, own)
                done(notebook)
        finally:
            waiting.clear()  # After an error, the other workers stop too.
            kernel.close()

    workers = min(4, os.cpu_count() or 1)
    with ThreadPoolExecutor(workers) as pool:
        try:
            for worker in [pool.submit(work) for _ in range(workers)]:
                worker.result()
        finally:
            waiting.clear()


def _transport(folder: str) -> dict[str, str]:
    """Sockets in a private folder where they can be had; else Jupyter's own loopback ports."""
    stem = f"{folder}/kernel"
    if sys.platform == "win32" or len(os.fsencode(f"{stem}-1")) > _LONGEST_SOCKET_PATH:
        return {}
    return {"transport": "ipc", "ip": stem}


@contextmanager
def _client(first: Notebook, environment: Mapping[str, str]) -> Iterator[Any]:
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager
    from nbclient import NotebookClient

    quiet = logging.Logger("report", logging.CRITICAL)
    with tempfile.TemporaryDirectory() as sockets:
        # With no kernel folders, a "python3" kernel installed elsewhere cannot stand in for ours.
        specs = KernelSpecManager(kernel_dirs=[])
        kernel = AsyncKernelManager(
            kernel_name="python3", kernel_spec_manager=specs, log=quiet, **_transport(sockets)
        )
        client = NotebookClient(
            first.content,
            km=kernel,
            log=quiet,
            allow_errors=True,
            timeout=CELL_SECONDS,
            skip_cells_with_tag=LAB_ONLY,
            store_widget_state=False,
        )
        with client.setup_kernel(
            cleanup_kc=True,
            cwd=str(first.folder),
            env=dict(environment),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ):
            yield client


def _run(notebook: Notebook, client: Any) -> None:
    from nbclient.exceptions import CellTimeoutError, DeadKernelError

    client.nb, client.on_cell_executed = notebook.content, _ErrorWatch(notebook)
    client.kc.execute(_CLEAN_START.format(folder=str(notebook.folder.resolve())), silent=True)
    try:
        client.execute(cleanup_kc=False)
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
            # A fault in drawing a result is reported in the cell's output, and not in the reply.
            fault = next((one for one in cell.outputs if one.output_type == "error"), reply)
            cause = f"{fault['ename']}: {fault['evalue']}".removeprefix("BadInput: ").rstrip(".")
            where = f"{self.place}, cell {cell_index + 1}"
            raise bad_input(where, cause, "Run the notebook in JupyterLab to mend it.")
