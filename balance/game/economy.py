"""Questions about production, conquest, logistics and supply."""

from collections.abc import Sequence
from typing import Unpack

from balance.combat.fight import Words
from balance.design.schema import validated
from balance.game.base import GameBase
from balance.mechanics.production.building import Buildable, buildable
from balance.mechanics.production.capture import Capture, CaptureTable, capture
from balance.mechanics.production.endurance import Radii, radii
from balance.mechanics.production.loading import Capacities, Loading, capacities, loading
from balance.mechanics.production.payback import Payback, payback
from balance.mechanics.production.plan import Comparison, Plan, compare, plan
from balance.mechanics.production.repair import RepairTimes, repair_times
from balance.mechanics.production.schedule import PlanTable
from balance.mechanics.production.site import SiteOptions, SiteTable
from balance.mechanics.production.strike import Strike, StrikeTable, strike
from balance.mechanics.supply.march import March, march
from balance.mechanics.supply.reach import Reach, reach
from balance.mechanics.supply.zones import SupplyMap, supply_map


class Economy(GameBase):
    def plan(
        self,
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
        given = {"orders": orders, "turns": turns, "events": events, **site}
        return plan(self.design, validated(PlanTable, given))

    def compare_plans(
        self,
        *orders: Words,
        names: Sequence[str] = (),
        turns: int | None = None,
        events: Words = (),
        **site: Unpack[SiteOptions],
    ) -> Comparison:
        """Several build orders on one timeline, with the options of `plan`."""
        given = {"turns": turns, "events": events, **site}
        tables = [validated(PlanTable, given | {"orders": one}) for one in orders]
        return compare(self.design, tables, names)

    def buildable(self, **site: Unpack[SiteOptions]) -> Buildable:
        """What a city may build, and why it may not build the rest, with the options of `plan`."""
        return buildable(self.design, validated(SiteTable, site))

    def payback(self) -> Payback:
        """The turns that each upgrade takes to earn back its price, in each class of city."""
        return payback(self.design)

    def capture(
        self,
        holders: Words,
        *,
        industry: int | None = None,
        cap: int | None = None,
        city: str | None = None,
        same_turn: bool = False,
    ) -> Capture:
        """A city's Industry as it passes along "Blue, Red, Blue". `cap` is the conquerors'."""
        given = {"holders": holders, "industry": industry, "cap": cap, "city": city}
        return capture(self.design, validated(CaptureTable, given | {"same_turn": same_turn}))

    def strike(self, striker: str, *, garrison: Words = (), fort: bool = False) -> Strike:
        """The chance of each number of works hits in one strike on a city."""
        given = {"striker": striker, "garrison": garrison, "fort": fort}
        return strike(self.design, validated(StrikeTable, given))

    def repair_times(self, *, hits_left: int = 1) -> RepairTimes:
        """The turns that each source of repair takes to bring each unit back to full."""
        return repair_times(self.design, hits_left)

    def radii(self) -> Radii:
        """How far each aircraft can strike and still come home."""
        return radii(self.design)

    def capacities(self) -> Capacities:
        """How many of each unit each carrier holds."""
        return capacities(self.design)

    def loading(self, carrier: str, cargo: Words, *, emplaced: bool = False) -> Loading:
        """Whether a cargo such as "2 armour, infantry" may board, unit by unit."""
        return loading(self.design, carrier, cargo, emplaced=emplaced)

    def supply(self, terrain: str, *, reading: str | None = None) -> SupplyMap:
        """The supply zones on a map typed as text. `reading` is "tiles" or "cost"."""
        return supply_map(self.design, terrain, reading=reading)

    def march(self, terrain: str, *, unit: str | None = None, reading: str | None = None) -> March:
        """What a unit loses to isolation on its way to the goal marked on a map."""
        return march(self.design, terrain, unit=unit, reading=reading)

    def reach(
        self, *, distance: int | None = None, reading: str | None = None, unit: str | None = None
    ) -> Reach:
        """Each source's open-ground radii under both readings, and the loss over a distance."""
        return reach(self.design, distance=distance, reading=reading, unit=unit)
