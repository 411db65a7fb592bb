"""What any system's unit has, whatever the system calls it."""

from balance.design.design import Design
from balance.design.errors import Lacking

AIR = "air"


def tier_of(design: Design, unit: str) -> int:
    """The Industry at which a unit unlocks."""
    return int(design[f"{unit}.{design.system.tier_stat}"])


def cost_path(design: Design, unit: str) -> str:
    if design.system.cost_stat is None:
        raise Lacking("In this game a unit's price follows from its stats, so none can be set.")
    return f"{unit}.{design.system.cost_stat}"
