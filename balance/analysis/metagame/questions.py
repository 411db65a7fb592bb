"""Questions about which armies are worth building."""

from __future__ import annotations

from typing import TYPE_CHECKING

from balance.analysis.metagame import SIZE
from balance.combat.fight import Words
from balance.store.game import StoredGame

if TYPE_CHECKING:
    from balance.analysis.metagame.equilibria import Equilibria


def metagame(
    game: StoredGame,
    *,
    industry: int | None = None,
    theatre: str | None = None,
    when: Words = (),
    ban: Words = (),
    size: int = SIZE,
    mixed: bool = False,
    budget: int | None = None,
    bombard: int | None = None,
) -> Equilibria:
    """Pick rates, ban costs and fair prices; by default at every level and in every theatre.

    Each pairing's budget buys at least `size` of the cheaper unit and one of the dearer. With
    `mixed`, armies of several types share one `budget`, and guns shell for `bombard` turns.
    """
    from balance.analysis.metagame.contests import metagame

    return metagame(
        game.design,
        industry=industry,
        theatre=theatre,
        when=when,
        ban=ban,
        size=size,
        mixed=mixed,
        budget=budget,
        bombard=bombard,
    )
