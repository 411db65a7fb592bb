"""How far each source reaches over even ground, measured on the fill under either reading."""

from dataclasses import dataclass
from typing import Any

from balance.design.design import Design
from balance.design.errors import NoAnswer, TooLarge, bad_input, whole
from balance.design.provenance import Basis
from balance.mechanics.supply import assumptions, values
from balance.mechanics.supply.attrition import Walk, walk
from balance.mechanics.supply.fill import Ground, ReachLimits, Zone, fill
from balance.mechanics.supply.rules import MOST_DISTANCE_TILES
from balance.mechanics.supply.typed_map import MOST_TILES
from balance.result import Result


@dataclass(frozen=True)
class Line:
    """The zones along a straight line from a source at tile 0, to its first Isolated tile."""

    reach: int
    budget: ReachLimits
    entry_cost: int
    zones: bytes

    @property
    def supplied_tiles(self) -> int:
        return self.zones.rindex(Zone.SUPPLIED)

    @property
    def extended_tiles(self) -> int:
        return self.zones.index(Zone.ISOLATED) - 1


@dataclass(frozen=True)
class SourceReach:
    """One source under one reading. The last three figures are None without a distance."""

    source: str
    railhead: bool
    reading: str
    reach: int
    reach_cost: int
    supplied_tiles: int
    extended_tiles: int
    basis: Basis
    isolated_tiles: int | None = None
    isolated_turns: int | None = None
    loss_percent: int | None = None
    march_basis: Basis = Basis()  # noqa: RUF009  (it is frozen)


@dataclass(frozen=True, eq=False, repr=False)
class Reach(Result):
    """`in_force` is the reading in the rules, and `marcher` the name of the unit that marches."""

    sources: tuple[SourceReach, ...]
    in_force: str
    distance_tiles: int | None
    marcher: str | None
    model: tuple[str, ...]
    basis: Basis

    @property
    def assumes(self) -> tuple[str, ...]:
        return self.basis.assumed

    def of(self, source: str, *, reading: str | None = None, railhead: bool = False) -> SourceReach:
        """One row, by default under the reading in force."""
        readings = tuple(dict.fromkeys(one.reading for one in self.sources))
        usual = self.in_force if self.in_force in readings else readings[0]
        reading = values.choice("reading", reading or usual, readings)
        rows = {r.source: r for r in self.sources if (r.reading, r.railhead) == (reading, railhead)}
        return rows[values.choice("source", source, tuple(rows))]

    def as_json(self) -> dict[str, Any]:
        return {
            "in_force": self.in_force,
            "distance_tiles": self.distance_tiles,
            "sources": [
                {key: value for key, value in vars(one).items() if not isinstance(value, Basis)}
                for one in self.sources
            ],
            "model": list(self.model),
            "assumes": list(self.assumes),
        }


def line(
    design: Design, source: str, reading: str, *, railhead: bool = False, terrain: str | None = None
) -> Line:
    """Fill a strip of one terrain, by default open ground, from a source at its end."""
    terrain = terrain or values.open_ground(design)
    if not (cost := values.entry_cost(design, terrain)):
        raise NoAnswer(f"Supply does not cross {terrain}.")
    its_reach = values.reach_of(design, source, railhead)
    budget = values.budget(design, its_reach, reading)
    strip = _strip(cost, budget.extended_cost // cost + 2)
    return Line(its_reach, budget, cost, fill(strip, ((0, budget),)).zones)


def _strip(entry_cost: int, tiles: int) -> Ground:
    if tiles > MOST_TILES:
        raise TooLarge(f"This supply line is over {MOST_TILES:,} tiles long, which is the limit.")
    return Ground(tiles, (entry_cost,) * tiles)


def march_along(design: Design, along: Line, distance_tiles: int, unit: str) -> Walk:
    """March straight out from a line's source."""
    zones = along.zones[1 : distance_tiles + 1].ljust(distance_tiles, bytes([Zone.ISOLATED]))
    return _walk(design, along.entry_cost, zones, unit)


def crossing(design: Design, isolated_tiles: int, unit: str) -> Walk:
    """March over open ground that is Isolated all the way."""
    cost = values.entry_cost(design, values.open_ground(design))
    return _walk(design, cost, bytes([Zone.ISOLATED]) * isolated_tiles, unit)


def _walk(design: Design, entry_cost: int, zones: bytes, unit: str) -> Walk:
    costs = (entry_cost,) * len(zones)
    return walk(costs, zones, values.pace_cost(design, unit), design["supply.attrition"])


def chain_tiles(design: Design, depots: int, reading: str) -> int:
    """How far past the first depot a chain makes open ground Supplied, at its longest hops."""
    one = line(design, values.DEPOT_SOURCE, reading)
    if not (hop := one.supplied_tiles):
        return 0
    first, *rest = ((index * hop, one.budget) for index in range(depots))
    strip = _strip(one.entry_cost, depots * hop + len(one.zones))
    return fill(strip, (first,), tuple(rest)).zones.rindex(Zone.SUPPLIED)


def reach(
    design: Design,
    *,
    distance: int | None = None,
    reading: str | None = None,
    unit: str | None = None,
) -> Reach:
    """Every source's radii, under both readings unless one is given, and the loss on a march.

    `distance` is in tiles, and by default is `supply.nearestCity` if the rules have it.
    """
    in_force, design = values.chosen_reading(design, None), design.recording()
    readings = [values.chosen_reading(design, reading)] if reading is not None else values.READINGS
    if distance is None:
        distance = design.get("supply.nearestCity")
    model, name = assumptions.of_open_ground(design), None
    if distance is not None:
        distance = whole("distance", distance, 1, MOST_DISTANCE_TILES)
        unit = values.marcher(design, unit)
        values.pace_cost(design, unit)
        model, name = model + assumptions.of_pace(design, unit), design.name(unit)
    elif unit is not None:
        raise bad_input("unit", "it has nowhere to march", "Give a distance or a map with a goal.")
    cities = values.city_classes(design)
    kinds = [(city, railhead) for railhead in (False, True) for city in cities]
    sources = tuple(
        _measured(design.recording(), source, railhead, one, distance, unit)
        for one in readings
        for source, railhead in (*kinds, (values.DEPOT_SOURCE, False))
    )
    return Reach(sources, in_force, distance, name, model, design.basis())


def _measured(
    design: Design, source: str, railhead: bool, reading: str, tiles: int | None, unit: str | None
) -> SourceReach:
    along = line(design, source, reading, railhead=railhead)
    radii = (along.reach, along.budget.supplied_cost, along.supplied_tiles, along.extended_tiles)
    basis = design.basis()
    if tiles is None or unit is None:
        return SourceReach(source, railhead, reading, *radii, basis)
    walked = march_along(design, along, tiles, unit)
    losses = (walked.isolated_tiles, walked.isolated_turns, walked.loss_percent)
    return SourceReach(source, railhead, reading, *radii, basis, *losses, design.basis())
