"""One re-tune of a draft, which another thread can watch and stop."""

from collections.abc import Callable, Sequence
from typing import Any

from balance.analysis.retune.repair import Repair
from balance.apps.desk.answers import told
from balance.apps.desk.draft import Draft
from balance.claims.book import Book
from balance.design.design import Design

# Takes the game, the locked paths and a listener for progress.
Retune = Callable[[Design, Book, Sequence[str], Callable[[str], None]], Repair[Any]]


class Proposal:
    """`options` are the repair and then its alternatives. Nothing changes until `apply`."""

    def __init__(self, draft: Draft, *, keep_edits: bool) -> None:
        self.draft, self.version, self.locks = draft, draft.now, frozenset(draft.locks)
        self.kept = draft.typed if keep_edits else []
        self.running, self.stopping, self._interrupted = True, False, False
        self.progress, self.fault = "Starting", ""
        self.options: tuple[Repair[Any], ...] = ()
        self.chosen = 0

    def run(self, retune: Retune, on_progress: Callable[[], None] = lambda: None) -> None:
        def note(text: str) -> None:
            # Stop interrupts only once: a second would give up the best repair so far.
            if self.outdated or (self.stopping and not self._interrupted):
                self._interrupted = True
                raise KeyboardInterrupt
            self.progress = text
            on_progress()

        design, book, _ = self.version
        try:
            repair = retune(design, book, sorted(self.locks.union(self.kept)), note)
            self.options = (repair, *repair.alternatives)
        except KeyboardInterrupt:
            self.fault = "Stopped before any repair was found."
        except Exception as error:
            self.fault = told(error)
        self.running = False

    def stop(self) -> None:
        self.stopping = True

    @property
    def outdated(self) -> bool:
        """Whether the draft or its locks have changed since it began."""
        return self.draft.now is not self.version or self.draft.locks != self.locks

    @property
    def repair(self) -> Repair[Any] | None:
        return self.options[self.chosen] if self.options else None

    @property
    def can_apply(self) -> bool:
        repair = self.repair
        if repair is None or repair.unmended or self.outdated:
            return False
        return bool(repair.edits or repair.reprints)

    def choose(self, option: int) -> None:
        if 0 <= option < len(self.options):
            self.chosen = option

    def apply(self) -> None:
        if self.repair is not None and self.can_apply:
            self.draft.adopt(self.repair.design, self.repair.book, "the re-tune")
