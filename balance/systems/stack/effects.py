"""Terrain and supports, in words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from balance.combat.outcome import Stage, Step
from balance.design.design import Design
from balance.design.numbers import plural

_DICE = {
    "strength": "strength",
    "roll": "dice",
    "aaStrength": "anti-air strength",
    "aaRoll": "anti-air dice",
}
_DOING = {"attack": "attacking", "defense": "defending"}
_MOST_NAMES = 16


def effects(design: Design) -> tuple[Stage, ...]:
    supports = (
        _support(design, giver, name)
        for giver in design.tables("supports")
        for name in design.tables(f"supports.{giver}")
        if giver in design.units and design.values[f"supports.{giver}.{name}.number"]
    )
    return Stage("Terrain", tuple(_terrains(design))), Stage("Supports", tuple(supports))


def _names(design: Design, units: Sequence[str]) -> str:
    names = [design.name(unit) for unit in units if f"{unit}.id" in design]
    more = len(names) - _MOST_NAMES
    shown = ", ".join(names[:_MOST_NAMES]) or "none"
    return f"{shown} and {more} more" if more > 0 else shown


def _terrains(design: Design) -> Iterator[Step]:
    alike: dict[tuple[str, str, int], list[str]] = defaultdict(list)
    for path in design.rule_paths:
        match path.split("."):
            case ["terrains", name, role, unit] if design.values[path]:
                alike[name, role, design.values[path]].append(unit)
    for (name, role, bonus), units in sorted(alike.items()):
        paths = tuple(f"terrains.{name}.{role}.{unit}" for unit in units)
        yield Step(f"{name}, {bonus:+} {role}: {_names(design, units)}", None, paths)


def _support(design: Design, giver: str, name: str) -> Step:
    keys = ("to", "faction", "side", "dice", "bonus", "number")
    paths = tuple(f"supports.{giver}.{name}.{key}" for key in keys)
    to, faction, side, dice, bonus, number = (design.values[path] for path in paths)
    who = f"{design.name(giver)}, {' or '.join(map(_DOING.__getitem__, side))},"
    what = f"{bonus:+} {' and '.join(map(_DICE.__getitem__, dice))}"
    many = plural(number, f"{' or '.join(faction)} unit")
    return Step(f"{who} gives {what} to {many}: {_names(design, to)}", None, paths)
