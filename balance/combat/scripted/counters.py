"""State variables that only count up, such as rage or fatigue, and so make the states endless."""

import ast
from collections import defaultdict

from balance.combat.scripted.arena import ROUND, read_script
from balance.design.design import Design
from balance.design.script.values import HP
from balance.engine.budget import Budget
from balance.engine.chain import State, Transition

# A path less likely than this may be left out. Floats could not add it to 1.
NEGLIGIBLE = 1e-18
# Under a counter, a fight has this many rounds in which to become so unlikely.
MOST_ROUNDS = 500


def has_counter(design: Design) -> bool:
    """Whether the round adds to a state variable that it never sets afresh. It is only a hint."""
    script = read_script(design, ROUND)
    raised, reset = set(), {HP}
    for node in ast.walk(script.source.tree) if script else ():
        match node:
            case ast.AugAssign(ast.Attribute(_, name), ast.Add()):
                raised.add(name)
            case ast.Assign([ast.Attribute(_, name)], ast.BinOp(ast.Attribute(_, old), ast.Add())):
                (raised if name == old else reset).add(name)
            case ast.Assign([ast.Attribute(_, name)]):
                reset.add(name)
    return bool(raised - reset)


def run_out(start: State, step: Transition[State], budget: Budget) -> dict[State, float]:
    """Where a chain in floats ends, leaving out what is all but sure to have ended by then."""
    ends: dict[State, float] = defaultdict(float)
    going = {start: 1.0}
    for _ in range(MOST_ROUNDS):
        before, going = going, defaultdict(float)
        for state, mass in before.items():
            branches = list(step(state))
            budget.count(len(branches))
            if not branches:
                ends[state] += mass
            for after, chance in branches:
                going[after] += mass * chance
        if sum(going.values()) < NEGLIGIBLE:
            break
    else:
        budget.refuse()
    return ends
