"""What a fight costs each side: survivors by type, and losses counted in price."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from balance.combat.fight import Fight
from balance.combat.outcome import SIDES, Outcome, Side
from balance.design.design import Design
from balance.design.numbers import Chance
from balance.design.provenance import Basis


@dataclass(frozen=True)
class Toll:
    """Means for one side. `survivors_if_won` is given that this side wins, and empty if it cannot.

    `start` counts the units that can be casualties, so infrastructure is never a survivor.
    """

    start: Mapping[str, int]
    survivors: Mapping[str, Chance]
    survivors_if_won: Mapping[str, Chance]
    price_lost: Chance

    def as_json(self) -> dict[str, Any]:
        return {
            "survivors": {unit: float(mean) for unit, mean in self.survivors.items()},
            "survivors_if_won": {unit: float(mean) for unit, mean in self.survivors_if_won.items()},
            "price_lost": float(self.price_lost),
        }


@dataclass(frozen=True)
class Casualties:
    """`basis` is that of the prices lost: the fight's own, and the units' prices."""

    attacker: Toll
    defender: Toll
    basis: Basis

    def of(self, side: Side) -> Toll:
        return self.attacker if side == "attacker" else self.defender

    @property
    def swing(self) -> Chance:
        return self.defender.price_lost - self.attacker.price_lost


def shares_lost(design: Design, fight: Fight, outcome: Outcome, side: Side) -> list[Chance]:
    """How much of each unit is lost on average. Unless repair is free, damage is its share."""
    shares, system = [], design.system
    units = zip(fight.side(side), outcome.start.hits(side), outcome.fates(side), strict=True)
    for fighter, start, fate in units:
        if system.free_repair or not start:
            shares.append(fate.lost)
        else:
            # A unit that starts damaged has less to lose.
            full = design[f"{fighter.unit}.{system.hits_stat}"] if fighter.hits else start
            shares.append(fate.hits_lost / full)
    return shares


def price_lost(design: Design, fight: Fight, outcome: Outcome, side: Side) -> Chance:
    units = [fighter.unit for fighter in fight.side(side)]
    prices = {unit: design.system.price(design, unit) for unit in dict.fromkeys(units)}
    first, *rest = (
        share * prices[unit]
        for unit, share in zip(units, shares_lost(design, fight, outcome, side), strict=True)
    )
    return sum(rest, first)


def _survivors(fight: Fight, outcome: Outcome, side: Side, given: str | None) -> dict[str, Chance]:
    left: dict[str, Chance] = {}
    units = zip(
        fight.side(side), outcome.start.hits(side), outcome.fates(side, given), strict=False
    )
    for fighter, start, fate in units:
        if start:
            left[fighter.unit] = left.get(fighter.unit, 0) + (1 - fate.lost)
    return left


def casualties(design: Design, fight: Fight, outcome: Outcome, fought: Basis) -> Casualties:
    reading, tolls = design.recording(), []
    for side, victory in zip(SIDES, ("win", "loss"), strict=True):
        hits = zip(fight.side(side), outcome.start.hits(side), strict=True)
        tolls.append(
            Toll(
                Counter(fighter.unit for fighter, start in hits if start),
                _survivors(fight, outcome, side, None),
                _survivors(fight, outcome, side, victory),
                price_lost(reading, fight, outcome, side),
            )
        )
    return Casualties(tolls[0], tolls[1], design.basis([*fought.reads, *reading.read()]))
