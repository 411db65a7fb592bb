"""The share and damage formulas for a great many pairs of strengths, each distinct pair once."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from gmpy2 import mpq

from balance.combat.scripted.arrays.rows import distinct
from balance.design.design import Design
from balance.design.errors import BadInput, TooLarge
from balance.design.formula import parse
from balance.design.numbers import PER_MILLE
from balance.systems.race import rounds
from balance.systems.race.array_arithmetic import ArrayArithmetic, OneAtATime, ratios
from balance.systems.race.formulas import DAMAGE, SHARE
from balance.systems.race.strengths import Meeting, Strength

MOST_ONE_AT_A_TIME = 60_000
# Far above any unit's hits, and within an array's whole numbers.
_MOST_DAMAGE = 10**9


@dataclass(frozen=True)
class Party:
    """One side of many rounds: some strengths, and for each round the index of its own."""

    strengths: list[Strength]
    index: Any

    def where(self, chosen: Any) -> "Party":
        return Party(self.strengths, self.index[chosen])

    def at(self, now: Any) -> "Party":
        """`now` has a row for each round: the unit's hp and then any state variables."""
        cells = np.column_stack([self.index, now])
        first, group = distinct(cells, range(cells.shape[1]))
        rows = cells[first].tolist()
        return Party([self.strengths[one]._replace(now=tuple(now)) for one, *now in rows], group)


class _PartyInFormula:
    """A party as a formula sees it. `fields` maps each name to a stat, or None for the strength."""

    def __init__(self, design: Design, party: Party, fields: dict[str, str | None]) -> None:
        kinds: dict[tuple[Any, ...], int] = {}
        codes = np.zeros(len(party.strengths), np.int64)
        self.examples: list[Strength] = []
        for place in np.flatnonzero(np.bincount(party.index)).tolist():
            one = party.strengths[place]
            seen = tuple(
                rounds.field_of(design, one, f) if f else one.value for f in fields.values()
            )
            if seen not in kinds:
                kinds[seen] = len(kinds)
                self.examples.append(one)
            codes[place] = kinds[seen]
        self.codes = codes[party.index]
        self.columns = dict(zip(fields, map(list, zip(*kinds, strict=True)), strict=True))


def _share_sides(design: Design, firers: Party, targets: Party) -> list[_PartyInFormula]:
    names = parse(design[SHARE]).names()
    return [
        _PartyInFormula(
            design, party, {n: n.partition(".")[2] or None for n in names if n.startswith(own)}
        )
        for party, own in ((firers, ("A", "attacker.")), (targets, ("D", "defender.")))
    ]


def shares(design: Design, firers: Party, targets: Party) -> Any:
    """The firer's chance in each round."""
    if not len(firers.index):
        return np.zeros(0)

    def clamped(top: Any, bottom: Any) -> Any:
        permille = np.asarray(top / bottom, float)
        return np.clip(permille, design["combat.low"], design["combat.high"]) / PER_MILLE

    def one(firer: Strength, target: Strength) -> float:
        return float(rounds.share(design, Meeting("race", firer, target))[0] / PER_MILLE)

    first, second = _share_sides(design, firers, targets)
    return _each(design[SHARE], first, second, clamped, one)


def exact_shares(design: Design, firers: Party, targets: Party) -> Any:
    """Per mille and exact, since a script may test or round them."""

    def clamped(top: Any, bottom: Any) -> Any:
        permille = top if np.all(bottom == 1) else np.frompyfunc(mpq, 2, 1)(top, bottom)
        return np.clip(np.asarray(permille, object), design["combat.low"], design["combat.high"])

    def one(firer: Strength, target: Strength) -> Any:
        return mpq(rounds.share(design, Meeting("race", firer, target))[0])

    first, second = _share_sides(design, firers, targets)
    return _each(design[SHARE], first, second, clamped, one)


def damages(design: Design, firers: Party, targets: Party, *, reply: bool = False) -> Any:
    """The hits that the firer removes when it wins a round; or with `reply`, that it loses."""
    if not len(firers.index):
        return np.zeros(0, np.int64)
    winner, loser = ("defender", "attacker") if reply else ("attacker", "defender")
    fields: dict[str, dict[str, str | None]] = {winner: {}, loser: {}}
    for name in parse(design[DAMAGE]).names():
        who, _, field = name.rpartition(".")
        if name in ("own", "other"):
            fields[winner if name == "own" else loser][name] = None
        else:
            fields[{"": winner, "target": loser}.get(who, who)][name] = field

    def whole(top: Any, bottom: Any) -> Any:
        if np.any(top < 0) or np.any(top % bottom):
            raise OneAtATime
        return np.minimum(np.asarray(top // bottom, float), _MOST_DAMAGE).astype(np.int64)

    def one(firer: Strength, target: Strength) -> int:
        return min(rounds.damage(design, Meeting("race", firer, target), reply=reply), _MOST_DAMAGE)

    first = _PartyInFormula(design, firers, fields["attacker"])
    return _each(
        design[DAMAGE], first, _PartyInFormula(design, targets, fields["defender"]), whole, one
    )


def _each(
    formula: str,
    first: _PartyInFormula,
    second: _PartyInFormula,
    finish: Callable[[Any, Any], Any],
    one: Callable[[Strength, Strength], Any],
) -> Any:
    """On arrays if the formula allows it; else by `one`, which also tells of any fault."""
    rows, back = distinct(np.column_stack([first.codes, second.codes]), (0, 1))
    ours, theirs = first.codes[rows], second.codes[rows]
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
