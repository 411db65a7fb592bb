"""The Industry ladder: what a city produces at each level (US-810 to US-880)."""

from balance.combat.units import cost_path, tier_of
from balance.design.design import Design
from balance.design.errors import Lacking, NoAnswer
from balance.design.numbers import ceil_div, scale


def levels(design: Design) -> tuple[str, ...]:
    """The levels' names, lowest first."""
    if names := design.tables("ladder"):
        return names
    raise Lacking("This game has no Industry ladder: its rules lack [ladder].")


def level(design: Design, industry: int) -> str:
    names = levels(design)
    if not 1 <= industry <= len(names):
        raise Lacking(f"This game's ladder has no Industry {industry}.")
    return names[industry - 1]


def base_works(design: Design, city: str | None = None) -> int:
    """A city class's Works a turn before the multiplier; by default the reference city's."""
    return int(design[f"cities.{city or design['economy.referenceCity']}.works"])


def flat_works(design: Design, industry: int) -> int:
    """The Works a turn that a level adds, whatever the city's class."""
    return int(design.get(f"ladder.{level(design, industry)}.flat") or 0)


def output(design: Design, industry: int, city: str | None = None) -> int:
    """Works a turn at full Integration (US-840)."""
    multiplier = design[f"ladder.{level(design, industry)}.multiplier"]
    return scale(base_works(design, city), multiplier) + flat_works(design, industry)


def turns_to_build(design: Design, price: int, industry: int) -> int:
    """Whole turns that the reference city takes to pay a price."""
    if works := output(design, industry):
        return ceil_div(price, works)
    raise NoAnswer(f"The reference city produces nothing at Industry {industry}.")


def build_turns(design: Design, unit: str) -> int:
    """Turns to build a unit at the level that unlocks it (US-1740)."""
    return turns_to_build(design, design[cost_path(design, unit)], tier_of(design, unit))
