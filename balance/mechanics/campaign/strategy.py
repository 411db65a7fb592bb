"""Where a player means to attack, and so where its spare troops gather."""

from balance.design.numbers import ceil_div
from balance.mechanics.campaign.pieces import (
    CampaignCity,
    Piece,
    Route,
    attack_of,
    holding_of,
    ways_to,
)
from balance.mechanics.campaign.world import World

# Neutrals never reinforce, so no player wants better odds than these against them.
NEUTRAL_ODDS = 1.5
MOST_ISOLATED_TURNS = 3
_RETHINK_TURNS = 8
# A new front must be this much better than the old, or the army would only march to and fro.
_STICKINESS = 1.5
# Added to a city's Works and to a route's cost, so that neither alone decides between targets.
_BASE_WORKS, _BASE_COST = 10, 20


def prize(route: Route) -> float:
    """A large, near city is the best to take."""
    return (route.target.size + _BASE_WORKS) / (route.cost + _BASE_COST)


class Strategist:
    """`frontier` has the routes from a player's cities to others'. `front` is the best of them."""

    def __init__(self, world: World, seat: int, odds: float) -> None:
        self.world, self.seat, self.odds = world, seat, odds
        self.front: Route | None = None
        self.frontier: dict[CampaignCity, list[Route]] = {}
        self._captures_seen = -1
        self._ways: dict[tuple[object, ...], dict[CampaignCity, tuple[int, Route | None]]] = {}

    def survey(self) -> None:
        world = self.world
        if self._captures_seen != world.captures:
            self._ways.clear()
            self.frontier = {
                city: routes
                for city in world.held[self.seat]
                if (routes := [route for route in city.routes if route.target.owner != self.seat])
            }
        elif world.turn % _RETHINK_TURNS:
            return
        self._captures_seen = world.captures
        routes = [route for routes in self.frontier.values() for route in routes]
        self.front = max(routes, key=self._priority, default=None)

    def _priority(self, route: Route) -> float:
        """The prize, cut steeply if the troops at hand are too few, so that a deadlock is left."""
        near = [r.target for r in route.origin.routes if r.target.owner == self.seat]
        ours = attack_of((*route.origin.troops, *self.coming(route.origin)))
        ours += attack_of(self.coming(route.target)) + sum(attack_of(c.troops) for c in near) / 2
        readiness = (ours + 10) / (self.odds * holding_of(route.target.troops) + 10)
        priority = prize(route) * min(readiness, 1) ** 3
        if self.world.is_isolated(self.seat, route, 0):
            priority /= _STICKINESS
        return priority * _STICKINESS if route is self.front else priority

    def coming(self, city: CampaignCity) -> list[Piece]:
        """Its troops that are on their way to a city."""
        return [u for column in city.inbound if column.owner == self.seat for u in column.troops]

    def is_open(self, route: Route) -> bool:
        """Whether it leads to a neutral that no sufficient force is marching on yet."""
        city = route.target
        return not city.held and attack_of(self.coming(city)) <= holding_of(city.troops)

    def goals(self) -> tuple[CampaignCity, ...]:
        """The front, and the cities from which troops on foot can reach a neutral in supply."""
        pace = self.world.model.foot_pace
        goals = [
            city
            for city, routes in self.frontier.items()
            if any(
                self.is_open(route) and self.turns_isolated(route, pace) <= MOST_ISOLATED_TURNS
                for route in routes
            )
        ]
        if self.front and (self.front.target.held or not goals):
            goals.append(self.front.origin)
        return tuple(goals)

    def turns_isolated(self, route: Route, pace: int) -> int:
        """On a march along a route, counting one at the walls."""
        short = route.supply_cost - self.world.slack(self.seat, route.origin)[1]
        if short <= 0 or self.world.slack(self.seat, route.target)[1] >= 0:
            return 0
        return 1 if route.by_sea else ceil_div(min(short, route.cost), pace)

    def way(
        self, city: CampaignCity, goals: tuple[CampaignCity, ...], *, by_sea: bool = False
    ) -> Route | None:
        """The first route to the nearest goal, through its own cities."""

        def cost(route: Route) -> int | None:
            is_usable = route.origin.owner == self.seat and (route.by_sea or not by_sea)
            return route.cost if is_usable else None

        if (key := (by_sea, *goals)) not in self._ways:
            self._ways[key] = ways_to(goals, cost)
        return self._ways[key].get(city, (0, None))[1]
