"""The win chance of a hit race in symbols: in shares, in strengths, and as the general sum."""

from collections.abc import Callable
from fractions import Fraction
from functools import cmp_to_key, partial
from math import comb
from typing import Any, NamedTuple

import sympy
from gmpy2 import mpq
from sympy.polys.rings import ring

from balance.combat.fight import Fight
from balance.combat.scripted.fights import Position
from balance.combat.scripted.symbolic import Letters
from balance.combat.symbolic import Form, Letter, Terms, WinFormula
from balance.design.algebra import Algebra
from balance.design.design import Design
from balance.design.errors import NoAnswer, TooLarge
from balance.design.formula import parse
from balance.design.numbers import PER_MILLE, ceil_div
from balance.engine.budget import Budget
from balance.engine.chain import Transition
from balance.systems.race import rounds
from balance.systems.race.battle import Duel, RaceBattle, Round
from balance.systems.race.build import build_battle
from balance.systems.race.formulas import SHARE
from balance.systems.race.live_duel import LiveDuel, listing_by
from balance.systems.race.sequence import endings

# Counted in products of two terms.
SYMBOLIC_WORK = 6_000_000
MAX_SYMBOLIC_HITS = 400
_TOO_LARGE = "This fight is too large for a formula. Try fewer units, hits or turns."

_LETTERS = {"race": "p", "flak": "f", "shell": "s"}
_FIRERS = {"race": "the attacker wins a round", "flak": "flak hits", "shell": "a shell hits"}


class ShareKey(NamedTuple):
    """Rounds that agree in these share a letter."""

    kind: str
    attack: int
    defence: int
    share: Fraction


def in_shares(design: Design, fight: Fight) -> WinFormula:
    battle = build_battle(design, fight)
    if battle.is_live:
        return _in_draws(design, fight, battle)
    if _stalls(battle):
        raise NoAnswer(
            "At today's share neither side can score, while at any other one side is sure to win. "
            "No polynomial makes that jump."
        )
    letters = _letters(battle)
    terms = _terms(battle, list(letters))
    note = "Exact. Each share is a chance from 0 to 1, after the floor and the clamp."
    shown = tuple(letters.values())
    expression = _expression(terms, [sympy.Symbol(letter.name) for letter in shown])
    return WinFormula(fight.title(design), expression, shown, note, design.basis(), terms)


def _in_draws(design: Design, fight: Fight, battle: RaceBattle) -> WinFormula:
    """With a letter for each chance that a script draws on, and for each other share."""
    letters = Letters()
    one, budget = letters.ratios.one, letters.budget

    def share(fought: Round) -> Any:
        if fought.share in (0, 1):
            return one * int(fought.share)
        return letters.symbol(f"the chance that {_FIRERS[fought.kind]}", mpq(fought.share))

    def scores(fought: Round) -> list[tuple[bool, Any]]:
        return [(True, share(fought)), (False, one - share(fought))]

    def rule(played: LiveDuel) -> Transition[Position]:
        return played.steps(partial(letters.player, played.arena), budget, scores)

    ends = endings(battle, share, one, budget, listing_by(rule, one, budget))
    win = sum((chance for end, chance in ends.items() if end.result == "win"), one * 0)
    return letters.formula(design, fight.title(design), win)


def _refuse_live(battle: RaceBattle, form: str) -> None:
    if battle.is_live:
        raise NoAnswer(
            f"Under this rule the rounds are not one plain race, so there is no {form}. "
            "Use the formula in shares."
        )


def in_strengths(design: Design, fight: Fight) -> WinFormula:
    battle = build_battle(design, fight)
    _refuse_live(battle, "formula in A and D")
    letters = _letters(battle)
    terms = _terms(battle, list(letters))
    races = [key for key in letters if key.kind == "race"]
    if len(races) > 1:
        raise NoAnswer(
            "This fight has several pairs of strengths, so no one formula in A and D. "
            "Use the formula in shares."
        )
    a, d, p = sympy.symbols("A D p")
    target = next(one for one, duel in zip(fight.defenders, battle.duels[0], strict=True) if duel)
    exchange = rounds.race(design, fight.attackers[0].unit, target.unit, fight.when)
    names = rounds.share_names(design, exchange, a, d)
    share = sympy.together(parse(design[SHARE]).value(names, Algebra()) / PER_MILLE)
    in_p = _expression(terms, [sympy.Symbol(letter.name) for letter in letters.values()])
    shown = (
        Letter("A", "the attacker's modified strength", Fraction(exchange.attack.value)),
        Letter("D", "the defender's modified strength", Fraction(exchange.defence.value)),
        *(letter for key, letter in letters.items() if key not in races),
    )
    note = "This form leaves out the floor and the clamp, so it can differ from the game's odds."
    expression = in_p.xreplace({p: share})
    compact: tuple[tuple[str, Any], ...] = (("p", share), ("win", in_p))
    if share == a / (a + d) and (needs := _plain_race(battle)):
        expression = _over_common_denominator(*needs, a, d)
        compact = ()
    return WinFormula(fight.title(design), expression, shown, note, design.basis(), None, compact)


