"""Whole fights under written rules, against values worked out elsewhere."""

from fractions import Fraction
from random import Random

import pytest

from balance.combat import scripted
from balance.combat.outcome import Ending
from scripted_games import (
    BLOWS,
    HIGHEST_DICE,
    KNIGHT_AND_ORC,
    REAL_TIME,
    TUG_OF_WAR,
    duel,
    fight,
    game,
    solve,
)


def test_blows_in_turn():
    outcome = solve(game(BLOWS, KNIGHT_AND_ORC))
    assert (outcome.method, outcome.results["win"]) == ("exact", Fraction(122308655, 229345007))


def test_highest_dice():
    design = duel(HIGHEST_DICE, (1, 1))
    assert solve(design, "2 a", "b").results["win"] == Fraction(1955, 2592)
    assert round(float(solve(design, "10 a", "10 b").results["win"]), 6) == 0.567593


def test_a_tug_of_war_has_cycles():
    assert solve(duel(TUG_OF_WAR, (6, 6)), "a@3", "b@3").results["win"] == Fraction(8, 35)


def test_real_time_with_focus_fire():
    units = {
        "a": {"hits": 40, "damage": 6, "armour": 0, "cooldown": 2},
        "b": {"hits": 160, "damage": 16, "armour": 1, "cooldown": 3},
    }
    design = game(REAL_TIME, units, combat={"state": {"wait": 0}})
    assert solve(design, "4 a", "b").endings == {Ending((0, 0, 24, 40), (0,)): 1}


def test_single_fights_follow_the_generator_and_the_odds():
    design = game(BLOWS, KNIGHT_AND_ORC)

    def fights(seed):
        random = Random(seed)
        return [scripted.play(design, fight(design), random) for _ in range(1000)]

    played = fights(1)
    assert played == fights(1) != fights(2)
    assert sum(end.result == "win" for end in played) / 1000 == pytest.approx(0.5333, abs=0.05)
