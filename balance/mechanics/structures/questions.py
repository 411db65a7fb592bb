"""Questions about structures, shipyards, merchants and bombing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from balance.combat.fight import Words
from balance.store.game import StoredGame

if TYPE_CHECKING:
    from balance.mechanics.structures.bombing import Raid, Raids
    from balance.mechanics.structures.levels import Structures
    from balance.mechanics.structures.merchants import MerchantIncome
    from balance.mechanics.structures.shipyard import Shipyard


def structures(game: StoredGame) -> Structures:
    """Each structure's costs, unlocks, income and payback, and what its capture leaves."""
    from balance.mechanics.structures.levels import structures

    return structures(game.design)


def phases(game: StoredGame) -> Shipyard:
    """The ships that are built in phases, and the damage that destroys each unfinished one."""
    from balance.mechanics.structures.shipyard import shipyard

    return shipyard(game.design)


def merchants(game: StoredGame) -> MerchantIncome:
    """What a merchant ship earns each nation, and how soon it pays for itself."""
    from balance.mechanics.structures.merchants import merchants

    return merchants(game.design)


def raid(game: StoredGame, bombers: Words, target: str, *, damage: int = 0) -> Raid:
    """Strategic bombing of one target, such as "factory3", that has taken `damage` so far."""
    from balance.mechanics.structures.bombing import RaidTable, raid

    return raid(game.design, RaidTable(bombers=bombers, target=target, damage=damage))


def raids(game: StoredGame, bombers: Words) -> Raids:
    """The same bombers against every target in turn."""
    from balance.mechanics.structures.bombing import raids

    return raids(game.design, bombers)
