"""When a player's units fight: at the walls, on the road, at sea and from the air."""

from collections.abc import Iterator

from balance.design.numbers import PER_MILLE
from balance.mechanics.campaign import battles
from balance.mechanics.campaign.battles import Position, ashore, at_sea, garrison
from balance.mechanics.campaign.pieces import (
    ArmyColumn,
    CampaignCity,
    Piece,
    attack_of,
    defence_of,
    holding_of,
)
from balance.mechanics.campaign.rules import PlayerSettings
from balance.mechanics.campaign.units import OPEN
from balance.mechanics.campaign.world import World

# A player counts on this many turns of shelling. It leaves at least this share of a defence, and
# suppression this share of that.
SIEGE_TURNS, _UNSHELLED, _SUPPRESSED = 3, 0.3, 0.75
# Turns that a column waits in the face of the enemy.
_PATIENCE = 8
# The odds at which troops attack when starving, and at which they do not wait for their guns.
_DESPERATE, _OVERWHELMING = 0.7, 2.5
_FIT_TO_FLY = 0.6


def assault_odds(
    world: World, units: list[Piece], holding: float, turns: int = SIEGE_TURNS
) -> float:
    """A force's strength over a garrison's, once its guns have fired for some turns."""
    guns = sorted([unit.type.shelling for unit in units if unit.type.shelling], reverse=True)
    if guns and turns:
        fire = sum(guns[: world.model.frontage]) * turns
        holding = max(holding - fire, holding * _UNSHELLED) * _SUPPRESSED
    return attack_of([u for u in units if u.type.role == "assault"]) / max(holding, 1e-9)


def embark(troops: list[Piece], ships: list[Piece]) -> dict[Piece, Piece]:
    """A carrier for as many of the troops as fit, in the order given."""
    room = {ship: ship.type.capacity for ship in ships if ship.type.role == "transport"}
    berths = {}
    for unit in troops if room else ():
        for ship, free in room.items():
            if unit.type.slots <= free and unit.type.id in ship.type.carries:
                room[ship] -= unit.type.slots
                berths[unit] = ship
                break
    return berths


