"""How far an aircraft can go and still come home (US-2000 to US-2030)."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from balance.design.design import Design
from balance.design.errors import Lacking
from balance.design.provenance import Basis
from balance.design.sections import need, need_stat
from balance.result import Result


def moves(design: Design, unit: str) -> int:
    """The moves in a sortie, counting the one that lands; 0 for a unit without endurance."""
    need(design, "flight.landing", "rules for endurance")
    need_stat(design, "endurance", "rules for endurance")
    turns = int(design[f"{unit}.endurance"])
    return turns + 1 if turns and design["flight.landing"] == "turn-after" else turns


def one_way(design: Design, unit: str) -> int | None:
    """Tiles from one base to the next."""
    turns = moves(design, unit)
    return turns * int(design[f"{unit}.move"]) if turns else None


def radius(design: Design, unit: str) -> int | None:
    """Tiles to the farthest target. A unit that its attack uses up need not come back."""
    tiles = one_way(design, unit)
    return tiles if tiles is None or "expendable" in design[f"{unit}.flags"] else tiles // 2


class Radius(NamedTuple):
    unit: str
    moves: int
    one_way: int | None
    radius: int | None
    basis: Basis


@dataclass(frozen=True, eq=False, repr=False)
class Radii(Result):
    design: Design
    aircraft: tuple[Radius, ...]
    basis: Basis

    def as_json(self) -> dict[str, Any]:
        keys = ("unit", "moves", "one_way", "radius")
        aircraft = [{key: getattr(one, key) for key in keys} for one in self.aircraft]
        return {"aircraft": aircraft, "assumes": list(self.basis.assumed)}


def radii(design: Design) -> Radii:
    reading, aircraft = design.recording(), []
    for unit in design.units:
        own = reading.recording()
        if turns := moves(own, unit):
            aircraft.append(Radius(unit, turns, one_way(own, unit), radius(own, unit), own.basis()))
    if not aircraft:
        raise Lacking("No unit in this roster has an endurance.")
    return Radii(design, tuple(aircraft), reading.basis())
