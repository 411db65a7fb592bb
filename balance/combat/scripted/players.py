"""Playing a script of the rules once, with any source of luck."""

from collections.abc import Callable, Sequence
from typing import Any

from gmpy2 import mpq

from balance.combat.scripted.arena import Arena, Names
from balance.combat.scripted.draws import Draws
from balance.combat.scripted.every_path import EveryPath, Exit, Ways
from balance.combat.scripted.one_path import OnePath
from balance.design.script.operations import NEAR
from balance.design.script.program import Instruction, Program
from balance.design.script.values import State
from balance.engine.budget import Budget
from balance.engine.luck import Draw, Luck, RealDice

# From a state and the names given to the script, each exit with its weight.
Player = Callable[[State, Names], Sequence[tuple[Exit, Any]]]


def player(arena: Arena, path: str, luck: Luck, budget: Budget) -> Player | None:
    """None if the rules have no script at `path`. Keep it for the whole fight: it remembers."""
    program = arena.program(path)
    if program is None:
        return None
    ways = draws_of(program, luck, budget)
    if isinstance(luck, RealDice):
        return OnePath(arena, path, program, ways, budget)
    return EveryPath(arena, path, program, ways, luck.one, budget)


def draws_of(program: Program, luck: Luck, budget: Budget) -> Ways:
    """An irrational chance has no exact odds, so it makes exact luck give up."""
    by_name = Draws(luck, budget).ways
    doubtful = program.irrational and isinstance(luck.one, mpq)

    def ways(step: Instruction, arguments: tuple[Any, ...]) -> Draw[Any]:
        found = by_name[step.name](*arguments)
        if doubtful and any(map(is_irrational, arguments)):
            budget.refuse()
        return found

    return ways


def is_irrational(value: Any) -> bool:
    """A root or a logarithm is held to 60 digits, which no chance that a designer types has."""
    if isinstance(value, tuple):
        return any(map(is_irrational, value))
    return isinstance(value, mpq) and value.denominator * NEAR > 1
