"""Guns that shell for some turns, units that are used up, and units that nobody can buy."""

from math import comb

import pytest

import balance
from balance.analysis.purchases.armies import counts

HELD = "city, entrenched"


def test_shells_of_earlier_turns_only_wound_and_the_last_turn_also_suppresses(game):
    p, expected = game.fight("infantry", "infantry", when=HELD, support="field_gun"), 0
    share = next(step.value for one in p.working for step in one.steps if "share" in step.says)
    share /= 1000
    for hits in range(5):
        wounded = f"infantry@{max(1, game['infantry.hits'] - hits)}"
        then = game.fight("infantry", wounded, when=HELD, support="field_gun").win
        expected += comb(4, hits) * share**hits * (1 - share) ** (4 - hits) * then
    assert game.fight("infantry, field_gun", "infantry", when=HELD, bombard=3).win == expected


def test_one_turn_is_plain_support(game):
    plain = game.fight("infantry", "2 infantry", support="2 field_gun")
    assert game.fight("2 field_gun, infantry", "2 infantry", bombard=1).win == plain.win


def test_guns_pass_over_a_defender_on_its_last_hit(game):
    odds = game.fight("scout@1, heavy_artillery", "scout@1, scout", bombard=30)
    assert odds.win == pytest.approx(game.fight("scout@1", "2 scout@1").win)


def test_a_result_that_sends_guns_charging_says_so(game):
    asks = [
        lambda turns: game.fight("infantry, field_gun", "infantry", bombard=turns),
        lambda turns: game.approaches("infantry", "infantry, field_gun", bombard=turns),
        lambda turns: game.worth("field_gun", "2 infantry", bombard=turns),
        lambda turns: game.buys("2 infantry", industry=1, bombard=turns),
        lambda turns: game.best_buy(140, "infantry", industry=1, bombard=turns),
        lambda turns: game.least_army("infantry", "infantry, field_gun", bombard=turns),
    ]
    for ask in asks:
        assert "Guns are sent charging here: Field Gun" in repr(ask(None))
        assert ask(2).as_json()["warnings"] == []


def test_a_search_counts_the_shells(game):
    best = game.best_buy(140, "infantry", when=HELD, industry=1, bombard=3).purchases[0]
    assert counts(best.army) == {"infantry": 1, "field_gun": 1}
    shelled = game.fight("infantry", "infantry", when=HELD, support="field_gun", bombard=3)
    assert best.chance == shelled.win


def test_bombardment_needs_an_assault_and_a_game_with_guns(game):
    with pytest.raises(balance.NoAnswer, match="Add a unit to assault"):
        game.fight("2 field_gun", "infantry", bombard=1)
    with pytest.raises(balance.BadInput, match="bombard: this game has no guns"):
        balance.load("another-world").fight("infantry", "infantry", bombard=1)


def test_a_unit_that_is_used_up_is_no_buy_for_defence(game):
    found = game.buys("3 infantry")
    assert [seat.defending for seat in found["missile"].gains] == [False]
    bought = game.best_buy(240, "armour", defending=True).purchases
    assert not any("missile" in counts(one.army) for one in bought)


def test_a_unit_with_no_price_is_left_out_of_counters_and_the_heat_map():
    game = balance.load("another-world").edit({"cavalry.cost": 0})
    assert "cavalry" not in game.counters().units
    assert "nobody can buy them: Cavalry" in repr(game.matchups())
    assert "nobody can buy" not in repr(game.matchups(units="cavalry, infantry"))
