"""Solves a battle exactly if the budget allows, else in floats, else by sampling."""

from functools import lru_cache
from math import inf

from balance.combat.outcome import Ending, Method, Outcome
from balance.design.errors import TooLarge
from balance.design.numbers import quick
from balance.systems.d20 import turns
from balance.systems.d20.attrition import EXACT, FLOATS, firing
from balance.systems.d20.battle import Battle
from balance.systems.d20.sampling import sample

# Work is counted in multiplications, so that a fight gets the same method on every machine.
# Searches call the fast path thousands of times, so it turns to floats sooner.
EXACT_WORK = 4_000_000
EXACT_LATTICE_WORK = 100_000
FLOAT_WORK = 4_000_000_000
MOST_EXACT_SHOTS = 1_000


def _work(battle: Battle) -> tuple[float, float]:
    try:
        return turns.work(battle)
    except TooLarge:
        return inf, inf


def method_for(battle: Battle) -> Method:
    products, calls = _work(battle)
    # Fractions grow with every shot that the answer depends on.
    shots = sum(stack.most_shots for stack in battle.stacks) * (battle.turns or 1)
    allowed = EXACT_LATTICE_WORK if turns.on_lattice(battle) else EXACT_WORK
    if products <= allowed and shots <= MOST_EXACT_SHOTS:
        return "exact"
    return "float" if products + calls <= FLOAT_WORK else "sampled"


@lru_cache(maxsize=1024)
def solve(battle: Battle) -> Outcome:
    start = Ending(battle.attackers.start, battle.defenders.start)
    if all(stack.harmless for stack in battle.stacks):
        return Outcome(start, {start: quick(1)}, "exact")
    method = method_for(battle)
    if method == "sampled":
        return sample(battle)
    numbers = EXACT if method == "exact" else FLOATS
    sides = firing(battle, numbers)
    return Outcome(start, turns.endings(sides, turns.final_mass(battle, sides, numbers)), method)


def estimate(battle: Battle, allowance: float) -> tuple[float, float, float]:
    """The chances of a win and a loss in floats, and the work that they take. Never sampled."""
    if all(stack.harmless for stack in battle.stacks):
        return 0.0, 0.0, 0.0
    if (work := sum(_work(battle))) > min(allowance, FLOAT_WORK):
        raise TooLarge("This fight is too large to solve without sampling.")
    return (*_estimated(battle), work)


@lru_cache(maxsize=32_768)
def _estimated(battle: Battle) -> tuple[float, float]:
    mass = turns.final_mass(battle, firing(battle, FLOATS), FLOATS)
    win, loss, rest = (float(part.sum()) for part in (mass[:-1, -1], mass[-1], mass[:-1, :-1]))
    return win / (win + loss + rest), loss / (win + loss + rest)
