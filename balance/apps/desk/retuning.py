"""One re-tune of a draft, which another thread can watch and stop."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from balance.analysis.drift.fights import changed_paths
from balance.analysis.retune.questions import retune
from balance.analysis.retune.repair import Repair
from balance.apps.desk.answers import error_text
from balance.apps.desk.draft import Draft
from balance.apps.desk.entries import Parts
from balance.design.numbers import fixed, plural
from balance.render.blocks import whole_card
from balance.render.common import listing
from balance.render.markup import card_html
from balance.store.game import StoredGame, repair_of


class Proposal:
    """`options` are the repair and then its alternatives. Nothing changes until `apply`."""

    def __init__(self, draft: Draft, *, keep_edits: bool, least: bool = False) -> None:
        self.least = least
        self.draft, self.version, self.locks = draft, draft.now, frozenset(draft.locks)
        self.kept = draft.typed if keep_edits else []
        self.running, self.stopping, self._interrupted = True, False, False
        self.progress, self.fault = "Starting", ""
        self.options: tuple[Repair[Any], ...] = ()
        self.chosen = 0
        self._tabs: list[str] = []
        self._abandoned = False
        self._previews: dict[int, str] = {}

    def run(self, opened: StoredGame, on_progress: Callable[[], None]) -> None:
        def note(text: str) -> None:
            # Stop interrupts only once: a second would give up the best repair so far.
            self._abandoned = bool(self.outdated)
            if self._abandoned or (self.stopping and not self._interrupted):
                self._interrupted = True
                raise KeyboardInterrupt
            self.progress = text
            on_progress()

        game = replace(opened, design=self.version.design, book=self.version.book)
        try:
            # With no change to undo, only a claim can call for a repair.
            least = self.least or not changed_paths(game.own.design, game.design)
            locks = sorted(self.locks.union(self.kept))
            repair = retune(game, keep=None if least else "matchups", lock=locks, progress=note)
            options = (repair, *repair.alternatives)
            self._tabs = [_tab(number, one) for number, one in enumerate(options)]
            self.options = options
        except KeyboardInterrupt:
            self.fault = "Stopped before any repair was found."
        except Exception as error:
            self.fault = error_text(error)
        self.running = False

    def stop(self) -> None:
        self.stopping = True

    @property
    def outdated(self) -> str:
        """What has changed since it began, if anything. Taking that back makes it good again."""
        if self.draft.now is not self.version:
            before, now = self.version.design.values, self.draft.design.values
            moved = [path for path in {**before, **now} if before.get(path) != now.get(path)]
            if moved or self.draft.book is not self.version.book:
                return f"{listing(moved, 3) or 'a figure'} changed"
        if locks := sorted(self.draft.locks ^ self.locks):
            return f"the lock on {listing(locks, 3)} changed"
        return "a change stopped the search" if self._abandoned else ""

    @property
    def is_searching(self) -> bool:
        return self.running and not self.outdated

    @property
    def is_pending(self) -> bool:
        """Whether the designer may be counting on a repair that the game does not have yet."""
        return self.running or self._abandoned or self._has_repair

    @property
    def repair(self) -> Repair[Any] | None:
        return self.options[self.chosen] if self.options else None

    @property
    def _has_repair(self) -> bool:
        repair = self.repair
        return repair is not None and not repair.unmended and bool(repair.edits or repair.reprints)

    @property
    def can_apply(self) -> bool:
        return self._has_repair and not self.outdated

    @property
    def changes(self) -> Mapping[str, float]:
        """The values to preview in the grid."""
        return self.repair.changes if self.repair and not self.outdated else {}

    def choose(self, option: int) -> None:
        if 0 <= option < len(self.options):
            self.chosen = option

    def apply(self) -> None:
        if self.repair is not None and self.can_apply:
            self.draft.adopt(self.repair.design, self.repair.book, "the re-tune")
            self.draft.repair = repair_of(self.repair.game)

    def part(self) -> Parts:
        """What the desk shows of it."""
        if reason := self.outdated:
            return {"outdated": f"Nothing was applied: {reason} after this re-tune began."}
        if self.running:
            return {"running": True, "progress": self.progress, "stopping": self.stopping}
        return {
            "options": self._tabs if len(self._tabs) > 1 else [],
            "chosen": self.chosen,
            "html": self._preview(),
            "fault": self.fault,
            "kept": f"Your edits count as locks: {listing(self.kept)}." if self.kept else "",
            "apply": self.can_apply,
        }

    def _preview(self) -> str:
        if self.repair is None:
            return ""
        if self.chosen not in self._previews:
            card = whole_card(replace(self.repair, alternatives=()))
            self._previews[self.chosen] = card_html(replace(card, title=""), styled=False)
        return self._previews[self.chosen]


def _tab(number: int, repair: Repair[Any]) -> str:
    name = (repair.label.capitalize() or f"Alternative {number}") if number else "Repair"
    return f"{name}: {plural(len(repair.moves), 'edit')}, drift {fixed(repair.drift.repaired, 1)}"
