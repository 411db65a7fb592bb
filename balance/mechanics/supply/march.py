"""A march across a typed map, from its start to its goal."""

from dataclasses import asdict, dataclass
from typing import Any

from balance.design.design import Design
from balance.design.errors import NoAnswer, bad_input, quote
from balance.design.provenance import Basis
from balance.mechanics.supply import assumptions, values
from balance.mechanics.supply.attrition import DESTROYED_PERCENT, walk
from balance.mechanics.supply.fill import route
from balance.mechanics.supply.letters import GOAL, START
from balance.mechanics.supply.zones import SupplyMap, supply_map
from balance.result import Result


@dataclass(frozen=True)
class MarchTurn:
    """Where a turn ends. `tiles` and `loss_percent` are totals since the start."""

    turn: int
    row: int
    column: int
    tiles: int
    zone: str
    isolated_turns: int
    loss_percent: int


@dataclass(frozen=True, eq=False, repr=False)
class March(Result):
    """`turns` stops where the unit is destroyed; the other figures cover the whole route."""

    map: SupplyMap
    unit: str
    name: str
    route: tuple[tuple[int, int], ...]
    turns: tuple[MarchTurn, ...]
    turns_needed: int
    isolated_tiles: int
    isolated_turns: int
    loss_percent: int
    survives: bool
    model: tuple[str, ...]
    basis: Basis

    @property
    def route_tiles(self) -> int:
        return len(self.route) - 1

    @property
    def assumes(self) -> tuple[str, ...]:
        return self.basis.assumed

    def as_json(self) -> dict[str, Any]:
        keys = ("unit", "route_tiles", "turns_needed", "isolated_tiles", "isolated_turns")
        fields = {key: getattr(self, key) for key in (*keys, "loss_percent", "survives", "route")}
        return self.map.as_json() | {
            "march": fields | {"turns": [asdict(turn) for turn in self.turns]},
            "model": list(self.model),
            "assumes": list(self.assumes),
        }


def march(
    design: Design, terrain: str, *, unit: str | None = None, reading: str | None = None
) -> March:
    """March to the goal from the start, or if the map has none, from the nearest city."""
    design = design.recording()
    zones = supply_map(design, terrain, reading=reading)
    way = _way(zones)
    unit = values.marcher(design, unit)
    walked = walk(
        tuple(zones.ground.costs[tile] for tile in way[1:]),
        bytes(zones.zones[tile] for tile in way[1:]),
        values.pace_cost(design, unit),
        design["supply.attrition"],
    )
    places, turns = tuple(map(zones.typed.place, way)), []
    for number, halt in enumerate(walked.halts, 1):
        place = places[halt.tiles]
        zone = zones.zone(*place)
        turns.append(
            MarchTurn(number, *place, halt.tiles, zone, halt.isolated_turns, halt.loss_percent)
        )
        if halt.loss_percent == DESTROYED_PERCENT:
            break
    pace = assumptions.of_pace(design, unit)
    return March(
        map=zones,
        unit=unit,
        name=design.name(unit),
        route=places,
        turns=tuple(turns),
        turns_needed=len(walked.halts),
        isolated_tiles=walked.isolated_tiles,
        isolated_turns=walked.isolated_turns,
        loss_percent=walked.loss_percent,
        survives=walked.survives,
        model=(*zones.model, assumptions.ROUTE, *pace, assumptions.RECOVERY),
        basis=design.basis(),
    )


def _way(zones: SupplyMap) -> tuple[int, ...]:
    typed = zones.typed
    if not zones.has_goal:
        raise bad_input("", "the map has no goal to march to", f"Mark one with {quote(GOAL)}.")
    goal, marked = typed.letters.index(GOAL), typed.find(START)
    starts = marked or typed.find("".join(dict(zones.legend.cities)))
    if way := route(zones.ground, zones.zones, tuple(starts), goal):
        return way
    row, column = typed.place(goal)
    raise NoAnswer(
        f"No land route leads from {'the start' if marked else 'any city'} to the goal at"
        f" row {row}, column {column}. Move it, or take it off to see the zones alone."
    )
