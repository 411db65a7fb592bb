"""The win chance of a small fight, as a ratio of polynomials in the chances that a shot kills."""

from fractions import Fraction
from typing import Any

import numpy as np
import sympy
from sympy.polys.rings import ring

from balance.combat.fight import Fight
from balance.combat.symbolic import Form, Letter, WinFormula
from balance.design.design import Design
from balance.design.errors import NoAnswer, TooLarge
from balance.systems.d20 import turns
from balance.systems.d20.attrition import Firing, Numbers, shot_matrix, states_of
from balance.systems.d20.battle import D20Battle
from balance.systems.d20.build import build_battle

# The formula's degree is about the number of shots, summed over the states of the fight.
MOST_DEGREE = 80
_NOTE = (
    "Exact. A shot kills if it hits and is not saved. "
    "Initiative, morale and the chance to pass through are held at today's values."
)


def formula(design: Design, fight: Fight, form: Form) -> WinFormula:
    battle = build_battle(design, fight)
    if form != "shares":
        raise NoAnswer("A d20 fight has a formula only in shares: the chances that a shot kills.")
    if any(len(stack.kinds) > 1 for stack in battle.stacks) or not battle.rolls_each_turn:
        raise NoAnswer("A formula needs one type of unit a side, and initiative rolled each turn.")
    if all(stack.harmless for stack in battle.stacks):
        raise NoAnswer("Neither side can hurt the other, so the win chance is 0 with no formula.")
    if _degree(battle) > MOST_DEGREE:
        raise TooLarge(
            "This fight is too large for a formula. Try less strength, as in "
            f'"{fight.attackers[0].unit}@2", or fewer shots or turns.'
        )
    shots = [stack.kinds[0].shots[0] for stack in battle.stacks]
    p, q = (Fraction(shot.hits * shot.kills, battle.die**2) for shot in shots)
    letters = (
        (Letter("p", "the chance that a shot kills, for either side", p),)
        if p == q
        else (
            Letter("p", "the chance that an attacker's shot kills", p),
            Letter("q", "the chance that a defender's shot kills", q),
        )
    )
    expression = _win(battle, [letter.name for letter in letters])
    return WinFormula(fight.title(design), expression, letters, _NOTE, design.basis())


def _degree(battle: D20Battle) -> float:
    shots = sum(stack.most_shots for stack in battle.stacks)
    if shots > MOST_DEGREE:
        return shots
    try:
        n, m = (len(states_of(battle, stack).strengths) - 1 for stack in battle.stacks)
    except TooLarge:
        return np.inf
    return max(shots, n + m) * max(n * m, battle.turns or 0)


def _win(battle: D20Battle, names: list[str]) -> Any:
    polynomials, *symbols = ring(names, sympy.QQ)
    of = Numbers(lambda top, bottom: _Term(polynomials(sympy.QQ(top, bottom))), object)
    states = [states_of(battle, stack) for stack in battle.stacks]
    sides = []
    for index, (stack, symbol) in enumerate(
        zip(battle.stacks, (symbols[0], symbols[-1]), strict=True)
    ):
        chances = [(_Term(symbol), of.ratio(stack.kinds[0].shots[0].passes, battle.die))]
        volleys = np.array([stack.volleys(state) for state in states[index].strengths])
        matrix = shot_matrix(states[1 - index], chances, battle.chains, of)
        sides.append(Firing(states[index], volleys, [matrix]))
    if battle.turns:
        won = turns.final_mass(battle, (sides[0], sides[1]), of)[:-1, -1].sum()
        return won.value.as_expr()
    turn, _ = next(turns.matrices(battle, (sides[0], sides[1]), of))
    top, bottom = _absorbed(turn, len(states[1].strengths), polynomials)
    return top.as_expr() / bottom.as_expr()


def _absorbed(turn: Any, width: int, polynomials: Any) -> tuple[Any, Any]:
    """The chance of a win, over one common denominator so that only one gcd is needed."""
    size, bottom = len(turn), polynomials.one
    mass = [polynomials.one] + [polynomials.zero] * (size - 1)
    won = range(width - 1, size - width, width)
    for state in (s for s in range(size - width) if s not in won):
        held, leaving = mass[state], 1 - turn[state, state].value
        if held and leaving:
            mass[state], bottom = polynomials.zero, bottom * leaving
            mass = [
                was * leaving + (held * turn[state, after].value if after > state else 0)
                for after, was in enumerate(mass[: size - width])
            ]
    top, bottom = sum((mass[state] for state in won), polynomials.zero).cancel(bottom)
    return top, bottom


class _Term:
    """A polynomial that numpy can hold. Sympy's own is a dict, which it would take apart."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __add__(self, other: Any) -> "_Term":
        return _Term(self.value + getattr(other, "value", other))

    def __mul__(self, other: Any) -> "_Term":
        if isinstance(other, int):
            return _Term(self.value * int(other))
        return _Term(self.value * other.value)

    def __rsub__(self, other: int) -> "_Term":
        return _Term(other - self.value)

    def __bool__(self) -> bool:
        return bool(self.value)

    __radd__, __rmul__ = __add__, __mul__
