"""What claims can ask about supply: `[reach.NAME]` and `[map.NAME]` tables, and three functions."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from pydantic import Field

from balance.claims.words import ClaimWords, SubjectKind
from balance.combat.system import Quantity
from balance.design.design import Design
from balance.design.errors import at, bad_input, whole
from balance.design.schema import Record
from balance.mechanics.supply import reach, values
from balance.mechanics.supply.attrition import Walk, lost_after
from balance.mechanics.supply.march import March, march
from balance.mechanics.supply.rules import MOST_DISTANCE_TILES
from balance.mechanics.supply.typed_map import read_map
from balance.mechanics.supply.zones import SupplyMap, supply_map

_MOST_DEPOTS = 100


class ReachTable(Record):
    """One source on even ground, and a march of `distance` tiles straight out from it."""

    source: str
    railhead: bool = False
    terrain: str | None = None
    reading: Literal["tiles", "cost"] | None = None
    distance: int | None = Field(default=None, ge=1, le=MOST_DISTANCE_TILES)
    unit: str | None = None


class MapTable(Record):
    terrain: str
    reading: Literal["tiles", "cost"] | None = None
    unit: str | None = None


@dataclass(frozen=True)
class _Outward:
    table: ReachTable
    line: reach.Line


def _prepare_reach(design: Design, table: ReachTable) -> _Outward:
    sources = (*values.city_classes(design), values.DEPOT_SOURCE)
    source = values.choice("source", table.source, sources)
    if table.railhead and source == values.DEPOT_SOURCE:
        raise bad_input("railhead", "only a city can have one", "Leave it out.")
    terrain = None
    if table.terrain is not None:
        terrain = values.choice("terrain", table.terrain, design.tables("terrain"))
    if table.unit is not None:
        design.unit(table.unit)
    reading = values.chosen_reading(design, table.reading)
    line = reach.line(design, source, reading, railhead=table.railhead, terrain=terrain)
    return _Outward(table, line)


def _prepare_map(design: Design, table: MapTable) -> MapTable:
    with at("terrain"):
        read_map(table.terrain, values.legend(design))
    if table.unit is not None:
        design.unit(table.unit)
    return table


def _walk_out(design: Design, outward: _Outward) -> Walk:
    table = outward.table
    if table.distance is None:
        raise bad_input("", "this reach table has no distance to march", "Add distance = 14.")
    return reach.march_along(
        design, outward.line, table.distance, values.marcher(design, table.unit)
    )


def _march(design: Design, table: MapTable) -> March:
    return march(design, table.terrain, unit=table.unit, reading=table.reading)


def _zones(design: Design, table: MapTable) -> SupplyMap:
    return supply_map(design, table.terrain, reading=table.reading)


def _of(
    find: Callable[[Design, Any], Any], says: str, ask: Callable[..., Any], *arguments: str
) -> Quantity:
    return Quantity(says, lambda design, it, *given: ask(find(design, it), *given), arguments)


def _of_a_line(says: str, ask: Callable[[reach.Line], int]) -> Quantity:
    return Quantity(says, lambda _, outward: ask(outward.line))


def _of_a_march(find: Callable[[Design, Any], Walk | March]) -> dict[str, Quantity]:
    return {
        "isolated_tiles": _of(
            find, "the Isolated tiles that the march enters", lambda m: m.isolated_tiles
        ),
        "isolated_turns": _of(
            find, "the turns of the whole march that end Isolated", lambda m: m.isolated_turns
        ),
        "loss": _of(
            find,
            "the part of its full strength that the marching unit loses, up to 100%",
            lambda m: Fraction(m.loss_percent, 100),
        ),
        "survives": _of(find, "whether the unit ends the march alive", lambda m: m.survives),
    }


_OF_A_REACH = {
    "reach": _of_a_line("the source's Reach, with any railhead", lambda line: line.reach),
    "reach_cost": _of_a_line(
        "the movement cost that its Reach may spend", lambda line: line.budget.supplied_cost
    ),
    "supplied_radius": _of_a_line(
        "the tiles from the source to the last Supplied one", lambda line: line.supplied_tiles
    ),
    "extended_radius": _of_a_line(
        "the tiles from the source to the last that is not Isolated",
        lambda line: line.extended_tiles,
    ),
    **_of_a_march(_walk_out),
}

_OF_A_MAP = {
    **{
        f"{zone}_area": _of(
            _zones,
            f"how many of the map's tiles are {zone.title()}",
            lambda zones, zone=zone: zones.tiles[zone],
        )
        for zone in ("supplied", "extended", "isolated")
    },
    "linked_depots": _of(
        _zones,
        "how many depots are linked to a city",
        lambda zones: sum(depot.linked for depot in zones.depots),
    ),
    "zone": _of(
        _zones,
        '"supplied", "extended", "isolated" or "impassable", for a tile counted from 1',
        SupplyMap.zone,
        "row",
        "column",
    ),
    "route_tiles": _of(_march, "the tiles from the start to the goal", lambda m: m.route_tiles),
    "turns": _of(_march, "the turns that the whole march takes", lambda m: m.turns_needed),
    **_of_a_march(_march),
}


def _attrition_after(design: Design, turns: Any) -> Fraction:
    values.require_supply(design)
    turns = whole("attrition_after", turns, 0, MOST_DISTANCE_TILES)
    return Fraction(lost_after(design["supply.attrition"], turns), 100)


def _turns_to_cross(design: Design, tiles: Any) -> int:
    tiles = whole("turns_to_cross", tiles, 0, MOST_DISTANCE_TILES)
    return reach.crossing(design, tiles, values.marcher(design, None)).isolated_turns


def _depot_chain(design: Design, depots: Any, reading: Any) -> int:
    depots = whole("depot_chain", depots, 1, _MOST_DEPOTS)
    return reach.chain_tiles(design, depots, values.chosen_reading(design, reading))


KINDS: dict[str, SubjectKind] = {
    "reach": SubjectKind(
        "a city or depot on even ground, and a march straight out from it",
        ReachTable,
        _prepare_reach,
        lambda _: _OF_A_REACH,
    ),
    "map": SubjectKind(
        "a typed map, and the march to its goal", MapTable, _prepare_map, lambda _: _OF_A_MAP
    ),
}
FUNCTIONS: dict[str, Quantity] = {
    "attrition_after": Quantity(
        "the part of its full strength that a unit has lost after so many isolated turns in a row",
        _attrition_after,
        ("turns",),
    ),
    "turns_to_cross": Quantity(
        "the turns that supply.marcher takes over so many Isolated tiles of open ground",
        _turns_to_cross,
        ("tiles",),
    ),
    "depot_chain": Quantity(
        "the tiles of open ground that so many depots in a line keep Supplied past the first,"
        ' under the reading "tiles" or "cost"',
        _depot_chain,
        ("depots", "reading"),
    ),
}

WORDS = ClaimWords(KINDS, functions=FUNCTIONS)
