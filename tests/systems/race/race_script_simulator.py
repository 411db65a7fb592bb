"""The hit race with rounds that differ, played one roll at a time. It imports nothing of ours.

Each formula and script is given twice: as the designer types it, and as plain Python.
"""

from fractions import Fraction
from types import SimpleNamespace

from race_simulator import DAMAGES, SHARES, Simulator

LIVE_SHARES = {
    "floor(1000 * A * attacker.hp / (A * attacker.hp + D * defender.hp))": lambda a, d, us, them: (
        1000 * a * us.hits // (a * us.hits + d * them.hits)
    ),
    "1000 * A / (A + D) + 70 * attacker.hp - 90 * defender.hp": lambda a, d, us, them: (
        Fraction(1000 * a, a + d) + 70 * us.hits - 90 * them.hits
    ),
    "600 if defender.hp < defender.hits else 300": lambda a, d, us, them: (
        600 if them.hits < them.unit["hits"] else 300
    ),
}
# From the winner, the unit that is hit, and the two as attacker and defender.
LIVE_DAMAGES = {
    "hp": lambda winner, target, us, them: winner.hits,
    "ceil(target.hp / 2)": lambda winner, target, us, them: (target.hits + 1) // 2,
    "1 + attacker.hp // 2 + defender.def // 3": lambda winner, target, us, them: (
        1 + us.hits // 2 + them.unit["def"] // 3
    ),
}


class Stop(Exception):
    pass


def plain(r):
    if r.roll(r.share):
        r.change(r.defender, -r.deals)
    else:
        r.change(r.attacker, -r.takes)


def simultaneous(r):
    if r.roll(r.share):
        r.change(r.defender, -r.deals)
    if r.roll(1000 - r.share):
        r.change(r.attacker, -r.takes)


def first_strike(r):
    if r.roll(1000 - r.share):
        r.change(r.attacker, -r.takes)


def breaks_off(r):
    plain(r)
    if 2 * r.attacker.hits <= r.attacker.unit["hits"]:
        raise Stop


def one_kill(r):
    plain(r)
    if not r.defender.hits:
        raise Stop


def tires(r):
    r.attacker.rounds += 1
    r.change(r.attacker, -1 if r.attacker.rounds == 2 else 0)
    if r.attacker.hits and r.roll(800 if "suppressed" in r.when else r.share):
        r.change(r.defender, -(2 if r.A > r.D else 1))
    if r.attacker.rounds == 3:
        raise Stop


def drains(r):
    if r.roll(r.share):
        r.change(r.defender, -1)
        r.change(r.attacker, 1)
    else:
        r.change(r.attacker, -1)
        r.change(r.defender, 1)


def wavers(r):
    r.attacker.rounds = 1
    if r.roll(250):
        raise Stop
    r.change(r.defender, -1)


PLAIN = "if chance(share / 1000):\n    defender.hp -= deals\nelse:\n    attacker.hp -= takes\n"
FIRST_STRIKE = "if chance(1 - share / 1000): attacker.hp -= takes\n"
ROUNDS = {
    "": plain,
    "if chance(share / 1000): defender.hp -= deals\n" + FIRST_STRIKE: simultaneous,
    PLAIN + "if 2 * attacker.hp <= attacker.hits: stop()": breaks_off,
    PLAIN + "if defender.hp == 0: stop()": one_kill,
    """
attacker.rounds += 1
if attacker.rounds == 2:
    attacker.hp -= 1
if attacker.hp > 0 and chance(0.8 if "suppressed" in when else share / 1000):
    defender.hp -= blow["heavy"] if A > D else 1
if attacker.rounds == 3:
    stop()
""": tires,
    """
loser, winner = attacker, defender
if chance(share / 1000):
    loser, winner = defender, attacker
loser.hp -= 1
winner.hp += 1
""": drains,
}
OPENINGS = {
    "": lambda r: None,
    FIRST_STRIKE: first_strike,
    "attacker.rounds = 1\nif chance(25%): stop()\ndefender.hp -= 1": wavers,
}
DECLARED = {"combat.state.rounds": 0, "tables.blow.heavy": 2}


class ScriptSimulator(Simulator):
    def share_now(self, attack, defence, us, them):
        text = self.combat.share
        raw = SHARES[text](attack, defence) if text in SHARES else None
        raw = LIVE_SHARES[text](attack, defence, us, them) if raw is None else raw
        return min(max(raw, self.combat.low), self.combat.high)

    def damage_now(self, winner, own, other, us, them):
        if self.combat.damage in DAMAGES:
            return self.damage(winner.unit, own, other)
        return LIVE_DAMAGES[self.combat.damage](winner, them if winner is us else us, us, them)

    def shell(self, gun, target, attack, defence):
        firer = SimpleNamespace(unit=gun, hits=gun["hits"])
        if self.roll(self.share_now(attack, defence, firer, target)):
            return self.damage_now(firer, attack, defence, firer, target)
        return None

    def duel(self, piece, target, limit, may_ambush):
        ours, theirs = piece.unit, target.unit
        out_of_reach = theirs["domain"] != "air" and not self.reaches(theirs, ours)
        if ours["domain"] == "air" and theirs["flak"] and not out_of_reach:
            flak, hull = 1000 * theirs["flak"], 1000 * ours["def"]
            if self.roll(self.share_now(flak, hull, target, piece)):
                piece.hits = max(0, piece.hits - self.damage_now(target, flak, hull, target, piece))
        untouched = out_of_reach and self.rulings.highAltitude == "untouchable"
        seen = "detected" in self.scenario.when or "sonar" in theirs["flags"]
        free = "ambush" in ours["flags"] and may_ambush and not seen
        piece.rounds, played, edits = 0, 0, self.scenario.edits
        try:
            if piece.hits:
                OPENINGS[edits["combat.opening"]](self.round(piece, target, untouched or free))
            while piece.hits and target.hits and not (limit and played == limit):
                ROUNDS[edits["combat.round"]](self.round(piece, target, untouched or free))
                free, played = False, played + 1
        except Stop:
            return True
        return False

    def round(self, piece, target, shielded):
        def change(one, amount):
            if not (shielded and one is piece and amount < 0):
                one.hits = min(one.unit["hits"], max(0, one.hits + amount))

        attack = self.attack(piece.unit, target.unit)
        defence = self.defence(target.unit, target.suppressed)
        return SimpleNamespace(
            attacker=piece,
            defender=target,
            A=attack,
            D=defence,
            when=["suppressed"] if target.suppressed else [],
            share=self.share_now(attack, defence, piece, target),
            deals=self.damage_now(piece, attack, defence, piece, target),
            takes=self.damage_now(target, defence, attack, piece, target),
            roll=self.roll,
            change=change,
        )
