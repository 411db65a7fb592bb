"""What stands on a campaign's map: cities, the routes between them, units and columns."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from heapq import heappop, heappush

from balance.mechanics.campaign.maps import MapCity
from balance.mechanics.campaign.model import CampaignModel
from balance.mechanics.campaign.units import UnitType
from balance.mechanics.production.plant import Plant
from balance.mechanics.production.queue import City

NEUTRAL = 2


@dataclass(eq=False, slots=True)
class Piece:
    """One unit. `ready` is the first turn on which it can act, and `mends` on which it can mend."""

    number: int
    type: UnitType
    owner: int
    hits: int
    ready: int = 0
    mends: int = 0
    isolated_turns: int = 0
    suppressed_on: int = -1
    intercepted_on: int = -1
    carrier: "Piece | None" = None


class CampaignCity(City):
    """The production queue's city, with an owner, a garrison and an Integration that rises."""

    def __init__(self, model: CampaignModel, name: str, data: MapCity, coastal: bool) -> None:
        self.model, self.name, self.owner = model, name, NEUTRAL
        self.kind: str = data.kind or model.site.city
        self._place = self.kind, coastal, tuple(sorted(data.traits))
        super().__init__(model.design, model.site)
        self.plant = Plant(model.design, data.industry or model.site.industry, str(NEUTRAL))
        self.size: int = model.design[f"cities.{self.kind}.works"]
        self._full_levy: int = model.design[f"campaign.levy.{self.kind}"]
        self.loyalty: dict[int, int] = {}  # the Integration that each former owner had reached
        self.routes: list[Route] = []
        self.troops: list[Piece] = []
        self.ships: list[Piece] = []
        self.planes: list[Piece] = []
        self.inbound: list[ArmyColumn] = []
        self.integrate(model.full)

    @property
    def held(self) -> bool:
        return self.owner != NEUTRAL

    def integrate(self, integration: int) -> None:
        self.integration = min(integration, self.model.full)
        self.site = self.model.site_of(*self._place, self.integration)
        self._refusals, self._outputs = self.model.site_caches.setdefault(self.site, ({}, {}))
        self.recruits = self._full_levy * self.integration // self.model.full

    def units_like(self, unit: UnitType) -> list[Piece]:
        return {"land": self.troops, "sea": self.ships, "air": self.planes}[unit.domain]


@dataclass(eq=False, slots=True)
class Route:
    """A link, in one direction. `cost` is to move along it, and `supply_cost` to supply."""

    origin: CampaignCity
    target: CampaignCity
    tiles: int
    cost: int
    supply_cost: int
    by_sea: bool
    rough: bool
    back: "Route" = field(init=False, repr=False)


@dataclass(eq=False, slots=True)
class ArmyColumn:
    """Units that travel together. `left` is the cost still to cover; at 0 they are at the walls.

    Its troops are `afloat` from boarding until they land. `halted` counts turns in the face of
    the enemy.
    """

    owner: int
    route: Route
    troops: list[Piece]
    ships: list[Piece]
    left: int
    afloat: bool
    halted: int = 0

    @property
    def pace(self) -> int:
        return min([unit.type.pace for unit in (self.ships if self.afloat else self.troops)])


def attack_of(units: Iterable[Piece]) -> float:
    return sum([unit.hits * unit.type.attack for unit in units])


def defence_of(units: Iterable[Piece]) -> float:
    return sum([unit.hits * unit.type.defence for unit in units])


def holding_of(units: Iterable[Piece]) -> float:
    return sum([unit.hits * unit.type.holding for unit in units])


def ways_to(
    goals: Iterable[CampaignCity], cost: Callable[[Route], int | None]
) -> dict[CampaignCity, tuple[int, Route | None]]:
    """From each city, the cost to the nearest goal and the first route. None closes a route."""
    found: dict[CampaignCity, tuple[int, Route | None]] = {}
    waiting: list[tuple[int, int, CampaignCity, Route | None]]
    waiting = [(0, order, goal, None) for order, goal in enumerate(goals)]
    order = len(waiting)
    while waiting:
        spent, _, city, first = heappop(waiting)
        if city not in found:
            found[city] = spent, first
            for route in city.routes:
                if route.target not in found and (more := cost(route.back)) is not None:
                    order += 1
                    heappush(waiting, (spent + more, order, route.target, route.back))
    return found
