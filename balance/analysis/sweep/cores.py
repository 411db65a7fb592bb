"""Sharing points among this machine's cores.

loky starts fresh interpreters on every platform and does not import the user's script in them,
so a notebook, or a script without a `__main__` guard, is safe.
"""

import os
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, as_completed
from contextlib import contextmanager

from balance.analysis.sweep.batches import Answer, Finished, Work, batches, pack, work_on
from balance.design.errors import NoAnswer


def core_count() -> int:
    """The cores that this process may use, which in a container is not all of the machine's."""
    import loky

    return int(loky.cpu_count())


def on_cores(job: Work[Answer], points: range, workers: int) -> Finished[Answer]:
    """Each batch as it finishes. However this ends, no worker outlives it."""
    from loky import ProcessPoolExecutor

    work, packed = batches(points, workers), pack(job)
    pool = ProcessPoolExecutor(
        min(workers, len(work)), initializer=_follow, initargs=(os.getpid(),)
    )
    try:
        with _interrupts_held():
            futures = {pool.submit(work_on, batch, packed): batch for batch in work}
        for future in as_completed(futures):
            yield futures.pop(future), future.result()
    except BrokenExecutor as error:
        raise NoAnswer(
            f"A worker stopped in the middle of the {job.noun}, perhaps for lack of memory. "
            "Try fewer workers."
        ) from error
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers inherit the hold, so Ctrl-C as they start prints no traceback from each."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    from multiprocessing import resource_tracker

    # Python's tracker lifts the hold when it starts, which would be with the first worker.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _follow(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end with it if it is killed, as by a kernel restart."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    # Windows never reparents, and may start a worker through a launcher.
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
