"""What any system's unit has, whatever the system calls it."""

from balance.design.design import PRICE, Design
from balance.design.errors import Lacking

AIR = "air"


def tier_of(design: Design, unit: str) -> int:
    """The Industry at which a unit unlocks. In a game without numbered tiers, all are in one."""
    tier = design.get(f"{unit}.{design.system.tier_stat}")
    return tier if isinstance(tier, int) else 1


def cost_path(design: Design, unit: str) -> str:
    if design.system.cost_stat is None or PRICE in design:
        raise Lacking("In this game a unit's price follows from its stats, so none can be set.")
    need_costs(design)
    return f"{unit}.{design.system.cost_stat}"


def need_costs(design: Design) -> None:
    """For any question about value."""
    if not design.has_prices:
        raise Lacking(
            "This question is about value, and this game's units have no cost. Add a Cost column "
            "to the sheet and import it again, or say with --column which is the cost."
        )


def goes_with_carriers(design: Design, unit: str) -> bool:
    """A carrier, or an aircraft in a game that has one. No fight counts their bond."""

    def is_carrier(one: str) -> bool:
        return "carrier" in (design.system_field(one, "flags") or ())

    flies = design.system_field(unit, "domain") == AIR
    return is_carrier(unit) or (flies and any(map(is_carrier, design.units)))


def is_fielded(design: Design, unit: str) -> bool:
    """False for a unit that no player can buy or be given, such as another's damaged form."""
    return "unfielded" not in (design.system_field(unit, "flags") or ())
