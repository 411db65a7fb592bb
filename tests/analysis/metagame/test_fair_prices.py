"""Who contends, and each price checked by solving the whole game again on either side of it."""

from dataclasses import replace
from itertools import product

import pytest
from metagame_game import brawl, priced

from balance.analysis.metagame.contests import metagame
from balance.analysis.metagame.equal_budgets import EqualBudgets
from balance.analysis.metagame.zero_sum import ZeroSum
from balance.combat.trials import Trials

ROSTERS = {
    "one best": ("red", "blue", "digger", "raider"),
    "a cycle": ("red", "blue", "hawk", "condor"),
}


def solved_at(game, unit, price):
    design = game.edit({f"{unit}.worksCost": price}).design
    arena = EqualBudgets(design, (), 3, Trials(design))
    return ZeroSum({a: {b: arena.payoff(a, b) for b in game.units} for a in game.units})


def picks(roster):
    # Too frail to beat the hawk, the condor closes a cycle with it and a land unit.
    game = priced(*ROSTERS[roster], condor__def=1, red__worksCost=30, blue__worksCost=30)
    return game, game.metagame().contests[0].picks.values()


@pytest.mark.parametrize("roster", ROSTERS)
def test_a_unit_is_built_at_its_last_price_and_not_at_one_more(roster):
    game, found = picks(roster)
    limited = [pick for pick in found if pick.picked_up_to]
    assert len(limited) > 1
    for pick, more in product(limited, (0, 1)):
        picked = solved_at(game, pick.id, pick.picked_up_to + more).picked
        assert (pick.id in picked) == (not more)
    entering = [pick for pick in limited if pick.verdict == "never"]
    assert entering
    assert all(pick.fair_price == pick.picked_up_to < pick.price for pick in entering)


def test_a_dominant_unit_is_first_beaten_at_its_fair_price():
    game, found = picks("one best")
    (best,) = (pick for pick in found if pick.verdict == "dominant")
    assert solved_at(game, best.id, best.fair_price - 1).rates(best.id)[1] == 1
    assert solved_at(game, best.id, best.fair_price).rates(best.id)[1] < 1


def test_the_units_of_a_cycle_are_needed_and_fairly_priced():
    needed = [pick for pick in picks("a cycle")[1] if pick.verdict == "needed"]
    assert len(needed) == 3
    assert all(pick.fair_price == pick.price and pick.ban_cost > 0 for pick in needed)


def test_a_price_out_of_reach_is_not_invented():
    game = priced("red", "blue", red__hits=40, red__worksCost=30, blue__worksCost=30)
    result = game.metagame()
    assert [pick.fair_price for pick in result.contests[0].picks.values()] == [None, None]
    assert "over 90" in repr(result)
    assert "Not built alone even at 1/3 of the price: Blue." in repr(result)


def test_a_ban_leaves_what_the_result_said_would_be_built_instead():
    game, found = picks("one best")
    best = max(found, key=lambda pick: pick.low)
    after = game.metagame(ban=best.id).contests[0].picks
    assert best.id not in after
    assert tuple(unit for unit, pick in after.items() if pick.high) == best.instead


def test_a_theatre_holds_its_own_armed_units_and_the_aircraft_that_can_attack_them():
    result = priced("red", "hunter", "barge", "hawk", "wasp", hawk__atkSea=0).metagame(size=1)
    land, sea = result.contests
    assert list(land.picks) == ["red", "hawk", "wasp"]
    assert (list(sea.picks), sea.unarmed) == (["hunter", "wasp"], ("barge", "hawk"))
    assert "barge" not in result.never_built


def test_a_unit_waits_for_its_level_and_a_lone_unit_has_no_fair_price():
    design = replace(brawl(red=(10, 1), blue=(30, 2)), rule_paths=("ladder.a.x", "ladder.b.x"))
    first, second = metagame(design.trying({"red.tier": 1, "blue.tier": 2})).contests
    assert list(second.picks) == ["red", "blue"]
    (only,) = first.picks.values()
    assert (only.id, only.verdict, only.fair_price) == ("red", "unopposed", None)


def test_each_contest_rests_on_its_own_values_though_they_share_fights():
    land, sea = priced("red", "hunter", "hawk", "wasp").metagame(size=1).contests
    assert {"hawk.atkAir", "wasp.worksCost", "hunter.flak"} <= set(sea.basis.reads)
    assert "red.def" in land.basis.reads
    assert "red.def" not in sea.basis.reads
