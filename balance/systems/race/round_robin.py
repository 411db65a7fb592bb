"""Every unit against every other in one pass: the terms of `build_battle`, on arrays of pairs."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, get_args

import numpy as np

from balance.combat.fight import Fight, Fighter
from balance.combat.scripted.arrays.rows import Unsuited
from balance.design.design import Design
from balance.design.errors import BadInput
from balance.engine.budget import Budget
from balance.engine.luck import in_floats
from balance.systems.race import strengths
from balance.systems.race.build import build_battle
from balance.systems.race.formulas import is_live
from balance.systems.race.live_duel import listing
from balance.systems.race.many_duels import TOO_MANY, WORK, Duels, wins
from balance.systems.race.many_live_duels import LiveDuels, Pairings
from balance.systems.race.many_rounds import Party, damages, shares
from balance.systems.race.rounds import attack_path
from balance.systems.race.sequence import endings
from balance.systems.race.strengths import DETECTED, SUPPRESSED, Strength, has
from balance.systems.race.units import Domain

_DOMAINS = get_args(Domain)
_AIR = _DOMAINS.index("air")


def round_robin(
    design: Design, units: Sequence[str], when: tuple[str, ...], turns: int
) -> list[list[float | None]]:
    """The win chance by attacker and then defender, and None where the attack is refused."""
    roster = _Roster(design, units)
    a, d = roster.allowed()
    table = np.full((len(units), len(units)), None)
    if len(a) and is_live(design):
        table[a, d] = _live_wins(roster, a, d, when, turns)
    elif len(a):
        table[a, d] = wins(_plain_duels(design, roster.pairings(a, d, when), turns))
    rows: list[list[float | None]] = table.tolist()
    return rows


class _Roster:
    """`a` and `d` are arrays of indices into the units, with an item for each pair.

    A unit's value is read only if some pair needs it, so the table rests on what its fights do.
    """

    def __init__(self, design: Design, units: Sequence[str]) -> None:
        self.design, self.units = design, units
        self.domain = np.array([_DOMAINS.index(design[f"{unit}.domain"]) for unit in units])

    def column(self, who: Any, read: Callable[[str], Any], kind: type = int) -> Any:
        values: Any = np.zeros(len(self.units), kind)
        for index in np.flatnonzero(np.bincount(who)).tolist():
            values[index] = read(self.units[index])
        return values[who]

    def stat(self, who: Any, name: str) -> Any:
        return self.column(who, lambda unit: self.design[f"{unit}.{name}"])

    def flag(self, who: Any, name: str) -> Any:
        return self.column(who, lambda unit: has(self.design, unit, name), bool)

    def party(self, who: Any, strength: Callable[[int], Strength]) -> Party:
        met = np.bincount(who) > 0
        return Party([*map(strength, np.flatnonzero(met).tolist())], (np.cumsum(met) - 1)[who])

    def allowed(self) -> tuple[Any, Any]:
        design, units = self.design, self.units
        armed = np.zeros((len(units), len(_DOMAINS)), bool)
        for domain, example in zip(*np.unique(self.domain, return_index=True), strict=True):
            armed[:, domain] = [design[attack_path(design, a, units[example])] for a in units]
        a, d = np.nonzero(armed[:, self.domain])
        reached = ~self.out_of_reach(a, d)
        return a[reached], d[reached]

    def out_of_reach(self, units: Any, aircraft: Any) -> Any:
        out = self.flag(aircraft, "highAltitude")
        out[out] = ~self.flag(units[out], "intercept")
        if out.any():
            out[out] = self.stat(units[out], "flak") < self.design["combat.highAltitudeFlak"]
        return out

    def pairings(self, a: Any, d: Any, when: tuple[str, ...]) -> Pairings:
        design, units = self.design, self.units
        surface = self.domain[d] != _AIR
        overflown, limit = surface.copy(), np.zeros_like(a)
        overflown[surface] = self.out_of_reach(d[surface], a[surface])
        untouched = overflown.any() and design["rulings.highAltitude"] == "untouchable"
        limit[surface] = self.stat(a[surface], "strikeRun")
        fired = self.domain[a] == _AIR
        fired[fired] = self.stat(d[fired], "flak") > 0
        fired &= ~overflown
        return Pairings(
            self.attacks(a, d, when),
            self.defences(d, when),
            hits=self.stat(a, "hits"),
            target_hits=self.stat(d, "hits"),
            answered=~(overflown & untouched),
            ambush=self.flag(a, "ambush") & (DETECTED not in when) & ~self.flag(d, "sonar"),
            limit=limit,
            expendable=self.flag(a, "expendable"),
            fired=fired,
            guns=self.party(d[fired], lambda one: strengths.base(design, f"{units[one]}.flak")),
            planes=self.party(a[fired], lambda one: strengths.base(design, f"{units[one]}.def")),
        )

    def attacks(self, a: Any, d: Any, when: tuple[str, ...]) -> Party:
        """An attack differs only by its target's domain, and by whether that is submerged."""
        kinds = 2 * len(_DOMAINS)
        kind = 2 * self.domain[d] + np.where(self.flag(d, "submerged"), 1, 0)
        examples = np.zeros(kinds, int)
        examples[kind] = d

        def strength(code: int) -> Strength:
            attacker, target = self.units[code // kinds], self.units[examples[code % kinds]]
            path = attack_path(self.design, attacker, target)
            return strengths.attack(self.design, path, target, when)

        return self.party(a * kinds + kind, strength)

    def defences(self, d: Any, when: tuple[str, ...]) -> Party:
        design, suppressed = self.design, SUPPRESSED in when
        return self.party(
            d, lambda one: strengths.defence(design, self.units[one], when, suppressed=suppressed)
        )


def _plain_duels(design: Design, pairs: Pairings, turns: int) -> Duels:
    attack, defence, answered, limit = pairs.attack, pairs.defence, pairs.answered, pairs.limit
    p, dealt = shares(design, attack, defence), damages(design, attack, defence)
    taken, flak, burst = np.zeros_like(limit), np.zeros(len(limit)), np.zeros_like(limit)
    taken[answered] = damages(design, attack.where(answered), defence.where(answered), reply=True)
    flak[pairs.fired] = shares(design, pairs.guns, pairs.planes)
    burst[pairs.fired] = damages(design, pairs.guns, pairs.planes)
    hits, scores = pairs.hits, -(-pairs.target_hits // np.maximum(dealt, 1))
    runs = np.where((limit > 0) & ~pairs.expendable, turns, 1)
    # With no limit and nothing to fear, any chance to score is as good as certainty.
    p = np.where((limit == 0) & (taken == 0), np.ceil(p), p)
    p = np.where(dealt > 0, p, 0)
    limit = np.where(limit > 0, limit, scores + hits)
    # Runs with nothing between them are one long run.
    joined = np.where(pairs.ambush | (flak > 0), 1, runs)
    return Duels(p, scores, hits, taken, flak, burst, limit * joined, runs // joined, pairs.ambush)


def _live_wins(roster: _Roster, a: Any, d: Any, when: tuple[str, ...], turns: int) -> Any:
    design, pairs = roster.design, roster.pairings(a, d, when)
    # Arrays also play states that no duel reaches. One at a time, a fault is a real one.
    with suppress(Unsuited, BadInput):
        return LiveDuels(design, pairs, when, Budget(WORK, refusal=TOO_MANY)).win_chances(turns)
    budget, chances = Budget(WORK, refusal=TOO_MANY), []
    for ours, theirs in zip(a.tolist(), d.tolist(), strict=True):
        sides = (Fighter(roster.units[ours]),), (Fighter(roster.units[theirs]),)
        battle = build_battle(design, Fight(*sides, when=when, turns=turns))
        live = listing(in_floats(budget), budget)
        ends = endings(battle, lambda fought: float(fought.share), 1.0, budget, live)
        won = [chance for end, chance in ends.items() if end.result == "win"]
        chances.append(1.0 if len(won) == len(ends) else min(sum(won), 1 - 2**-53))
    return np.array(chances, float)
