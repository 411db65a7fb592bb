"""Where a fight takes place, and who takes part in it."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from balance.combat.fight import Fight
from balance.combat.outcome import SIDES
from balance.design.design import Design
from balance.design.errors import NoAnswer, TooLarge
from balance.systems.stack.roster import AIR_BATTLE, AMPHIBIOUS, AT_SEA, CONDITIONS
from balance.systems.stack.rules import Role

MOST_TYPES = 60
ROLES: tuple[Role, Role] = ("attack", "defense")

Place = Literal["land", "sea", "air"]


@dataclass(frozen=True)
class Lineup:
    """`sides` counts each side's units that take part, and `idle` names those that sit out."""

    place: Place
    terrains: tuple[str, ...]
    landing: bool
    sides: tuple[Counter[str], Counter[str]]
    idle: tuple[str, ...]


def place_of(domains: Collection[str], when: Collection[str]) -> Place:
    if AIR_BATTLE in when:
        return "air"
    return "sea" if "sea" in domains or AT_SEA in when else "land"


def line_up(design: Design, fight: Fight) -> Lineup:
    named = [Counter(one.unit for one in fight.side(side)) for side in SIDES]
    if max(map(len, named)) > MOST_TYPES:
        raise TooLarge(f"A side may mix up to {MOST_TYPES} types of unit. Try fewer.")
    domains = {unit: design[f"{unit}.domain"] for side in named for unit in side}
    place = place_of(domains.values(), fight.when)
    idle = tuple(unit for unit, domain in domains.items() if domain not in (place, "air"))
    attackers, defenders = (
        Counter({unit: count for unit, count in side.items() if unit not in idle}) for side in named
    )
    for side, taking_part in zip(named, (attackers, defenders), strict=True):
        if not taking_part:
            why = "only aircraft fight an air battle"
            if place == "sea":
                why = (
                    "a battle with a ship in it is at sea. Ships that bombard are given as support"
                )
            raise NoAnswer(f"{design.name(next(iter(side)))} cannot take part: {why}.")
    if fight.support and place != "land":
        raise NoAnswer("Ships can bombard only a battle on land.")
    terrains = tuple(name for name in fight.when if name not in CONDITIONS)
    landing = AMPHIBIOUS in fight.when and place == "land"
    return Lineup(place, terrains, landing, (attackers, defenders), idle)


def strength_path(design: Design, unit: str, role: Role, place: Place) -> str:
    """Aircraft may have values of their own at sea and in the air."""
    own = f"{unit}.{place}{role.title()}"
    if place == "air" or (place == "sea" and design.values[own] is not None):
        return own
    return f"{unit}.{role}"


def adjustments(design: Design, lineup: Lineup, unit: str, role: Role) -> dict[str, str]:
    """The paths of what is added to a unit's strength before any support, each with its name."""
    # Terrain adds to `attack` and `defense`, and not to an aircraft's own value at sea.
    plain = strength_path(design, unit, role, lineup.place) == f"{unit}.{role}"
    paths = {f"terrains.{name}.{role}.{unit}": name for name in lineup.terrains if plain}
    if lineup.landing and role == "attack" and design[f"{unit}.domain"] == "land":
        paths[f"{unit}.marine"] = "landing"
    return {path: says for path, says in paths.items() if lineup.place != "air" and path in design}
