"""Questions about the laws of balance."""

from __future__ import annotations

from typing import TYPE_CHECKING

from balance.store.game import StoredGame

if TYPE_CHECKING:
    from balance.mechanics.laws.build_time import Multipliers
    from balance.mechanics.laws.fighting_value import FightingValue
    from balance.mechanics.laws.power import Power


def multipliers(game: StoredGame) -> Multipliers:
    """The Industry multipliers that the build-time law allows."""
    from balance.mechanics.laws.build_time import multipliers

    return multipliers(game.design)


def power(game: StoredGame) -> Power:
    """Each unit's power index against its tier's ceiling."""
    from balance.mechanics.laws.power import power

    return power(game.design)


def fighting_value(game: StoredGame) -> FightingValue:
    """What each unit is worth in a fight for its price, beside its power index."""
    from balance.mechanics.laws.fighting_value import fighting_value

    return fighting_value(game.design)
