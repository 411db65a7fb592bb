"""What a player orders in each city. It goes by odds, prices and flags, never by a unit's id."""

from collections import Counter
from collections.abc import Callable

from balance.design.numbers import PER_MILLE
from balance.mechanics.campaign.pieces import CampaignCity
from balance.mechanics.campaign.rules import PlayerSettings
from balance.mechanics.campaign.units import OPEN, Role, UnitType
from balance.mechanics.campaign.world import World
from balance.mechanics.production import building
from balance.mechanics.production.items import Item

# A unit that is twice as good a buy is 2 to this power times as likely to be ordered.
_KEENNESS = 4
# However good the other arms are, some of the army must be able to take a city.
_LEAST_ASSAULT_SHARE, _LEAST_ASSAULT_UNITS = 0.3, 3
# With this many turns of its levy in hand, a player does not count Manpower as a cost.
_AMPLE_TURNS = 10
_FIELD_ROLES = ("assault", "gun", "aircraft")


class Buyer:
    """The commander fills in the needs each turn: where troops wait for ships, and so on."""

    def __init__(self, world: World, seat: int, settings: PlayerSettings) -> None:
        self.world, self.seat, self.settings = world, seat, settings
        self.ordered = 0
        self.undefended: set[CampaignCity] = set()
        self.short_ports: tuple[CampaignCity, ...] = ()
        self.berths_wanted = 0
        self.blockaded: set[CampaignCity] = set()

    def choose(self, city: CampaignCity) -> Item | None:
        prices = self._prices(city, city.plant.industry)
        army = self._army()
        need = self._need(city, prices, army)
        if not need and (upgrade := self._upgrade(city, prices)):
            self.ordered = 0
            return upgrade
        buys = need or self._field_buys(city, prices, army)
        if not buys:
            return None
        self.ordered += 1
        return self.world.random.choices(list(buys), list(buys.values()))[0].item

    def _prices(self, city: CampaignCity, industry: int) -> dict[UnitType, float]:
        """Works, with Manpower added at its worth in Works, which rises as it runs short."""
        cities = self.world.held[self.seat]
        levy = max(1, sum([one.recruits for one in cities]))
        promised = sum([order.manpower for one in cities for order in one.queue])
        ample = _AMPLE_TURNS * levy
        shortage = min(1, max(0, 1 - (self.world.manpower[self.seat] - promised) / ample))
        rate = shortage * sum([one.output for one in cities]) / levy
        menu = self.world.model.menu(city.site, industry)
        return {unit: max(1, works + manpower * rate) for unit, works, manpower in menu}

    def _army(self) -> Counter[UnitType]:
        """The units that it has or has ordered."""
        army = Counter([unit.type for unit in self.world.units(self.seat)])
        for city in self.world.held[self.seat]:
            for order in city.queue:
                if not order.item.level:
                    army[self.world.model.types[order.item.id]] += 1
        return army

    def _need(
        self, city: CampaignCity, prices: dict[UnitType, float], army: Counter[UnitType]
    ) -> dict[UnitType, float]:
        """The candidates for whatever cannot wait."""
        if city in self.undefended:
            # A unit that can also march out is worth more than its defence.
            return _weighed(prices, lambda u: u.hits * u.holding + u.worth, "assault", "garrison")
        if self._wants_transport(city, army):
            return _weighed(prices, lambda u: u.capacity * u.move**0.5, "transport")
        if city in self.blockaded:
            return _weighed(prices, lambda unit: unit.worth, "warship")
        return self._air_defence(city, prices, army)

    def _wants_transport(self, city: CampaignCity, army: Counter[UnitType]) -> bool:
        """A port builds its first in good time, and more while the fleet is small for the army."""
        berths = sum(n * unit.capacity for unit, n in army.items() if unit.role == "transport")
        troops = sum(n * unit.slots for unit, n in army.items() if unit.role in ("assault", "gun"))
        if not berths:
            overseas = all(r.by_sea for r in city.routes if r.target.owner != self.seat)
            return city.site.coastal and troops >= (2 if overseas else 4)
        return city in self.short_ports and self.berths_wanted > 0 and berths < troops * 2 / 3

    def _air_defence(
        self, city: CampaignCity, prices: dict[UnitType, float], army: Counter[UnitType]
    ) -> dict[UnitType, float]:
        """Near the front, it spends half as much on interceptors as the enemy has on raiders."""
        world, tables = self.world, self.world.model.tables
        planes = [plane.type for one in world.held[1 - self.seat] for plane in one.planes]
        raiders = [plane for plane in planes if not plane.intercepts]
        cover = sum(count * unit.price for unit, count in army.items() if unit.intercepts)
        if 2 * cover >= sum(plane.price for plane in raiders):
            return {}
        raider, at_front = raiders[0], any(r.target.owner != self.seat for r in city.routes)

        def harm(unit: UnitType) -> float:
            if not unit.intercepts or not (unit.radius or at_front):
                return 0
            odds = tables.duel(unit.id, unit.hits, raider.id, raider.hits, OPEN)
            return unit.hits * odds.dealt / max(odds.taken, 0.1) if odds else 0

        return _weighed(prices, harm, "aircraft", "flak")

    def _upgrade(self, city: CampaignCity, prices: dict[UnitType, float]) -> Item | None:
        """The next level, if its Works and the units that it unlocks repay it soon enough."""
        world, settings, industry = self.world, self.settings, city.plant.industry
        model = world.model
        if industry >= min(settings.top, model.site.cap) or self.ordered < settings.between:
            return None
        item = model.upgrades[industry]
        price = building.prices(model.design, city.site, item, ())[0]
        price = city.plant.rebuild_price(item.level, price, world.turn)
        now, then = (_best_buy(one) for one in (prices, self._prices(city, industry + 1)))
        gain = city.site.output(model.design, industry + 1) * (then / now if now else 1)
        gain -= city.output
        turns_left = model.turns - world.turn - price / max(city.output, 1)
        return item if price <= gain * min(settings.payback, turns_left) else None

    def _field_buys(
        self, city: CampaignCity, prices: dict[UnitType, float], army: Counter[UnitType]
    ) -> dict[UnitType, float]:
        """Each role is as likely as its taste, times how good a buy its best unit is."""
        settings, enemy = self.settings, 1 - self.seat
        assault = [(unit.price * n, n) for unit, n in army.items() if unit.role == "assault"]
        value = sum(unit.price * n for unit, n in army.items() if unit.role in _FIELD_ROLES)
        tastes: dict[Role, int] = {"assault": PER_MILLE}
        if sum(n for _, n in assault) >= _LEAST_ASSAULT_UNITS and (
            sum(price for price, _ in assault) >= _LEAST_ASSAULT_SHARE * value
        ):
            tastes |= {"gun": settings.guns, "aircraft": settings.air}
            ports = self.world.held[self.seat] if city.site.coastal else ()
            if any(r.by_sea and r.target.owner == enemy for port in ports for r in port.routes):
                tastes["warship"] = settings.navy
        buys: dict[UnitType, float] = {}
        for role, taste in tastes.items():
            if taste and (found := _weighed(prices, lambda unit: unit.worth, role)):
                owned = sum(unit.price * n for unit, n in army.items() if unit.role == role)
                # A role falls out of favour once it has more than its taste's share of the army.
                crowding = 1 + (owned * sum(tastes.values()) / max(value, 1) / taste) ** 3
                share = taste / crowding * max(found.values()) / sum(found.values())
                buys |= {unit: weight * share for unit, weight in found.items()}
        return buys


def _weighed(
    prices: dict[UnitType, float], use: Callable[[UnitType], float], *roles: Role
) -> dict[UnitType, float]:
    uses = {unit: use(unit) for unit in prices if unit.role in roles}
    return {unit: (value / prices[unit]) ** _KEENNESS for unit, value in uses.items() if value}


def _best_buy(prices: dict[UnitType, float]) -> float:
    buys = (unit.worth / price for unit, price in prices.items() if unit.role in _FIELD_ROLES)
    return max(buys, default=0)
