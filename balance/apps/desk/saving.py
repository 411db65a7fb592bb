"""Keeping a desk's work: as a draft after every change, and as a variant on request."""

from pathlib import Path

from balance.apps.desk import notices
from balance.apps.desk.draft import Draft
from balance.apps.desk.draft_files import FOLDER, DraftFiles, KeptDraft
from balance.apps.desk.entries import Parts
from balance.apps.desk.snapshot import Snapshot, restore, take_snapshot
from balance.design.errors import BadInput
from balance.render.common import listing
from balance.store.game import StoredGame


class Autosave:
    """Touches no file until a browser gives an order, so a report never meets a draft."""

    def __init__(self, game: StoredGame, draft: Draft) -> None:
        self.draft, self.files = draft, DraftFiles(game)
        self.offered: list[KeptDraft] = []
        self._snapshot = Snapshot()
        self._saved: dict[str, Snapshot] = {}

    def update(self) -> None:
        snapshot = take_snapshot(self.draft)
        names = (
            name for name in reversed(self._saved) if snapshot.has_changes_of(self._saved[name])
        )
        self._snapshot = snapshot.model_copy(update={"saved_as": next(names, "")})
        self.files.keep(self._snapshot)

    def note_saved(self, variant: str) -> None:
        self._saved.pop(variant, None)
        self._saved[variant] = take_snapshot(self.draft)

    def look_for_drafts(self) -> None:
        self.offered = self.files.others()

    def restore(self, name: str) -> Parts:
        """Take over an offered draft. Returns a notice if some of it could not be used."""
        kept = self._find(name)
        if kept is None:
            return notices.message("That draft has been restored or deleted on another desk.")
        left_out = restore(self.draft, kept.snapshot)
        self.update()
        if not self.files.fault:
            self.delete(name)
        if left_out:
            text = f"The game has changed since, so these were left out: {listing(left_out, 20)}."
            return notices.message(text, "ask")
        return {}

    def delete(self, name: str) -> None:
        if kept := self._find(name):
            kept.file.unlink(missing_ok=True)
            self.offered.remove(kept)

    def _find(self, name: str) -> KeptDraft | None:
        # Read it again, as its desk may be open in another notebook.
        self.look_for_drafts()
        return next((kept for kept in self.offered if kept.file.name == name), None)

    def parts(self) -> Parts:
        return {
            "offer": notices.offer(self.offered),
            "saved": {"counts": self._snapshot.counts(), **self._status()},
        }

    def _status(self) -> Parts:
        snapshot = self._snapshot
        if snapshot.saved_as:
            return {"tone": "holds", "text": f'Saved as "{snapshot.saved_as}"', "tip": ""}
        if self.files.fault:
            return {"tone": "fails", "text": "Unsaved, and no draft kept", "tip": self.files.fault}
        if snapshot.has_unsaved_changes:
            tip = f"The draft is in {FOLDER}, and is offered back when this cell is run again."
            return {"tone": "erratum", "text": "Unsaved, draft kept", "tip": tip}
        return {"tone": "unchecked", "text": "No edits", "tip": ""}


def has_variant(game: StoredGame, name: str) -> bool:
    """Raises BadInput for a name that no overwriting would make good."""
    game.workspace.new_variant(game.name, name, force=True)
    try:
        game.workspace.new_variant(game.name, name)
    except BadInput:
        return True
    return False


def saved_notice(game: StoredGame, file: Path, draft: Draft) -> Parts:
    load = f'balance.load("{game.name}").variant("{file.stem}")'
    text = f"Saved as {Path(*file.parts[-4:])}. Load it with {load}."
    if draft.refused:
        text += f" Refused entries were left out: {listing(draft.refused)}."
    return notices.message(text, "good")
