"""The questions put to the workbench, through its public interface."""

import random
import sys
import tempfile
from contextlib import chdir
from fractions import Fraction
from functools import cache
from math import sqrt
from pathlib import Path

import balance
from benchmarks.inputs import (
    STACK_ATTACKERS,
    STACK_DEFENDERS,
    STRIKERS,
    least_damage,
    race_strengths,
    stack_dice,
    strike_chances,
)
from benchmarks.rosters import write_recruits, write_roster

TESTS = Path(__file__).resolve().parent.parent / "tests"
sys.path += [str(TESTS / "systems/stack"), str(TESTS / "systems/d20")]

load = cache(balance.load)


def _forget():
    """Empties the solvers' caches, for a battle whose known answer allows no fresh numbers."""
    for name, module in list(sys.modules.items()):
        if name.startswith("balance.systems."):
            for value in vars(module).values():
                if hasattr(value, "cache_clear"):
                    value.cache_clear()


def _hits_left(odds):
    return odds.outcome.by(lambda ending: (sum(ending.attackers), sum(ending.defenders)))


def _race_edits(run, hits):
    attack, defence = race_strengths(run)
    return {"infantry.hits": hits, "infantry.atkLand": attack, "infantry.def": defence}


def race(clock, run, hits):
    game, edits = load("every-last-city"), _race_edits(run, hits)
    with clock():
        endings = game.edit(edits).fight("infantry", "infantry").endings
    return {(*end.attackers, *end.defenders): chance for end, chance in endings.items()}


def polynomial(clock, run, hits):
    from sympy.core.cache import clear_cache

    game, edits = load("every-last-city"), _race_edits(run, hits)
    clear_cache()
    with clock():
        expression = game.edit(edits).fight("infantry", "infantry").symbolic()
    function = expression.as_poly()
    return [Fraction(int(function.eval(point))) for point in range(2 * hits + 1)]


def stack(clock, run):
    from stack_game import reference

    game = reference()
    edits = dict(zip(("bomber.attack", "fighter.defense"), stack_dice(run), strict=True))
    sides = [[f"{n} {unit}" for unit, n in s.items()] for s in (STACK_ATTACKERS, STACK_DEFENDERS)]
    _forget()
    with clock():
        odds = game.edit(edits).fight(*sides, losses="given")
        assert odds.endings
    assert odds.method == "exact", odds.method
    return _hits_left(odds)


def volleys(clock, run):
    """Checked against the simulator that rolls every die."""
    from d20_game import game_of, unit
    from d20_simulator import simulate

    both = {"strength": 10, "rateOfFire": 3, "morale": 8, "toughness": 4, "pierce": 2}
    red = unit("red", **both, accuracy=7 + run, offensiveInitiative=3)
    blue = unit("blue", **both, accuracy=8 + run, defensiveInitiative=1)
    game, trials = game_of(red, blue), 1500
    _forget()
    with clock():
        odds = game.fight("red", "blue")
        win = float(odds.win)
    assert odds.method != "sampled"
    endings = simulate(random.Random(run), [red], [blue], trials=trials)
    seen = sum(n for (own, other), n in endings.items() if own and not other) / trials
    assert abs(seen - win) < 4.5 * sqrt(win * (1 - win) / trials), f"{win} against {seen}"


def matchups(clock, run, count):
    """Checked against 200 of its fights, each solved exactly on its own."""
    with tempfile.TemporaryDirectory() as folder:
        game = balance.load("every-last-city", roster=write_roster(folder, count, run))
    with clock():
        win = game.matchups(when="city, entrenched").win
    rng = random.Random(run)
    for attacker, defender in (rng.choices(game.units, k=2) for _ in range(200)):
        try:
            alone = game.fight(attacker, defender, when="city, entrenched").win
        except balance.NoAnswer:
            assert win[attacker][defender] is None, (attacker, defender)
        else:
            assert abs(win[attacker][defender] - alone) < 1e-12, (attacker, defender)


