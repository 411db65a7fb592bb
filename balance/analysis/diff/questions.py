"""Questions about what a change did."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from balance.combat.fight import Words
from balance.design.errors import BadInput, bad_input, quote
from balance.store.game import StoredGame

if TYPE_CHECKING:
    from balance.analysis.diff.diff import Diff
    from balance.analysis.diff.review import Review
    from balance.analysis.diff.summary import Summary


def diff(
    game: StoredGame, draft: StoredGame, *, when: Words | None = None, turns: int | None = None
) -> Diff:
    """What `draft` changes: values, claims, figures to reprint, laws and every matchup.

    Matchups are compared in the open and under each condition that changed, or else `when`.
    """
    from balance.analysis.diff.diff import diff
    from balance.claims.check import check

    if not isinstance(draft, StoredGame):
        hint = 'Write game.diff(game.variant("squared")) or game.diff(game.edit({...})).'
        raise bad_input("diff", f"{quote(draft)} is not a game", hint)
    old, new = (check(one.design, one.book) for one in (game, draft))
    return diff(old, new, when=when, turns=turns)


def review(game: StoredGame) -> Review:
    """The game's variants and edits as a change review. Its `.markdown()` makes patch notes."""
    from balance.analysis.diff.review import review
    from balance.claims.check import check

    return review(game, check(game.design, game.book))


def summary(game: StoredGame) -> Summary:
    """What a reviewer needs first: what changed, what fails, what is wrong or assumed."""
    from balance.analysis.diff.review import review
    from balance.analysis.diff.summary import Summary
    from balance.analysis.roster.roster import Roster
    from balance.claims.check import check

    checked, changes = check(game.design, game.book), None
    if game.design is not game.own.design or game.book is not game.own.book:
        # A variant may put right a fault that stops the game's own claims being checked.
        with suppress(BadInput):
            changes = review(game, checked)
    changes = None if changes is None or changes.overall.empty else changes
    return Summary(game.title, game.notice, game.variants, Roster(game.design), checked, changes)
