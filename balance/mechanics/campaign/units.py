"""What each unit can do in a campaign, and what the odds say that it is worth there."""

from dataclasses import dataclass
from typing import Literal

from balance.combat.units import tier_of
from balance.design.design import Design
from balance.design.errors import Lacking
from balance.mechanics.campaign.tables import FightTables, When
from balance.mechanics.production import endurance, loading
from balance.mechanics.production.items import Item

OPEN: When = ()
ROUGH: When = ("rough",)
CITY: When = ("city", "entrenched")

# A unit of no role does its work by rules that the campaign leaves out.
Role = Literal["assault", "gun", "garrison", "transport", "warship", "aircraft", "flak", ""]

# How often a player expects a unit to fire, if firing does not use it up.
_SHELLINGS, _SORTIES = 4, 6
# Troops twice as fast are worth 2 to this power as much.
_HASTE = 0.3
_MOST_EXCHANGE = 20.0


@dataclass(eq=False, slots=True)
class UnitType:
    """`pace` is the movement cost that it spends in a turn.

    `attack`, `defence` and `holding` (defence in a city) are for one hit, and are on one scale
    for land and another for sea: a fight is even when both sides' totals are equal. `shelling` is
    the holding that it removes in a turn. `worth` is on the land scale, whatever the role.
    """

    id: str
    item: Item
    domain: str
    role: Role
    tier: int
    price: int
    hits: int
    move: int
    pace: int
    flags: frozenset[str]
    slots: int
    capacity: int
    carries: frozenset[str]
    gun_range: int
    radius: int
    hop: int
    flak: int
    intercepts: bool
    strikes_works: bool
    attack: float = 0.0
    defence: float = 0.0
    holding: float = 0.0
    shelling: float = 0.0
    worth: float = 0.0


def unit_types(design: Design, tables: FightTables) -> dict[str, UnitType]:
    types = {unit: _read(design, unit) for unit in design.units}
    soldier, boat = (_yardstick(types, role) for role in ("assault", "warship"))
    if soldier is None:
        raise Lacking("No unit in this roster can march to a city and capture it.")
    for yardstick in filter(None, (soldier, boat)):
        for one in types.values():
            if one.domain == yardstick.domain:
                _rate(tables, one, yardstick)
    for one in types.values():
        if one.gun_range:
            left = tables.shelling(one.id, soldier.id, soldier.hits, CITY).mean(0)
            one.shelling = (soldier.hits - left) * soldier.holding
        one.worth = _worth(tables, one, soldier, boat)
    return types


def _read(design: Design, unit: str) -> UnitType:
    def stat(name: str) -> int:
        return int(design[f"{unit}.{name}"])

    flags = frozenset(design[f"{unit}.flags"])
    move = 0 if "garrisonOnly" in flags else stat("move")
    cargoes = design.units if stat("capacity") else ()
    return UnitType(
        id=unit,
        item=Item(unit),
        domain=design[f"{unit}.domain"],
        role=_role(design, unit, flags, move),
        tier=tier_of(design, unit),
        price=int(design.system.price(design, unit)),
        hits=stat("hits"),
        move=move,
        pace=move * design["supply.openGroundStep"],
        flags=flags,
        slots=stat("slots"),
        capacity=stat("capacity"),
        carries=frozenset(one for one in cargoes if loading.fits(design, unit, one)),
        gun_range=0 if "reactiveOnly" in flags else stat("bombardRange"),
        radius=endurance.radius(design, unit) or 0,
        hop=endurance.one_way(design, unit) or 0,
        flak=stat("flak"),
        intercepts=bool(stat("atkAir")) and ("intercept" in flags or stat("interceptZone") > 0),
        strikes_works=all(map(stat, ("cityStrike", "strikeRun", "atkLand"))),
    )


def _role(design: Design, unit: str, flags: frozenset[str], move: int) -> Role:
    def has(stat: str) -> bool:
        return bool(design[f"{unit}.{stat}"])

    attacks = move > 0 and "reactiveOnly" not in flags
    if flags & {"administrator", "supplySource", "airbase", "airdrop"}:
        return ""
    if design[f"{unit}.domain"] == "air":
        armed = any(map(has, ("atkLand", "atkSea", "atkAir")))
        return "aircraft" if attacks and armed and has("endurance") else ""
    if design[f"{unit}.domain"] == "sea":
        if move and has("capacity") and "land" in design[f"{unit}.carryDomains"]:
            return "transport"
        return "warship" if attacks and has("atkSea") else ""
    if attacks and "capture" in flags and has("atkLand"):
        return "assault"
    if attacks and has("bombardShots"):
        return "gun"
    return "flak" if has("interceptZone") else "garrison"


def _yardstick(types: dict[str, UnitType], role: Role) -> UnitType | None:
    """The sturdiest of the first units in a role. The rest are rated by fighting it."""
    able = [one for one in types.values() if one.role == role]
    return min(able, key=lambda one: (one.tier, -one.hits), default=None)


def _exchange(tables: FightTables, unit: UnitType, target: UnitType, when: When) -> float:
    """The hits that an attacker deals for each one that it takes."""
    odds = tables.duel(unit.id, unit.hits, target.id, target.hits, when)
    ratio = odds.dealt / max(odds.taken, 1e-9) if odds else 0.0
    return min(max(ratio, 1 / _MOST_EXCHANGE), _MOST_EXCHANGE)


def _rate(tables: FightTables, one: UnitType, yardstick: UnitType) -> None:
    if one.role in ("assault", "warship"):
        one.attack = _exchange(tables, one, yardstick, OPEN)
    scale = _exchange(tables, yardstick, yardstick, OPEN)
    one.defence = scale / _exchange(tables, yardstick, one, OPEN)
    one.holding = scale / _exchange(tables, yardstick, one, CITY)


def _worth(tables: FightTables, one: UnitType, soldier: UnitType, boat: UnitType | None) -> float:
    haste: float = (one.move / soldier.move) ** _HASTE
    match one.role:
        case "assault":
            return one.hits * one.attack * haste
        case "gun":
            return one.shelling * _SHELLINGS * haste
        case "aircraft":
            odds = tables.duel(one.id, one.hits, soldier.id, soldier.hits, CITY)
            if odds is None:
                return 0.0
            # Repair between sorties lets it take its hits about twice over.
            lives = 1 if "expendable" in one.flags else 2 * one.hits / max(odds.taken, 1e-9)
            return odds.dealt * soldier.holding * min(lives, _SORTIES)
        case "warship" if boat:
            # The first warship is taken to be as good a buy as the first soldier.
            power = one.hits * (one.attack + one.defence) / boat.hits / (boat.attack + boat.defence)
            return power * soldier.hits * soldier.attack * boat.price / max(soldier.price, 1)
    return 0.0
