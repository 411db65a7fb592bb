"""The win chance of a small battle as a ratio of polynomials in its dice."""

from fractions import Fraction
from math import prod
from typing import Any

import sympy
from sympy.polys.fields import field

from balance.combat.fight import Fight
from balance.combat.symbolic import Form, Letter, WinFormula
from balance.design.design import Design
from balance.design.errors import NoAnswer, TooLarge
from balance.design.numbers import quick
from balance.engine.budget import Budget
from balance.engine.chain import absorb
from balance.engine.luck import EveryWay
from balance.systems.stack.battle import StackBattle
from balance.systems.stack.build import build_battle
from balance.systems.stack.dice import Die
from balance.systems.stack.endings import Endings
from balance.systems.stack.lineup import line_up
from balance.systems.stack.outcomes import Outcomes
from balance.systems.stack.rounds import Rounds
from balance.systems.stack.solve import exact_chance, weighed

MOST_SIZE, MOST_DICE, MOST_LETTERS = 16, 12, 4
# Counted in products of two terms.
SYMBOLIC_WORK = 900_000
_TOO_LARGE = "This battle is too large for a formula. Try two or three units a side, or --turns 1."


def formula(design: Design, fight: Fight, form: Form) -> WinFormula:
    if form == "general":
        raise NoAnswer("A stack battle has no general sum. Use the formula in shares.")
    if fight.retreat == "best":
        raise NoAnswer("The best retreat changes with the dice, so it has no one formula.")
    battle = build_battle(design, fight, line_up(design, fight))
    armies = battle.attacker, battle.defender
    dice = max(sum(army.kinds[kind].dice for kind in army.order) for army in armies)
    if sum(armies[0].hits) * sum(armies[1].hits) > MOST_SIZE or dice > MOST_DICE:
        raise TooLarge(_TOO_LARGE)
    faces = _faces(battle)
    names = [f"p_{strength}" for strength, _ in faces] if len(faces) > 1 else ["p"]
    if len({sides for _, sides in faces}) > 1:
        names = [f"p_{strength}_{sides}" for strength, sides in faces]
    expression = _win(battle, faces, names)
    letters = [
        Letter(name, f"the chance of a die that hits on {face[0]} in {face[1]}", Fraction(*face))
        for name, face in zip(names, faces, strict=False)
    ]
    if form == "strengths":
        swaps = {
            sympy.Symbol(name): sympy.Symbol(f"S{name[1:]}") / sides
            for name, (_, sides) in zip(names, faces, strict=False)
        }
        expression = sympy.factor(expression.xreplace(swaps))
        letters = [
            Letter(f"S{name[1:]}", f"the strength that is {strength} today", Fraction(strength))
            for name, (strength, _) in zip(names, faces, strict=False)
        ]
    note = "Exact. Dice of equal strength share a letter, and the order of loss is held as it is."
    return WinFormula(fight.title(design), expression, tuple(letters), note, design.basis())


def _faces(battle: StackBattle) -> list[tuple[int, int]]:
    """Every strength and die that can be rolled, found by solving the battle in numbers."""
    faces: set[tuple[int, int]] = set()

    def chance(die: Die) -> Any:
        faces.add((die.strength, die.sides))
        return exact_chance(die)

    weighed(battle, EveryWay(quick(1), chance), Budget(SYMBOLIC_WORK, refusal=_TOO_LARGE))
    if len(faces) > MOST_LETTERS:
        raise TooLarge(_TOO_LARGE)
    return sorted(faces)


def _terms(ratio: Any) -> int:
    return len(ratio.numer) + len(ratio.denom)


def _price(mass: Any, chance: Any) -> float:
    """Cancelling a ratio takes far longer than multiplying it out."""
    return float((_terms(mass) * _terms(chance)) ** 1.2)


def _win(battle: StackBattle, faces: list[tuple[int, int]], names: list[str]) -> Any:
    ratios, *generators = field(names, sympy.ZZ)
    letter = dict(zip(faces, generators, strict=False))
    budget = Budget(SYMBOLIC_WORK, _price, _TOO_LARGE)
    luck = EveryWay(ratios.one, lambda die: die.chance(letter[die.strength, die.sides]))
    outcomes = Outcomes(Rounds(battle, budget.charge), luck)
    finals = absorb(outcomes.start, outcomes.step, luck.one, budget)
    endings, win = Endings(battle), ratios.zero
    for state, chance in finals.items():
        if endings.of(state).ending.result == "win":
            budget.charge(_terms(win) * _terms(chance))
            win += chance
    today = {sympy.Symbol(n): sympy.Rational(*face) for n, face in zip(names, faces, strict=False)}
    (above, sign), (below, other) = (_factored(p.as_expr(), today) for p in (win.numer, win.denom))
    return above / below * (sign / other)


def _factored(polynomial: Any, today: dict[Any, Any]) -> tuple[Any, Any]:
    """A product and its coefficient. Each factor is positive today: 1 - p, and not p - 1."""
    coefficient, factors = sympy.factor_list(polynomial)
    signs = [-1 if factor.subs(today).is_negative else 1 for factor, _ in factors]
    powers = [(sign, *one) for sign, one in zip(signs, factors, strict=True)]
    product = sympy.Mul(*((sign * factor) ** power for sign, factor, power in powers))
    return product, coefficient * prod(sign**power for sign, _, power in powers)
