"""Drafts on disk. Each desk writes a file of its own, so no desk can write over another's."""

import hashlib
import json
import os
import secrets
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from balance.apps.desk.snapshot import Snapshot
from balance.design.errors import BadInput
from balance.store.game import StoredGame
from balance.store.text import write_text
from balance.store.workspace import nearest, vet_place

FOLDER = ".balance/drafts"


class KeptDraft(NamedTuple):
    file: Path
    written: datetime
    snapshot: Snapshot


class DraftFiles:
    """The drafts of one game, with its variants and roster. `fault` says why none can be kept."""

    def __init__(self, game: StoredGame) -> None:
        self._root = game.workspace.root or nearest() or Path.cwd()
        # Not the game's values: a draft must outlast an edit to the game's files.
        opened_on = json.dumps([game.name, game.variants, game.roster_file])
        self._prefix = hashlib.sha256(opened_on.encode()).hexdigest()[:12]
        self.file = self._root / FOLDER / f"{self._prefix}-{secrets.token_hex(4)}.json"
        self._written: Snapshot | None = None
        self.fault = ""

    def _is_writable(self) -> bool:
        try:
            vet_place(self.file, self._root)
        except BadInput:
            return False
        return os.access(self._root, os.W_OK)

    def keep(self, snapshot: Snapshot) -> None:
        """Bring this desk's file up to date. A failure never stands in the way of an edit."""
        self.fault = ""
        try:
            if not snapshot.is_worth_keeping:
                if self.file.exists():
                    self.file.unlink()
            elif not self._is_writable():
                self.fault = "The workspace cannot be written to."
            elif snapshot != self._written or not self.file.exists():
                self._write(snapshot)
        except (BadInput, OSError) as error:
            self.fault = str(error)

    def _write(self, snapshot: Snapshot) -> None:
        ignore = self.file.with_name(".gitignore")
        if not ignore.exists():
            write_text(ignore, "*\n")
        write_text(self.file, snapshot.model_dump_json(indent=1))
        self._written = snapshot

    def others(self) -> list[KeptDraft]:
        """What other desks have left, newest first."""
        if not self._is_writable():
            return []
        found = []
        for file in set(self.file.parent.glob(f"{self._prefix}-*.json")) - {self.file}:
            try:
                written = datetime.fromtimestamp(file.stat().st_mtime).astimezone()
                snapshot = Snapshot.model_validate_json(file.read_bytes())
            except (OSError, ValueError):
                continue  # Just taken by another desk, or not a draft: it is left where it is.
            found.append(KeptDraft(file, written, snapshot))
        return sorted(found, key=lambda kept: kept.written, reverse=True)
