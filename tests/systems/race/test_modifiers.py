"""Strengths, shares and damage. With one hit each, the win chance is the share."""

from fractions import Fraction

import pytest
from race_closed_form import race_win
from race_game import NO_CLAMP, UNROUNDED, proving

import balance


def share(attacker, defender, when=(), edits=None):
    return 1000 * proving(edits).fight(f"{attacker}@1", f"{defender}@1", when=when).win


@pytest.mark.parametrize(
    ("defender", "when", "defence"),
    [
        ("digger", "", 2000),
        ("digger", "city", 4000),
        ("digger", "entrenched", 3500),
        ("blue", "entrenched", 2000),
        ("digger", "city, entrenched", 7000),
        ("digger", "city, entrenched, suppressed", 2500),
        ("digger", "rough, suppressed", 2666),
        ("digger", "fort, suppressed", 3554),
        ("digger", "detected", 2000),
        # 3500, 4665, 8289. One floor at the end would give 8290, and so would the order typed.
        ("digger", "fort, rough, entrenched", 8289),
    ],
)
def test_conditions_scale_the_defence(defender, when, defence):
    assert share("red", defender, when, UNROUNDED) == Fraction(1000 * 3000, 3000 + defence)


def test_suppression_does_not_lift_a_penalty():
    edits = {"conditions.city.defence": 500}
    assert share("red", "blue", "city, suppressed", edits) == 750


def test_an_amphibious_attack_is_weaker():
    assert share("red", "blue", "amphibious") == 428


def test_the_share_is_floored():
    assert share("blue", "raider") == 666


@pytest.mark.parametrize(
    ("edits", "clamped"), [({"red.atkLand": 99}, 880), ({"blue.def": 99}, 100)]
)
def test_the_share_is_clamped(edits, clamped):
    assert share("red", "blue", edits=edits) == clamped


def test_no_defence_still_has_the_clamp():
    assert share("red", "blue", edits={"blue.def": 0}) == 880
    assert share("red", "blue", edits=NO_CLAMP | {"blue.def": 0}) == 1000


def test_without_floor_the_share_is_an_exact_fraction():
    odds = proving(UNROUNDED | {"red.hits": 10, "blue.hits": 10}).fight("blue", "red")
    assert odds.win == race_win(Fraction(2, 5), 10, 10)
    assert round(float(odds.win), 4) == 0.1861


def test_the_share_can_read_stats():
    edits = {"combat.share": "100 * attacker.hits + defender.hits"}
    assert share("red", "digger", edits=edits) == 203


@pytest.mark.parametrize(
    ("attacker", "ruling", "expected"),
    [
        ("hunter", "any-attack", 600),
        ("hunter", "sonar-only", 600),
        ("wasp", "any-attack", 473),
        ("wasp", "sonar-only", 600),
    ],
)
def test_a_submerged_unit_is_harder_to_hit(attacker, ruling, expected):
    assert share(attacker, "eel", edits={"rulings.submerged": ruling}) == expected


def test_damage_can_exceed_the_hits_left():
    game = proving({"combat.damage": "2", "red.hits": 3})
    assert game.fight("red", "blue").endings == {
        ((3,), (0,), ()): Fraction(3, 5),
        ((1,), (0,), ()): Fraction(2, 5) * Fraction(3, 5),
        ((0,), (2,), ()): Fraction(2, 5) ** 2,
    }


@pytest.mark.parametrize("formula", ["1 + own // other", "atkLand - 1", "def - 1"])
def test_damage_is_the_winners_own(formula):
    # Each formula gives red 2 and blue 1.
    assert proving({"combat.damage": formula}).fight("red", "blue").win == 1 - Fraction(2, 5) ** 2


@pytest.mark.parametrize("formula", ["own - other", "own / other"])
def test_damage_must_be_a_whole_number_from_zero(formula):
    with pytest.raises(balance.BadInput, match=r"combat\.damage"):
        proving({"combat.damage": formula}).fight("red", "blue")
