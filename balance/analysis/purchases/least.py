"""The least army, in given proportions, that takes a position with a given chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from balance.analysis.purchases.trial import (
    Army,
    Effort,
    Trial,
    counts,
    first_size,
    in_proportion,
    price_of,
    read_army,
)
from balance.combat.fight import Words, read_conditions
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

    def as_json(self) -> dict[str, Any]:
        assaults = [
            {"defenders": counts(one.defenders), "defenders_price": plain(one.held_price)}
            | {"mix": counts(one.mix), "army": counts(one.army) or None}
            | {"price": plain(one.price) if one.army else None, "win": float(one.win)}
            for one in self.assaults
        ]
        about = {"chance": float(self.wanted), "method": self.method}
        return {"assaults": assaults, **about, "assumes": list(self.basis.assumed)}


def least_army(
    design: Design,
    defenders: Words,
    mixes: Sequence[Words],
    *,
    chance: Number | str,
    when: Words,
    adding: Words,
) -> LeastArmy:
    """The defenders are tried alone, and then with each unit of `adding` in turn."""
    if not mixes:
        advice = f"Name one after the defenders, as in {quote(design.units[0])}."
        raise bad_input("mix", "there is nothing to attack with", advice)
    reading, effort = design.recording(), Effort()
    with at("chance"):
        wanted = read_target(chance)
    conditions = read_conditions(design, when)
    held = read_army(design, defenders, "defenders")
    extras = read_army(design, adding, "adding") if adding else ()
    positions = [held, *((*held, *[one] * extras.count(one)) for one in dict.fromkeys(extras))]
    ways = [read_army(design, mix, "mix") for mix in mixes]
    assaults = tuple(
        _assault(Trial(reading, position, conditions, False, effort), mix, wanted)
        for position in positions
        for mix in ways
    )
    return LeastArmy(design, wanted, conditions, assaults, effort.method, reading.basis())


def _assault(trial: Trial, mix: Army, wanted: Fraction) -> Assault:
    size = first_size(
        lambda size: trial.chance(in_proportion(mix, size)) >= wanted,
        MOST_ATTACKERS,
        2 * len(trial.enemy),
    )
    army, win = (
        in_proportion(mix, size or 0),
        trial.chance(in_proportion(mix, size or MOST_ATTACKERS)),
    )
    if refusal := trial.refusals.get(in_proportion(mix, size or MOST_ATTACKERS)):
        raise refusal
    prices = [price_of(trial.design, side) for side in (trial.enemy, army)]
    return Assault(trial.enemy, prices[0], mix, army, prices[1], win)
