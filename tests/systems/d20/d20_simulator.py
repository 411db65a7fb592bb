"""Plays a fight die by die, as the manual describes it. It shares no code with the solver.

A unit is a dict of stats, and `rulings` holds only the readings that differ from the defaults.
"""

from collections import Counter


class Stack:
    def __init__(self, units, attacking, distance, rulings):
        self.units = [dict(unit, left=unit["strength"]) for unit in units]
        self.attacking, self.distance, self.rulings = attacking, distance, rulings
        self.morale = sum(unit["morale"] for unit in units)
        self.types = list(dict.fromkeys(unit["id"] for unit in units))

    def stat(self, unit, name):
        role = "Offensive" if self.attacking else "Defensive"
        ranged, assault = {
            "accuracy": ("accuracy", f"assault{role}"),
            "rate": ("rateOfFire", "assaultAttacks"),
            "pierce": ("pierce", "assaultPierce"),
            "initiative": (f"{role.lower()}Initiative", f"assault{role}Initiative"),
            "tactics": (f"{role.lower()}Tactics",) * 2,
        }[name]
        return unit[ranged if self.distance else assault]

    def men(self):
        return [unit for unit in self.units for _ in range(unit["left"])]

    def bullets(self):
        """The firer of each shot that the living have, type by type."""
        men = sorted(self.men(), key=lambda unit: self.types.index(unit["id"]))
        in_range = [unit for unit in men if unit["range"] >= self.distance]
        return [unit for unit in in_range for _ in range(self.stat(unit, "rate"))]

    def initiative(self):
        pick = min if self.rulings.get("stackInitiative") == "worst" else max
        return pick(self.stat(unit, "initiative") for unit in self.men())

    def kill(self, unit):
        unit["left"] -= 1
        self.morale -= 1
        if not unit["left"]:
            self.morale -= unit["morale"]
            if self.rulings.get("wipedOut") == "losses-leave":
                self.morale += unit["strength"]
        if self.morale < 0:
            for each in self.units:
                each["left"] = 0


def shoot(dice, firer, own, enemy, rulings, free=False):
    def under(number):
        roll = dice.randint(1, 20)
        return roll <= number if rulings.get("under") == "or-equal" else roll < number

    target = dice.choice(enemy.men())
    tiles = own.distance if rulings.get("rangePenalty") == "distance" else max(own.distance - 1, 0)
    if not under(own.stat(firer, "accuracy") - (enemy.stat(target, "tactics") + tiles)):
        return
    pierce, toughness = own.stat(firer, "pierce"), target["toughness"]
    if pierce < toughness and under(toughness - pierce):
        return
    if pierce == toughness and rulings.get("equalPierce") == "stopped":
        return
    enemy.kill(target)
    spent = free and rulings.get("passThrough") == "once"
    if pierce > toughness and not spent and enemy.men() and under(pierce - toughness):
        shoot(dice, firer, own, enemy, rulings, free=True)


def roll_initiative(dice, stacks, rulings):
    while True:
        rolls = [stack.initiative() + dice.randint(1, 20) for stack in stacks]
        if rolls[0] != rolls[1]:
            return rolls, int(rolls[1] > rolls[0])
        if rulings.get("tie") != "reroll":
            return rolls, int(rulings.get("tie") != "attacker")


def play_turn(dice, stacks, rolls, leader, rulings):
    fired, opening = [0, 0], [stack.bullets() for stack in stacks]
    wait = 0 if rulings.get("interleave") == "reply-at-once" else 1
    while all(stack.men() for stack in stacks):
        counted = rulings.get("shots") == "start-of-turn"
        bullets = opening if counted else [stack.bullets() for stack in stacks]
        ready = [side for side in (leader, 1 - leader) if fired[side] < len(bullets[side])]
        if not ready:
            return
        side = min(ready, key=lambda one: (fired[one] + wait) * rolls[1 - one])
        at_random = rulings.get("firer") == "random"
        firer = dice.choice(bullets[side]) if at_random else bullets[side][fired[side]]
        fired[side] += 1
        shoot(dice, firer, stacks[side], stacks[1 - side], rulings)


def simulate(dice, attackers, defenders, *, trials, distance=1, turns=60, rulings=None):
    """How often each pair of total strengths is left."""
    rulings, endings = rulings or {}, Counter()
    for _ in range(trials):
        stacks = [
            Stack(attackers, True, distance, rulings),
            Stack(defenders, False, distance, rulings),
        ]
        for turn in range(turns):
            if not all(stack.men() for stack in stacks):
                break
            if not turn or rulings.get("initiative") != "once":
                rolls, leader = roll_initiative(dice, stacks, rulings)
            play_turn(dice, stacks, rolls, leader, rulings)
        endings[tuple(len(stack.men()) for stack in stacks)] += 1
    return endings
