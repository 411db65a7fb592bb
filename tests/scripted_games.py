"""Small designs with a script, and the scripts that several tests play."""

from balance.combat import scripted
from balance.combat.fight import read_fight
from written_games import design_of


def game(script, units, *, combat=None, **rules):
    """`units` maps each id to its stats. Other keywords are sections of the rules."""
    names = {f"{unit}.name": stats.get("name", unit.title()) for unit, stats in units.items()}
    blanks = {stat: type(value)() for stats in units.values() for stat, value in stats.items()}
    blanks.pop("name", None)
    roster = {
        u: {s: stats.get(s, blank) for s, blank in blanks.items()} for u, stats in units.items()
    }
    rules["combat"] = {"round": script, **(combat or {})}
    return design_of(rules, **roster).trying(names)


def duel(script, hits=(10, 10), **options):
    """A design whose units `a` and `b` have nothing but hits."""
    return game(script, {"a": {"hits": hits[0]}, "b": {"hits": hits[1]}}, **options)


def fight(design, attackers="a", defenders="b", **terms):
    return read_fight(design, attackers, defenders, **terms)


def solve(design, attackers="a", defenders="b", **terms):
    return scripted.solve(design, fight(design, attackers, defenders, **terms))


BLOWS = """
def blow(striker, target):
    if striker.hp > 0 and chance(striker.accuracy):
        target.hp -= max(1, striker.attack - target.armour)

blow(attacker, defender)
blow(defender, attacker)
""".lstrip()
KNIGHT_AND_ORC = {
    "a": {"name": "Knight", "hits": 10, "attack": 6, "armour": 1, "accuracy": 0.7},
    "b": {"name": "Orc", "hits": 12, "attack": 5, "armour": 2, "accuracy": 0.8},
}
HIGHEST_DICE = """
ours, theirs = dice(min(3, count(attackers)), 6), dice(min(2, count(defenders)), 6)
for n in range(min(count(ours), count(theirs))):
    if ours[n] > theirs[n]:
        defenders[0].hp -= 1
    else:
        attackers[0].hp -= 1
""".lstrip()
TUG_OF_WAR = """
if chance(2/5):
    defender.hp -= 1
    attacker.hp += 1
else:
    attacker.hp -= 1
    defender.hp += 1
""".lstrip()
REAL_TIME = """
def fire(unit, foes):
    if count(foes) > 0:
        foes[0].hp -= max(1, unit.damage - foes[0].armour)
    unit.wait = unit.cooldown

ready = [u for u in attackers if u.wait == 0]
answering = [u for u in defenders if u.wait == 0]
for unit in ready:
    fire(unit, defenders)
for unit in answering:
    fire(unit, attackers)
for unit in attackers + defenders:
    unit.wait -= 1
""".lstrip()
