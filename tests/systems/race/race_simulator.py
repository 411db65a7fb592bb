"""The hit race played one roll at a time, from the written rules. It imports nothing of ours."""

import random
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from types import SimpleNamespace

# Each formula is given twice, so that the simulator needs no formula reader.
SHARES = {
    "floor(1000 * A / (A + D))": lambda a, d: 1000 * a // (a + d),
    "1000 * A / (A + D)": lambda a, d: Fraction(1000 * a, a + d),
    "floor(1000 * A^2 / (A^2 + D^2))": lambda a, d: 1000 * a * a // (a * a + d * d),
}
DAMAGES = {
    "1": lambda winner, own, other: 1,
    "2": lambda winner, own, other: 2,
    "1 + own // other": lambda winner, own, other: 1 + own // other,
    "min(2, own // other)": lambda winner, own, other: min(2, own // other),
    "1 + def // 3": lambda winner, own, other: 1 + winner["def"] // 3,
    "hits - 1": lambda winner, own, other: winner["hits"] - 1,
}
ATTACK_ON = {"land": "atkLand", "sea": "atkSea", "air": "atkAir"}


@dataclass
class Scenario:
    """A side is a list of (unit id, starting hits)."""

    attackers: list
    defenders: list
    when: list = field(default_factory=list)
    support: list = field(default_factory=list)
    turns: int = 1
    edits: dict = field(default_factory=dict)


class Simulator:
    """`roll(share)` says whether a roll with that per-mille chance succeeds."""

    def __init__(self, rules, units, scenario):
        self.scenario = scenario
        self.units = units
        self.combat = SimpleNamespace(**self._edited(rules, "combat"))
        self.rulings = SimpleNamespace(**self._edited(rules, "rulings"))
        self.conditions = [c for name, c in rules["conditions"].items() if name in scenario.when]

    def _edited(self, rules, section):
        edits = self.scenario.edits
        return {key: edits.get(f"{section}.{key}", old) for key, old in rules[section].items()}

    def share(self, attack, defence):
        raw = SHARES[self.combat.share](attack, defence)
        return min(max(raw, self.combat.low), self.combat.high)

    def damage(self, winner, own, other):
        return DAMAGES[self.combat.damage](winner, own, other)

    def reaches(self, unit, target):
        if "highAltitude" not in target["flags"]:
            return True
        return unit["flak"] >= self.combat.highAltitudeFlak or "intercept" in unit["flags"]

    def may_attack(self, unit, target):
        return unit[ATTACK_ON[target["domain"]]] > 0 and self.reaches(unit, target)

    def limit(self, unit, target):
        return 0 if target["domain"] == "air" else unit["strikeRun"]

    def is_legal(self):
        ours, theirs = (
            [self.units[name] for name, _ in side]
            for side in (self.scenario.attackers, self.scenario.defenders)
        )
        return (
            all(any(self.may_attack(a, d) for d in theirs) for a in ours)
            and all(any(self.may_attack(a, d) for a in ours) for d in theirs)
            and (not self.scenario.support or any(d["domain"] == "land" for d in theirs))
        )

    def attack(self, unit, target):
        strength = 1000 * unit[ATTACK_ON[target["domain"]]]
        for condition in self.conditions:
            strength = strength * condition.get("attack", 1000) // 1000
        scaled = self.rulings.submerged == "any-attack" or "sonar" in unit["flags"]
        if "submerged" in target["flags"] and scaled:
            strength = strength * self.combat.submerged // 1000
        return strength

    def defence(self, unit, suppressed, shelled=False):
        strength = 1000 * unit["def"]
        for condition in self.conditions:
            if "needs" in condition and condition["needs"] not in unit["flags"]:
                continue
            if shelled and condition.get("ignoredByShells"):
                continue
            bonus = condition.get("defence", 1000) - 1000
            if suppressed:
                bonus = bonus * condition.get("keptWhenSuppressed", 1000) // 1000
            strength = strength * (1000 + bonus) // 1000
        return strength

    def play(self, roll):
        """One whole fight, as (attackers' hits, defenders' hits, spent attackers)."""
        self.roll = roll
        self.ours, self.theirs = (
            [SimpleNamespace(unit=self.units[name], hits=hits, spent=False) for name, hits in side]
            for side in (self.scenario.attackers, self.scenario.defenders)
        )
        for _ in range(self.scenario.turns):
            if not any(map(self.target, self.ours)):
                break
            for piece in self.theirs:
                piece.suppressed = "suppressed" in self.scenario.when
            self.bombard()
            for piece in self.order():
                self.activate(piece)
        return (
            tuple(piece.hits for piece in self.ours),
            tuple(piece.hits for piece in self.theirs),
            tuple(index for index, piece in enumerate(self.ours) if piece.spent),
        )

    def order(self):
        way = {"given": 0, "healthiest": -1, "weakest": 1}[self.rulings.runOrder]
        pairs = [(a.unit, d.unit) for a in self.ours for d in self.theirs] if way else []
        if not any(self.may_attack(*pair) and self.limit(*pair) for pair in pairs):
            return self.ours
        return sorted(self.ours, key=lambda piece: way * piece.hits)

    def target(self, piece):
        if not piece.hits or piece.spent:
            return None
        return next(
            (p for p in self.theirs if p.hits and self.may_attack(piece.unit, p.unit)), None
        )

    def bombard(self):
        target = next((p for p in self.theirs if p.hits and p.unit["domain"] == "land"), None)
        if target is None:
            return
        besieged, struck = any(c.get("besieged") for c in self.conditions), False
        for gun in (self.units[name] for name in self.scenario.support):
            times = {"attack": 1, "shots": 1, "damage": 1}
            if besieged and "siege" in gun["flags"]:
                times[self.rulings.siege] = self.combat.siege
            attack = 1000 * gun["atkLand"] * times["attack"]
            for _ in range(gun["bombardShots"] * times["shots"]):
                defence = self.defence(target.unit, target.suppressed, shelled=True)
                if (damage := self.shell(gun, target, attack, defence)) is not None:
                    target.hits, struck = max(1, target.hits - damage * times["damage"]), True
                    target.suppressed |= self.rulings.suppression == "at-once"
        target.suppressed |= struck

    def shell(self, gun, target, attack, defence):
        """The hits that one shell removes, or None if it misses."""
        return self.damage(gun, attack, defence) if self.roll(self.share(attack, defence)) else None

    def activate(self, piece):
        first = True
        while target := self.target(piece):
            limit = self.limit(piece.unit, target.unit)
            stopped = self.duel(piece, target, limit, first or self.rulings.ambush == "each-target")
            piece.spent, first = "expendable" in piece.unit["flags"], False
            if limit or target.hits or stopped:
                return

    def duel(self, piece, target, limit, may_ambush):
        ours, theirs = piece.unit, target.unit
        out_of_reach = theirs["domain"] != "air" and not self.reaches(theirs, ours)
        if ours["domain"] == "air" and theirs["flak"] and not out_of_reach:
            flak, hull = 1000 * theirs["flak"], 1000 * ours["def"]
            if self.roll(self.share(flak, hull)):
                piece.hits = max(0, piece.hits - self.damage(theirs, flak, hull))
        attack, defence = self.attack(ours, theirs), self.defence(theirs, target.suppressed)
        share = self.share(attack, defence)
        dealt, taken = self.damage(ours, attack, defence), self.damage(theirs, defence, attack)
        if out_of_reach and self.rulings.highAltitude == "untouchable":
            taken = 0
        if not (dealt and share > 0) and not (taken and share < 1000):
            return
        seen = "detected" in self.scenario.when or "sonar" in theirs["flags"]
        free, rounds = "ambush" in ours["flags"] and may_ambush and not seen, 0
        while piece.hits and target.hits and not (limit and rounds == limit):
            if self.roll(share):
                target.hits = max(0, target.hits - dealt)
            elif not free:
                piece.hits = max(0, piece.hits - taken)
            free, rounds = False, rounds + 1


def sampled(simulator, trials, seed):
    """How many seeded fights had each ending."""
    draw = random.Random(seed).random
    return Counter(simulator.play(lambda share: 1000 * draw() < share) for _ in range(trials))


class _TooLong(Exception):
    pass


def enumerated(simulator, most_fights=500, most_rolls=24):
    """Each ending's exact chance, from playing every sequence of rolls; None if too many."""
    endings, scripts = Counter(), [()]

    def replay(script):
        made, top, bottom = [], 1, 1

        def roll(share):
            nonlocal top, bottom
            if share in (0, 1000):
                return share == 1000
            if len(made) == most_rolls:
                raise _TooLong
            if len(made) < len(script):
                made.append(script[len(made)])
            else:
                scripts.append((*made, True))
                made.append(False)
            top, bottom = top * (share if made[-1] else 1000 - share), bottom * 1000
            return made[-1]

        ending = simulator.play(roll)
        endings[ending] += Fraction(top, bottom)

    for _ in range(most_fights):
        try:
            replay(scripts.pop())
        except _TooLong:
            return None
        if not scripts:
            return dict(endings)
    return None
