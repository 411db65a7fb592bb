"""What each side of a duel destroys, counted in the price of the units."""

from collections.abc import Sequence
from dataclasses import dataclass

from balance.combat.casualties import price_lost
from balance.combat.fight import Fight, Fighter
from balance.combat.outcome import SIDES
from balance.design.design import Design
from balance.design.errors import NoAnswer, TooLarge
from balance.design.numbers import Chance
from balance.design.provenance import Basis


@dataclass(frozen=True)
class Trade:
    """Means for one attack in the open."""

    win: Chance
    destroyed: Chance
    lost: Chance
    basis: Basis

    @property
    def gain(self) -> Chance:
        return self.destroyed - self.lost


def trade(design: Design, attacker: str, defender: str) -> Trade | None:
    """None where the attack is not allowed."""
    reading, fight = design.recording(), Fight((Fighter(attacker),), (Fighter(defender),))
    try:
        outcome = design.system.solve(reading, fight)[0]
    except TooLarge:
        raise
    except NoAnswer:
        return None
    lost, destroyed = (price_lost(reading, fight, outcome, side) for side in SIDES)
    return Trade(outcome.results["win"], destroyed, lost, reading.basis())


def trades(design: Design, units: Sequence[str]) -> dict[tuple[str, str], Trade]:
    """Every allowed attack of one of these units on another."""
    pairs = ((a, d) for a in units for d in units)
    return {pair: found for pair in pairs if (found := trade(design, *pair))}
