"""What each side of a duel destroys, counted in the price of the units."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from balance.core.design import Design
from balance.core.errors import NoAnswer, TooLarge
from balance.core.fight import Fight, Fighter
from balance.core.numbers import Chance
from balance.core.outcome import Outcome, Side
from balance.core.provenance import Basis
from balance.economy import ladder


@dataclass(frozen=True)
class Trade:
    """Means for one attack in the open. Damage counts as its share of the unit's price."""

    win: Chance
    destroyed: Chance
    lost: Chance
    basis: Basis

    @property
    def gain(self) -> Chance:
        return self.destroyed - self.lost


def trade(design: Design, attacker: str, defender: str) -> Trade | None:
    """None where the attack is not allowed."""
    reading = design.recording()
    try:
        outcome = design.system.solve(reading, Fight((Fighter(attacker),), (Fighter(defender),)))[0]
    except TooLarge:
        raise
    except NoAnswer:
        return None
    lost, destroyed = (
        _share_lost(outcome, side) * reading[ladder.cost_path(design, unit)]
        for side, unit in zip(_SIDES, (attacker, defender), strict=True)
    )
    return Trade(outcome.results["win"], destroyed, lost, reading.basis())


def trades(design: Design, units: Sequence[str]) -> dict[tuple[str, str], Trade]:
    """Every allowed attack of one of these units on another."""
    pairs = ((a, d) for a in units for d in units)
    return {pair: found for pair in pairs if (found := trade(design, *pair))}


_SIDES: tuple[Side, Side] = ("attacker", "defender")


def _share_lost(outcome: Outcome, side: Side) -> Chance:
    """A unit that is used up is lost whole, whatever hits it has left."""
    full = outcome.start.hits_left(side)
    hits = outcome.mean(lambda end: full if end.units_lost(side) else full - end.hits_left(side))
    return hits / Fraction(full)
