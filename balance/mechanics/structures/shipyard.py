"""Ships that are built a phase at a time, and what bombing does to an unfinished one."""

from dataclasses import dataclass
from typing import Any

from balance.design.design import Design
from balance.design.numbers import Number, plain
from balance.design.provenance import Basis
from balance.mechanics.structures.rules import need
from balance.result import Result


def hulls(design: Design) -> dict[str, tuple[str, int]]:
    """Each unfinished ship, such as cruiser_phase1, with its unit and stage."""
    return {
        f"{unit}_phase{stage}": (unit, stage)
        for unit in design.tables("phases")
        if unit not in design.absent
        for stage in range(1, design.values[f"phases.{unit}.count"])
    }


def sunk_by(design: Design, stage: int) -> int:
    """The bombing damage that destroys a ship at a stage."""
    return int(stage + design["bombing.hullMargin"])


@dataclass(frozen=True)
class Slip:
    """`sunk_by` has the damage that destroys it at each unfinished stage, if it can be bombed."""

    id: str
    phases: int
    cost: int
    price: Number
    sunk_by: tuple[int, ...]
    basis: Basis

    @property
    def total(self) -> int:
        return self.phases * self.cost


@dataclass(frozen=True, eq=False, repr=False)
class Shipyard(Result):
    design: Design
    ships: tuple[Slip, ...]
    basis: Basis

    @property
    def unmodelled(self) -> tuple[str, ...]:
        """No raid is flown here, so what raids leave out does not apply."""
        return self.design.unmodelled(one.id for one in self.ships)

    def as_json(self) -> dict[str, Any]:
        keys = ("id", "phases", "cost", "total", "price", "sunk_by")
        ships = [{key: plain(getattr(one, key)) for key in keys} for one in self.ships]
        return {"ships": ships, "assumes": list(self.basis.assumed)}


def shipyard(design: Design) -> Shipyard:
    need(design, "phases", "ships built in phases")
    reading, ships = design.recording(), []
    for unit in filter(design.find_unit, design.tables("phases")):
        own = reading.recording()
        count, cost = own[f"phases.{unit}.count"], own[f"phases.{unit}.cost"]
        stages = range(1, count if "bombing.hullMargin" in design else 0)
        damage = tuple(sunk_by(own, stage) for stage in stages)
        ships.append(Slip(unit, count, cost, design.system.price(own, unit), damage, own.basis()))
    return Shipyard(design, tuple(ships), reading.basis())
