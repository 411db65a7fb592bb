"""Answers about a changing design, each kept until a value that it read changes."""

import time
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from threading import Lock
from typing import Any

from balance.apps.desk.written import same_rule
from balance.design.design import Design
from balance.design.errors import BalanceError

# A question that once took this many seconds waits until the quick ones have been shown.
SLOW = 0.05

Questions = Mapping[Hashable, Callable[[Design], Any]]


@dataclass(frozen=True, eq=False)
class Answer:
    """`fault` says why there is no `value`."""

    value: Any
    reads: frozenset[str]
    fault: str = ""


def differing(first: Design, second: Design, paths: Iterable[str]) -> set[str]:
    """The paths whose value or source differs. An answer's marks rest on the sources."""
    return {
        path
        for path in paths
        if first.values.get(path) != second.values.get(path)
        or first.sources.get(path) is not second.sources.get(path)
    }


def error_text(error: Exception) -> str:
    """An error in words. Work done in the background has nowhere to show a traceback."""
    return str(error) if isinstance(error, BalanceError) else f"{type(error).__name__}: {error}"


class Answers:
    """Holds only answers that are true of the current design. Any thread may work on the rest."""

    def __init__(self, design: Design) -> None:
        self._design, self._lock = design, Lock()
        self._questions: Questions = {}
        self._known: dict[Hashable, Answer] = {}
        self._seconds: dict[Hashable, float] = {}
        self._queue: deque[Hashable] = deque()

    def ask(self, design: Design, questions: Questions) -> None:
        """Move to a design. A key must always stand for the same question."""
        with self._lock:
            changed = differing(self._design, design, design.values)
            if not same_rule(self._design, design):
                self._known = {}
            self._design, self._questions = design, questions
            self._known = {
                key: answer
                for key, answer in self._known.items()
                if key in questions and answer.reads.isdisjoint(changed)
            }
            self._queue = deque(sorted(self._open(), key=lambda key: self._seconds.get(key, 0)))

    def known(self) -> dict[Hashable, Answer]:
        with self._lock:
            return dict(self._known)

    def pending(self) -> list[Hashable]:
        with self._lock:
            return self._open()

    def _open(self) -> list[Hashable]:
        return [key for key in self._questions if key not in self._known]

    def answer_next(self, *, slow: bool = True) -> bool:
        """Answer the quickest question that nobody has begun. False if there is none."""
        with self._lock:
            if not self._queue or (not slow and self._seconds.get(self._queue[0], 0) > SLOW):
                return False
            key = self._queue.popleft()
        self._answer(key)
        return True

    def settle(self) -> None:
        """Answer everything now, even what another thread has begun."""
        for key in self.pending():
            self._answer(key)

    def _answer(self, key: Hashable) -> None:
        with self._lock:
            if key in self._known or key not in self._questions:
                return
            design, question = self._design, self._questions[key]
        reading, began = design.recording(), time.thread_time()
        try:
            value, fault = question(reading), ""
        except Exception as error:
            value, fault = None, error_text(error)
        answer = Answer(value, frozenset(reading.read()), fault)
        with self._lock:
            # The longest, because a fight that the solver remembers only seems quick.
            self._seconds[key] = max(self._seconds.get(key, 0), time.thread_time() - began)
            now = self._design
            if design is now or (
                same_rule(design, now) and not differing(design, now, answer.reads)
            ):
                self._known[key] = answer
