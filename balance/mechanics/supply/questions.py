"""Questions about supply."""

from __future__ import annotations

from typing import TYPE_CHECKING

from balance.store.game import StoredGame

if TYPE_CHECKING:
    from balance.mechanics.supply.march import March
    from balance.mechanics.supply.reach import Reach
    from balance.mechanics.supply.zones import SupplyMap


def supply(game: StoredGame, terrain: str, *, reading: str | None = None) -> SupplyMap:
    """The supply zones on a map typed as text. `reading` is "tiles" or "cost"."""
    from balance.mechanics.supply.zones import supply_map

    return supply_map(game.design, terrain, reading=reading)


def march(
    game: StoredGame, terrain: str, *, unit: str | None = None, reading: str | None = None
) -> March:
    """What a unit loses to isolation on its way to the goal marked on a map."""
    from balance.mechanics.supply.march import march

    return march(game.design, terrain, unit=unit, reading=reading)


def reach(
    game: StoredGame,
    *,
    distance: int | None = None,
    reading: str | None = None,
    unit: str | None = None,
) -> Reach:
    """Each source's open-ground radii under both readings, and the loss over a distance."""
    from balance.mechanics.supply.reach import reach

    return reach(game.design, distance=distance, reading=reading, unit=unit)
