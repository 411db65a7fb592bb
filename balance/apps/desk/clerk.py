"""Runs the desk without any widget: takes orders, works in the background, posts what changed."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Lock, RLock, Thread
from typing import Any, Generic

from balance.analysis.retune.repair import G
from balance.apps.desk.answers import told
from balance.apps.desk.draft import Draft
from balance.apps.desk.entries import Parts, entries
from balance.apps.desk.results import Results
from balance.apps.desk.retuning import Proposal, Retune
from balance.claims.book import Book
from balance.design.design import Design
from balance.design.errors import BalanceError
from balance.design.numbers import fixed, plural
from balance.render.blocks import whole_card
from balance.render.common import listing
from balance.render.markup import card_html

# Seconds: how long an order waits for its quick answers, and the pause between later posts.
_PATIENCE = 0.04
_BEAT = 0.12


@dataclass(frozen=True)
class Services(Generic[G]):
    """What only the facade can do. `save` takes a name and whether it may overwrite."""

    name: str
    title: str
    as_game: Callable[[Design, Book], G]
    retune: Retune
    save: Callable[[G, str, bool], Path]
    is_taken: Callable[[str], bool]


class Clerk(Generic[G]):
    """`post` is given the parts that changed, and the names of those that are gone."""

    def __init__(self, draft: Draft, services: Services[G]) -> None:
        draft.answers.settle()
        self.draft, self.services, self.results = draft, services, Results(draft)
        self.post: Callable[[dict[str, Any]], None] = lambda news: None
        self.proposal: Proposal | None = None
        self.keep_edits = True
        self.notice: Parts = {}
        self._posted: Parts = {}
        self._heard: dict[str, int] = {}
        self._preview: tuple[object, str] = (None, "")
        self._lock, self._slow_lane = RLock(), Lock()
        self._threads: list[Thread] = []

    @property
    def game(self) -> G:
        design, book, _ = self.draft.now
        return self.services.as_game(design, book)

    def take(self, order: Mapping[str, Any]) -> None:
        """Carry out one order. `view` and `turn` let its sender see when it has been heard."""
        with self._lock:
            try:
                self._obey(order)
            except (BalanceError, OSError) as error:
                self.notice = {"tone": "bad", "text": told(error)}
            self._heard = {**self._heard, order.get("view", ""): order.get("turn", 0)}
            if self.proposal and self.proposal.outdated:
                self.proposal = None
                self.notice = {"text": "The re-tune was dropped, as a value or a lock has changed."}
        # If an answer turns out to be slow, a second worker goes on with those behind it.
        for _ in range(2):
            worker = self._start(self._answer_quick)
            worker.join(_PATIENCE)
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

    def _obey(self, order: Mapping[str, Any]) -> None:
        draft, proposal = self.draft, self.proposal
        if order["do"] not in ("open", "look"):
            self.notice = {}
        match order:
            case {"do": "open"}:
                self._posted = {}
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
            case {"do": "retune"} if not (proposal and proposal.running):
                self.proposal = Proposal(draft, keep_edits=self.keep_edits)
                self._start(self._retune, self.proposal)
            case {"do": "stop"} if proposal:
                proposal.stop()
            case {"do": "choose", "option": option} if proposal:
                proposal.choose(option)
            case {"do": "apply"} if proposal and proposal.can_apply:
                proposal.apply()
                self.proposal = None
            case {"do": "discard"} if proposal and not proposal.running:
                self.proposal = None
            case {"do": "dismiss"}:
                pass  # Any order clears the notice.
            case {"do": "save", "name": name}:
                self._save(name.strip(), bool(order.get("overwrite")))

    def _save(self, name: str, overwrite: bool) -> None:
        if not name:
            self.notice = {"tone": "bad", "text": "Give the variant a name first."}
        elif not overwrite and self.services.is_taken(name):
            text = f'There is already a variant "{name}". Overwrite it?'
            self.notice = {"tone": "ask", "text": text, "overwrite": name}
        else:
            file = self.services.save(self.game, name, overwrite)
            load = f'balance.load("{self.services.name}").variant("{file.stem}")'
            text = f"Saved as {Path(*file.parts[-4:])}. Load it with {load}."
            if self.draft.refused:
                text += f" Refused entries were left out: {listing(self.draft.refused)}."
            self.notice = {"tone": "good", "text": text}

    def _start(self, work: Callable[..., None], *arguments: Any) -> Thread:
        thread = Thread(target=work, args=arguments, daemon=True)
        thread.start()
        self._threads = [*filter(Thread.is_alive, self._threads), thread]
        return thread

    def _answer_quick(self) -> None:
        began = time.monotonic()
        self._answer(slow=False)
        if time.monotonic() - began > _PATIENCE / 2:  # The order may have stopped waiting.
            self.publish()

    def _answer_slow(self) -> None:
        # Python runs one thread at a time, so let the quick answers leave the kernel first.
        time.sleep(_BEAT)
        with self._slow_lane:
            self._answer(slow=True)
            self.publish()

    def _answer(self, *, slow: bool) -> None:
        posted = time.monotonic()
        while self.draft.answers.answer_next(slow=slow):
            if time.monotonic() - posted > _BEAT:
                self.publish()
                posted = time.monotonic()

    def _retune(self, proposal: Proposal) -> None:
        proposal.run(self.services.retune, self.publish)
        self.publish()

    def publish(self) -> None:
        with self._lock:
            old, new = self._posted, self.parts()
            changed = {name: part for name, part in new.items() if old.get(name, ()) != part}
            gone = [name for name in old if name not in new]
            if changed or gone:
                self.post({"changed": changed, "gone": gone, "whole": not old})
            self._posted = new

    def parts(self) -> Parts:
        """Everything on the desk, by name."""
        draft, repair = self.draft, self.proposal and self.proposal.repair
        counts = ((len(draft.edited), "edit"), (len(draft.locks), "lock"))
        return {
            "heard": self._heard,
            "bar": {
                "title": self.services.title,
                "state": ", ".join(plural(count, noun) for count, noun in counts if count),
                "undo": draft.now.came_by if draft.past else "",
                "redo": draft.undone[-1].came_by if draft.undone else "",
                "reset": draft.changed or bool(draft.refused),
                "keep": self.keep_edits,
            },
            "notice": self.notice,
            "proposal": self.proposal and self._proposal(self.proposal),
            **entries(draft, repair.changes if repair else {}),
            **self.results.parts(),
        }

    def _proposal(self, proposal: Proposal) -> Parts:
        if proposal.running:
            return {"running": True, "progress": proposal.progress, "stopping": proposal.stopping}
        repair = proposal.repair
        if repair is not None and self._preview[0] is not repair:
            alone = whole_card(replace(repair, alternatives=()))
            self._preview = repair, card_html(replace(alone, title=""), styled=False)
        names = ["Repair", *(f"Alternative {n}" for n in range(1, len(proposal.options)))]
        return {
            "options": [
                f"{name}: {plural(len(one.edits), 'edit')}, change {fixed(one.cost, 2)}"
                for name, one in zip(names, proposal.options, strict=False)
                if len(names) > 1
            ],
            "chosen": proposal.chosen,
            "html": self._preview[1] if repair else "",
            "fault": proposal.fault,
            "kept": f"Your edits count as locks: {listing(proposal.kept)}." * bool(proposal.kept),
            "apply": proposal.can_apply,
        }