def raid(clock, run):
    """Checked against the results alone, which have a solver of their own."""
    game = load("every-last-city").edit({"bomber.atkSea": 10 + run})
    with clock():
        odds = game.fight("4 bomber", "destroyer", turns=2)
        win = odds.win
    assert win == game.design.system.results(game.design, odds.fight)[0]["win"]


def largest(clock, run, name, edits, question):
    """How the question ends: by its method, or in a refusal."""
    game = load(name).edit(edits)
    terms = dict(question)
    symbolic, sides = terms.pop("symbolic", False), terms.pop("sides")
    with clock():
        try:
            odds = game.fight(*sides, **terms)
            odds.as_json()
            if symbolic:
                odds.symbolic()
        except balance.NoAnswer:
            return "refused"
    trials = f", {odds.outcome.trials:,} trials" if odds.outcome.trials else ""
    return "a formula" if symbolic else odds.method + trials


HIGHEST_DICE = """
ours, theirs = dice(min(3, count(attackers)), 6), dice(min(2, count(defenders)), 6)
for n in range(min(count(ours), count(theirs))):
    if ours[n] > theirs[n]:
        defenders[0].hp -= 1
    else:
        attackers[0].hp -= 1
"""
SCALED_BLOWS = """
def blow(unit):
    return round(between(unit.damage, unit.damage + 12) * (1 - (100 - unit.hp) / 300))

dealt, taken = blow(attacker), blow(defender)
defender.hp -= dealt
attacker.hp -= taken
"""
EXCHANGE = """
def strike(striker, target):
    if striker.hp > 0 and target.hp > 0 and chance(striker.accuracy):
        target.hp -= striker.damage

for n in range(4):
    strike(attacker, defender)
    strike(defender, attacker)
"""


@cache
def _written(script, hits):
    """A game of two units, `a` and `b`. Nothing of a fight is kept from one run to the next."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("rule.toml").write_text(f"[combat]\nround = '''{script}'''\n")
        rows = (f"{unit},{hits},9,50%\n" for unit in "ab")
        Path("units.csv").write_text("Name,Hits,Damage,Accuracy\n" + "".join(rows))
        return balance.import_game("units.csv", "timed", rule="rule.toml").game


def highest_dice(clock, run):
    game = _written(HIGHEST_DICE, 1)
    with clock():
        odds = game.fight("30 a", "30 b")
        assert odds.endings
    assert odds.method == "exact", odds.method
    return _hits_left(odds)


def scaled_blows(clock, run):
    """This includes the attempt in fractions that comes first."""
    game = _written(SCALED_BLOWS, 100).edit(
        dict.fromkeys(("a.damage", "b.damage"), least_damage(run))
    )
    with clock():
        odds = game.fight("a", "b")
        assert odds.endings
    assert odds.method == "float", odds.method
    return _hits_left(odds)


def exchange(clock, run):
    edits = {}
    for unit, (hits, damage), chance in zip("ab", STRIKERS, strike_chances(run), strict=True):
        edits |= {f"{unit}.hits": hits, f"{unit}.damage": damage, f"{unit}.accuracy": f"{chance}%"}
    game = _written(EXCHANGE, 30).edit(edits)
    with clock():
        odds = game.fight("a", "b", turns=1)
        assert odds.endings
    return _hits_left(odds)


def recruits(clock, run, turns):
    """Checked against 20 of its fights, each solved on its own."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_recruits(Path("recruits.csv"), 42)
        game = balance.import_game("recruits.csv", "recruits", rule="strikes").game
    with clock():
        win = game.matchups(turns=turns).win
    rng = random.Random(run)
    for attacker, defender in (rng.choices(game.units, k=2) for _ in range(20)):
        alone = game.fight(attacker, defender, turns=turns).win
        assert abs(win[attacker][defender] - alone) < 1e-12, (attacker, defender)
