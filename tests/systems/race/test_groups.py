"""Several units a side, damaged starts, and who goes first."""

from fractions import Fraction

import pytest
from race_closed_form import race_win
from race_game import at_share, proving

import balance

P, Q = Fraction(3, 5), Fraction(2, 5)


def test_a_line_of_like_units_is_one_long_race():
    assert proving().fight("3 red, red@1", "blue@1, 2 blue").win == race_win(P, 7, 5)


def test_units_fight_in_the_order_given():
    half = Fraction(1, 2)
    assert proving().fight("red@1, blue@1", "blue@1").endings == {
        ((1, 1), (0,), ()): P,
        ((0, 1), (0,), ()): Q * half,
        ((0, 0), (1,), ()): Q * half,
    }


def test_losses_count_from_the_damaged_start():
    odds = proving().fight("red@1", "digger@2")
    assert (odds.attacker.hits_lost, odds.attacker.units_lost) == (1 - P * P, 1 - P * P)
    assert (odds.defender.hits_lost, odds.defender.units_lost) == (P * Q + 2 * P * P, P * P)


def test_a_unit_cannot_start_above_its_hits():
    with pytest.raises(balance.BadInput, match="only 2 hits"):
        proving().fight("red@3", "blue")


def test_an_attacker_passes_over_what_it_may_not_attack():
    odds = proving().fight("red@1, eel@1", "barge@1, blue@1", when="detected")
    assert (odds.win, odds.loss, odds.undecided) == (P * P, Q * Q, 2 * P * Q)


@pytest.mark.parametrize(("order", "first"), [("given", 0), ("healthiest", 1), ("weakest", 2)])
def test_who_flies_first(order, first):
    game = proving(at_share(1000) | {"rulings.runOrder": order, "dart.hits": 3})
    (ending,) = game.fight("dart@2, dart, dart@1", "blue").endings
    assert ending.spent == (first,)


def test_the_run_order_leaves_a_fight_without_runs_alone():
    fights = [
        proving({"rulings.runOrder": order}).fight("red, red@1", "blue")
        for order in ("given", "weakest")
    ]
    assert fights[0].endings == fights[1].endings
