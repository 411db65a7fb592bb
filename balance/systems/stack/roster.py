"""What follows from the roster alone: prices, and whether every name in it is a unit."""

from collections.abc import Iterator
from fractions import Fraction

from balance.design.design import Design
from balance.design.errors import bad_input
from balance.design.numbers import Number
from balance.systems.stack.units import NAMING

AMPHIBIOUS, AT_SEA, AIR_BATTLE = "amphibious", "at_sea", "air_battle"
CONDITIONS = {
    AMPHIBIOUS: "The attacking land units come from the sea",
    AT_SEA: "The battle is at sea, though it has no ship in it",
    AIR_BATTLE: "Aircraft fight each other alone, with their air values",
}
_DEEPEST = 100


def price(design: Design, unit: str) -> Number:
    """Its share of one purchase, and the price of all that building it uses up."""
    known: dict[str, Fraction] = {}

    def of(one: str) -> Fraction:
        if one not in known:
            used = (of(part) for part in design[f"{one}.consumes"] if f"{part}.id" in design)
            known[one] = sum(used, Fraction(design[f"{one}.cost"], design[f"{one}.batch"]))
        return known[one]

    value = of(unit)
    return value.numerator if value.denominator == 1 else value


def vet(design: Design) -> None:
    faults = design.unknown_units(_mentions(design))
    for name in CONDITIONS.keys() & design.tables("terrains"):
        with faults.at(f"terrains.{name}"):
            raise bad_input("", "every stack game has a condition of this name", "Rename it.")
    faults.raise_any()
    _vet_chains(design, "consumes", "consumes")
    _vet_chains(design, "changesInto", "changes into")


def over_the_die(design: Design) -> tuple[str, ...]:
    """Strengths that always hit, on a die that nobody has vouched for."""
    sides = design.values["combat.sides"]
    if design.source("combat.sides").provenance != "assumed":
        return ()
    paths = (f"{unit}.{stat}" for unit in design.units for stat in ("attack", "defense"))
    most = max(paths, key=design.values.__getitem__)
    if design.values[most] <= sides:
        return ()
    return (
        f"{most} is {design.values[most]}, but the die is assumed to have {sides} sides, so every "
        f"strength of {sides} or more always hits. Set combat.sides in rules.toml to your die's.",
    )


def forms(design: Design, unit: str) -> list[str]:
    """All that a unit can become as it is damaged."""
    found = [unit]
    for one in found:
        if design.values[f"{one}.changesInto"]:
            later = (form for form in design[f"{one}.changesInto"] if f"{form}.id" in design)
            found += [form for form in dict.fromkeys(later) if form not in found]
    return found[1:]


def _mentions(design: Design) -> Iterator[tuple[str, str]]:
    for unit in design.units:
        for path in (f"{unit}.{field}" for field in NAMING):
            yield from ((path, other) for other in design.values[path] or ())
    for path in design.rule_paths:
        match path.split("."):
            case ["terrains", _, _, unit]:
                yield path, unit
            case ["supports", giver, _, "to"]:
                yield f"supports.{giver}", giver
                yield from ((path, unit) for unit in design.values[path])


def _vet_chains(design: Design, field: str, verb: str) -> None:
    """Peel off the units that name no waiting unit; any that remain lead to a loop."""
    waiting = {unit: set(design.values[f"{unit}.{field}"]) for unit in design.units}
    if field == "changesInto":
        # A unit's own id stands for no change.
        waiting = {unit: named - {unit} for unit, named in waiting.items()}
    for _ in range(_DEEPEST):
        waiting = {unit: named for unit, named in waiting.items() if named & waiting.keys()}
    if waiting:
        cause = f"what it {verb} leads round in a loop, or over {_DEEPEST} deep"
        raise bad_input(f"{next(iter(waiting))}.{field}", cause, "Break the chain.")
