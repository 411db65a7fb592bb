"""Several ways to attack one defender, by price, win chance and price lost."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from balance.core.design import Design
from balance.core.errors import at, bad_input, quote
from balance.core.fight import Fight, Words, read_conditions, read_fight
from balance.core.odds import Odds, odds
from balance.core.outcome import Ending
from balance.core.provenance import Basis
from balance.core.result import Result
from balance.economy import ladder

_SUPPORTED = re.compile(r"\bsupported\s+by\b", re.IGNORECASE)


@dataclass(frozen=True)
class Approach:
    """`price` includes the support, and `extra` is what it costs beyond the first approach.

    `lost` is the mean price lost, with damage counted as its share of a unit's price.
    """

    name: str
    price: int
    extra: int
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

    def as_json(self) -> dict[str, Any]:
        return {
            "approaches": [
                {"name": one.name, "price": one.price, "extra": one.extra}
                | {"win": float(one.odds.win), "lost": one.lost, "method": one.odds.method}
                | {"interval": one.odds.outcome.interval(), "assumes": list(one.basis.assumed)}
                for one in self.approaches
            ]
        }


def approaches(design: Design, defenders: Words, ways: Sequence[str], *, when: Words) -> Approaches:
    """A way reads like "3 infantry" or "infantry supported by 2 field_gun"."""
    if not ways:
        advice = f"Name some after the defenders, as in {quote(f'2 {design.units[0]}')}."
        raise bad_input("ways", "there is no way of attacking to compare", advice)
    reading, conditions = design.recording(), read_conditions(design, when)
    found: list[Approach] = []
    for number, way in enumerate(ways, 1):
        with at(f"way {number}"):
            if not isinstance(way, str):
                raise bad_input("", f"{quote(way)} is not text", "Give each as its own argument.")
            attackers, *support = _SUPPORTED.split(way)
            fight = read_fight(design, attackers, defenders, when=conditions, support=support)
        own = reading.recording()
        fought = odds(own, fight)
        army = (*fight.attackers, *fight.support)
        paths = [ladder.cost_path(own, one.unit) for one in army]
        costs = [int(own[path]) for path in paths]
        lost = sum(
            costs[index] * _share_lost(own, fought, index) for index in range(len(fight.attackers))
        )
        extra = sum(costs) - found[0].price if found else 0
        bases = own.basis(paths), own.basis()
        found.append(Approach(_name(design, fight), sum(costs), extra, lost, fought, *bases))
    return Approaches(design, _target(design, fight), tuple(found), reading.basis())


def _name(design: Design, fight: Fight) -> str:
    """The fight's title without the part that every approach shares."""
    attackers, _, support = fight.title(design).partition(f" against {_target(design, fight)}")
    return attackers + support.removeprefix(",")


def _target(design: Design, fight: Fight) -> str:
    return replace(fight, attackers=(), support=()).title(design).removeprefix(" against ")


def _share_lost(design: Design, fought: Odds, attacker: int) -> float:
    """A unit that is used up is lost whole, and one that starts damaged has less to lose."""
    fighter, start = fought.fight.attackers[attacker], fought.outcome.start.attackers[attacker]
    full = (design.get(f"{fighter.unit}.hits") if fighter.hits else None) or start

    def gone(end: Ending) -> int:
        return start if attacker in end.spent else start - end.attackers[attacker]

    return float(fought.outcome.mean(gone)) / int(full)
