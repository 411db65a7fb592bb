"""Where a fight takes place, and who takes part in it."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, NamedTuple

from balance.combat.fight import Fight, Fighter
from balance.combat.outcome import SIDES
from balance.design.design import Design
from balance.design.errors import NoAnswer, TooLarge
from balance.systems.stack.roster import AIR_BATTLE, AMPHIBIOUS, AT_SEA, CONDITIONS, forms
from balance.systems.stack.rules import Role

MOST_TYPES = 60
ROLES: tuple[Role, Role] = ("attack", "defense")

Place = Literal["land", "sea", "air"]


class Group(NamedTuple):
    """Units that fight alike, and how many of them are there as the battle opens."""

    unit: str
    landed: bool
    opening: int = 0


@dataclass(frozen=True)
class Lineup:
    """`sides` has a group for each kind that takes part or may, and `idle` the units that sit out.

    `kinds` gives the group of each unit that takes part, by its place in the fight.
    """

    place: Place
    terrains: tuple[str, ...]
    sides: tuple[tuple[Group, ...], ...]
    kinds: tuple[dict[int, int], ...]
    idle: tuple[str, ...]

    def units(self, side: int) -> list[str]:
        return [group.unit for group in self.sides[side]]

    def counts(self, side: int) -> list[int]:
        return [group.opening for group in self.sides[side]]


def place_of(domains: Collection[str], when: Collection[str]) -> Place:
    if AIR_BATTLE in when:
        return "air"
    return "sea" if "sea" in domains or AT_SEA in when else "land"


def line_up(design: Design, fight: Fight) -> Lineup:
    named = [dict.fromkeys(one.unit for one in fight.side(side)) for side in SIDES]
    if max(map(len, named)) > MOST_TYPES:
        raise TooLarge(f"A side may mix up to {MOST_TYPES} types of unit. Try fewer.")
    domains = {unit: design[f"{unit}.domain"] for side in named for unit in side}
    place = place_of(domains.values(), fight.when)
    idle = tuple(unit for unit, domain in domains.items() if domain not in (place, "air"))
    for party in (*fight.waves, fight.defenders):
        if all(one.unit in idle for one in party):
            why = "only aircraft fight an air battle"
            if place == "sea":
                why = (
                    "a battle with a ship in it is at sea. Ships that bombard are given as support"
                )
            raise NoAnswer(f"{design.name(party[0].unit)} cannot take part: {why}.")
    if place != "land" and (fight.support or fight.keep_land):
        what = "Ships can bombard" if fight.support else "A land unit can be kept in"
        raise NoAnswer(f"{what} only a battle on land.")
    for one in fight.attackers:
        if one.from_sea and not place == domains[one.unit] == "land":
            why = "only land units do, in a battle on land"
            raise NoAnswer(f"{design.name(one.unit)} cannot come from the sea: {why}.")
    everyone = AMPHIBIOUS in fight.when and place == "land"
    landing = [unit for unit in named[0] if everyone and domains[unit] == "land"]
    attackers, own = _groups(design, fight.attackers, len(fight.waves[0]), idle, landing)
    defenders, theirs = _groups(design, fight.defenders, len(fight.defenders), idle, ())
    terrains = tuple(name for name in fight.when if name not in CONDITIONS)
    return Lineup(place, terrains, (attackers, defenders), (own, theirs), idle)


def _groups(
    design: Design,
    fighters: tuple[Fighter, ...],
    first_wave: int,
    idle: Collection[str],
    landing: Collection[str],
) -> tuple[tuple[Group, ...], dict[int, int]]:
    known: dict[tuple[str, bool], int] = {}
    kinds = {
        place: known.setdefault((one.unit, one.from_sea or one.unit in landing), len(known))
        for place, one in enumerate(fighters)
        if one.unit not in idle
    }
    for unit, landed in list(known):
        for form in forms(design, unit):
            known.setdefault((form, landed), len(known))
    opening = Counter(kind for place, kind in kinds.items() if place < first_wave)
    return tuple(Group(*key, opening[kind]) for key, kind in known.items()), kinds


def strength_path(design: Design, unit: str, role: Role, place: Place) -> str:
    """Aircraft may have values of their own at sea and in the air."""
    own = f"{unit}.{place}{role.title()}"
    if place == "air" or (place == "sea" and design.values[own] is not None):
        return own
    return f"{unit}.{role}"


def adjustments(design: Design, lineup: Lineup, group: Group, role: Role) -> dict[str, str]:
    """The paths of what is added to a unit's strength before any support, each with its name."""
    unit = group.unit
    # Terrain adds to `attack` and `defense`, and not to an aircraft's own value at sea.
    plain = strength_path(design, unit, role, lineup.place) == f"{unit}.{role}"
    paths = {f"terrains.{name}.{role}.{unit}": name for name in lineup.terrains if plain}
    if group.landed:
        paths[f"{unit}.marine"] = "landing"
    return {path: says for path, says in paths.items() if lineup.place != "air" and path in design}
