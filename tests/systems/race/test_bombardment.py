"""Shells, suppression and siege."""

from fractions import Fraction

import pytest
from race_game import at_share, proving

HELD = "city, entrenched"
# Red's share against a digger in a held city, before and after it is suppressed.
COLD, SHAKEN = Fraction(300, 1000), Fraction(545, 1000)
# Red's share is 0 and a shell's is unchanged, so the defender ends with what the shells left.
SHELLS_ONLY = {
    "combat.share": "min(1, attacker.bombardShots) * floor(1000 * A / (A + D))",
    "combat.low": 0,
    "digger.hits": 9,
}


def shelled(support, when, edits=None):
    odds = proving(SHELLS_ONLY | (edits or {})).fight("red", "digger", when=when, support=support)
    return odds.outcome.by(lambda ending: 9 - ending.defenders[0])


def test_shells_ignore_entrenchment_and_an_amphibious_attack():
    quarter = Fraction(1, 4)
    assert shelled("mortar", f"{HELD}, amphibious") == {0: quarter, 1: 2 * quarter, 2: quarter}


def test_suppression_at_once_helps_the_shells_that_follow():
    half, later = Fraction(1, 2), Fraction(615, 1000)
    assert shelled("mortar", HELD, {"rulings.suppression": "at-once"}) == {
        0: half * half,
        1: half * half + half * (1 - later),
        2: half * later,
    }


def test_shells_use_the_damage_formula():
    assert set(shelled("mortar", HELD, {"combat.damage": "3"})) == {0, 3, 6}


@pytest.mark.parametrize(
    ("ruling", "most", "chance"),
    [
        ("attack", 1, Fraction(600, 1000)),
        ("shots", 3, Fraction(333, 1000) ** 3),
        ("damage", 3, Fraction(333, 1000)),
    ],
)
def test_what_siege_multiplies(ruling, most, chance):
    assert max(shelled("ram", "city", {"rulings.siege": ruling}).items()) == (most, chance)


@pytest.mark.parametrize(("when", "share"), [("fort", 628), ("rough", 428), ("city, fort", 457)])
def test_siege_applies_once_and_only_where_besieged(when, share):
    assert shelled("ram", when)[1] == Fraction(share, 1000)


def test_shells_never_kill_but_still_suppress():
    odds = proving().fight("red@1", "digger@1", when=HELD, support="mortar")
    assert odds.win == COLD / 4 + 3 * SHAKEN / 4


def test_only_the_shelled_defender_is_suppressed():
    odds = proving().fight("red@1", "2 digger@1", when=HELD, support="mortar")
    assert odds.win == (COLD / 4 + 3 * SHAKEN / 4) * COLD


def test_suppression_lasts_one_turn():
    game = proving({"wasp.strikeRun": 1})
    odds = game.fight("wasp", "digger@1", when=HELD, support="mortar", turns=2)
    assert odds.undecided == (1 - COLD / 4 - 3 * SHAKEN / 4) ** 2


def test_guns_fire_every_turn_at_the_first_living_land_unit():
    game = proving(at_share(1000) | {"blue.hits": 9, "barge.hits": 9})
    odds = game.fight("hawk", "barge, blue, digger", support="mortar", turns=2)
    assert odds.endings == {((2,), (7, 5, 3), ()): 1}


def test_guns_stop_when_no_attacker_can_go_on():
    game = proving(at_share(1000) | {"blue.hits": 9})
    assert game.fight("dart", "blue", support="mortar", turns=3).endings == {((2,), (5,), (0,)): 1}
