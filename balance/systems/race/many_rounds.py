"""The share and damage formulas for a great many pairs of strengths, each distinct pair once."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from balance.design.design import Design
from balance.design.errors import BadInput, TooLarge
from balance.design.formula import parse
from balance.design.numbers import PER_MILLE
from balance.systems.race import rounds
from balance.systems.race.array_arithmetic import ArrayArithmetic, OneAtATime, ratios
from balance.systems.race.strengths import Strength
from balance.systems.race.units import MAX_HITS

MOST_ONE_AT_A_TIME = 60_000


@dataclass(frozen=True)
class Party:
    """One side of many rounds: some strengths, and for each round the index of its own."""

    strengths: list[Strength]
    index: Any

    def where(self, chosen: Any) -> "Party":
        return Party(self.strengths, self.index[chosen])


class _Seen:
    """A party as a formula sees it. `fields` maps each name to a stat, or None for the strength."""

    def __init__(self, design: Design, party: Party, fields: dict[str, str | None]) -> None:
        kinds: dict[tuple[Any, ...], int] = {}
        codes = np.zeros(len(party.strengths), np.int64)
        self.examples: list[Strength] = []
        for place in np.flatnonzero(np.bincount(party.index)).tolist():
            one = party.strengths[place]
            seen = tuple(design[f"{one.unit}.{f}"] if f else one.value for f in fields.values())
            if seen not in kinds:
                kinds[seen] = len(kinds)
                self.examples.append(one)
            codes[place] = kinds[seen]
        self.codes = codes[party.index]
        self.columns = dict(zip(fields, map(list, zip(*kinds, strict=True)), strict=True))


def shares(design: Design, firers: Party, targets: Party) -> Any:
    """The firer's chance in each round."""
    if not len(firers.index):
        return np.zeros(0)
    names = parse(design[rounds.SHARE]).names()
    sides = (
        _Seen(design, party, {n: n.partition(".")[2] or None for n in names if n.startswith(own)})
        for party, own in ((firers, ("A", "attacker.")), (targets, ("D", "defender.")))
    )

    def clamped(top: Any, bottom: Any) -> Any:
        permille = np.asarray(top / bottom, float)
        return np.clip(permille, design["combat.low"], design["combat.high"]) / PER_MILLE

    def one(firer: Strength, target: Strength) -> float:
        return float(rounds.share(design, rounds.Meeting("race", firer, target))[0] / PER_MILLE)

    return _each(design[rounds.SHARE], next(sides), next(sides), clamped, one)


def damages(design: Design, winners: Party, losers: Party) -> Any:
    """The hits that the winner of each round removes, up to the most that a unit can have."""
    if not len(winners.index):
        return np.zeros(0, np.int64)
    names = parse(design[rounds.DAMAGE]).names()
    own = _Seen(design, winners, {n: None if n == "own" else n for n in names if n != "other"})
    other = _Seen(design, losers, {"other": None} if "other" in names else {})

    def whole(top: Any, bottom: Any) -> Any:
        if np.any(top < 0) or np.any(top % bottom):
            raise OneAtATime
        return np.minimum(np.asarray(top // bottom, float), MAX_HITS).astype(np.int64)

    def one(winner: Strength, loser: Strength) -> int:
        return min(rounds.damage(design, winner, loser), MAX_HITS)

    return _each(design[rounds.DAMAGE], own, other, whole, one)


def _each(
    formula: str,
    first: _Seen,
    second: _Seen,
    finish: Callable[[Any, Any], Any],
    one: Callable[[Strength, Strength], Any],
) -> Any:
    """On arrays if the formula allows it; else by `one`, which also tells of any fault."""
    width = len(second.examples)
    codes = first.codes * width + second.codes
    met = np.zeros(len(first.examples) * width, bool)
    met[codes] = True
    ours, theirs = np.divmod(np.flatnonzero(met), width)
    back = (np.cumsum(met) - 1)[codes]
    with suppress(OneAtATime, BadInput):
        sides = ((first, ours), (second, theirs))
        names = {n: ratios(v, places) for side, places in sides for n, v in side.columns.items()}
        arithmetic = ArrayArithmetic()
        value = arithmetic.number(parse(formula).value(names.__getitem__, arithmetic))
        return np.broadcast_to(finish(value.top, value.bottom), ours.shape)[back]
    if len(ours) > MOST_ONE_AT_A_TIME:
        raise TooLarge(
            "This formula has to be worked out pair by pair, and these units have too many "
            "different stats for that. Name some with --units."
        )
    pairs = zip(ours.tolist(), theirs.tolist(), strict=True)
    return np.array([one(first.examples[a], second.examples[b]) for a, b in pairs])[back]
