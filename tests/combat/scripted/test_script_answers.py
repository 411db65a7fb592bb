"""The working, formulas, and the quick routes, each against exact odds."""

from fractions import Fraction
from itertools import product

import pytest
import sympy

from balance.combat import scripted
from balance.combat.scripted.fights import ScriptedFight
from balance.design.errors import TooLarge
from scripted_games import BLOWS, KNIGHT_AND_ORC, TUG_OF_WAR, duel, fight, game, solve


def test_the_working_shows_values_chances_and_a_fight():
    design = game(BLOWS, KNIGHT_AND_ORC)
    lines, after, blows = scripted.working(design, fight(design))
    assert lines.steps[2].says.endswith("chance(0.7) gives True 70%, False 30%")
    assert lines.steps[3] == (
        "Line 3: target.hp -= max(1, striker.attack - target.armour) → "
        "Orc loses max(1, 6 - 2) = 4 (reached 70% of the time)",
        4,
        ("a.attack", "b.armour"),
    )
    assert after.steps[0].says == "56%: Knight on 6 hp against Orc on 8 hp"
    assert blows.steps[0].says.endswith("chance(0.7) gives True; Orc loses 4 and has 8 hp")
    assert blows.steps[-1].says.startswith("The attacker wins after 4 rounds")


def test_the_working_says_when_it_is_sampled_or_the_fight_goes_on():
    design = duel("x = dice(40, 6)[0]")
    lines, _, blows = scripted.working(design, fight(design))
    assert "sampled from 200 plays" in lines.title
    assert blows.steps[-1].says.startswith("Still going")


def test_the_formula_of_a_tug_of_war_is_the_gamblers_ruin():
    design = duel(TUG_OF_WAR, (6, 6))
    formula = scripted.formula(design.recording(), fight(design, "a@3", "b@3"))
    p = sympy.Symbol("p")
    assert sympy.cancel(formula.expression - p**3 / (p**3 + (1 - p) ** 3)) == 0
    assert [(one.says, one.value) for one in formula.letters] == [
        ("chance(2/5) on line 1", Fraction(2, 5))
    ]


def test_a_formula_holds_at_other_chances():
    design = game(BLOWS, KNIGHT_AND_ORC)
    formula = scripted.formula(design.recording(), fight(design))
    changed = design.trying({"a.accuracy": 0.25, "b.accuracy": 0.1})
    at = {"p": sympy.Rational(1, 4), "q": sympy.Rational(1, 10)}
    assert formula.expression.subs(at) == solve(changed).results["win"]
    assert "b.accuracy" in formula.basis.reads


def test_a_certain_chance_gets_no_letter():
    design = game(BLOWS, KNIGHT_AND_ORC).trying({"a.accuracy": 1})
    formula = scripted.formula(design.recording(), fight(design))
    assert [one.value for one in formula.letters] == [Fraction(4, 5)]
    assert formula.expression.subs("p", sympy.Rational(4, 5)) == solve(design).results["win"]


def test_a_large_fight_has_no_formula():
    design = game(BLOWS, KNIGHT_AND_ORC).trying({"a.hits": 200, "b.hits": 200})
    with pytest.raises(TooLarge, match="too large for a formula"):
        scripted.formula(design.recording(), fight(design))


@pytest.mark.parametrize("turns", [None, 3])
def test_a_whole_table_agrees_with_each_duel(turns):
    drain = "if attacker.drains and attacker.hp > 0 and chance(1/4):\n  attacker.hp += 3"
    units = {
        f"u{n}": {"hits": 5 + n, "attack": 9 - n, "armour": n // 2, "accuracy": n / 5}
        | {"drains": n in (0, 3)}
        for n in range(6)
    }
    design = game(BLOWS + drain, units)
    table = scripted.round_robin(design, list(units), fight(design, "u0", "u0", turns=turns))
    for (row, ours), (column, theirs) in product(enumerate(units), repeat=2):
        exact = solve(design, ours, theirs, turns=turns).results["win"]
        assert table[row][column] == (exact if exact in (0, 1) else pytest.approx(float(exact)))


def test_arrays_leave_out_only_what_floats_cannot_show_and_say_so():
    blow = "pick([attacker, defender]).hp -= chance(0.9)"
    design = duel(f"for n in range(100):\n  if attacker.hp * defender.hp: {blow}", (2, 3))
    played = ScriptedFight(design, fight(design))
    outcome = played.outcome(played.in_arrays(10**7))
    assert outcome.trimmed
    assert outcome.results["win"] == pytest.approx(5 / 16, abs=1e-15)


def test_an_estimate_is_in_floats_or_is_none():
    design = game(BLOWS, KNIGHT_AND_ORC)
    found = scripted.estimate(design, fight(design), 10**9, losses=True)
    assert found.win == pytest.approx(122308655 / 229345007)
    assert found.work > 0
    assert found.lost["defender"][0] >= found.win
    assert scripted.estimate(design, fight(design), 1000, losses=False) is None
