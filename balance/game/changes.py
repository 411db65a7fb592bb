"""Comparing a game with a changed one, and saving the change."""

from pathlib import Path

from balance.analysis.diff.diff import Diff, diff
from balance.analysis.retune.limits import FACTOR
from balance.analysis.sensitivity.margins import Margins, margins
from balance.analysis.sensitivity.tornado import PERCENT, Tornado, tornado
from balance.claims.check import check
from balance.combat.fight import Words
from balance.design.errors import at, bad_input, quote
from balance.game.base import GameBase
from balance.store.text import display, read_text, write_new, write_text
from balance.store.variants import Variant
from balance.store.workspace import name_taken


class Changes(GameBase):
    def diff(self, draft: GameBase, *, when: Words | None = None, turns: int | None = None) -> Diff:
        """What `draft` changes: values, claims, figures to reprint, laws and every matchup.

        Matchups are compared in the open and under each condition that changed, or else `when`.
        """
        if not isinstance(draft, GameBase):
            hint = 'Write game.diff(game.variant("squared")) or game.diff(game.edit({...})).'
            raise bad_input("diff", f"{quote(draft)} is not a game", hint)
        old, new = (check(game.design, game.book) for game in (self, draft))
        return diff(old, new, when=when, turns=turns)

    def margins(self, *paths: str, factor: float = FACTOR, every_value: bool = False) -> Margins:
        """How far each value can move alone before a relationship or law breaks, and which does.

        It takes paths, units or globs; by default, every combat stat and cost that is not 0.
        It looks until a value has grown or shrunk `factor` times. A long range, such as a price's,
        is crossed in strides unless `every_value` is set.
        """
        return margins(self.design, self.book, *paths, factor=factor, every_value=every_value)

    def tornado(self, claim: str, *, percent: float = PERCENT) -> Tornado:
        """The values that move a claim most, when each goes down and up by `percent`."""
        return tornado(self.design, self.book, claim, percent=percent)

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
