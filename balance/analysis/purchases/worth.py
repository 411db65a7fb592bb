"""What a unit is worth to an army: the price of as much more of that army as helps it as much."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import log
from typing import Any

from balance.analysis.purchases.armies import (
    MOST_UNITS,
    Army,
    Opposition,
    attacks,
    counts,
    first_size,
    in_proportion,
    on_offer,
    price_of,
    purchase_trials,
    read_army,
    serves,
)
from balance.combat.fight import Fighter, Words, read_conditions, side_name
from balance.combat.guns import charging, read_bombard
from balance.combat.outcome import Method
from balance.combat.trials import Trials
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
class AddedWorth:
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
    opposition: Opposition
    against: Callable[[int], Opposition] | None = None

    @property
    def chance(self) -> float:
        return float(self.opposition.chance(self.army))

    def _with_more(self, more: int) -> Army:
        return in_proportion(self.army, len(self.army) + more)

    def gain(self, unit: str) -> AddedWorth | None:
        """None if it is no buy for this seat, and where no one unit can change the result."""
        design, opposition = self.opposition.design, self.opposition
        if not serves(design, unit, opposition.enemy, opposition.defending):
            return None
        # In the order that the army's own additions take, so that its own unit is worth its price.
        joined = (*self.army, Fighter(unit))
        chance = float(opposition.chance(in_proportion(joined, len(joined))))
        if chance > _WALKOVER and self.against and len(opposition.enemy) < MOST_UNITS:
            size = min(MOST_UNITS, len(opposition.enemy) + 1 + len(opposition.enemy) // 3)
            return replace(self, opposition=self.against(size)).gain(unit)
        if chance <= _EDGE or self.chance >= 1 - _EDGE:
            return None
        wanted, found = (
            _log_odds(chance),
            partial(AddedWorth, opposition.enemy, self.chance, chance),
        )

        def level(more: int) -> float:
            return _log_odds(opposition.chance(self._with_more(more)))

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
    trials: Trials,
    army: Army,
    enemy: Army | None,
    when: tuple[str, ...],
    defending: bool,
    bombard: int | None,
) -> Yardstick | None:
    """With no `enemy`, the army meets as many of its own kind as make the fight nearest to even.

    Only its units that have an attack march, so there is none to measure if it has none.
    """
    design = trials.design
    if not price_of(design, army):
        raise NoAnswer(f"{side_name(design, army)} has no price to measure by.")
    marching = tuple(one for one in army if attacks(design, one.unit, enemy or army))
    if not marching and not (defending and enemy):
        return None
    own = army if defending else marching
    own = in_proportion(own, len(own))

    def against(size: int) -> Opposition:
        return Opposition(trials, in_proportion(marching, size), when, defending, bombard)

    if enemy:
        return Yardstick(own, Opposition(trials, enemy, when, defending, bombard))
    most = min(MOST_UNITS, 10 * len(own))
    size = first_size(lambda size: against(size).chance(own) <= 0.5, most, len(own))
    near = [against(one) for one in ((size - 1, size) if size else (len(own),)) if one]
    return Yardstick(
        own, min(near, key=lambda opposition: abs(opposition.chance(own) - 0.5)), against
    )


def guns_charging(sticks: Sequence[Yardstick], added: Sequence[str]) -> tuple[str, ...]:
    """A warning if guns charge in any of these seats, among the armies or the units added."""
    more = tuple(map(Fighter, added))
    fights = (s.opposition.charge(s.army + more) for s in sticks if not s.opposition.bombard)
    return charging(sticks[0].opposition.design, *fights)


@dataclass(frozen=True)
class Addition:
    """One army in one seat. `before` is its chance without the unit."""

    army: Army
    defending: bool
    enemy: Army
    before: float
    gain: AddedWorth | None


@dataclass(frozen=True, eq=False, repr=False)
class Worth(Result):
    design: Design
    unit: str
    price: Number
    when: tuple[str, ...]
    additions: tuple[Addition, ...]
    method: Method
    basis: Basis
    bombard: int | None = None
    warnings: tuple[str, ...] = ()

    def as_json(self) -> dict[str, Any]:
        additions = [
            {"army": counts(one.army), "enemy": counts(one.enemy), "defending": one.defending}
            | {"before": one.before, "after": one.gain and one.gain.chance}
            | {"worth": one.gain and one.gain.worth, "at_least": one.gain and one.gain.at_least}
            for one in self.additions
        ]
        about = {"unit": self.unit, "price": plain(self.price), "method": self.method}
        guns = {"bombard": self.bombard, "warnings": list(self.warnings)}
        return about | guns | {"additions": additions, "assumes": list(self.basis.assumed)}


def worth(
    design: Design,
    unit: str,
    armies: Sequence[Words],
    *,
    against: Words | None,
    when: Words,
    bombard: int | None = None,
) -> Worth:
    """One more unit in each army, attacking and defending."""
    trials, bombard = purchase_trials(design), read_bombard(design, bombard)
    added, conditions = design.unit(str(unit)), read_conditions(design, when)
    if not armies:
        advice = f"Name one after the unit, as in {quote(f'10 {design.units[0]}')}."
        raise bad_input("army", "there is no army to add it to", advice)
    enemy = None if against is None else read_army(design, against, "against")
    price, measured = design.system.price(trials.design, added), []
    with trials.showing_progress():
        for army in [read_army(design, words, "army") for words in armies]:
            if price and added not in on_offer(design, army + (enemy or ()), None):
                beside = side_name(design, army)
                raise NoAnswer(f"{design.name(added)} does not fight beside {beside}.")
            for defending in (False, True):
                if stick := yardstick(trials, army, enemy, conditions, defending, bombard):
                    measured.append((stick, stick.gain(added)))
    if not measured:
        raise NoAnswer("Nothing in the army can attack, so name an enemy to fight against.")
    refusals = [stick.opposition.trial(stick.army).refusal for stick, _ in measured]
    if all(refusals):
        raise NoAnswer(str(refusals[0]))
    additions = tuple(_addition(stick, gain) for stick, gain in measured)
    basis, warnings = trials.design.basis(), guns_charging([one for one, _ in measured], [added])
    return Worth(
        design, added, price, conditions, additions, trials.method, basis, bombard, warnings
    )


def _addition(stick: Yardstick, gain: AddedWorth | None) -> Addition:
    enemy, before = (gain.enemy, gain.before) if gain else (stick.opposition.enemy, stick.chance)
    return Addition(stick.army, stick.opposition.defending, enemy, before, gain)
