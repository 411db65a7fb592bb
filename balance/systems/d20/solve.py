"""Which methods a battle is small enough for. The work of each is known beforehand."""

from functools import lru_cache, partial
from math import inf
from typing import Any

from balance.combat.outcome import Ending, Outcome
from balance.design.errors import TooLarge
from balance.design.numbers import quick
from balance.engine.policy import best_method
from balance.systems.d20 import turns
from balance.systems.d20.attrition import EXACT, FLOATS, Numbers, firing
from balance.systems.d20.battle import D20Battle
from balance.systems.d20.sampling import sampled

# Work is counted in multiplications, so that a fight gets the same method on every machine.
# Searches call the fast path thousands of times, so it turns to floats sooner.
EXACT_WORK = 4_000_000
EXACT_LATTICE_WORK = 100_000
FLOAT_WORK = 4_000_000_000
MOST_EXACT_SHOTS = 1_000


def _work(battle: D20Battle) -> tuple[float, float]:
    try:
        return turns.work(battle)
    except TooLarge:
        return inf, inf


@lru_cache(maxsize=1024)
def solve(battle: D20Battle) -> Outcome:
    start = Ending(battle.attackers.start, battle.defenders.start)
    if all(stack.harmless for stack in battle.stacks):
        return Outcome(start, {start: quick(1)}, "exact")
    products, calls = _work(battle)
    # Fractions grow with every shot that the answer depends on.
    shots = sum(stack.most_shots for stack in battle.stacks) * (battle.turns or 1)
    allowed = EXACT_LATTICE_WORK if turns.on_lattice(battle) else EXACT_WORK
    short = products <= allowed and shots <= MOST_EXACT_SHOTS
    solved = best_method(
        exact=partial(_endings, battle, EXACT) if short else None,
        floats=partial(_endings, battle, FLOATS) if products + calls <= FLOAT_WORK else None,
        sampled=partial(sampled, battle),
    )
    return Outcome.of(start, solved)


def _endings(battle: D20Battle, numbers: Numbers) -> dict[Ending, Any]:
    sides = firing(battle, numbers)
    return turns.endings(sides, turns.final_mass(battle, sides, numbers))


def estimate(battle: D20Battle, allowance: float) -> tuple[float, float, float]:
    """The chances of a win and a loss in floats, and the work that they take. Never sampled."""
    if all(stack.harmless for stack in battle.stacks):
        return 0.0, 0.0, 0.0
    if (work := sum(_work(battle))) > min(allowance, FLOAT_WORK):
        raise TooLarge("This fight is too large to solve without sampling.")
    return (*_estimated(battle), work)


@lru_cache(maxsize=32_768)
def _estimated(battle: D20Battle) -> tuple[float, float]:
    mass = turns.final_mass(battle, firing(battle, FLOATS), FLOATS)
    win, loss, rest = (float(part.sum()) for part in (mass[:-1, -1], mass[-1], mass[:-1, :-1]))
    return win / (win + loss + rest), loss / (win + loss + rest)
