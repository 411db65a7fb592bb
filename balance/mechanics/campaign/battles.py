"""Fighting on the map. Each duel, shelling and strike is one draw from the game's own odds."""

from typing import NamedTuple

from balance.design.numbers import ceil_div
from balance.mechanics.campaign.pieces import NEUTRAL, ArmyColumn, CampaignCity, Piece
from balance.mechanics.campaign.tables import DuelOdds, When
from balance.mechanics.campaign.units import CITY, OPEN, ROUGH
from balance.mechanics.campaign.world import World
from balance.mechanics.production.plant import strike_effect

_UNCREDITED = ("uncredited", "")


class Position(NamedTuple):
    """Units that can be attacked: in `city`, or else in a column on its way there."""

    units: list[Piece]
    when: When
    city: CampaignCity
    column: ArmyColumn | None = None

    def defender(self) -> Piece:
        """The owner puts forward an escort before a transport, and then whoever is strongest."""
        if self.column:
            return max(self.units, key=lambda u: (not u.type.capacity, u.hits * u.type.defence))
        return max(self.units, key=lambda unit: unit.hits * unit.type.holding)


def garrison(city: CampaignCity) -> Position:
    return Position(city.troops, CITY, city)


def ashore(column: ArmyColumn) -> Position:
    return Position(
        column.troops, ROUGH if column.route.rough else OPEN, column.route.target, column
    )


def at_sea(column: ArmyColumn) -> Position:
    return Position(column.ships, OPEN, column.route.target, column)


def _conditions(world: World, unit: Piece, target: Piece, when: When) -> When:
    if target.suppressed_on == world.turn:
        when += ("suppressed",)
    return (*when, "amphibious") if unit.carrier else when


def odds(world: World, unit: Piece, target: Piece, when: When) -> DuelOdds | None:
    when = _conditions(world, unit, target, when)
    return world.model.tables.duel(unit.type.id, unit.hits, target.type.id, target.hits, when)


def attack(world: World, unit: Piece, home: list[Piece], position: Position) -> None:
    """A duel with the position's defender, unless the rules forbid it."""
    target = position.defender()
    if _duel(world, unit, home, target, position):
        unit.ready = world.turn + 1
    if (column := position.column) and not target.hits:
        for cargo in [one for one in column.troops if one.carrier is target]:
            world.harm(cargo, 0, column.troops, ("damage", unit.type.id))
            world.record(cargo.owner, "drowns", position.city, cargo)
        world.disband_if_empty(column)


def _duel(world: World, unit: Piece, home: list[Piece], target: Piece, position: Position) -> bool:
    if (table := odds(world, unit, target, position.when)) is None:
        return False
    own, other = table.endings.draw(world.random)
    if world.log is not None:
        when = ", ".join(_conditions(world, unit, target, position.when))
        detail = f"hits {unit.hits} v {target.hits} to {own} v {other}" + (when and f" ({when})")
        world.record(unit.owner, "attacks", position.city, unit, target, detail=detail)
    unit.mends = world.turn + 2
    # Only players' units get credit, and none for an attacker that was to be used up anyway.
    credited = target.owner != NEUTRAL and "expendable" not in unit.type.flags
    world.harm(unit, own, home, ("damage", target.type.id) if credited else _UNCREDITED)
    world.harm(target, other, position.units, ("damage", unit.type.id))
    return True


def shell(world: World, guns: list[Piece], position: Position) -> None:
    """Each gun fires on the strongest unit, so the fire spreads as that one weakens."""
    for gun in guns[: world.model.frontage]:
        target = position.defender()
        table = world.model.tables.shelling(gun.type.id, target.type.id, target.hits, position.when)
        left, suppressed = table.draw(world.random)
        world.record(gun.owner, "shells", position.city, gun, target)
        world.harm(target, left, position.units, ("damage", gun.type.id))
        gun.ready, gun.mends = world.turn + 1, world.turn + 2
        if suppressed:
            target.suppressed_on = world.turn


def sortie(
    world: World, plane: Piece, base: CampaignCity, tiles: int, position: Position, *, works: bool
) -> None:
    """Out and back, past one interceptor, to attack a position or else the `works` of its city."""
    world.record(plane.owner, "flies", base, plane, detail=str(tiles))
    if found := interceptor(world, plane, position):
        guard, home = found
        guard.intercepted_on = world.turn
        _duel(world, guard, home, plane, Position(base.planes, OPEN, position.city))
        if position.column:
            world.disband_if_empty(position.column)
    if plane.hits and works:
        _strike(world, plane, base, position.city)
    elif plane.hits and position.units:
        attack(world, plane, base.planes, position)
    plane.ready = world.turn + max(1, ceil_div(2 * tiles, plane.type.move))
    plane.mends = max(plane.mends, plane.ready)


def interceptor(world: World, plane: Piece, position: Position) -> tuple[Piece, list[Piece]] | None:
    """An enemy at the position, or based within its radius of it, that can engage an aircraft."""
    ways = world.tiles_to(position.city)
    bases = [(city.planes, ways[city][0]) for city in world.held[1 - plane.owner] if city.planes]
    for home, tiles in ((position.units, 0), *bases):
        for guard in home:
            able = (
                guard.type.intercepts and guard.type.radius >= tiles and guard.owner != plane.owner
            )
            free = able and guard.intercepted_on < world.turn and guard.ready <= world.turn + 1
            if free and odds(world, guard, plane, OPEN):
                return guard, home
    return None


def flak_in(city: CampaignCity) -> tuple[str, ...]:
    return tuple(sorted(unit.type.id for unit in (*city.troops, *city.ships) if unit.type.flak))


def _strike(world: World, plane: Piece, base: CampaignCity, city: CampaignCity) -> None:
    design, kind = world.model.design, plane.type
    hits, left = world.model.tables.raid(kind.id, flak_in(city)).draw(world.random)
    left -= kind.hits - plane.hits
    world.harm(plane, 0 if "expendable" in kind.flags else left, base.planes, _UNCREDITED)
    # Flak fires first, so a striker that it finishes scores nothing.
    effect = strike_effect(design, kind.id, hits) if left > 0 else None
    world.record(plane.owner, "strikes", city, plane, detail=effect or "")
    plane.mends = world.turn + 2
    if effect is None:
        return
    world.tally["damage", kind.id] += city.wreck(design[f"strikeEffects.{effect}.yardLost"])
    if design[f"strikeEffects.{effect}.dropsIndustry"] and city.plant.bomb(world.turn):
        city.queue[:] = [order for order in city.queue if not city.refusal(order.item)]
