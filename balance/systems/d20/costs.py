"""What a unit costs to research, produce and repair."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor
from typing import Any

from balance.combat.fight import Words, read_fight
from balance.design.design import Design
from balance.design.errors import Fault, Misfit
from balance.design.numbers import plain
from balance.design.provenance import Basis
from balance.result import Result
from balance.systems.d20.units import STATS

REDUCTION = "costReduction"

Amount = int | Fraction


def _tidy(value: Amount) -> Amount:
    return value.numerator if value.denominator == 1 else value


def _spent(design: Design, unit: str, stat: str) -> Amount:
    if not (points := int(design[f"{unit}.{stat}"])):
        return 0
    price = design[f"prices.{stat}"]
    # By its digits, so that a price of 0.1 is one tenth.
    return points * (price if isinstance(price, int) else Fraction(str(price)))


def research(design: Design, unit: str) -> Amount:
    return _tidy(sum(_spent(design, unit, stat) for stat in STATS))


def production(design: Design, unit: str) -> Amount:
    """Each point of cost reduction takes off one, whatever it cost to research, down to 0."""
    spent = sum(_spent(design, unit, stat) for stat in STATS if stat != REDUCTION)
    return _tidy(max(0, spent - design[f"{unit}.{REDUCTION}"]))


def repair(design: Design, unit: str, lost: Any) -> Amount:
    """The capital that restores `lost` strength. It also takes that much manpower."""
    full = design[f"{unit}.strength"]
    if type(lost) is not int or not 0 <= lost <= full:
        cause = f"{design.name(unit)} cannot have lost {lost} strength"
        raise Misfit(Fault("repair", cause, f"Use 0 to {full}."))
    cost = Fraction(lost, full) * production(design, unit)
    rounding = {"round-up": ceil, "round-down": floor}.get(design["rulings.repairCost"])
    return rounding(cost) if rounding else _tidy(cost)


@dataclass(frozen=True)
class UnitCost:
    """`repair` is the capital that restores `lost` strength."""

    id: str
    research: Amount
    production: Amount
    reduction: int
    manpower: int
    lost: int
    repair: Amount
    basis: Basis


@dataclass(frozen=True, eq=False, repr=False)
class Costs(Result):
    design: Design
    units: tuple[UnitCost, ...]
    basis: Basis

    def __getitem__(self, unit: str) -> UnitCost:
        by_id: Mapping[str, UnitCost] = {one.id: one for one in self.units}
        return by_id[self.design.unit(unit)]

    def as_json(self) -> dict[str, Any]:
        units = [
            {key: plain(value) for key, value in vars(one).items() if key != "basis"}
            for one in self.units
        ]
        return {"units": units, "assumes": list(self.basis.assumed)}


def unit_costs(design: Design, units: Words = ()) -> Costs:
    """Repair is of one strength, or for "riflemen@2" of all that the unit has lost."""
    named = read_fight(design, units, design.units[:1]).attackers if units else ()
    wanted = dict.fromkeys((one.unit, one.hits) for one in named)
    reading, found = design.recording(), []
    for unit, left in wanted or dict.fromkeys((unit, None) for unit in design.units):
        own = reading.recording()
        full = own[f"{unit}.strength"]
        if left is not None and left > full:
            cause = f"{design.name(unit)} has a strength of only {full}"
            raise Misfit(Fault(f"{unit}@{left}", cause, f"Use 1 to {full}."))
        lost = 1 if left is None else full - left
        amounts = research(own, unit), production(own, unit), own[f"{unit}.{REDUCTION}"]
        found.append(UnitCost(unit, *amounts, full, lost, repair(own, unit, lost), own.basis()))
    return Costs(design, tuple(found), reading.basis())
