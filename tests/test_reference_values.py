"""The shipped game gives the values that were worked out independently of this code."""

from fractions import Fraction

import pytest

HELD_CITY = ["city", "entrenched"]


def test_lone_assault(game):
    odds = game.fight("infantry", "infantry", when=HELD_CITY)
    assert odds.win == Fraction(19274516109486820749368952488663, 25 * 10**31)
    assert type(odds.win.numerator) is int
    assert (odds.method, odds.assumes) == ("exact", ())


def test_the_working_shows_each_step(game):
    steps = game.fight("infantry", "infantry", when=HELD_CITY).working[0].steps
    assert [step.value for step in steps] == [4000, 5000, 7500, 9375, 299]


@pytest.mark.parametrize(
    ("attackers", "defenders", "options", "win"),
    [
        ("infantry", "infantry@4", {"when": [*HELD_CITY, "suppressed"]}, 0.4922),
        ("infantry", "infantry", {"when": HELD_CITY, "support": "2 field_gun"}, 0.4799),
        ("3 infantry", "infantry", {"when": HELD_CITY}, 0.7278),
        ("destroyer", "submarine", {}, 0.8319),
        ("submarine", "destroyer", {}, 0.8266),
        ("submarine", "transport", {}, 0.9988),
        ("4 bomber", "destroyer", {}, 0.0714),
        ("4 bomber", "destroyer", {"turns": 2}, 0.9558),
    ],
)
def test_win_chances(game, attackers, defenders, options, win):
    assert game.fight(attackers, defenders, **options).win == pytest.approx(win, abs=5e-5)


def test_four_bombers_lose_a_quarter_of_one_not_one(game):
    raid = game.fight("4 bomber", "destroyer", turns=2)
    assert raid.attacker.units_lost == pytest.approx(0.247, abs=5e-4)
    assert game.check()["raid-losses"].verdict == "erratum"


def test_the_other_reading_of_suppression(game):
    other = game.edit({"rulings.suppression": "at-once"})
    odds = other.fight("infantry", "infantry", when=HELD_CITY, support="2 field_gun")
    assert odds.win == pytest.approx(0.4954, abs=5e-5)


def test_multiplier_intervals(game):
    assert [(t.low, t.high, t.derived) for t in game.multipliers().tiers] == [
        (1000, 1083, 1000),
        (1667, 1916, 1750),
        (2750, 2999, 2750),
        (3917, 4999, 4000),
    ]


def test_power_index(game):
    assert game.power()["Infantry"].index == 632


def test_the_shipped_game_passes_its_own_check(game):
    check = game.check()
    assert check.passed
    assert not check.warnings
    assert len(game.units) == 23
