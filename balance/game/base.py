"""What a game is: its values and claims, and the ways to change them."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from balance.claims.book import Book
from balance.design.design import Design
from balance.store.game_files import GameFiles
from balance.store.variants import Variant
from balance.store.workspace import Workspace


@dataclass(frozen=True, eq=False, repr=False)
class GameBase:
    """`own` is the game as its files have it, and `overlays` the variants laid over that."""

    name: str
    title: str
    notice: str
    design: Design
    book: Book
    workspace: Workspace
    own: GameFiles
    roster_file: str | None = None
    overlays: tuple[Variant, ...] = ()

    @property
    def variants(self) -> tuple[str, ...]:
        return tuple(overlay.file.stem for overlay in self.overlays)

    @property
    def original(self) -> Self:
        """The game without its variants and edits."""
        return replace(self, design=self.own.design, book=self.own.book, overlays=())

    @property
    def showcase(self) -> str:
        """The variant whose repair the report shows."""
        return self.own.heading.showcase

    @property
    def units(self) -> tuple[str, ...]:
        return self.design.units

    def __getitem__(self, path: str) -> Any:
        """A value by path, as in `game["infantry.hits"]`."""
        return self.design[self.design.path(path)]

    def edit(self, changes: Mapping[str, Any]) -> Self:
        """The game with some values changed, as in `edit({"infantry.hits": 7})`."""
        return replace(self, design=self.design.edit(changes))

    def variant(self, name: str) -> Self:
        """The game with a variant file laid over it."""
        overlay = Variant.read(self.workspace.variant(self.name, name))
        design, book = overlay.over(self.design, self.book)
        return replace(self, design=design, book=book, overlays=(*self.overlays, overlay))

    def fingerprint(self) -> str:
        """A SHA-256 of every value, source and claim, however their files are laid out."""
        design, book = self.design, self.book
        inputs = {
            "order": [design.set_id, design.units, design.rule_paths],
            "values": design.values,
            "sources": {path: vars(source) for path, source in design.sources.items()},
            "claims": {name: dict(claim) for name, claim in book.claims.items()},
            "subjects": {name: dict(subject.table) for name, subject in book.subjects.items()},
        }
        return hashlib.sha256(json.dumps(inputs, sort_keys=True, default=str).encode()).hexdigest()

    def __repr__(self) -> str:
        return f"<{' + '.join((self.title, *self.variants))}: {len(self.units)} units>"
