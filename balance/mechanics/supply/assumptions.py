"""The choices that the supply rules leave open, in the words that each result carries."""

from balance.design.design import Design
from balance.design.numbers import plural
from balance.mechanics.supply import values
from balance.mechanics.supply.fill import Ground

_NEIGHBOURS = {
    8: "A tile has eight neighbours: a diagonal step costs the same as a straight one,"
    " and may pass between two blocked tiles.",
    4: "A tile has four neighbours: there are no diagonal steps.",
}
_DEPOTS = (
    "A depot supplies only while it stands on a tile that a city, or a depot so linked, makes"
    " Supplied; Extended is not enough. It then has its whole Reach, however long the chain."
)
_SOURCES = "Every city and depot is yours and at work, and no enemy blocks the way."
ROUTE = (
    "The march takes the route of least movement cost, and of those the one with the fewest"
    " Isolated tiles. It makes no detour to stay in supply."
)
RECOVERY = "A turn that ends in supply restarts the attrition schedule, but heals nothing."


def of_a_map(design: Design, ground: Ground, *, has_depots: bool) -> tuple[str, ...]:
    blocked = [name for name in design.tables("terrain") if f"terrain.{name}.cost" not in design]
    barriers = f", and nothing crosses {' or '.join(blocked)}" if blocked else ""
    return (
        *([_NEIGHBOURS[ground.neighbours]] if 1 < ground.width < len(ground.costs) else []),
        f"A step costs what it takes to enter the tile on foot. There are no water discounts"
        f"{barriers}.",
        f"{_SOURCES} Lettered tiles are {values.open_ground(design)}.",
        *([_DEPOTS] if has_depots else []),
    )


def of_open_ground(design: Design) -> tuple[str, ...]:
    return (
        f"Each radius is measured on a fill along a straight line of {values.open_ground(design)},"
        " with no water discounts. The depot is taken to be linked to a city.",
    )


def of_pace(design: Design, unit: str) -> tuple[str, ...]:
    tiles = plural(design.values[f"{unit}.move"], "tile")
    return (
        f"{design.name(unit)} covers {tiles} of open ground a turn. It pays foot costs in rough"
        " ground, always makes one tile, and saves nothing for the next turn.",
        "It halts on the last tile in supply before it crosses Isolated ground. Every turn that"
        " ends on an Isolated tile counts, the turn of arrival too. Extended costs no strength.",
    )
