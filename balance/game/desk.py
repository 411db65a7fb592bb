"""The designer's desk."""

from dataclasses import replace
from typing import TYPE_CHECKING, cast

from balance.claims.book import Book
from balance.design.design import Design
from balance.design.errors import BadInput
from balance.game.base import GameBase

if TYPE_CHECKING:
    from balance.apps.desk.widget import DeskWidget
    from balance.game import Game


class Desk(GameBase):
    def explore(self) -> "DeskWidget[Game]":
        """Edit the roster and combat rules in a notebook, beside live claims, matchups and power.

        This game does not change. After `desk = game.explore()`, `desk.game` is the edited one.
        """
        from balance.apps.desk.clerk import Clerk, Services
        from balance.apps.desk.draft import Draft
        from balance.apps.desk.widget import DeskWidget

        def as_game(design: Design, book: Book) -> "Game":
            return cast("Game", replace(self, design=design, book=book))

        services = Services(
            name=self.name,
            title=" + ".join((self.title, *self.variants)),
            as_game=as_game,
            retune=lambda design, book, lock, progress: as_game(design, book).retune(
                lock=lock, progress=progress
            ),
            save=lambda game, name, overwrite: game.save(name, force=overwrite),
            is_taken=self._has_variant,
        )
        return DeskWidget(Clerk(Draft(self.design, self.book), services))

    def _has_variant(self, name: str) -> bool:
        """Raises BadInput for a name that no overwriting would make good."""
        self.workspace.new_variant(self.name, name, force=True)
        try:
            self.workspace.new_variant(self.name, name)
        except BadInput:
            return True
        return False
