"""Questions about production, conquest and logistics."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

from balance.combat.fight import Words
from balance.design.schema import validated
from balance.store.game import StoredGame

if TYPE_CHECKING:
    from balance.mechanics.production.building import Buildable
    from balance.mechanics.production.capture import Capture
    from balance.mechanics.production.endurance import Radii
    from balance.mechanics.production.loading import Capacities, Loading
    from balance.mechanics.production.payback import Payback
    from balance.mechanics.production.plan import Comparison, Plan
    from balance.mechanics.production.repair import RepairTimes
    from balance.mechanics.production.site import SiteOptions
    from balance.mechanics.production.strike import Strike


def plan(
    game: StoredGame,
    orders: Words,
    *,
    turns: int | None = None,
    events: Words = (),
    **site: Unpack[SiteOptions],
) -> Plan:
    """Play a build order, such as "scout, workshop, 2 armour", through one city's queue.

    An event reads like "12: capture". The city is set by `city`, `industry`, `integration`,
    `coastal` and `traits`; the player by `manpower`, `levy` and `owned`; and the setup by
    `preset`, `start`, `cap`, `upgrade_cost`, `parity` and `player_cap`.
    """
    from balance.mechanics.production.plan import plan
    from balance.mechanics.production.schedule import PlanTable

    given = {"orders": orders, "turns": turns, "events": events, **site}
    return plan(game.design, validated(PlanTable, given))


def compare_plans(
    game: StoredGame,
    *orders: Words,
    names: Sequence[str] = (),
    turns: int | None = None,
    events: Words = (),
    **site: Unpack[SiteOptions],
) -> Comparison:
    """Several build orders on one timeline, with the options of `plan`."""
    from balance.mechanics.production.plan import compare
    from balance.mechanics.production.schedule import PlanTable

    given = {"turns": turns, "events": events, **site}
    tables = [validated(PlanTable, given | {"orders": one}) for one in orders]
    return compare(game.design, tables, names)


def buildable(game: StoredGame, **site: Unpack[SiteOptions]) -> Buildable:
    """What a city may build, and why it may not build the rest, with the options of `plan`."""
    from balance.mechanics.production.building import buildable
    from balance.mechanics.production.site import SiteTable

    return buildable(game.design, validated(SiteTable, site))


def payback(game: StoredGame) -> Payback:
    """The turns that each upgrade takes to earn back its price, in each class of city."""
    from balance.mechanics.production.payback import payback

    return payback(game.design)


def capture(
    game: StoredGame,
    holders: Words,
    *,
    industry: int | None = None,
    cap: int | None = None,
    city: str | None = None,
    same_turn: bool = False,
) -> Capture:
    """A city's Industry as it passes along "Blue, Red, Blue". `cap` is the conquerors'."""
    from balance.mechanics.production.capture import CaptureTable, capture

    given = {"holders": holders, "industry": industry, "cap": cap, "city": city}
    return capture(game.design, validated(CaptureTable, given | {"same_turn": same_turn}))


def strike(game: StoredGame, striker: str, *, garrison: Words = (), fort: bool = False) -> Strike:
    """The chance of each number of works hits in one strike on a city."""
    from balance.mechanics.production.strike import StrikeTable, strike

    given = {"striker": striker, "garrison": garrison, "fort": fort}
    return strike(game.design, validated(StrikeTable, given))


def repair_times(game: StoredGame, *, hits_left: int = 1) -> RepairTimes:
    """The turns that each source of repair takes to bring each unit back to full."""
    from balance.mechanics.production.repair import repair_times

    return repair_times(game.design, hits_left)


def radii(game: StoredGame) -> Radii:
    """How far each aircraft can strike and still come home."""
    from balance.mechanics.production.endurance import radii

    return radii(game.design)


def capacities(game: StoredGame) -> Capacities:
    """How many of each unit each carrier holds."""
    from balance.mechanics.production.loading import capacities

    return capacities(game.design)


def loading(game: StoredGame, carrier: str, cargo: Words, *, emplaced: bool = False) -> Loading:
    """Whether a cargo such as "2 armour, infantry" may board, unit by unit."""
    from balance.mechanics.production.loading import loading

    return loading(game.design, carrier, cargo, emplaced=emplaced)
