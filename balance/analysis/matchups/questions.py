"""Questions about units against each other."""

from __future__ import annotations

from typing import TYPE_CHECKING

from balance.combat.fight import Words
from balance.combat.units import need_costs
from balance.store.game import StoredGame

if TYPE_CHECKING:
    from balance.analysis.matchups.approaches import Approaches
    from balance.analysis.matchups.counters import CounterWeb
    from balance.analysis.matchups.table import Matchups


def matchups(
    game: StoredGame, *, when: Words = (), turns: int | None = None, units: Words | None = None
) -> Matchups:
    """Each unit's chance to destroy each other, one on one."""
    from balance.analysis.matchups.table import matchups

    return matchups(game.design, when=when, turns=turns, units=units)


def counters(game: StoredGame) -> CounterWeb:
    """The counters that the documents state, against those that the odds show."""
    from balance.analysis.matchups.counters import counter_web

    need_costs(game.design)
    return counter_web(game.design, game.book)


def approaches(
    game: StoredGame, defenders: Words, *ways: str, when: Words = (), bombard: int | None = None
) -> Approaches:
    """Compare ways to attack, such as "3 infantry" and "infantry supported by 2 field_gun"."""
    from balance.analysis.matchups.approaches import approaches

    return approaches(game.design, defenders, ways, when=when, bombard=bombard)