def general_sum(design: Design, fight: Fight) -> WinFormula:
    battle = build_battle(design, fight)
    _refuse_live(battle, "general sum")
    duel = battle.lone_duel()
    if not duel or not (duel.race.dealt and duel.race.taken):
        raise NoAnswer(
            "The general sum is for one race between two units that can hurt each other, "
            "without flak, shells or ambush. Use the formula in shares."
        )
    a, d, k, p, r = sympy.symbols("a d k p r")
    scores, replies = _needs(battle, duel)
    letters = [
        Letter("p", "the chance that the attacker wins a round", duel.race.share),
        Letter("a", "the rounds that destroy the attacker", Fraction(replies)),
        Letter("d", "the rounds that destroy the defender", Fraction(scores)),
    ]
    last = a - 1
    if duel.limit:
        letters.append(Letter("r", "the rounds in a strike run", Fraction(duel.limit)))
        last = sympy.Max(-1, sympy.Min(a - 1, r - d))
    expression = sympy.Sum(sympy.binomial(d - 1 + k, k) * p**d * (1 - p) ** k, (k, 0, last))
    note = "Exact for any hit counts: the attacker lands its last blow after losing k rounds."
    return WinFormula(fight.title(design), expression, tuple(letters), note, design.basis())


FORMS: dict[Form, Callable[[Design, Fight], WinFormula]] = {
    "shares": in_shares,
    "strengths": in_strengths,
    "general": general_sum,
}


def _key(fought: Round) -> ShareKey:
    return ShareKey(fought.kind, fought.attack, fought.defence, fought.share)


def _letters(battle: RaceBattle) -> dict[ShareKey, Letter]:
    """A letter for each pair of strengths: p, f and s, numbered where a kind has several."""
    keys = list(dict.fromkeys(map(_key, battle.rounds())))
    letters = {}
    for kind, letter in _LETTERS.items():
        alike = [key for key in keys if key.kind == kind]
        for index, key in enumerate(alike, 1):
            says = f"the chance that {_FIRERS[kind]}, at {key.attack} against {key.defence}"
            letters[key] = Letter(
                f"{letter}_{index}" if len(alike) > 1 else letter, says, key.share
            )
    return letters


def _stalls(battle: RaceBattle) -> bool:
    """Whether, in a race with no limit, the only side that does damage never wins a round."""
    duels = {duel for row in battle.duels for duel in row if duel and duel.limit is None}
    return any(
        (one.dealt or one.taken) and not (one.share * one.dealt or (1 - one.share) * one.taken)
        for duel in duels
        for one in (duel.race, duel.suppressed)
        if one
    )


def _needs(battle: RaceBattle, duel: Duel) -> tuple[int, int]:
    """The rounds that the attacker must win, and the rounds that it cannot afford to lose."""
    scores = ceil_div(battle.defenders[0], duel.race.dealt)
    return scores, ceil_div(battle.attackers[0], duel.race.taken)


def _plain_race(battle: RaceBattle) -> tuple[int, int] | None:
    """For one race: the attacker needs this many of that many rounds."""
    duel = battle.lone_duel()
    if not duel or not (duel.race.dealt and duel.race.taken):
        return None
    scores, replies = _needs(battle, duel)
    return scores, min(scores + replies - 1, duel.limit or scores + replies)


def _terms(battle: RaceBattle, keys: list[ShareKey]) -> Terms:
    if plain := _plain_race(battle):
        # The binomial tail, expanded; far quicker than multiplying polynomials.
        need, of = plain
        return {
            (j,): (-1) ** (j - need) * comb(of, j) * comb(j - 1, need - 1)
            for j in range(need, of + 1)
        }
    if max(battle.attackers) + max(battle.defenders) > MAX_SYMBOLIC_HITS:
        raise TooLarge(_TOO_LARGE)
    polynomials, *generators = ring([f"x{index}" for index in range(len(keys))], sympy.ZZ)
    share = dict(zip(keys, generators, strict=True))
    budget = Budget(SYMBOLIC_WORK, lambda mass, chance: 30 + len(mass) * len(chance), _TOO_LARGE)
    ends = endings(battle, lambda fought: share[_key(fought)], polynomials.one, budget)
    wins = (chance for end, chance in ends.items() if end.result == "win")
    return {powers: int(c) for powers, c in sum(wins, polynomials.zero).items()}


def _expression(terms: Terms, symbols: list[Any]) -> Any:
    """The sum just as sympy would leave it, without its slow search for terms to combine."""

    def joined(kind: Any, number: int, parts: list[Any]) -> Any:
        first = [] if number == kind.identity else [sympy.Integer(number)]
        ordered = sorted(parts, key=cmp_to_key(sympy.Basic.compare)) if len(parts) > 1 else parts
        return kind._from_args((*first, *ordered), is_commutative=True)

    def power(symbol: Any, exponent: int) -> Any:
        return symbol if exponent == 1 else sympy.Pow(symbol, exponent, evaluate=False)

    products = [
        joined(sympy.Mul, c, [power(s, n) for s, n in zip(symbols, powers, strict=True) if n])
        for powers, c in terms.items()
        if any(powers)
    ]
    return joined(sympy.Add, terms.get((0,) * len(symbols), 0), products)


def _over_common_denominator(need: int, of: int, a: Any, d: Any) -> Any:
    top = sympy.Add(*(comb(of, j) * a ** (j - need) * d ** (of - j) for j in range(need, of + 1)))
    return a**need * top / (a + d) ** of
