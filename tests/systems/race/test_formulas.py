"""The win chance in symbols, its slopes, and what it takes to reach a target."""

from fractions import Fraction
from math import comb

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from race_closed_form import race_win
from race_game import NO_CLAMP, UNROUNDED, at_share, proving
from race_scenarios import legal, solved

import balance
from balance.design.errors import TooLarge

QUICK = settings(max_examples=30, derandomize=True, deadline=None, database=None)
hits, strengths = st.integers(1, 7), st.integers(1, 12)


def today(formula):
    values = {sympy.Symbol(one.name): sympy.Rational(one.value) for one in formula.letters}
    return formula.expression.xreplace(values).doit()


def small(scenario):
    return len(scenario.attackers + scenario.defenders + scenario.support) + scenario.turns <= 6


@settings(QUICK, max_examples=60)
@given(st.integers(0, 10**9).map(legal).filter(small))
def test_the_polynomial_at_todays_shares_is_the_fraction(scenario):
    odds = solved(scenario)
    assert today(odds.formula()) == odds.win


@pytest.mark.parametrize("damage", ["0", "1", "2", "hits - 2", "3 - hits"])
@pytest.mark.parametrize(
    ("attackers", "defenders", "support", "letters"),
    [
        ("red", "digger", "", "p"),
        ("raider", "digger", "", "p"),
        ("wasp", "archer", "", "p f"),
        ("red", "digger", "hunter", "p_1 p_2 s"),
        ("red, blue", "2 digger", "", "p_1 p_2"),
    ],
)
def test_each_pair_of_strengths_has_a_letter(attackers, defenders, support, letters, damage):
    game = proving({"combat.damage": damage})
    odds = game.fight(attackers, defenders, when="city", support=support)
    assert [letter.name for letter in odds.formula().letters] == letters.split()
    assert today(odds.formula()) == odds.win


def test_two_hits_each():
    p, a, d = sympy.symbols("p A D")
    odds = proving().fight("red", "blue")
    assert odds.symbolic() == 3 * p**2 - 2 * p**3
    assert odds.symbolic("strengths") == a**2 * (a + 3 * d) / (a + d) ** 3


@pytest.mark.parametrize("share", [0, 1000])
def test_the_polynomial_holds_at_a_certain_share(share):
    odds = proving(at_share(share)).fight("owl, red", "archer", support="mortar")
    assert today(odds.formula()) == odds.win == share // 1000


@pytest.mark.parametrize(("sides", "share"), [(("red", "blue"), 0), (("blue, red", "red"), 1000)])
def test_a_stalemate_that_any_other_share_would_break_has_no_polynomial(sides, share):
    odds = proving(at_share(share) | {"combat.damage": "def - 2"}).fight(*sides)
    with pytest.raises(balance.NoAnswer, match="neither side can score"):
        odds.formula()


@QUICK
@given(
    st.sampled_from(["red", "raider", "wasp", "condor"]),
    st.sampled_from(["blue", "archer", "2 blue"]),
    strengths,
    st.sampled_from(["A / (A + D)", "A^2 / (A^2 + D^2)", "A / (A + defender.hits * D)"]),
)
def test_the_form_in_strengths_is_the_odds_without_floor_or_clamp(ours, theirs, attack, rule):
    edits = {f"{ours}.atkLand": attack, "combat.share": f"1000 * {rule}"}
    odds = proving(NO_CLAMP | edits).fight(ours, theirs, when="rough", turns=2)
    assert today(odds.formula("strengths")) == odds.win


def test_the_form_in_strengths_leaves_out_the_floor_and_the_clamp():
    edits = {"red.atkLand": 97}
    formula = proving(edits).fight("red", "blue").formula("strengths")
    assert today(formula) == race_win(Fraction(97, 99), 2, 2)
    assert "leaves out the floor and the clamp" in formula.note


def test_the_form_in_strengths_uses_a_pair_that_fights():
    odds = proving(UNROUNDED).fight("tower, blue", "digger, hawk")
    assert today(odds.formula("strengths")) == odds.win > 0


