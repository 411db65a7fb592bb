"""State variables that only count up, such as rage or fatigue, and so make the states endless."""

import ast

from balance.combat.scripted.arena import ROUND, read_script
from balance.design.design import Design
from balance.design.script.values import HP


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
