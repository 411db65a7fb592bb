"""A player: which cities it holds and goes for, and where its troops, ships and aircraft move."""

from itertools import groupby

from balance.design.numbers import PER_MILLE, ceil_div
from balance.mechanics.campaign.buyer import Buyer
from balance.mechanics.campaign.pieces import (
    NEUTRAL,
    CampaignCity,
    Piece,
    Route,
    attack_of,
    defence_of,
    holding_of,
    ways_to,
)
from balance.mechanics.campaign.rules import PlayerSettings
from balance.mechanics.campaign.tactics import SIEGE_TURNS, Tactician, embark, prospects
from balance.mechanics.campaign.world import World
from balance.mechanics.supply.attrition import DESTROYED_PERCENT, lost_after

# Neutrals never reinforce, so no player wants more than this against them.
_NEUTRAL_ODDS = 1.5
# A garrison should outweigh what is marching on it by this much.
_MARGIN = 1.2
_RETHINK_TURNS = 8
_LEAST_GUARD = 0.01
# A new front must be this much better than the old, or the army would only march to and fro.
_STICKINESS = 2
_MOST_ISOLATED_TURNS = 3


class Commander:
    """Spare troops gather at the `front`, and at cities that face a neutral."""

    def __init__(self, world: World, seat: int, settings: PlayerSettings) -> None:
        self.world, self.seat, self.settings = world, seat, settings
        self.buyer, self.tactician = Buyer(world, seat, settings), Tactician(world, seat, settings)
        self.front: Route | None = None
        self._frontier: dict[CampaignCity, list[Route]] = {}
        self._waiting: dict[CampaignCity, int] = {}  # the slots of troops that wait for ships
        self._surveyed = -1
        troops = [one for one in world.model.types.values() if one.role == "assault"]
        # What a city adds to its garrison while we march, if it spends half of its Works on that.
        self._holding_per_works = max(u.hits * u.holding / max(u.price, 1) for u in troops) / 2
        self._ways: dict[tuple[object, ...], dict[CampaignCity, tuple[int, Route | None]]] = {}

    def order(self, city: CampaignCity) -> None:
        if item := self.buyer.choose(city):
            city.enqueue(item)

    def act(self) -> None:
        world, tactician = self.world, self.tactician
        for city in world.held[self.seat]:
            if city.planes:
                tactician.fly(city)
            if city.inbound:
                tactician.defend(city)
        for column in list(world.columns[self.seat]):
            if column.troops or column.ships:
                tactician.lead(column)
        self.deploy()

    def deploy(self) -> None:
        self._survey()
        buyer, cities = self.buyer, self.world.held[self.seat]
        buyer.undefended, buyer.blockaded, self._waiting = set(), set(), {}
        for city in self._frontier:
            if city.troops:
                self._attack_from(city)
        for city in self._frontier:
            self._reinforce(city)
        goals = self._goals()
        for city in cities:
            if city.troops and city not in goals:
                self._forward(city, goals)
        self._count_berths()
        for city in cities:
            if city.ships:
                self._sail(city)
            if city.planes:
                self._rebase(city)

    def _survey(self) -> None:
        """The cities that face those of others, and the best route on which to attack."""
        world = self.world
        if self._surveyed != world.captures:
            self._ways.clear()
            self._frontier = {
                city: routes
                for city in world.held[self.seat]
                if (routes := [route for route in city.routes if route.target.owner != self.seat])
            }
        elif world.turn % _RETHINK_TURNS:
            return
        self._surveyed = world.captures
        routes = [route for routes in self._frontier.values() for route in routes]
        self.front = max(routes, key=self._promise, default=None)

    def _promise(self, route: Route) -> float:
        """A large, near, weak city is best. Troops at hand count against its garrison."""
        near = [r.target for r in route.origin.routes if r.target.owner == self.seat]
        ours = attack_of((*route.origin.troops, *self._coming(route.origin)))
        ours += attack_of(self._coming(route.target)) + sum(attack_of(c.troops) for c in near) / 2
        ratio = (ours + 10) / (holding_of(route.target.troops) + 20)
        promise = min(ratio, 2) * (route.target.size + 10) / (route.cost + 20)
        if self.world.is_isolated(self.seat, route, 0):
            promise /= _STICKINESS
        return promise * _STICKINESS if route is self.front else promise

    def _coming(self, city: CampaignCity) -> list[Piece]:
        return [u for column in city.inbound if column.owner == self.seat for u in column.troops]

    def _is_covered(self, city: CampaignCity) -> bool:
        return attack_of(self._coming(city)) > holding_of(city.troops)

    def _goals(self) -> tuple[CampaignCity, ...]:
        """The cities at which spare troops gather."""
        goals = [
            city
            for city, routes in self._frontier.items()
            if any(r.target.owner == NEUTRAL and not self._is_covered(r.target) for r in routes)
        ]
        if self.front and (self.front.target.held or not goals):
            goals.append(self.front.origin)
        return tuple(goals)

    def _reinforce(self, city: CampaignCity) -> None:
        """A city that lacks a garrison builds one, and takes what its neighbours can spare."""
        lacking = self._need(city) - holding_of((*city.troops, *self._coming(city)))
        if lacking <= 0:
            return
        self.buyer.undefended.add(city)
        attacked = any(column.owner != self.seat and column.troops for column in city.inbound)
        if attacked and city.queue and city.queue[0].item.level:
            city.queue.clear()  # The Yard goes to a defender instead (US-1200).
        for route in city.routes:
            if route.target.owner == self.seat and not route.by_sea and route.target.troops:
                relief = []
                for unit in self._spare(route.target):
                    if lacking > 0 and unit.type.role == "assault":
                        relief.append(unit)
                        lacking -= unit.hits * unit.type.holding
                if relief:
                    self._send(route.back, relief)

    def _need(self, city: CampaignCity, besides: Route | None = None) -> float:
        """The garrison to keep. A column on its way to a city stands between it and us."""
        need = 0.0
        for route in self._frontier.get(city, ()):
            if (other := route.target).held:
                threat = 0 if route is besides else attack_of(other.troops)
                if route.by_sea and not other.ships:
                    threat /= 2
                need = max(need, _LEAST_GUARD, threat * self.settings.guard / PER_MILLE)
        if city.inbound:
            marching = sum([attack_of(c.troops) for c in city.inbound if c.owner != self.seat])
            need = max(need, marching * _MARGIN)
        return need

    def _spare(self, city: CampaignCity, besides: Route | None = None) -> list[Piece]:
        """Those that can leave, fastest first. Those best at defending stay."""
        need, spare, turn = self._need(city, besides), [], self.world.turn
        troops = sorted(city.troops, key=_place_in_garrison) if need else city.troops
        for unit in troops:
            if need > 0 or not unit.type.move or unit.ready > turn:
                need -= unit.hits * unit.type.holding
            else:
                spare.append(unit)
        return sorted(spare, key=lambda unit: -unit.type.pace)

    def _attack_from(self, city: CampaignCity) -> None:
        for route in sorted(self._frontier.get(city, ()), key=lambda route: route.cost):
            target = route.target
            if target.owner == NEUTRAL and self._is_covered(target):
                continue
            if force := self._force_for(route):
                self._send(route, force)
                return

    def _force_for(self, route: Route) -> list[Piece]:
        """Against the enemy all that can be spared, and against neutrals no more than enough."""
        world, city, target = self.world, route.origin, route.target
        troops = [u for u in self._spare(city, route) if u.type.role in ("assault", "gun")]
        if not troops:
            return []
        holding = holding_of(target.troops)
        if target.held:
            relief = [u for c in target.inbound if c.owner == target.owner for u in c.troops]
            turns = route.cost / min(unit.type.pace for unit in troops)
            holding += holding_of(relief) + turns * target.output * self._holding_per_works
        holding += sum(
            defence_of(c.troops)
            for c in city.inbound
            if c.route is route.back and c.owner != self.seat
        )
        odds = self.tactician.odds if target.held else min(self.tactician.odds, _NEUTRAL_ODDS)
        # Those already on the way count, unless these would get there well before them.
        due = route.cost / min(unit.type.pace for unit in troops) + 1
        ahead = [c for c in target.inbound if c.owner == self.seat and c.left / c.pace <= due]
        coming = [unit for column in ahead for unit in column.troops]

        def is_enough(force: list[Piece]) -> bool:
            if not force:
                return False
            starved = self._turns_isolated(route, force)
            if starved > _MOST_ISOLATED_TURNS:
                return False
            left = 1 - lost_after(world.model.attrition, starved) / DESTROYED_PERCENT
            turns = 1 if starved else SIEGE_TURNS
            return left * prospects(world, force + coming, holding, turns) >= odds

        if not is_enough(troops):
            return []
        if route.by_sea and not is_enough(troops := self._boarding(route, troops)):
            return []
        sizes = range(len(troops) if target.held else 1, len(troops) + 1)
        return next(troops[:size] for size in sizes if is_enough(troops[:size]))

    def _turns_isolated(self, route: Route, force: list[Piece]) -> int:
        """Counting one at the walls."""
        short = route.supply_cost - self.world.slack(self.seat, route.origin)[1]
        if short <= 0 or self.world.slack(self.seat, route.target)[1] >= 0:
            return 0
        return 1 if route.by_sea else ceil_div(min(short, route.cost), force[-1].type.pace)

    def _boarding(self, route: Route, troops: list[Piece]) -> list[Piece]:
        """Those for whom there are ships, if the sea is safe. It notes what is lacking."""
        city, target = route.origin, route.target
        ships = self.tactician.ready(city.ships)
        aboard = list(embark(troops, ships))
        self._waiting[city] = sum(unit.type.slots for unit in troops)
        if target.owner != self.seat:
            hostile = [s for c in city.inbound if c.owner != self.seat for s in c.ships]
            escort = defence_of([ship for ship in ships if not ship.type.capacity])
            if aboard and attack_of((*target.ships, *hostile)) > escort * 1.5:
                self.buyer.blockaded.add(city)
                return []
        return aboard

    def _send(self, route: Route, troops: list[Piece]) -> None:
        ships: list[Piece] = []
        if route.by_sea:
            ready = self.tactician.ready(route.origin.ships)
            for unit, ship in embark(troops, ready).items():
                unit.carrier = ship
            escorted = route.target.held
            carriers = [unit.carrier for unit in troops]
            ships = [s for s in ready if s in carriers or (escorted and s.type.role == "warship")]
            self._waiting.pop(route.origin, None)
        self.world.march(route, troops, ships)

    def _way(
        self, city: CampaignCity, goals: tuple[CampaignCity, ...], *, sea: bool = False
    ) -> Route | None:
        """The first route to the nearest goal, through its own cities."""

        def cost(route: Route) -> int | None:
            return (
                route.cost
                if route.origin.owner == self.seat and (route.by_sea or not sea)
                else None
            )

        if (key := (sea, *goals)) not in self._ways:
            self._ways[key] = ways_to(goals, cost)
        return self._ways[key].get(city, (0, None))[1]

    def _forward(self, city: CampaignCity, goals: tuple[CampaignCity, ...]) -> None:
        if (route := self._way(city, goals)) and (spare := self._spare(city)):
            if not route.by_sea:
                for _, troops in groupby(spare, key=lambda unit: unit.type.pace):
                    self._send(route, list(troops))
            elif aboard := self._boarding(route, spare):
                self._send(route, aboard)

    def _count_berths(self) -> None:
        """Ports build transports if those that are idle cannot carry all who wait."""
        short = {port: slots for port in self._waiting if (slots := self._berths_short(port)) > 0}
        others = [city for city in self.world.held[self.seat] if city not in self._waiting]
        idle = sum([ship.type.capacity for city in others for ship in city.ships]) if short else 0
        self.buyer.short_ports, self.buyer.berths_wanted = tuple(short), sum(short.values()) - idle

    def _berths_short(self, port: CampaignCity) -> int:
        coming = [s for column in port.inbound if column.owner == self.seat for s in column.ships]
        return self._waiting[port] - sum(ship.type.capacity for ship in (*port.ships, *coming))

    def _sail(self, city: CampaignCity) -> None:
        """Empty transports go where troops wait, and warships to the front."""
        ships = self.tactician.ready(city.ships)
        transports = [ship for ship in ships if ship.type.capacity]
        if transports and city not in self._waiting:
            short = tuple(p for p in self.buyer.short_ports if self._berths_short(p) > 0)
            if route := self._way(city, short, sea=True):
                self.world.march(route, [], transports[:1])
        warships = [ship for ship in ships if not ship.type.capacity]
        threatened = any(column.owner != self.seat for column in city.inbound)
        if not warships or not self.front or threatened or city in self.buyer.blockaded:
            return
        if route := self._way(city, (self.front.origin,), sea=True):
            self.world.march(route, [], warships)

    def _rebase(self, city: CampaignCity) -> None:
        """Aircraft with nothing to do fly towards the front, and the damaged to where they mend."""
        world, least = self.world, self.world.model.repair_industry
        for plane in self.tactician.ready(city.planes) if self.front else ():
            assert self.front
            hurt = plane.hits < plane.type.hits
            if hurt and city.plant.industry >= least:
                continue
            away, to_front = world.tiles_to(city), world.tiles_to(self.front.target)
            bases = [one for one in world.held[self.seat] if away[one][0] <= plane.type.hop]
            base = min(
                bases,
                key=lambda one: (
                    hurt and one.plant.industry < least,
                    to_front[one][0],
                    away[one][0],
                ),
            )
            if base is not city:
                world.rebase(plane, city, base)


def _place_in_garrison(unit: Piece) -> tuple[bool, bool, float]:
    kind = unit.type
    return kind.move > 0, kind.role == "gun", kind.worth / (kind.hits * kind.holding)


class RandomCommander(Commander):
    """It orders and moves by chance, but fights with the same tactics once it meets the enemy."""

    def order(self, city: CampaignCity) -> None:
        model, industry = self.world.model, city.plant.industry
        items = [unit.item for unit, _, _ in model.menu(city.site, industry)]
        if items := items + model.upgrades[industry : min(industry + 1, model.site.cap)]:
            city.enqueue(self.world.random.choice(items))

    def deploy(self) -> None:
        random = self.world.random
        for city in self.world.held[self.seat]:
            if random.random() < 1 / 4:
                route, ready = random.choice(city.routes), self.tactician.ready(city.troops)
                troops = [unit for unit in ready if unit.type.move and random.random() < 3 / 4]
                if route.by_sea:
                    troops = list(embark(troops, self.tactician.ready(city.ships)))
                if troops:
                    self._send(route, troops)
