"""Who meets whom: the units on offer at each Industry level, in each theatre."""

from collections.abc import Sequence

from balance.analysis.metagame.equal_budgets import EqualBudgets
from balance.combat.units import AIR, tier_of
from balance.design.design import Design, as_id
from balance.design.errors import bad_input, quote, unknown

EVERYWHERE = "all"


def levels(design: Design, only: int | None = None) -> tuple[int | None, ...]:
    """A game with no ladder has one level, None, unless one of its units' tiers is asked for."""
    count = len(design.tables("ladder"))
    if only is None:
        return tuple(range(1, count + 1)) or (None,)
    count = count or max(tier_of(design, unit) for unit in design.units)
    if type(only) is not int or not 1 <= only <= count:
        advice = f"Use 1 to {count}." if count > 1 else "It has no tiers, so leave this out."
        raise bad_input("industry", f"this game has no level {quote(only)}", advice)
    return (only,)


def theatres(design: Design, only: str | None = None) -> tuple[str, ...]:
    """Aircraft hold no ground, so they join the other theatres and have none of their own."""
    domains = dict.fromkeys(design.system_field(unit, "domain") for unit in design.units)
    names = tuple(str(name) for name in domains if name and name != AIR) or (EVERYWHERE,)
    if only is None:
        return names
    if chosen := tuple(name for name in names if as_id(name) == as_id(str(only))):
        return chosen
    if as_id(str(only)) == AIR:
        advice = f"Choose from: {', '.join(names)}."
        raise bad_input("theatre", "aircraft fight in the other theatres", advice)
    raise unknown("theatre", str(only), names, "theatre")


def conditions(design: Design, theatre: str, when: tuple[str, ...]) -> tuple[str, ...]:
    """Aircraft that meet each other must do so in the theatre that they are contesting."""
    own = f"at_{theatre}"
    return (*when, own) if own in design.system.conditions(design) and own not in when else when


def on_offer(design: Design, industry: int | None, theatre: str = EVERYWHERE) -> list[str]:
    """The units that have a price, are unlocked, and can be in a theatre."""
    return [
        unit
        for unit in design.units
        if (theatre == EVERYWHERE or design.get(f"{unit}.domain") in (theatre, AIR))
        and design.system.price(design, unit)
        and (industry is None or tier_of(design, unit) <= industry)
    ]


def line_up(
    arena: EqualBudgets, offered: Sequence[str], theatre: str
) -> tuple[list[str], list[str]]:
    """A theatre's contenders, and the units that could be there but have nothing to attack.

    Aircraft join only if they can attack its own units, or they would top it without contesting it.
    """
    domains = {unit: arena.design.get(f"{unit}.domain") for unit in offered}
    own = [unit for unit in offered if theatre in (domains[unit], EVERYWHERE)]
    aircraft = [unit for unit in offered if domains[unit] == AIR and unit not in own]

    def attacking(units: Sequence[str], targets: Sequence[str]) -> list[str]:
        return [unit for unit in units if any(arena.can_attack(unit, one) for one in targets)]

    present = [*own, *attacking(aircraft, own)]
    # An army that never has to attack would win on defence alone, and take nothing.
    armed = attacking(present, present)
    return armed, [unit for unit in (*own, *aircraft) if unit not in armed]