@QUICK
@given(hits, hits, st.integers(0, 8), st.integers(1, 3))
def test_the_general_sum_evaluates_to_the_odds(ours, theirs, run, damage):
    edits = {"wasp.hits": ours, "blue.hits": theirs, "wasp.strikeRun": run}
    odds = proving(edits | {"combat.damage": str(damage)}).fight("wasp", "blue")
    assert today(odds.formula("general")) == odds.win


@pytest.mark.parametrize(
    ("attackers", "defenders", "form"),
    [
        ("red, blue", "blue", "strengths"),
        ("2 red", "blue", "general"),
        ("wasp", "archer", "general"),
        ("raider", "blue", "general"),
        ("condor", "blue", "general"),
    ],
)
def test_a_form_that_does_not_fit_points_to_the_one_that_does(attackers, defenders, form):
    with pytest.raises(balance.NoAnswer, match="formula in shares"):
        proving().fight(attackers, defenders).formula(form)


def test_a_formula_can_be_too_large():
    with pytest.raises(TooLarge, match="too large for a formula"):
        proving({"raider.hits": 500}).fight("raider", "blue").formula()


@QUICK
@given(st.integers(1, 999), hits, hits)
def test_the_slope_of_a_race_is_a_beta_density(share, ours, theirs):
    odds = proving(at_share(share) | {"red.hits": ours, "blue.hits": theirs}).fight("red", "blue")
    p, ways = Fraction(share, 1000), theirs * comb(ours + theirs - 1, theirs)
    assert odds.formula().slopes == {"p": ways * p ** (theirs - 1) * (1 - p) ** (ours - 1)}


def test_each_slope_holds_the_other_shares_still():
    # The win chance is (1 - f) p, at f = 3/5 and p = 1/2.
    slopes = proving().fight("wasp@1", "archer@1").formula().slopes
    assert slopes == {"p": Fraction(2, 5), "f": Fraction(-1, 2)}


@settings(QUICK, max_examples=12)
@given(st.integers(1, 4), st.integers(1, 4), st.integers(1, 70))
def test_needed_finds_the_least_share_and_attack(ours, theirs, percent):
    game, target = proving({"red.hits": ours, "blue.hits": theirs}), Fraction(percent, 100)
    needed = game.fight("red", "blue", when="city").needed(f"{percent}%")

    def least(values, share):
        wins = ((value, race_win(Fraction(share(value), 1000), ours, theirs)) for value in values)
        return next(((value, win) for value, win in wins if win >= target), (None, None))

    (lever,) = needed.shares
    assert (lever.needed, lever.win) == least(range(1001), lambda share: share)
    attack, win = least(range(1, 99), lambda a: min(880, max(100, 1000 * a // (a + 4))))
    assert needed.attack.needed == attack
    assert needed.attack.win == (win or race_win(Fraction(880, 1000), ours, theirs))


def test_a_target_that_is_met_exactly_is_reached():
    needed = proving().fight("red", "blue").needed(0.5)
    assert (needed.shares[0].needed, needed.attack.needed) == (500, 2)


def test_the_clamp_can_put_a_target_beyond_any_attack():
    needed = proving().fight("red@1", "blue@1").needed("90%")
    assert needed.shares[0].needed == 900
    assert (needed.attack.needed, needed.attack.win) == (None, Fraction(880, 1000))


def test_flak_can_put_a_target_beyond_any_share():
    (lever,) = proving().fight("wasp@1", "archer@1").needed("50%").shares
    assert (lever.name, lever.needed, lever.win) == ("p", None, Fraction(2, 5))


def test_the_attack_to_raise_is_one_that_the_unit_uses():
    needed = proving().fight("archer, hawk", "condor, blue").needed("10%")
    assert needed.attack.name == "archer.atkLand"


@pytest.mark.parametrize("target", [0, 1, "100%", "-5%", 50, "half", "1/0", float("nan"), None])
def test_a_target_is_a_chance(target):
    with pytest.raises(balance.BadInput, match="between 0 and 1"):
        proving().fight("red", "blue").needed(target)


@pytest.mark.parametrize(
    ("attackers", "defenders", "support"),
    [("red@1", "blue@1", ""), ("wasp", "archer", ""), ("2 red", "blue, digger", "mortar")],
)
def test_a_formula_is_in_the_form_that_sympy_gives_it(attackers, defenders, support):
    written = proving().fight(attackers, defenders, support=support).symbolic()
    assert written == sympy.sympify(str(written))
