"""What may be loaded onto what (US-310, US-340, US-520, US-680)."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from balance.combat.fight import Words
from balance.design.design import Design
from balance.design.errors import Lacking, at, bad_input
from balance.design.numbers import plural
from balance.design.provenance import Basis
from balance.design.sections import need_stat
from balance.mechanics.production.items import read_unit, read_units
from balance.result import Result


def slot_refusal(design: Design, carrier: str, cargo: str, used: int = 0) -> str | None:
    """The first of the four tests of US-310 that fails, in one sentence."""
    need_stat(design, "capacity", "transport")
    hull, load = design.name(carrier), design.name(cargo)
    if (domain := design[f"{cargo}.domain"]) not in design[f"{carrier}.carryDomains"]:
        return f"{hull} does not carry {domain} units."
    if not (slots := design[f"{cargo}.slots"]):
        return f"{load} has slots 0, so nothing can carry it."
    takes = f"{load} takes {plural(slots, 'slot')}"
    if slots > (largest := design[f"{carrier}.carryMaxSlots"]):
        return f"{takes}, and {hull} takes nothing over {largest}."
    if slots > (free := design[f"{carrier}.capacity"] - used):
        return f"{takes}, and {hull} has {free} free."
    return None


def refusal(
    design: Design, carrier: str, cargo: str, used: int = 0, *, emplaced: bool = False
) -> str | None:
    """Why the cargo may not board, under every rule; None if it may."""
    if why := slot_refusal(design, carrier, cargo, used):
        return why
    load, flags = design.name(cargo), design[f"{cargo}.flags"]
    if design[f"{cargo}.capacity"]:
        return f"{load} is itself a carrier, and carriers do not nest."
    if "garrisonOnly" in flags:
        return f"{load} never leaves its city."
    if emplaced and "emplace" in flags:
        return f"{load} is emplaced for good."
    return None


def fits(design: Design, carrier: str, cargo: str, *, emplaced: bool = False) -> int:
    """How many of one unit an empty carrier holds."""
    if refusal(design, carrier, cargo, emplaced=emplaced):
        return 0
    return int(design[f"{carrier}.capacity"] // design[f"{cargo}.slots"])


class Boarding(NamedTuple):
    """`used` is the slots taken once this unit has boarded or been refused."""

    unit: str
    used: int
    refusal: str | None


@dataclass(frozen=True, eq=False, repr=False)
class Loading(Result):
    design: Design
    carrier: str
    capacity: int
    cargo: tuple[Boarding, ...]
    basis: Basis

    @property
    def fits(self) -> bool:
        return not any(one.refusal for one in self.cargo)

    def as_json(self) -> dict[str, Any]:
        fields = {"cargo": [one._asdict() for one in self.cargo], "fits": self.fits}
        return fields | {"capacity": self.capacity, "assumes": list(self.basis.assumed)}


def loading(design: Design, carrier: str, cargo: Words, *, emplaced: bool = False) -> Loading:
    """Board units in the order given. `emplaced` applies to those that can be."""
    reading, used, boarded = design.recording(), 0, []
    with at("carrier"):
        carrier = read_unit(design, carrier)
    with at("cargo"):
        if not (units := read_units(design, cargo)):
            raise bad_input("", "no unit is named", f"Name one, as in {design.units[0]}.")
    for unit in units:
        why = refusal(reading, carrier, unit, used, emplaced=emplaced)
        used += 0 if why else reading[f"{unit}.slots"]
        boarded.append(Boarding(unit, used, why))
    capacity = reading[f"{carrier}.capacity"]
    return Loading(design, carrier, capacity, tuple(boarded), reading.basis())


class Berth(NamedTuple):
    carrier: str
    cargo: str
    fits: int
    refusal: str | None
    basis: Basis


@dataclass(frozen=True, eq=False, repr=False)
class Capacities(Result):
    design: Design
    berths: tuple[Berth, ...]
    basis: Basis

    def as_json(self) -> dict[str, Any]:
        keys = ("carrier", "cargo", "fits", "refusal")
        berths = [{key: getattr(one, key) for key in keys} for one in self.berths]
        return {"loads": berths, "assumes": list(self.basis.assumed)}


def capacities(design: Design) -> Capacities:
    """Every carrier against every unit that has slots."""
    need_stat(design, "capacity", "transport")
    carriers = [unit for unit in design.units if design.values[f"{unit}.capacity"]]
    cargoes = [unit for unit in design.units if design.values[f"{unit}.slots"]]
    if not carriers or not cargoes:
        raise Lacking("Nothing in this roster can carry anything else.")
    reading, berths = design.recording(), []
    for cargo in cargoes:
        for carrier in carriers:
            own = reading.recording()
            many, why = fits(own, carrier, cargo), refusal(own, carrier, cargo)
            berths.append(Berth(carrier, cargo, many, why, own.basis()))
    return Capacities(design, tuple(berths), reading.basis())