class Tactician:
    def __init__(self, world: World, seat: int, settings: PlayerSettings) -> None:
        self.world, self.seat, self.odds = world, seat, settings.odds / PER_MILLE

    def ready(self, units: list[Piece]) -> list[Piece]:
        return [unit for unit in units if unit.ready <= self.world.turn]

    def guns(self, units: list[Piece], tiles: float = 0) -> list[Piece]:
        guns = [u for u in units if u.type.gun_range and u.type.gun_range >= tiles]
        return sorted(self.ready(guns), key=lambda unit: -unit.type.shelling)

    def strength(self, position: Position) -> float:
        """What defends a position, with those who are suppressed counting for less."""
        turn, in_city = self.world.turn, position.column is None
        return sum(
            unit.hits
            * (unit.type.holding if in_city else unit.type.defence)
            * (_SUPPRESSED if in_city and unit.suppressed_on == turn else 1)
            for unit in position.units
        )

    def attack_with(self, units: list[Piece], home: list[Piece], position: Position) -> None:
        """Attack with the strongest first, as far as the frontage allows."""
        units = sorted(units, key=lambda unit: -unit.hits * unit.type.attack)
        for unit in units[: self.world.model.frontage]:
            if position.units:
                battles.attack(self.world, unit, home, position)

    def move_column(self, column: ArmyColumn) -> None:
        """A column's turn."""
        world, city = self.world, column.route.target
        world.advance(column)
        if column.ships:
            for other in [*column.route.origin.inbound, *city.inbound]:
                if other.owner != self.seat and other.ships:
                    self._escort(column, other)
        if not column.troops and not column.ships:
            world.disband_if_empty(column)
        elif (ahead := world.blocker(column)) and ahead.left + column.left == column.route.cost:
            self._meet(column, ahead)
        elif not column.left and city.owner != self.seat:
            self._besiege(column)

    def _escort(self, column: ArmyColumn, other: ArmyColumn) -> None:
        if other.route is column.route:
            apart = abs(other.left - column.left)
        elif other.route is column.route.back:
            apart = abs(other.left + column.left - column.route.cost)
        else:
            return
        self._raid(column.ships, other, apart)

    def _raid(self, home: list[Piece], convoy: ArmyColumn, apart: int) -> None:
        """Warships attack a convoy if they can get through its escort, or to save a port."""
        ships = [u for u in self.ready(home) if u.type.attack and u.type.pace >= apart]
        escort = defence_of([ship for ship in convoy.ships if not ship.type.capacity])
        laden = convoy.afloat and convoy.troops
        if ships and attack_of(ships) >= escort * (0.7 if laden else 1):
            self.attack_with(ships, home, at_sea(convoy))

    def _meet(self, column: ArmyColumn, other: ArmyColumn) -> None:
        position, column.halted = ashore(other), column.halted + 1
        battles.shell(self.world, self.guns(column.troops), position)
        troops = [unit for unit in self.ready(column.troops) if unit.type.attack]
        if attack_of(troops) >= self.strength(position):
            self.attack_with(troops, column.troops, position)
            self.world.disband_if_empty(column)
        elif attack_of(other.troops) > defence_of(column.troops) or column.halted > 2:
            self._withdraw(column)

    def _besiege(self, column: ArmyColumn) -> None:
        world, city = self.world, column.route.target
        position, column.halted = garrison(city), column.halted + 1
        before = holding_of(city.troops)
        if city.troops:
            battles.shell(world, self.guns([*column.troops, *column.ships]), position)
        if column.afloat and column.troops:
            if all(u.carrier and "assaultLanding" in u.carrier.type.flags for u in column.troops):
                self._assault(column, before)
            if city.owner != self.seat and column.troops:
                world.land(column)
        elif not self._assault(column, before) and self._is_hopeless(column):
            self._withdraw(column)

    def _assault(self, column: ArmyColumn, before_shells: float) -> bool:
        """It waits while its guns are still doing good, unless the troops are starving."""
        world, city = self.world, column.route.target
        troops = [unit for unit in self.ready(column.troops) if unit.type.role == "assault"]
        if not troops:
            return False
        position = garrison(city)
        if city.troops:
            there = [c for c in city.inbound if c.owner == self.seat and not c.left]
            ratio = sum(attack_of(c.troops) for c in there) / self.strength(position)
            softening = holding_of(city.troops) < before_shells or any(
                unit.type.gun_range and column.halted <= SIEGE_TURNS for unit in column.troops
            )
            wanted = _OVERWHELMING if softening else 1
            if starved := max(unit.isolated_turns for unit in troops):
                wanted = _DESPERATE**starved  # The way back is as long, and kills more.
            if ratio < wanted:
                return False
            if city.held:
                world.tally["assaults", ""] += 1
                if any(unit.suppressed_on == world.turn for unit in city.troops):
                    world.tally["prepared", ""] += 1
            self.attack_with(troops, column.troops, position)
        if not city.troops and (taker := next((unit for unit in troops if unit.hits), None)):
            world.capture(column, taker)
        world.disband_if_empty(column)
        return True

    def _is_hopeless(self, column: ArmyColumn) -> bool:
        city = column.route.target
        coming = [u for c in city.inbound if c.owner == self.seat for u in (*c.troops, *c.ships)]
        if column.halted > _PATIENCE or any(unit.isolated_turns for unit in column.troops):
            return True
        return assault_odds(self.world, coming, holding_of(city.troops)) < 0.8

    def _withdraw(self, column: ArmyColumn) -> None:
        route = column.route
        if route.origin.owner != self.seat:
            return
        if route.by_sea:
            berths = embark(column.troops, column.ships)
            if len(berths) < len(column.troops):
                return
            for unit, ship in berths.items():
                unit.carrier = ship
        self.world.turn_back(column)

    def defend(self, city: CampaignCity) -> None:
        """A city's ships, guns and troops strike at any column that is within their reach."""
        for column in [one for one in city.inbound if one.owner != self.seat]:
            if column.ships and city.ships:
                self._raid(city.ships, column, column.left)
            if column.troops and not column.afloat:
                position, route = ashore(column), column.route
                tiles = route.tiles * column.left / route.cost
                battles.shell(self.world, self.guns([*city.troops, *city.ships], tiles), position)
                ready = self.ready(city.troops)
                troops = [u for u in ready if u.type.attack and u.type.pace >= column.left]
                # Behind walls they are safer, unless guns are about to wear them down.
                has_guns = any(unit.type.gun_range for unit in column.troops)
                if attack_of(troops) >= self.strength(position) * (1 if has_guns else 1.5):
                    self.attack_with(troops, city.troops, position)

    def fly(self, base: CampaignCity) -> None:
        """Each fit aircraft makes the sortie that promises the most Works of harm, if any does."""
        for plane in self.ready(base.planes):
            mends = base.plant.industry >= self.world.model.repair_industry
            if plane.type.role != "aircraft" or (
                mends and plane.hits < _FIT_TO_FLY * plane.type.hits
            ):
                continue
            best = max(self._sorties(plane, base), key=lambda one: one[0], default=None)
            if best and best[0] > 0:
                _, tiles, position, works = best
                battles.sortie(self.world, plane, base, tiles, position, works=works)

    def _sorties(
        self, plane: Piece, base: CampaignCity
    ) -> Iterator[tuple[float, int, Position, bool]]:
        world, kind = self.world, plane.type
        for city, (tiles, _) in world.tiles_to(base).items():
            if tiles > kind.radius:
                return
            for column in city.inbound:
                out = tiles + column.route.tiles * column.left // column.route.cost
                if column.owner != self.seat and out <= kind.radius:
                    position = at_sea(column) if column.afloat else ashore(column)
                    yield self._gain(plane, position, 2), out, position, False
            if city.owner == self.seat:
                continue
            besieged = any(column.owner == self.seat for column in city.inbound)
            if city.troops and (besieged or city.held):
                yield (
                    self._gain(plane, garrison(city), 2 if besieged else 1),
                    tiles,
                    garrison(city),
                    False,
                )
            if city.held and kind.strikes_works and world.model.strikes:
                yield self._works_gain(plane, city), tiles, garrison(city), True

    def _gain(self, plane: Piece, position: Position, urgency: int) -> float:
        """Harm counts for more where a battle is at hand. Hits that will mend count for half."""
        target = position.defender()
        if (odds := battles.odds(self.world, plane, target, position.when)) is None:
            return 0
        gain = urgency * odds.dealt * target.type.price / target.type.hits
        if "expendable" in plane.type.flags:
            return gain - plane.type.price / 4
        return gain - odds.taken * plane.type.price / plane.hits / 2 - self._risk(plane, position)

    def _works_gain(self, plane: Piece, city: CampaignCity) -> float:
        model, kind = self.world.model, plane.type
        raid = model.tables.raid(kind.id, battles.flak_in(city))
        yard, drop = model.strike_harm(kind.id, raid)
        level = model.design.get(f"ladder.{model.upgrades[city.plant.industry - 1].id}.price") or 0
        loss = (kind.hits - raid.mean(1)) * kind.price / plane.hits / 2
        return yard * city.yard + drop * level / 2 - loss - self._risk(plane, garrison(city))

    def _risk(self, plane: Piece, position: Position) -> float:
        """The Works that an interception would cost it, less those that it would cost the enemy."""
        if not (found := battles.interceptor(self.world, plane, position)):
            return 0
        guard = found[0]
        odds = battles.odds(self.world, guard, plane, OPEN)
        assert odds
        return (
            odds.dealt * plane.type.price / plane.hits - odds.taken * guard.type.price / guard.hits
        )
