"""One game's state, and its rules for production, repair, supply, movement and capture."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from random import Random
from typing import NamedTuple

from balance.design.numbers import PER_MILLE, ceil_div
from balance.mechanics.campaign.maps import CampaignMap, MapLink
from balance.mechanics.campaign.model import CampaignModel
from balance.mechanics.campaign.pieces import (
    NEUTRAL,
    ArmyColumn,
    CampaignCity,
    Piece,
    Route,
    ways_to,
)
from balance.mechanics.campaign.units import UnitType
from balance.mechanics.supply.attrition import DESTROYED_PERCENT, lost_after
from balance.mechanics.supply.values import entry_cost, open_ground

SEATS = (0, 1)


class CampaignEvent(NamedTuple):
    """`units` are the numbers of those who act, and then of any target."""

    turn: int
    seat: int
    verb: str
    city: str
    units: tuple[int, ...] = ()
    detail: str = ""


class World:
    """`tally` counts for the metrics, in whole numbers. `log` is kept only for a replay."""

    def __init__(self, model: CampaignModel, board: CampaignMap, random: Random) -> None:
        self.model, self.board, self.random = model, board, random
        self.turn = self.captures = 0
        self.manpower: list[int] = [model.design["campaign.manpower"]] * 2
        self.columns: tuple[list[ArmyColumn], list[ArmyColumn]] = [], []
        self.tally: Counter[tuple[str, str]] = Counter()
        self.log: list[CampaignEvent] | None = None
        self.all_units: list[Piece] = []
        self.reached: tuple[dict[int, int], dict[int, int]] = {}, {}
        ports = {name for link in board.links if link.by == "sea" for name in link.between}
        self.cities = {
            name: CampaignCity(model, name, city, name in ports)
            for name, city in board.cities.items()
        }
        for link in board.links:
            self._link(link)
        self.held: tuple[list[CampaignCity], list[CampaignCity]] = [], []
        for seat, name in enumerate(board.capitals):
            capital = self.cities[name]
            capital.owner, capital.plant.holder = seat, str(seat)
            self.held[seat].append(capital)
            self.reached[seat].update(dict.fromkeys(range(1, capital.plant.industry + 1), 0))
        for city in self.cities.values():
            for unit in model.army if city.held else model.neutrals:
                self.commission(city, unit)
        self.tiles_to = cache(lambda city: ways_to([city], lambda route: route.tiles))
        self._supply_from = cache(lambda city: ways_to([city], lambda route: route.supply_cost))
        self._slack: dict[tuple[int, CampaignCity], tuple[int, int]] = {}

    def _link(self, link: MapLink) -> None:
        design, step, by_sea = self.model.design, self.model.step, link.by == "sea"
        entry = step if by_sea else entry_cost(design, link.terrain or open_ground(design))
        supply = design["campaign.seaSupply"] if by_sea else entry
        a, b = (self.cities[name] for name in link.between)
        rest = link.length, link.length * entry, link.length * supply, by_sea, entry > step
        there, back = Route(a, b, *rest), Route(b, a, *rest)
        there.back, back.back = back, there
        a.routes.append(there)
        b.routes.append(back)

    def record(
        self, seat: int, verb: str, city: CampaignCity, *units: Piece, detail: str = ""
    ) -> None:
        if self.log is not None:
            numbers = tuple(unit.number for unit in units)
            self.log.append(CampaignEvent(self.turn, seat, verb, city.name, numbers, detail))

    def commission(self, city: CampaignCity, kind: UnitType) -> Piece:
        unit = Piece(len(self.all_units), kind, city.owner, kind.hits, ready=self.turn + 1)
        self.all_units.append(unit)
        city.units_like(kind).append(unit)
        return unit

    def units(self, seat: int) -> Iterator[Piece]:
        for city in self.held[seat]:
            yield from (*city.troops, *city.ships, *city.planes)
        for column in self.columns[seat]:
            yield from (*column.troops, *column.ships)

    def score(self, seat: int) -> int:
        """The score: the Works that a player's cities would make at Industry 1."""
        return sum(city.size for city in self.held[seat])

    def produce(self, seat: int, order: Callable[[CampaignCity], None]) -> None:
        """A round of every city. `order` is called whenever one has nothing that it can build."""
        model = self.model
        self.manpower[seat] += sum([city.recruits for city in self.held[seat]])
        for city in self.held[seat]:
            city.turn = self.turn - 1
            if not city.queue:
                order(city)
            city.manpower = self.manpower[seat]
            city.accrue()
            for done in city.completions():
                self.manpower[seat] = city.manpower
                if level := done.item.level:
                    self.reached[seat].setdefault(level, self.turn)
                    self.record(seat, "upgrades", city, detail=done.item.id)
                else:
                    self.tally["builds", done.item.id] += done.works
                    self.record(
                        seat, "builds", city, self.commission(city, model.types[done.item.id])
                    )
                order(city)
            if city.integration < model.full:
                self._integrate(city, city.integration + model.design["campaign.integrates"])
            if city.plant.industry >= model.repair_industry:
                self._mend(city)

    def _integrate(self, city: CampaignCity, integration: int) -> None:
        if city.integration < self.model.design["campaign.suppliesAt"] <= integration:
            self._slack.clear()
        city.integrate(integration)

    def _mend(self, city: CampaignCity) -> None:
        for unit in (*city.troops, *city.ships, *city.planes):
            hurt = unit.hits < unit.type.hits and unit.mends <= self.turn
            if hurt and self.slack(city.owner, city)[0] >= 0:
                unit.hits = min(unit.type.hits, unit.hits + self.model.repair)

    def slack(self, seat: int, city: CampaignCity) -> tuple[int, int]:
        """The cost to spare at a city, within the Supplied zone and within the Extended."""
        if (seat, city) not in self._slack:
            least, ways = self.model.design["campaign.suppliesAt"], self._supply_from(city)
            sources = [one for one in self.held[seat] if one.integration >= least]
            limits = [(self.model.reach[one.kind], ways[one][0]) for one in sources]
            self._slack[seat, city] = (
                max([limit.supplied_cost - cost for limit, cost in limits], default=-1),
                max([limit.extended_cost - cost for limit, cost in limits], default=-1),
            )
        return self._slack[seat, city]

    def is_isolated(self, seat: int, route: Route, left: int) -> bool:
        ahead = route.supply_cost * left // route.cost
        if self.slack(seat, route.origin)[1] >= route.supply_cost - ahead:
            return False
        return self.slack(seat, route.target)[1] < ahead

    def starve(self, seat: int) -> None:
        """Troops in the field lose the share of their hits that the rules' schedule gives."""
        schedule = self.model.attrition
        for column in list(self.columns[seat]):
            if column.afloat or not self.is_isolated(seat, column.route, column.left):
                for unit in column.troops:
                    unit.isolated_turns = 0
                continue
            for unit in list(column.troops):
                before, after = (
                    unit.type.hits * lost_after(schedule, turns) // DESTROYED_PERCENT
                    for turns in (unit.isolated_turns, unit.isolated_turns + 1)
                )
                unit.isolated_turns += 1
                self.harm(unit, unit.hits - after + before, column.troops, ("supply", ""))
                if not unit.hits:
                    self.record(seat, "starves", column.route.target, unit)
            self.disband_if_empty(column)

    def harm(self, unit: Piece, left: int, among: list[Piece], cause: tuple[str, str]) -> None:
        """Bring a unit down to some hits, and count the Works that they were worth."""
        left = max(left, 0)
        if unit.hits > left:
            works = (unit.hits - left) * unit.type.price // unit.type.hits
            self.tally[cause] += works
            if unit.owner != NEUTRAL:
                self.tally["losses", ""] += works
        unit.hits = left
        if not left:
            among.remove(unit)

    def march(self, route: Route, troops: list[Piece], ships: list[Piece]) -> ArmyColumn:
        """Set out from a city. Troops that go by sea have each been given a carrier."""
        city = route.origin
        for unit in (*troops, *ships):
            city.units_like(unit.type).remove(unit)
        column = ArmyColumn(city.owner, route, troops, ships, route.cost, route.by_sea)
        self.columns[city.owner].append(column)
        route.target.inbound.append(column)
        self.record(city.owner, "leaves", city, *troops, *ships, detail=route.target.name)
        self.advance(column)
        return column

    def blocker(self, column: ArmyColumn) -> ArmyColumn | None:
        """The nearest enemy column ahead on a land route. Convoys can pass each other."""
        route, nearest = column.route, None
        for other in () if route.by_sea else route.origin.inbound:
            ahead = other.route is route.back and other.left + column.left >= route.cost
            if (
                ahead
                and other.owner != column.owner
                and not (nearest and nearest.left < other.left)
            ):
                nearest = other
        return nearest

    def advance(self, column: ArmyColumn) -> None:
        """A turn's movement, which ends at the enemy, at the walls or inside a friendly city."""
        blocker = self.blocker(column)
        left = max(column.left - column.pace, column.route.cost - blocker.left if blocker else 0)
        if left < column.left:
            column.left, column.halted = left, 0
            for unit in column.troops:
                if unit.type.gun_range:
                    unit.ready = self.turn + 1  # A gun moves or fires (US-620).
        if not column.left and column.route.target.owner == column.owner:
            self.enter(column)

    def enter(self, column: ArmyColumn) -> None:
        city = column.route.target
        for unit in (*column.troops, *column.ships):
            unit.ready, unit.carrier, unit.isolated_turns = self.turn + 1, None, 0
        city.troops += column.troops
        city.ships += column.ships
        column.troops, column.ships = [], []
        self.disband_if_empty(column)

    def land(self, column: ArmyColumn) -> None:
        """Troops come ashore beside a city, and can attack it next turn."""
        column.afloat = False
        for unit in column.troops:
            unit.ready, unit.carrier = self.turn + 1, None
        self.record(column.owner, "lands", column.route.target, *column.troops)

    def turn_back(self, column: ArmyColumn) -> None:
        """Troops that go back by sea have each been given a carrier."""
        route = column.route
        self.record(column.owner, "withdraws", route.target, *column.troops, *column.ships)
        route.target.inbound.remove(column)
        route.origin.inbound.append(column)
        column.route, column.left = route.back, route.cost - column.left
        column.afloat, column.halted = route.by_sea, 0

    def rebase(self, plane: Piece, city: CampaignCity, base: CampaignCity) -> None:
        city.planes.remove(plane)
        base.planes.append(plane)
        plane.ready = self.turn + ceil_div(self.tiles_to(city)[base][0], plane.type.move)
        self.record(plane.owner, "rebases", city, plane, detail=base.name)

    def disband_if_empty(self, column: ArmyColumn) -> None:
        if not column.troops:
            column.afloat = True
            if not column.ships and column in self.columns[column.owner]:
                self.columns[column.owner].remove(column)
                column.route.target.inbound.remove(column)

    def capture(self, column: ArmyColumn, taker: Piece) -> None:
        """The queue and Yard are lost (US-1010), and so are ships and aircraft in the city."""
        city, seat, design = column.route.target, column.owner, self.model.design
        for among in (city.ships, city.planes):
            for unit in list(among):
                self.harm(unit, 0, among, ("damage", taker.type.id))
        industry = city.plant.industry
        city.plant.change_hands(str(seat), self.model.site.cap)
        if city.held:
            self.held[city.owner].remove(city)
            city.loyalty[city.owner] = city.integration
            self.tally["captures", ""] += 1
            self.tally["degraded", ""] += city.plant.industry < industry
        city.queue.clear()
        city.wreck(PER_MILLE)
        city.owner = seat
        city.integrate(max(design["campaign.taken"], city.loyalty.get(seat, 0)))
        self.held[seat].append(city)
        for level in range(1, city.plant.industry + 1):
            self.reached[seat].setdefault(level, self.turn)
        self.captures += 1
        self._slack.clear()
        self.record(seat, "captures", city, taker)
        self.enter(column)
