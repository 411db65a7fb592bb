"""Runs the desk without any widget: takes orders, works in the background, posts what changed."""

import time
from collections.abc import Callable
from dataclasses import replace
from threading import Lock, RLock, Thread
from typing import Any, Generic

from balance.apps.desk import notices
from balance.apps.desk.answers import error_text
from balance.apps.desk.draft import Draft
from balance.apps.desk.entries import Parts, entries
from balance.apps.desk.notices import Order
from balance.apps.desk.results import Results
from balance.apps.desk.retuning import Proposal
from balance.apps.desk.saving import Autosave, has_variant, saved_notice
from balance.design.errors import BalanceError
from balance.store.game import AnyGame, repair_of, with_repair

# Seconds: how long an order waits for its quick answers, and the pause between later posts.
_QUICK_WAIT = 0.04
_POST_INTERVAL = 0.12


class DeskController(Generic[AnyGame]):
    """Each listener is given the parts that changed, and the names of those that are gone."""

    def __init__(self, game: AnyGame) -> None:
        self.opened = game
        self.title = " + ".join((game.title, *game.variants))
        self.draft = Draft(game.design, game.book)
        self.draft.repair = repair_of(game)
        self.draft.answers.settle()
        self.results, self.autosave = Results(self.draft), Autosave(game, self.draft)
        self.listeners: dict[str, Callable[[dict[str, Any]], None]] = {}
        self.proposal: Proposal | None = None
        self.keep_edits, self.least = True, False
        self.notice: Parts = {}
        self._posted: Parts = {}
        self._heard: dict[str, int] = {}
        self._lock, self._slow_lane = RLock(), Lock()
        self._threads: list[Thread] = []

    @property
    def game(self) -> AnyGame:
        now = self.draft.now
        return with_repair(
            replace(self.opened, design=now.design, book=now.book), self.draft.repair
        )

    def take(self, order: Order) -> None:
        """Carry out one order. `view` and `turn` let its sender see when it has been heard."""
        with self._lock:
            try:
                self._carry_out(order)
            except (BalanceError, OSError) as error:
                self.notice = notices.message(error_text(error), "bad")
            self._heard = {**self._heard, order.get("view", ""): order.get("turn", 0)}
            self.autosave.update()
        # If an answer turns out to be slow, a second worker goes on with those behind it.
        for _ in range(2):
            worker = self._start(self._answer_quick)
            worker.join(_QUICK_WAIT)
            if not worker.is_alive():
                break
        unfinished = self.draft.answers.pending()
        self.publish()
        if unfinished:
            self._start(self._answer_slow)

    def wait(self) -> None:
        """Block until all background work has ended."""
        for thread in self._threads:
            thread.join()

    def _carry_out(self, order: Order) -> None:
        draft, proposal = self.draft, self.proposal
        if order["do"] not in ("open", "look"):
            self.notice = {}
        match order:
            case {"do": "open"}:
                self._posted = {}
                self.autosave.look_for_drafts()
            case {"do": "enter", "path": path, "text": text}:
                draft.enter(path, text)
            case {"do": "forget", "path": path}:
                draft.refused.pop(path, None)
            case {"do": "undo"}:
                draft.undo()
            case {"do": "redo"}:
                draft.redo()
            case {"do": "reset"}:
                draft.reset()
            case {"do": "lock", "target": target}:
                draft.toggle_lock(target)
            case {"do": "look"}:
                draft.look(order.get("search"), order.get("page"), order.get("when"))
            case {"do": "keep", "edits": keep}:
                self.keep_edits = keep
            case {"do": "aim", "least": least}:
                self.least = least
            case {"do": "retune"} if not (proposal and proposal.is_searching):
                self.proposal = Proposal(draft, keep_edits=self.keep_edits, least=self.least)
                self._start(self._retune, self.proposal)
            case {"do": "stop"} if proposal:
                proposal.stop()
            case {"do": "choose", "option": option} if proposal:
                proposal.choose(option)
            case {"do": "apply"}:
                self._apply()
            case {"do": "discard"} if proposal and not proposal.is_searching:
                self.proposal = None
            case {"do": "dismiss"}:
                pass  # Any order clears the notice.
            case {"do": "save"}:
                self.notice = self._save(order)
            case {"do": "restore", "draft": name}:
                self.notice = self.autosave.restore(name)
            case {"do": "delete", "draft": name}:
                self.autosave.delete(name)

    def _apply(self) -> None:
        if self.proposal and self.proposal.can_apply:
            self.proposal.apply()
            self.proposal = None

    def _save(self, order: Order) -> Parts:
        """Save, or else ask what must be settled first. An answer is this order with a key more."""
        name, proposal = order["name"].strip(), self.proposal
        overwrite, preview = bool(order.get("overwrite")), order.get("retune")
        if not name:
            return notices.message("Give the variant a name first.", "bad")
        if not overwrite and has_variant(self.opened, name):
            text = f'There is already a variant "{name}". Overwrite it?'
            return notices.question(text, {"Overwrite": {**order, "overwrite": True}})
        if proposal and proposal.is_pending and preview != "skip":
            if preview != "apply" or not proposal.can_apply:
                return notices.before_saving_without(proposal, order)
            self._apply()
        file = self.game.save(name, force=overwrite, says=order.get("says"))
        self.autosave.note_saved(file.stem)
        return saved_notice(self.opened, file, self.draft)

    def _start(self, work: Callable[..., None], *arguments: Any) -> Thread:
        thread = Thread(target=work, args=arguments, daemon=True)
        thread.start()
        self._threads = [*filter(Thread.is_alive, self._threads), thread]
        return thread

    def _answer_quick(self) -> None:
        began = time.monotonic()
        self._answer(slow=False)
        if time.monotonic() - began > _QUICK_WAIT / 2:  # The order may have stopped waiting.
            self.publish()

    def _answer_slow(self) -> None:
        # Python runs one thread at a time, so let the quick answers leave the kernel first.
        time.sleep(_POST_INTERVAL)
        with self._slow_lane:
            self._answer(slow=True)
            self.publish()

    def _answer(self, *, slow: bool) -> None:
        posted = time.monotonic()
        while self.draft.answers.answer_next(slow=slow):
            if time.monotonic() - posted > _POST_INTERVAL:
                self.publish()
                posted = time.monotonic()

    def _retune(self, proposal: Proposal) -> None:
        proposal.run(self.game, self.publish)
        self.publish()

    def publish(self) -> None:
        with self._lock:
            old, new = self._posted, self.parts()
            changed = {name: part for name, part in new.items() if old.get(name, ()) != part}
            gone = [name for name in old if name not in new]
            if changed or gone:
                for listener in list(self.listeners.values()):
                    listener({"changed": changed, "gone": gone, "whole": not old})
            self._posted = new

    def parts(self) -> Parts:
        """Everything on the desk, by name."""
        draft, proposal = self.draft, self.proposal
        return {
            "heard": self._heard,
            "bar": {
                "title": self.title,
                "undo": draft.now.came_by if draft.past else "",
                "redo": draft.undone[-1].came_by if draft.undone else "",
                "reset": draft.changed or bool(draft.refused),
                "keep": self.keep_edits,
                "least": self.least,
            },
            "notice": self.notice,
            "proposal": proposal.part() if proposal else None,
            **self.autosave.parts(),
            **entries(draft, proposal.changes if proposal else {}),
            **self.results.parts(),
        }
