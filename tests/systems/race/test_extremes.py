"""Certain rounds, harmless units, and the largest legal values."""

from fractions import Fraction

import pytest
from race_closed_form import binomial_tail, race_win
from race_game import NO_CLAMP, at_share, proving
from scipy.stats import binom

IRRATIONAL = NO_CLAMP | {"combat.share": "1000 * sqrt(A) / (sqrt(A) + sqrt(D))"}
# Red removes 1 hit and blue none, whichever attacks.
ONLY_RED_HURTS = {"combat.damage": "def - 2"}


@pytest.mark.parametrize(("share", "ending"), [(0, ((0,), (2,), ())), (1000, ((2,), (0,), ()))])
def test_a_certain_round_has_one_ending(share, ending):
    assert proving(at_share(share)).fight("red", "blue").endings == {ending: 1}


def test_a_side_that_does_no_damage_cannot_win():
    game = proving(ONLY_RED_HURTS)
    assert game.fight("red", "blue").endings == {((2,), (0,), ()): 1}
    assert game.fight("blue", "red").endings == {((0,), (2,), ()): 1}


@pytest.mark.parametrize(
    ("attackers", "defenders", "edits"),
    [
        ("red", "blue", {"combat.damage": "0"}),
        ("2 red, owl", "archer, blue", {"combat.damage": "0"}),
        ("red", "blue", ONLY_RED_HURTS | at_share(0)),
        ("blue", "red", ONLY_RED_HURTS | at_share(1000)),
    ],
)
def test_a_fight_in_which_nobody_can_score_is_undecided(attackers, defenders, edits):
    odds = proving(edits).fight(attackers, defenders, turns=1000)
    assert (odds.undecided, odds.method) == (1, "exact")
    assert odds.endings == {odds.outcome.start: 1}


def test_an_irrational_share_is_solved_in_floats():
    odds = proving(IRRATIONAL).fight("red", "digger")
    assert odds.method == "float"
    assert odds.win == pytest.approx(race_win(3**0.5 / (3**0.5 + 2**0.5), 2, 3), abs=1e-13)


def test_an_irrational_formula_is_exact_once_floored():
    odds = proving({"combat.share": f"floor({IRRATIONAL['combat.share']})"}).fight(
        "red@1", "blue@1"
    )
    assert (odds.method, odds.win) == ("exact", Fraction(550, 1000))


def test_the_largest_units_are_solved_exactly():
    edits = {"red.hits": 1000, "blue.hits": 1000, "red.atkLand": 10_000, "blue.def": 10_000}
    odds = proving(edits).fight("red", "blue")
    assert (odds.method, odds.win, len(odds.endings)) == ("exact", Fraction(1, 2), 2000)


def test_the_largest_units_in_floats():
    game = proving(IRRATIONAL | {"red.hits": 1000, "blue.hits": 1000})
    odds = game.edit({"red.atkLand": 101, "blue.def": 100}).fight("red", "blue")
    assert odds.win == pytest.approx(binom.sf(999, 1999, 101**0.5 / (101**0.5 + 10)), abs=1e-9)


@pytest.mark.parametrize("attacker", ["red", "raider"])
def test_a_chance_too_small_for_a_float_is_not_shown_as_impossible(attacker):
    edits = {f"{attacker}.hits": 1000, "blue.hits": 1000, f"{attacker}.atkLand": 9999}
    odds = proving(IRRATIONAL | edits).fight(attacker, "blue")
    assert odds.method == "float"
    assert odds.loss > 0
    assert odds.win < 1


def test_a_certainty_in_floats_is_exactly_one():
    game = proving(IRRATIONAL | {"wasp.hits": 900, "blue.hits": 900, "wasp.strikeRun": 700})
    odds = game.fight("wasp", "blue")
    assert (odds.method, odds.undecided) == ("float", 1)


def test_the_longest_run_on_a_defender_that_cannot_score():
    edits = {"condor.strikeRun": 1000, "archer.hits": 1000}
    odds = proving(edits).fight("condor", "archer@700")
    assert odds.method == "exact"
    assert odds.win == binomial_tail(Fraction(1, 2), 1000, 700)
    assert proving(edits).fight("condor", "archer").win == Fraction(1, 2**1000)
