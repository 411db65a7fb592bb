"""Questions about one fight."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from balance.combat.fight import Words, read_fight
from balance.combat.guns import bombarding, read_bombard
from balance.store.game import StoredGame

if TYPE_CHECKING:
    from balance.combat.odds import Odds


def fight(
    game: StoredGame,
    attackers: Words,
    defenders: Words,
    *,
    when: Words = (),
    support: Words = (),
    turns: int | None = None,
    losses: str | None = None,
    bombard: int | None = None,
    retreat: int | str | None = None,
    keep_land: bool = False,
    submerge: str | None = None,
    second_wave: Words = (),
) -> Odds:
    """The odds of a fight. A side reads like "3 infantry, armour@4", the last on 4 hits.

    With `bombard`, the support and any guns among the attackers shell for so many turns first.
    In a stack battle the attackers may `retreat` at a number of units left, or when that is "best",
    `keep_land` to take the territory, and send a `second_wave`. `submerge` is "attackers",
    "defenders" or "both", and `losses` is "given" or "engine".
    """
    from balance.combat.odds import odds

    design = game.design
    fight = read_fight(
        design,
        attackers,
        defenders,
        when=when,
        support=support,
        turns=turns,
        losses=losses,
        retreat=retreat,
        keep_land=keep_land,
        submerge=submerge,
        second_wave=second_wave,
    )
    return odds(design, bombarding(design, fight, read_bombard(design, bombard)))


def example(game: StoredGame, name: str | None = None, *, duel: bool = False) -> Odds:
    """The odds of a fight that the claims name; by default, the first.

    With `duel`, only the first unit of each side fights.
    """
    from balance.claims.fights import named_fight
    from balance.combat.odds import odds

    fight = named_fight(game.design, game.book.subjects, name)
    if duel:
        fight = replace(
            fight, attackers=fight.attackers[:1], defenders=fight.defenders[:1], second_wave=0
        )
    return odds(game.design, fight)
