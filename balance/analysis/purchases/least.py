"""The least army, in given proportions, that takes a position with a given chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from balance.analysis.purchases.armies import (
    Army,
    Opposition,
    counts,
    first_size,
    in_proportion,
    price_of,
    purchase_trials,
    read_army,
)
from balance.combat.fight import Words, read_conditions
from balance.combat.guns import read_bombard
from balance.combat.outcome import Method
from balance.combat.target import read_target
from balance.design.design import Design
from balance.design.errors import at, bad_input, quote
from balance.design.numbers import Chance, Number, plain
from balance.design.provenance import Basis
from balance.result import Result

MOST_ATTACKERS = 120


@dataclass(frozen=True)
class Assault:
    """`army` is empty if MOST_ATTACKERS of the `mix` fall short, and `win` is then theirs."""

    defenders: Army
    held_price: Number
    mix: Army
    army: Army
    price: Number
    win: Chance


@dataclass(frozen=True, eq=False, repr=False)
class LeastArmy(Result):
    design: Design
    wanted: Fraction
    when: tuple[str, ...]
    assaults: tuple[Assault, ...]
    method: Method
    basis: Basis
    bombard: int | None = None
    warnings: tuple[str, ...] = ()

    def as_json(self) -> dict[str, Any]:
        assaults = [
            {"defenders": counts(one.defenders), "defenders_price": plain(one.held_price)}
            | {"mix": counts(one.mix), "army": counts(one.army) or None}
            | {"price": plain(one.price) if one.army else None, "win": float(one.win)}
            for one in self.assaults
        ]
        about = {"chance": float(self.wanted), "method": self.method}
        guns = {"bombard": self.bombard, "warnings": list(self.warnings)}
        return {"assaults": assaults, **about, **guns, "assumes": list(self.basis.assumed)}


def least_army(
    design: Design,
    defenders: Words,
    mixes: Sequence[Words],
    *,
    chance: Number | str,
    when: Words,
    adding: Words,
    bombard: int | None,
) -> LeastArmy:
    """The defenders are tried alone, and then with each unit of `adding` in turn."""
    if not mixes:
        advice = f"Name one after the defenders, as in {quote(design.units[0])}."
        raise bad_input("mix", "there is nothing to attack with", advice)
    trials, bombard = purchase_trials(design), read_bombard(design, bombard)
    with at("chance"):
        wanted = read_target(chance)
    conditions = read_conditions(design, when)
    held = read_army(design, defenders, "defenders")
    extras = read_army(design, adding, "adding") if adding else ()
    positions = [held, *((*held, *[one] * extras.count(one)) for one in dict.fromkeys(extras))]
    ways = [read_army(design, mix, "mix") for mix in mixes]
    oppositions = [Opposition(trials, one, conditions, False, bombard) for one in positions]
    with trials.showing_progress():
        assaults = tuple(_assault(one, mix, wanted) for one in oppositions for mix in ways)
    basis, warnings = trials.design.basis(), oppositions[0].warnings(*ways)
    return LeastArmy(design, wanted, conditions, assaults, trials.method, basis, bombard, warnings)


def _assault(opposition: Opposition, mix: Army, wanted: Fraction) -> Assault:
    size = first_size(
        lambda size: opposition.chance(in_proportion(mix, size)) >= wanted,
        MOST_ATTACKERS,
        2 * len(opposition.enemy),
    )
    army, trial = (
        in_proportion(mix, size or 0),
        opposition.trial(in_proportion(mix, size or MOST_ATTACKERS)),
    )
    if trial.refusal:
        raise trial.refusal
    held_price, price = (price_of(opposition.design, side) for side in (opposition.enemy, army))
    return Assault(opposition.enemy, held_price, mix, army, price, trial.win)
