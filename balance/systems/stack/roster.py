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
    _vet_consumption(design)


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


def _vet_consumption(design: Design) -> None:
    """Peel off the units whose parts are all priced; any that remain lead to a loop."""
    waiting = {unit: set(design.values[f"{unit}.consumes"]) for unit in design.units}
    for _ in range(_DEEPEST):
        waiting = {unit: parts for unit, parts in waiting.items() if parts & waiting.keys()}
    if waiting:
        cause = f"what it consumes leads round in a loop, or over {_DEEPEST} deep"
        raise bad_input(f"{next(iter(waiting))}.consumes", cause, "Break the chain.")
