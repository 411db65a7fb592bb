"""Flak, strike runs, high altitude, expendable units and ambush."""

from fractions import Fraction

import pytest
from race_closed_form import race_win, run_win
from race_game import at_share, proving

P, Q = Fraction(3, 5), Fraction(2, 5)


def test_a_run_breaks_off():
    assert proving().fight("wasp", "blue").endings == {
        ((3,), (0,), ()): P * P,
        ((2,), (1,), ()): 2 * P * Q,
        ((1,), (2,), ()): Q * Q,
    }


def test_each_turn_brings_one_more_run():
    game = proving({"wasp.hits": 9, "blue.hits": 4})
    wins = [game.fight("wasp", "blue", turns=turns).win for turns in (None, 2, 3)]
    assert wins == [0, P**4, run_win(P, 9, 4, rounds=6)]


def test_a_run_ends_when_its_target_dies():
    game = proving(at_share(1000))
    assert game.fight("wasp", "2 blue@1").endings == {((3,), (0, 1), ()): 1}
    assert game.fight("wasp", "2 blue@1", turns=2).win == 1


def test_air_to_air_has_no_round_limit():
    odds = proving().fight("hawk", "wasp")
    assert (odds.win, odds.undecided) == (race_win(P, 2, 3), 0)


def test_flak_meets_the_aircrafts_defence_before_the_run():
    # Flak is 3 against 2, and the run is 3 against 3.
    odds = proving().fight("wasp@1", "archer@1")
    assert (odds.win, odds.loss) == (Q / 2, P + Q / 2)


def test_conditions_do_not_change_flak():
    odds = proving().fight("wasp@1", "archer@1", when="city, amphibious")
    assert odds.win == Q * Fraction(1500, 1500 + 6000)


def test_flak_is_clamped_and_uses_the_damage_formula():
    game = proving({"archer.flak": 500, "combat.damage": "3"})
    assert game.fight("wasp", "archer").win == Fraction(120, 1000) / 2


def test_flak_fires_only_at_aircraft_and_only_in_defence():
    assert proving().fight("red@1", "archer@1").win == Fraction(1, 2)
    assert proving().fight("archer@1", "wasp@1").win == P


def test_a_defender_out_of_reach_neither_fires_flak_nor_scores():
    odds = proving().fight("condor@1", "archer")
    assert (odds.win, odds.loss, odds.attacker.hits_lost) == (Fraction(1, 2), 0, 0)


def test_under_no_flak_a_defender_out_of_reach_still_scores():
    odds = proving({"rulings.highAltitude": "no-flak"}).fight("condor@1", "archer")
    assert (odds.win, odds.loss) == (Fraction(1, 4), Fraction(3, 4))


def test_enough_flak_reaches_high_altitude():
    assert proving().fight("condor@1", "tower@1").win == Fraction(1, 4)
    assert proving().fight("tower@1", "condor@1").win == Fraction(333, 1000)


def test_an_interceptor_reaches_high_altitude():
    assert proving().fight("hawk@1", "condor@1").win == Fraction(428, 1000)


def test_an_aircraft_always_fights_back():
    assert proving().fight("condor@1", "wasp@1").loss == Fraction(667, 1000)


def test_an_expendable_unit_is_lost_whatever_the_result():
    odds = proving().fight("dart", "blue", turns=5)
    assert (odds.win, odds.loss, odds.undecided) == (P * P, Q * Q, 2 * P * Q)
    assert {ending.spent for ending in odds.endings} == {(0,)}
    assert odds.attacker.units_lost == 1


def test_an_expendable_unit_that_is_not_needed_is_kept():
    odds = proving(at_share(1000)).fight("2 dart", "blue")
    assert odds.endings == {((2, 2), (0,), (0,)): 1}
    assert odds.attacker.units_lost == 1


def test_an_expendable_unit_fights_one_duel_even_without_a_limit():
    assert proving(at_share(1000)).fight("dart", "2 hawk").endings == {((2,), (0, 2), (0,)): 1}


def test_ambush_makes_the_first_round_free():
    assert proving().fight("eel@1", "barge@1").win == P + Q * P


def test_detection_or_sonar_stops_an_ambush():
    assert proving().fight("eel@1", "barge@1", when="detected").win == P
    assert proving().fight("eel@1", "hunter@1").win == Fraction(1, 2)


def test_a_defender_does_not_ambush():
    assert proving().fight("blue@1", "raider@1").win == Fraction(666, 1000)


def test_the_free_round_counts_towards_a_run():
    odds = proving({"owl.strikeRun": 1}).fight("owl@1", "blue@1")
    assert (odds.win, odds.undecided) == (P, Q)


@pytest.mark.parametrize(("ruling", "second"), [("each-target", P + Q * P), ("once-a-turn", P)])
def test_ambush_against_a_second_target(ruling, second):
    odds = proving({"rulings.ambush": ruling}).fight("eel@1", "2 barge@1")
    assert odds.win == (P + Q * P) * second


def test_once_a_turn_is_for_each_attacker():
    game = proving({"rulings.ambush": "once-a-turn"})
    first = P + Q * P
    expected = first * (P + Q * first) + (1 - first) * first * P
    assert game.fight("2 eel@1", "2 barge@1").win == expected
