"""One line of progress that rewrites itself and is gone when the work ends."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Show = Callable[[str], None]


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return hasattr(ipython and ipython.get_ipython(), "kernel")


@contextmanager
def status_line(own: Show | None = None) -> Iterator[Show]:
    """The caller's `own` way to show progress; else a line in a notebook; else nothing."""
    if own or not in_notebook():
        yield own or (lambda text: None)
        return
    from IPython.display import DisplayHandle

    handle = DisplayHandle()  # type: ignore[no-untyped-call]
    handle.display({"text/plain": ""}, raw=True)  # type: ignore[no-untyped-call]

    def show(text: str) -> None:
        handle.update({"text/plain": text}, raw=True)  # type: ignore[no-untyped-call]

    try:
        yield show
    finally:
        show("")


@contextmanager
def terminal_status() -> Iterator[Show]:
    """Progress on standard error: a spinner at a terminal, and plain lines in a log."""
    from rich.console import Console
    from rich.text import Text

    console = Console(stderr=True)
    if not console.is_terminal:
        yield lambda text: print(text, file=sys.stderr)
        return
    with console.status("Working") as status:
        yield lambda text: status.update(Text(text))
