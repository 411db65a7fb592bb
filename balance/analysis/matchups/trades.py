"""What each side of a duel destroys, counted in the price of the units."""

from collections.abc import Sequence
from dataclasses import dataclass

from balance.combat.fight import Fight, Fighter
from balance.combat.outcome import SIDES
from balance.combat.trials import Trials
from balance.design.design import Design
from balance.design.numbers import Chance
from balance.design.provenance import Basis

# Past this product of two units' hits, fractions are too slow for a whole roster.
_EXACT_SIZE = 2_500
# Up to this many, duels are quicker fought one at a time than all together.
_FEW_UNITS = 12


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


def trade(trials: Trials, attacker: str, defender: str) -> Trade | None:
    """None where the attack is not allowed."""
    trial = trials.run(Fight((Fighter(attacker),), (Fighter(defender),)), losses=True)
    if trial.refusal:
        return None
    priced = trials.design.recording()
    lost, destroyed = (
        trial.lost[side][0] * priced.system.price(priced, unit)
        for side, unit in zip(SIDES, (attacker, defender), strict=True)
    )
    return Trade(trial.win, destroyed, lost, priced.basis([*trial.reads, *priced.read()]))


def trades(design: Design, units: Sequence[str]) -> dict[tuple[str, str], Trade]:
    """Every allowed attack of one of these units on another."""
    pairs = ((a, d) for a in units for d in units)
    with Trials(design, _EXACT_SIZE).showing_progress() as trials:
        if len(units) > _FEW_UNITS:
            trials.prepare(units)
        return {pair: found for pair in pairs if (found := trade(trials, *pair))}
