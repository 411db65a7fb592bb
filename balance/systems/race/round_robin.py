"""Every unit against every other in one pass: the terms of `build_battle`, on arrays of pairs."""

from collections.abc import Callable, Sequence
from typing import Any, get_args

import numpy as np

from balance.design.design import Design
from balance.systems.race import strengths
from balance.systems.race.many_duels import Duels, wins
from balance.systems.race.many_rounds import Party, damages, shares
from balance.systems.race.rounds import attack_path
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
    if len(a):
        table[a, d] = wins(roster.duels(a, d, when, turns))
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

    def duels(self, a: Any, d: Any, when: tuple[str, ...], turns: int) -> Duels:
        surface = self.domain[d] != _AIR
        overflown = surface.copy()
        overflown[surface] = self.out_of_reach(d[surface], a[surface])
        untouched = overflown.any() and self.design["rulings.highAltitude"] == "untouchable"
        answered = ~(overflown & untouched)
        attack, defence = self.attacks(a, d, when), self.defences(d, when)
        p, dealt = shares(self.design, attack, defence), damages(self.design, attack, defence)
        taken, limit = np.zeros_like(a), np.zeros_like(a)
        taken[answered] = damages(self.design, defence.where(answered), attack.where(answered))
        limit[surface] = self.stat(a[surface], "strikeRun")
        ambush = self.flag(a, "ambush") & (DETECTED not in when) & ~self.flag(d, "sonar")
        flak, burst = self.flak(a, d, overflown)
        hits, scores = self.stat(a, "hits"), -(-self.stat(d, "hits") // np.maximum(dealt, 1))
        runs = np.where((limit > 0) & ~self.flag(a, "expendable"), turns, 1)
        # With no limit and nothing to fear, any chance to score is as good as certainty.
        p = np.where((limit == 0) & (taken == 0), np.ceil(p), p)
        p = np.where(dealt > 0, p, 0)
        limit = np.where(limit > 0, limit, scores + hits)
        # Runs with nothing between them are one long run.
        joined = np.where(ambush | (flak > 0), 1, runs)
        return Duels(p, scores, hits, taken, flak, burst, limit * joined, runs // joined, ambush)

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

    def flak(self, a: Any, d: Any, overflown: Any) -> tuple[Any, Any]:
        """The chance that flak hits each attacker, and the hits that it then removes."""
        design, units, fired = self.design, self.units, self.domain[a] == _AIR
        fired[fired] = self.stat(d[fired], "flak") > 0
        fired &= ~overflown
        guns = self.party(d[fired], lambda one: strengths.base(design, f"{units[one]}.flak"))
        planes = self.party(a[fired], lambda one: strengths.base(design, f"{units[one]}.def"))
        chance, burst = np.zeros(len(a)), np.zeros_like(a)
        chance[fired], burst[fired] = shares(design, guns, planes), damages(design, guns, planes)
        return chance, burst
