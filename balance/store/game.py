"""What a game is: its values and claims, and the ways to change them."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, TypeVar

from balance.claims.book import Book
from balance.design.design import Design
from balance.design.errors import at, bad_input, quote
from balance.store.game_files import GameFiles
from balance.store.text import display, read_text, write_new, write_text
from balance.store.variants import Variant
from balance.store.workspace import Workspace, name_taken


@dataclass(frozen=True, eq=False, repr=False)
class StoredGame:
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

    def content_hash(self) -> str:
        """The canonical SHA-256 of the unit set alone (US-2090)."""
        return self.design.content_hash()

    def save(self, name: str, *, force: bool = False, says: str | None = None) -> Path:
        """Write all that differs from the game's own files as one variant, and return its file.

        `force` lets it replace a variant, whose comments it keeps. `says` describes the change.
        """
        variant = self._as_variant(name, force, says)
        if force:
            write_text(variant.file, variant.text)
        elif not write_new(variant.file, variant.text):
            raise name_taken(variant.file)
        return variant.file

    def check_save(self, name: str, *, force: bool = False) -> None:
        """Raise what `save` would, and write nothing."""
        self._as_variant(name, force, None)

    def _as_variant(self, name: str, force: bool, says: str | None) -> Variant:
        from balance.store.variant_text import variant_text

        file = self.workspace.new_variant(self.name, name, force=force)
        replaced = self.workspace.variants(self.name).get(file.stem)
        earlier = [overlay.text for overlay in self.overlays]
        earlier += [read_text(replaced)] if force and replaced and replaced.is_file() else []
        heading = [f"Saved from {quote(' + '.join((self.name, *self.variants)))}, with any edits."]
        if self.roster_file:
            heading.append(f"Load it with --roster {quote(self.roster_file)}: it changes that set.")
        inherited = " ".join(dict.fromkeys(filter(None, (one.says for one in self.overlays))))
        says = says or inherited or f"Edits to {self.title}."
        text = variant_text(
            self.own, self.design, self.book, says=says, heading=heading, earlier=earlier
        )
        self._vet(variant := Variant(file, text))
        return variant

    def _vet(self, variant: Variant) -> None:
        """A file that would load as some other game is worse than no file."""
        with at("not saved"):
            design, book = variant.over(self.own.design, self.own.book)
        differ = [
            *(p for p, value in self.design.values.items() if design.values.get(p) != value),
            *(
                n
                for n, one in self.book.claims.items()
                if dict(book.claims.get(n, ())) != dict(one)
            ),
        ]
        if differ:
            cause = f"a variant cannot hold the change to {differ[0]}"
            raise bad_input(display(variant.file), cause, "Make it in the game's own files.")

    def __repr__(self) -> str:
        return f"<{' + '.join((self.title, *self.variants))}: {len(self.units)} units>"


AnyGame = TypeVar("AnyGame", bound=StoredGame)
