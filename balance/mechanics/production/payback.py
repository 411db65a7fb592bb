"""How long each upgrade takes to earn back its price, by class of city (US-880)."""

from dataclasses import dataclass
from typing import Any

from balance.design.design import Design
from balance.design.errors import Lacking
from balance.design.numbers import ceil_div
from balance.design.provenance import Basis
from balance.mechanics.production import ladder
from balance.result import Result


def gain(design: Design, city: str, industry: int) -> int:
    """The Works a turn that rising to a level adds."""
    return ladder.output(design, industry, city) - ladder.output(design, industry - 1, city)


def payback_turns(design: Design, city: str, industry: int) -> int | None:
    """Turns at the new level until its gain equals its price; None if it gains nothing."""
    price, more = (
        design[f"ladder.{ladder.level(design, industry)}.price"],
        gain(design, city, industry),
    )
    return ceil_div(price, more) if more > 0 else None


@dataclass(frozen=True)
class Return:
    city: str
    upgrade: str
    price: int
    gain: int
    turns: int | None
    basis: Basis


@dataclass(frozen=True, eq=False, repr=False)
class Payback(Result):
    design: Design
    returns: tuple[Return, ...]
    basis: Basis

    def as_json(self) -> dict[str, Any]:
        keys = ("city", "upgrade", "price", "gain", "turns")
        returns = [{key: getattr(one, key) for key in keys} for one in self.returns]
        return {"payback": returns, "assumes": list(self.basis.assumed)}


def payback(design: Design) -> Payback:
    if len(ladder.levels(design)) < 2:
        raise Lacking("This game's ladder has no upgrades.")
    reading, returns = design.recording(), []
    for city in design.tables("cities"):
        for industry, name in enumerate(ladder.levels(design)[1:], 2):
            own = reading.recording()
            price, more = own[f"ladder.{name}.price"], gain(own, city, industry)
            turns = payback_turns(own, city, industry)
            returns.append(Return(city, name, price, more, turns, own.basis()))
    return Payback(design, tuple(returns), reading.basis())
