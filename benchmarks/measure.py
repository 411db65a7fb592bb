"""Running one thing in a process of its own, under a cap on memory and time."""

import os
import resource
import subprocess
import sys
import tempfile
import traceback
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from multiprocessing import get_context
from statistics import median
from threading import Timer
from time import perf_counter

MOST_SECONDS = 120
MOST_MEGABYTES = 4096


class Failed(Exception):
    """A wrong answer, a crash, or a run past its caps."""


@dataclass(frozen=True)
class Measured:
    """The median time, the process's peak memory, and each run's answer."""

    seconds: float
    megabytes: float
    answers: list


def called(name, *arguments, runs, warm_up=True, most_seconds=MOST_SECONDS):
    """Calls `name(clock, run, *arguments)` for each run. What it does `with clock():` is timed.

    The name reads "module.function". Only the child imports it, so no side pays for another's
    libraries. The warm-up is run 0, which is not counted, and does the lazy imports.
    """
    context = get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    child = context.Process(target=_child, args=(theirs, name, arguments, runs, warm_up))
    child.start()
    theirs.close()
    try:
        if not ours.poll(most_seconds):
            raise Failed(f"it ran for over {most_seconds} s")
        result = ours.recv()
    except EOFError:
        raise Failed("its process died") from None
    finally:
        child.kill()
        child.join()
    if isinstance(result, str):
        raise Failed(result)
    return result


def _child(pipe, name, arguments, runs, warm_up):
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (MOST_MEGABYTES * 2**20,) * 2)
    times = []

    @contextmanager
    def clock():
        start = perf_counter()
        try:
            yield
        finally:
            times.append(perf_counter() - start)

    try:
        module, _, function = name.partition(".")
        case = getattr(import_module(f"benchmarks.{module}"), function)
        if warm_up:
            case(clock, 0, *arguments)
            times.clear()
        answers = [case(clock, run, *arguments) for run in range(1, runs + 1)]
        peak = _megabytes(resource.getrusage(resource.RUSAGE_SELF))
        pipe.send(Measured(median(times), peak, answers))
    except Exception:
        pipe.send(traceback.format_exc())


def command(folder, *words, runs):
    """Runs `balance WORDS`. Its peak memory is that of its largest process."""
    times, peaks, outputs = [], [], []
    for _ in range(runs):
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            line, start = [sys.executable, "-m", "balance", *map(str, words)], perf_counter()
            child = subprocess.Popen(line, cwd=folder, stdout=output, stderr=errors)
            alarm = Timer(MOST_SECONDS, child.terminate)
            alarm.start()
            try:
                _, child.returncode, usage = os.wait4(child.pid, 0)
            finally:
                alarm.cancel()
            times.append(perf_counter() - start)
            peaks.append(_megabytes(usage))
            output.seek(0)
            errors.seek(0)
            if child.returncode:
                raise Failed(f"wait status {child.returncode}: {errors.read().decode()[-500:]}")
            # A child inherits this process's peak memory, so a long output is not kept.
            outputs.append(output.read(100_000))
    return Measured(median(times), max(peaks), outputs)


def _megabytes(usage):
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
