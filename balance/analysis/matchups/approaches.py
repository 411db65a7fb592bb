"""Several ways to attack one defender, by price, win chance and price lost."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from balance.combat.casualties import price_lost
from balance.combat.fight import Fight, Words, read_conditions, read_fight
from balance.combat.guns import bombarding, charging, read_bombard
from balance.combat.odds import Odds, odds
from balance.design.design import Design
from balance.design.errors import at, bad_input, quote
from balance.design.numbers import Number, plain
from balance.design.provenance import Basis
from balance.result import Result

_SUPPORTED = re.compile(r"\bsupported\s+by\b", re.IGNORECASE)


@dataclass(frozen=True)
class Approach:
    """`price` includes the support, and `extra` is what it costs beyond the first approach.

    `lost` is the mean price lost.
    """

    name: str
    price: Number
    extra: Number
    lost: float
    odds: Odds
    price_basis: Basis
    basis: Basis


@dataclass(frozen=True, eq=False, repr=False)
class Approaches(Result):
    design: Design
    target: str
    approaches: tuple[Approach, ...]
    basis: Basis

    @property
    def warnings(self) -> tuple[str, ...]:
        return charging(self.design, *(one.odds.fight for one in self.approaches))

    def as_json(self) -> dict[str, Any]:
        return {
            "approaches": [
                {"name": one.name, "price": plain(one.price), "extra": plain(one.extra)}
                | {"win": float(one.odds.win), "lost": one.lost, "method": one.odds.method}
                | {"interval": one.odds.outcome.interval(), "assumes": list(one.basis.assumed)}
                for one in self.approaches
            ],
            "warnings": list(self.warnings),
        }


def approaches(
    design: Design, defenders: Words, ways: Sequence[str], *, when: Words, bombard: int | None
) -> Approaches:
    """A way reads like "3 infantry" or "infantry supported by 2 field_gun"."""
    if not ways:
        advice = f"Name some after the defenders, as in {quote(f'2 {design.units[0]}')}."
        raise bad_input("ways", "there is no way of attacking to compare", advice)
    reading, conditions = design.recording(), read_conditions(design, when)
    bombard = read_bombard(design, bombard)
    found: list[Approach] = []
    for number, way in enumerate(ways, 1):
        with at(f"way {number}"):
            if not isinstance(way, str):
                raise bad_input("", f"{quote(way)} is not text", "Give each as its own argument.")
            attackers, *support = _SUPPORTED.split(way)
            fight = read_fight(design, attackers, defenders, when=conditions, support=support)
        fight, own = bombarding(design, fight, bombard), reading.recording()
        fought = odds(own, fight)
        army = (*fight.attackers, *fight.support)
        priced = own.recording()
        price = sum(design.system.price(priced, one.unit) for one in army)
        lost = float(price_lost(own, fight, fought.outcome, "attacker"))
        extra = price - found[0].price if found else 0
        bases = priced.basis(), own.basis()
        found.append(Approach(_name(design, fight), price, extra, lost, fought, *bases))
    return Approaches(design, _target(design, fight), tuple(found), reading.basis())


def _name(design: Design, fight: Fight) -> str:
    """The fight's title without the part that every approach shares."""
    attackers, _, support = fight.title(design).partition(f" against {_target(design, fight)}")
    return attackers + support.removeprefix(",")


def _target(design: Design, fight: Fight) -> str:
    return (
        replace(fight, attackers=(), support=(), bombard=1).title(design).removeprefix(" against ")
    )
