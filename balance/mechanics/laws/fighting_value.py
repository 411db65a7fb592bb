"""What a unit is worth in a fight for its price. The power index ignores the combat rule."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from statistics import fmean
from typing import Any

from balance.analysis.matchups.table import spotlight
from balance.analysis.matchups.trades import trades
from balance.combat.units import need_costs
from balance.design.design import Design
from balance.design.numbers import Chance, Number, plain
from balance.design.provenance import Basis
from balance.mechanics.laws import power
from balance.result import Result


@dataclass(frozen=True)
class UnitValue:
    """The price that it destroys for each point of its own that it loses; 1 is an even trade.

    None where it has no such fight with an armed unit.
    """

    id: str
    name: str
    attacking: float | None
    defending: float | None
    index: Number | None
    basis: Basis
    index_basis: Basis


@dataclass(frozen=True, eq=False, repr=False)
class FightingValue(Result):
    design: Design
    units: tuple[UnitValue, ...]
    basis: Basis

    def as_json(self) -> dict[str, Any]:
        def finite(value: float | None) -> float | None:
            return None if value == inf else value

        units = [
            {"id": one.id, "name": one.name, "index": plain(one.index)}
            | {"attacking": finite(one.attacking), "defending": finite(one.defending)}
            | {"assumes": list(one.basis.assumed)}
            for one in self.units
        ]
        return {"units": units}


def _rate(exchanges: Sequence[tuple[Chance, Chance]]) -> float | None:
    """Each opponent counts alike: shares of the destruction are averaged, not the prices."""
    shares = [float(dealt / (dealt + taken)) for dealt, taken in exchanges if dealt + taken]
    if not shares:
        return None
    share = fmean(shares)
    return share / (1 - share) if share < 1 else inf


def fighting_value(design: Design) -> FightingValue:
    reading = design.recording()
    need_costs(design)
    priced = [unit for unit in design.units if design.system.price(reading, unit)]
    duels = trades(reading, chosen := spotlight(design, among=priced))
    # Running down unarmed transports says little about a unit's worth in a fight.
    armed = dict.fromkeys(pair[0] for pair, duel in duels.items() if duel.destroyed)
    units = []
    for unit in chosen:
        targets = armed if unit in armed else ()
        attacks = [duels[unit, other] for other in targets if (unit, other) in duels]
        defences = [duels[other, unit] for other in armed if (other, unit) in duels]
        own = design.recording()
        index = power.power_index(own, unit) if power.INDEX in design else None
        units.append(
            UnitValue(
                id=unit,
                name=design.name(unit),
                attacking=_rate([(one.destroyed, one.lost) for one in attacks]),
                defending=_rate([(one.lost, one.destroyed) for one in defences]),
                index=index,
                basis=design.basis(p for one in (*attacks, *defences) for p in one.basis.reads),
                index_basis=own.basis(),
            )
        )
    return FightingValue(design, tuple(units), reading.basis())
