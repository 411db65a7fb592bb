"""What a unit is worth to an army: the price of as much more of that army as helps it as much."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import log
from typing import Any

from balance.analysis.purchases.trial import (
    MOST_UNITS,
    Army,
    Effort,
    Trial,
    attacks,
    counts,
    first_size,
    in_proportion,
    on_offer,
    price_of,
    read_army,
)
from balance.combat.fight import Fighter, Words, read_conditions, side_name
from balance.combat.outcome import Method
from balance.design.design import Design
from balance.design.errors import NoAnswer, bad_input, quote
from balance.design.numbers import Chance, Number, plain
from balance.design.provenance import Basis
from balance.result import Result

# Nearer than this to a certainty, a float cannot tell two armies apart.
_EDGE = 1e-9
_MOST_ADDED = 60
# Past this, a worth would rest on freak results, so the enemy grows if it may.
_WALKOVER = 0.999


@dataclass(frozen=True)
class Gain:
    """The army's chance against `enemy`, without the unit and with it.

    `at_least` says that the measure ran out first.
    """

    enemy: Army
    before: float
    chance: float
    worth: float
    at_least: bool = False


def _log_odds(chance: Chance) -> float:
    held = min(max(float(chance), _EDGE), 1 - _EDGE)
    return log(held / (1 - held))


@dataclass(frozen=True)
class Yardstick:
    """An army in one seat, to measure additions by. `against` sizes an enemy that may grow."""

    army: Army
    trial: Trial
    against: Callable[[int], Trial] | None = None

    @property
    def chance(self) -> float:
        return float(self.trial.chance(self.army))

    def _with_more(self, more: int) -> Army:
        return in_proportion(self.army, len(self.army) + more)

    def gain(self, unit: str) -> Gain | None:
        """None for a unit that does not attack, and where no one unit can change the result."""
        design, trial = self.trial.design, self.trial
        if not trial.defending and not attacks(design, unit, trial.enemy):
            return None
        # In the order that the army's own additions take, so that its own unit is worth its price.
        joined = (*self.army, Fighter(unit))
        chance = float(trial.chance(in_proportion(joined, len(joined))))
        if chance > _WALKOVER and self.against and len(trial.enemy) < MOST_UNITS:
            size = min(MOST_UNITS, len(trial.enemy) + 1 + len(trial.enemy) // 3)
            return replace(self, trial=self.against(size)).gain(unit)
        if chance <= _EDGE or self.chance >= 1 - _EDGE:
            return None
        wanted, found = _log_odds(chance), partial(Gain, trial.enemy, self.chance, chance)

        def level(more: int) -> float:
            return _log_odds(trial.chance(self._with_more(more)))

        def spent(more: int) -> float:
            return float(price_of(design, self._with_more(more)) - price_of(design, self.army))

        if wanted <= level(0) + _EDGE:
            return found(0.0)
        more = first_size(lambda more: level(more) >= wanted, _MOST_ADDED)
        if more is None:
            return found(spent(_MOST_ADDED), at_least=True)
        if chance >= 1 - _EDGE:
            return found(spent(more - 1), at_least=True)
        part = (wanted - level(more - 1)) / (level(more) - level(more - 1))
        return found(spent(more - 1) + part * (spent(more) - spent(more - 1)))


def yardstick(
    design: Design,
    army: Army,
    enemy: Army | None,
    when: tuple[str, ...],
    defending: bool,
    effort: Effort,
) -> Yardstick | None:
    """With no `enemy`, the army meets as many of its own kind as make the fight nearest to even.

    Only its units that have an attack march, so there is none to measure if it has none.
    """
    if not price_of(design, army):
        raise NoAnswer(f"{side_name(design, army)} has no price to measure by.")
    marching = tuple(one for one in army if attacks(design, one.unit, enemy or army))
    if not marching and not (defending and enemy):
        return None
    own = army if defending else marching
    own, trials = in_proportion(own, len(own)), dict[int, Trial]()

    def against(size: int) -> Trial:
        foe = in_proportion(marching, size)
        return trials.setdefault(size, Trial(design, foe, when, defending, effort))

    if enemy:
        return Yardstick(own, Trial(design, enemy, when, defending, effort))
    most = min(MOST_UNITS, 10 * len(own))
    size = first_size(lambda size: against(size).chance(own) <= 0.5, most, len(own))
    near = [against(one) for one in ((size - 1, size) if size else (len(own),)) if one]
    return Yardstick(own, min(near, key=lambda trial: abs(trial.chance(own) - 0.5)), against)


@dataclass(frozen=True)
class Addition:
    """One army in one seat. `before` is its chance without the unit."""

    army: Army
    defending: bool
    enemy: Army
    before: float
    gain: Gain | None


@dataclass(frozen=True, eq=False, repr=False)
class Worth(Result):
    design: Design
    unit: str
    price: Number
    when: tuple[str, ...]
    additions: tuple[Addition, ...]
    method: Method
    basis: Basis

    def as_json(self) -> dict[str, Any]:
        additions = [
            {"army": counts(one.army), "enemy": counts(one.enemy), "defending": one.defending}
            | {"before": one.before, "after": one.gain and one.gain.chance}
            | {"worth": one.gain and one.gain.worth, "at_least": one.gain and one.gain.at_least}
            for one in self.additions
        ]
        about = {"unit": self.unit, "price": plain(self.price), "method": self.method}
        return about | {"additions": additions, "assumes": list(self.basis.assumed)}


def worth(
    design: Design, unit: str, armies: Sequence[Words], *, against: Words | None, when: Words
) -> Worth:
    """One more unit in each army, attacking and defending."""
    reading, effort = design.recording(), Effort()
    added, conditions = design.unit(str(unit)), read_conditions(design, when)
    if not armies:
        advice = f"Name one after the unit, as in {quote(f'10 {design.units[0]}')}."
        raise bad_input("army", "there is no army to add it to", advice)
    enemy = None if against is None else read_army(design, against, "against")
    price, additions = design.system.price(reading, added), []
    refusals: list[NoAnswer | None] = []
    for army in [read_army(design, words, "army") for words in armies]:
        if price and added not in on_offer(design, army + (enemy or ()), None):
            raise NoAnswer(f"{design.name(added)} does not fight beside {side_name(design, army)}.")
        for defending in (False, True):
            if stick := yardstick(reading, army, enemy, conditions, defending, effort):
                gain = stick.gain(added)
                refusals.append(stick.trial.refusals.get(stick.army))
                met = (gain.enemy, gain.before) if gain else (stick.trial.enemy, stick.chance)
                additions.append(Addition(stick.army, defending, *met, gain))
    if not additions:
        raise NoAnswer("Nothing in the army can attack, so name an enemy to fight against.")
    if all(refusals):
        raise NoAnswer(str(refusals[0]))
    return Worth(design, added, price, conditions, tuple(additions), effort.method, reading.basis())
