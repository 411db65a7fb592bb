"""A player: the garrisons that it keeps, and where its troops, ships and aircraft move."""

from itertools import groupby

from balance.design.numbers import PER_MILLE
from balance.mechanics.campaign.buyer import Buyer
from balance.mechanics.campaign.pieces import (
    CampaignCity,
    Piece,
    Route,
    attack_of,
    defence_of,
    holding_of,
)
from balance.mechanics.campaign.rules import PlayerSettings
from balance.mechanics.campaign.strategy import MOST_ISOLATED_TURNS, NEUTRAL_ODDS, Strategist, prize
from balance.mechanics.campaign.tactics import SIEGE_TURNS, Tactician, assault_odds, embark
from balance.mechanics.campaign.world import World
from balance.mechanics.supply.attrition import DESTROYED_PERCENT, lost_after

# A garrison should outweigh what is marching on it by this much.
_MARGIN = 1.2
_LEAST_GUARD = 0.01


class Commander:
    """Its buyer chooses what to build, its strategist where to go, and its tactician fights."""

    def __init__(self, world: World, seat: int, settings: PlayerSettings) -> None:
        self.world, self.seat, self.settings = world, seat, settings
        self.buyer, self.tactician = Buyer(world, seat, settings), Tactician(world, seat, settings)
        self.strategist = Strategist(world, seat, self.tactician.odds)
        self._waiting: dict[CampaignCity, int] = {}  # the slots of troops that wait for ships
        troops = [one for one in world.model.types.values() if one.role == "assault"]
        # What a city adds to its garrison while we march, if it spends half of its Works on that.
        self._holding_per_works = max(u.hits * u.holding / max(u.price, 1) for u in troops) / 2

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
                tactician.move_column(column)
        self.deploy()

    def deploy(self) -> None:
        self.strategist.survey()
        buyer, cities = self.buyer, self.world.held[self.seat]
        buyer.undefended, buyer.blockaded, self._waiting = set(), set(), {}
        for city in self.strategist.frontier:
            if city.troops:
                self._attack_from(city)
        for city in self.strategist.frontier:
            self._reinforce(city)
        goals = self.strategist.goals()
        for city in cities:
            if city.troops and city not in goals:
                self._forward(city, goals)
        self._count_berths()
        for city in cities:
            if city.ships:
                self._sail(city)
            if city.planes and self.strategist.front:
                self._rebase(city, self.strategist.front.target)

    def _reinforce(self, city: CampaignCity) -> None:
        """A city that lacks a garrison builds one, and takes what its neighbours can spare."""
        lacking = self._need(city) - holding_of((*city.troops, *self.strategist.coming(city)))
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
        for route in self.strategist.frontier.get(city, ()):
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
        for route in sorted(self.strategist.frontier[city], key=prize, reverse=True):
            is_target = route.target.held or self.strategist.is_open(route)
            if is_target and (force := self._force_for(route)):
                self._send(route, force)
                return

    def _force_for(self, route: Route) -> list[Piece]:
        """The fastest troops that are enough: against the enemy, with all that keep their pace."""
        troops = [u for u in self._spare(route.origin, route) if u.type.role in ("assault", "gun")]
        if route.by_sea and troops:
            troops = self._boarding(route, troops) if self._is_enough(route, troops) else []
        for size, last in enumerate(troops, 1):
            ends_pace = size == len(troops) or (
                not route.by_sea and troops[size].type.pace < last.type.pace
            )
            if (ends_pace or not route.target.held) and self._is_enough(route, troops[:size]):
                return troops[:size]
        return []

    def _is_enough(self, route: Route, force: list[Piece]) -> bool:
        """Whether it has the odds that the player wants, over what it will meet when it arrives."""
        world, target, pace = self.world, route.target, force[-1].type.pace
        starved = self.strategist.turns_isolated(route, pace)
        if starved and target.held:
            # Guns fire only the turn after they arrive, and a large garrison takes turns to beat.
            starved += any(unit.type.gun_range for unit in force)
            starved += len(target.troops) // world.model.frontage
        if starved > MOST_ISOLATED_TURNS:
            return False
        turns, holding, odds = route.cost / pace, holding_of(target.troops), self.tactician.odds
        if target.held:
            relief = [u for c in target.inbound if c.owner == target.owner for u in c.troops]
            holding += holding_of(relief) + turns * target.output * self._holding_per_works
        else:
            odds = min(odds, NEUTRAL_ODDS)
        for column in route.origin.inbound:
            if column.route is route.back and column.owner != self.seat:
                holding += defence_of(column.troops)
        # Those already on the way count, unless these would get there well before them.
        ahead = [c for c in target.inbound if c.owner == self.seat and c.left / c.pace <= turns + 1]
        force = force + [unit for column in ahead for unit in column.troops]
        left = 1 - lost_after(world.model.attrition, starved) / DESTROYED_PERCENT
        return left * assault_odds(world, force, holding, 1 if starved else SIEGE_TURNS) >= odds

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

    def _forward(self, city: CampaignCity, goals: tuple[CampaignCity, ...]) -> None:
        if (route := self.strategist.way(city, goals)) and (spare := self._spare(city)):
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
            if route := self.strategist.way(city, short, by_sea=True):
                self.world.march(route, [], transports[:1])
        warships = [ship for ship in ships if not ship.type.capacity]
        threatened = any(column.owner != self.seat for column in city.inbound)
        front = self.strategist.front
        if not warships or not front or threatened or city in self.buyer.blockaded:
            return
        if route := self.strategist.way(city, (front.origin,), by_sea=True):
            self.world.march(route, [], warships)

    def _rebase(self, city: CampaignCity, target: CampaignCity) -> None:
        """Aircraft with nothing to do fly towards the front, and the damaged to where they mend."""
        world, least = self.world, self.world.model.repair_industry
        for plane in self.tactician.ready(city.planes):
            hurt = plane.hits < plane.type.hits
            if hurt and city.plant.industry >= least:
                continue
            away, to_front = world.tiles_to(city), world.tiles_to(target)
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
