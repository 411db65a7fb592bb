"""A battle in floats however small it is, and without its working, for searches."""

from balance.combat.casualties import shares_lost
from balance.combat.fight import Fight
from balance.combat.outcome import SIDES
from balance.combat.system import Estimate
from balance.design.design import Design
from balance.design.errors import TooLarge
from balance.engine.budget import NANOSECONDS
from balance.engine.policy import Solution
from balance.systems.stack.build import build_battle
from balance.systems.stack.lineup import line_up
from balance.systems.stack.solve import FLOAT_SIZE, in_floats, outcome_of

# In nanoseconds, roughly.
_A_BATTLE = 2_000_000


def estimate(design: Design, fight: Fight, *, losses: bool) -> Estimate | None:
    battle = build_battle(design, fight, line_up(design, fight))
    if sum(battle.attacker.hits) * sum(battle.defender.hits) > FLOAT_SIZE:
        return None
    try:
        solved = in_floats(battle)
    except TooLarge:
        return None
    outcome = outcome_of(battle, Solution(solved.weights, "float"))
    lost = {side: shares_lost(design, fight, outcome, side) for side in SIDES if losses}
    win, loss = (float(outcome.results[result]) for result in ("win", "loss"))
    return Estimate(win, loss, _A_BATTLE + solved.work * NANOSECONDS, lost)
