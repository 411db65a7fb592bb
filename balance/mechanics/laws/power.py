"""Law 2: each unit's power index against its tier's ceiling (US-1760 to US-1800)."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from balance.combat.system import MOST_PRICE
from balance.combat.units import tier_of
from balance.design.arithmetic import Arithmetic
from balance.design.bisection import first_passing
from balance.design.design import Design
from balance.design.errors import Lacking, at, unknown
from balance.design.formula import parse
from balance.design.numbers import Number, plain
from balance.design.provenance import Basis
from balance.result import Result

INDEX = "power.index"


@dataclass(frozen=True)
class UnitPower:
    """`basis` is the index's; `lowest_price` is the least cost that keeps it under the ceiling."""

    id: str
    name: str
    tier: int
    price: Number
    index: int | Fraction
    ceiling: int | None
    lowest_price: int | None
    basis: Basis
    ceiling_basis: Basis

    @property
    def headroom(self) -> int | Fraction | None:
        return None if self.ceiling is None else self.ceiling - self.index

    @property
    def over(self) -> bool:
        return self.ceiling is not None and self.index > self.ceiling


@dataclass(frozen=True, eq=False, repr=False)
class Power(Result):
    design: Design
    units: tuple[UnitPower, ...]
    basis: Basis

    def __getitem__(self, unit: str) -> UnitPower:
        wanted = self.design.unit(unit)
        return next(one for one in self.units if one.id == wanted)

    def as_json(self) -> dict[str, Any]:
        keys = ("id", "name", "tier", "index", "ceiling", "headroom", "lowest_price")
        units = [
            {key: plain(getattr(one, key)) for key in keys}
            | {"assumes": [*one.basis.assumed, *one.ceiling_basis.assumed]}
            for one in self.units
        ]
        return {"units": units}


def power_index(design: Design, unit: str, price: int | None = None) -> int | Fraction:
    """The unit's index, at its own price unless another is given."""
    if INDEX not in design:
        raise Lacking("This game has no power index: its rules lack [power].")

    def stat(name: str) -> Any:
        if price is not None and name in ("price", design.system.cost_stat):
            return price
        if name == "price" and f"{unit}.price" not in design:
            return design.system.price(design, unit)
        if f"{unit}.{name}" not in design:
            raise unknown("stat", name, design.schema.fields)
        return design[f"{unit}.{name}"]

    with at(f"{INDEX} ({unit})"):
        index: int | Fraction = Arithmetic().number(parse(design[INDEX]).value(stat))
    return index


def ceiling(design: Design, unit: str) -> int | None:
    tier = tier_of(design, unit)
    for level in design.tables("ladder")[tier - 1 : tier]:
        if (path := f"ladder.{level}.ceiling") in design:
            return int(design[path])
    return None


def _lowest_price(design: Design, unit: str, limit: int | None) -> int | None:
    if limit is None or not power_index(design, unit):
        return None
    prices = range(1, MOST_PRICE + 1)
    return first_passing(prices, lambda price: power_index(design, unit, price) <= limit)


def power(design: Design) -> Power:
    reading, units = design.recording(), []
    for unit in design.units:
        own, its_tier = reading.recording(), reading.recording()
        index, limit = power_index(own, unit), ceiling(its_tier, unit)
        units.append(
            UnitPower(
                id=unit,
                name=design.name(unit),
                tier=tier_of(design, unit),
                price=design.system.price(design, unit),
                index=index,
                ceiling=limit,
                lowest_price=_lowest_price(design, unit, limit),
                basis=own.basis(),
                ceiling_basis=its_tier.basis(),
            )
        )
    return Power(design, tuple(units), reading.basis())
