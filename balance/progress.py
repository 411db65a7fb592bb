"""One line of progress that rewrites itself and is gone when the work ends."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from math import ceil
from time import monotonic

Show = Callable[[str], None]
Count = Callable[[int, int], None]

# Work that ends sooner shows no bar, and a bar is redrawn no more often.
REDRAW_SECONDS = 0.2
_BAR_WIDTH = 30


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
    spinner = "line" if console.options.ascii_only else "dots"
    with console.status("Working", spinner=spinner) as status:
        yield lambda text: status.update(Text(text))


@contextmanager
def slow_status(after_seconds: float = 1) -> Iterator[Show]:
    """A line in a notebook or at a terminal, once the work has taken a while; else nothing."""
    if not (in_notebook() or (sys.stderr and sys.stderr.isatty())):
        yield lambda text: None
        return
    with ExitStack() as stack:
        due = monotonic() + after_seconds
        show: Show | None = None

        def update(text: str) -> None:
            nonlocal due, show
            if (now := monotonic()) >= due:
                line = status_line if in_notebook() else terminal_status
                due, show = now + REDRAW_SECONDS, show or stack.enter_context(line())
                show(text)

        yield update


@contextmanager
def progress_bar(noun: str, own: Count | None = None) -> Iterator[Count]:
    """The caller's `own` way to count; else a bar in a notebook or at a terminal; else nothing."""
    start = monotonic()
    with slow_status(REDRAW_SECONDS) as show:
        yield own or (lambda done, total: show(bar(done, total, noun, monotonic() - start)))


def bar(done: int, total: int, noun: str, seconds: float) -> str:
    """
    >>> bar(500, 1500, "points", seconds=4)
    '██████████░░░░░░░░░░░░░░░░░░░░ 500 of 1,500 points, about 8 s left'
    """
    filled = _BAR_WIDTH * done // total
    left = ceil(seconds * (total - done) / done) if done else 0
    wait = f"{left} s" if left < 120 else f"{round(left / 60)} min"
    line = f"{'█' * filled}{'░' * (_BAR_WIDTH - filled)} {done:,} of {total:,} {noun}"
    return f"{line}, about {wait} left" if left else line
