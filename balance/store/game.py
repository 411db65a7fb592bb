"""What a game is: its values and claims, and the ways to change them."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, TypeVar

from balance.claims.book import Book
from balance.design.design import Design
from balance.design.errors import BadInput, at, bad_input, quote
from balance.design.numbers import plural
from balance.store.game_files import GameFiles
from balance.store.repair_record import RepairRecord
from balance.store.selection import Selection
from balance.store.text import display, write_new, write_text
from balance.store.variants import Variant
from balance.store.workspace import Workspace, name_taken

_EDITS = "Edits to "
_RETUNED = "Re-tuned in "
_OUR_WORDS = (_EDITS, _RETUNED)
_MOST_TYPED = 4


@dataclass(frozen=True, eq=False, repr=False)
class StoredGame:
    """`own` is the game as its files have it, and `overlays` the variants laid over that.

    `_repair` is what is known of any re-tune that led here.
    """

    name: str
    title: str
    notice: str
    design: Design
    book: Book
    workspace: Workspace
    own: GameFiles
    roster_file: str | None = None
    overlays: tuple[Variant, ...] = ()
    _repair: RepairRecord | None = None

    @property
    def variants(self) -> tuple[str, ...]:
        return tuple(overlay.file.stem for overlay in self.overlays)

    @property
    def original(self) -> Self:
        """The game without its variants and edits."""
        return replace(self, design=self.own.design, book=self.own.book, overlays=(), _repair=None)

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
        return with_variant(self, self.workspace.variant(self.name, name))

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
        Without it, a variant's own description is kept only if nothing has changed since.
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
        file = self.workspace.new_variant(self.name, name, force=force)
        taken = self.workspace.variants(self.name).get(file.stem)
        replaced = Variant.read(taken) if force and taken and taken.is_file() else None
        self._vet(variant := Variant(file, self._variant_text(says, replaced)))
        return variant

    def _variant_text(self, says: str | None = None, replaced: Variant | None = None) -> str:
        from balance.store.variant_text import variant_text

        earlier = [overlay.text for overlay in self.overlays]
        earlier += [replaced.text] if replaced else []
        heading = [f"Saved from {quote(' + '.join((self.name, *self.variants)))}, with any edits."]
        if self.roster_file:
            heading.append(f"Load it with --roster {quote(self.roster_file)}: it changes that set.")
        says = (says or "").strip()
        if not says:
            says = self._description()
            old = _says_if_readable(replaced) if replaced else ""
            if old and old != says and not old.startswith(_OUR_WORDS):
                heading.append(f"It used to say: {' '.join(old.split())}")
        return variant_text(
            self.own,
            self.design,
            self.book,
            says=says,
            heading=heading,
            earlier=earlier,
            repair=repair_of(self),
        )

    def _description(self) -> str:
        """Words that are true of this game. A variant's may be false after any further change."""
        overlay = self._same_as_a_variant()
        return overlay.says if overlay and overlay.says else self._named_changes()

    def _same_as_a_variant(self) -> Variant | None:
        for overlay in reversed(self.overlays):
            with suppress(BadInput):  # It may not stand without the variants beneath it.
                alone = overlay.over(self.own.design, self.own.book)
                if not self._differences(*alone):
                    return overlay
        return None

    def _named_changes(self) -> str:
        changed = self._differences(self.own.design, self.own.book)
        if repair := repair_of(self):
            explained = {*repair.changed, *repair.standing(self.design)}
            if explained.issuperset(path for path in changed if path in self.design):
                change = ", ".join(repair.changed[:4]) or "the rules"
                return f"{_RETUNED}{plural(len(repair.edit), 'edit')} after a change to {change}."
        rules = set(self.design.rule_paths)
        changed.sort(key=lambda path: path not in rules)
        named = ", ".join(changed[:4]) + (f" and {len(changed) - 4} more" if changed[4:] else "")
        return f"{_EDITS}{self.title}: {named}." if changed else f"{_EDITS}{self.title}."

    def _differences(self, design: Design, book: Book) -> list[str]:
        """The values and claims of this game that another does not share."""
        values, claims = self.design.values, self.book.claims
        return [
            *(path for path, value in values.items() if design.values.get(path) != value),
            *(name for name in claims if dict(book.claims.get(name, ())) != dict(claims[name])),
        ]

    def _vet(self, variant: Variant) -> None:
        """A file that would load as some other game is worse than no file."""
        with at("not saved"):
            design, book = variant.over(self.own.design, self.own.book)
        if differ := self._differences(design, book):
            cause = f"a variant cannot hold the change to {differ[0]}"
            raise bad_input(display(variant.file), cause, "Make it in the game's own files.")

    def __repr__(self) -> str:
        return f"<{' + '.join((self.title, *self.variants))}: {len(self.units)} units>"


def _says_if_readable(variant: Variant) -> str:
    """A damaged file can still be replaced."""
    try:
        return variant.says
    except BadInput:
        return ""


AnyGame = TypeVar("AnyGame", bound=StoredGame)


def with_design(game: AnyGame, design: Design, book: Book | None = None) -> AnyGame:
    """For results that make a game later: unlike a lambda, a `partial` of this pickles."""
    return replace(game, design=design, book=game.book if book is None else book)


def with_variant(game: AnyGame, file: Path) -> AnyGame:
    overlay = Variant.read(file)
    design, book = overlay.over(game.design, game.book)
    overlays, repair = (*game.overlays, overlay), overlay.repair or game._repair
    return replace(game, design=design, book=book, overlays=overlays, _repair=repair)


def with_repair(game: AnyGame, repair: RepairRecord | None) -> AnyGame:
    return replace(game, _repair=repair)


def repair_of(game: StoredGame) -> RepairRecord | None:
    """The re-tune that led to a game, unless all its edits have since been undone."""
    return game._repair if game._repair and game._repair.standing(game.design) else None


def own_words(game: StoredGame) -> str:
    """What the designer says of a game's change, if that is sure to be true still."""
    overlay = game._same_as_a_variant()
    return overlay.says if overlay and not overlay.says.startswith(_OUR_WORDS) else ""


def as_one_variant(game: StoredGame) -> str:
    """The text of a variant that turns the game's own files into this game."""
    overlay = game._same_as_a_variant()
    return overlay.text if overlay else game._variant_text()


def _without_edits(game: StoredGame) -> tuple[Design, Book]:
    design, book = game.own.design, game.own.book
    for overlay in game.overlays:
        design, book = overlay.over(design, book)
    return design, book


def has_edits(game: StoredGame) -> bool:
    """Whether it differs from its files and variants."""
    design, book = _without_edits(game)
    return bool(game._differences(design, book)) or len(design.values) != len(game.design.values)


def command_for(game: StoredGame, *words: str) -> str:
    """A command line about a game. Edits that are too many or too long to type are left as "…"."""
    design, _ = _without_edits(game)
    values = {path: game.design.values.get(path) for path in game._differences(design, game.book)}
    edits = tuple((path, str(value)) for path, value in values.items())
    is_plain = all(
        type(one) in (int, float, str) and "\n" not in str(one) for one in values.values()
    )
    if len(edits) > _MOST_TYPED or not is_plain:
        return (
            Selection(game.name, game.variants, (), game.roster_file).command(*words) + " --set …"
        )
    return Selection(game.name, game.variants, edits, game.roster_file).command(*words)
