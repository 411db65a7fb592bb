"""The city and factory ladders, phased ships and merchants, against sums done on paper."""

import pytest

import balance
from balance.design.errors import BadInput

GAME = balance.load("another-world")


def test_a_factory_needs_its_city_and_every_level_below():
    level = GAME.structures()["Factory3"]
    assert (level.cost, level.population) == (25, 20)
    assert (level.total_cost, level.total_population) == (2 * (13 + 19 + 25), 2 * (10 + 15 + 20))


def test_payback_counts_only_what_a_level_adds():
    found = GAME.structures()
    assert found.worths == {"free": 0, "sold": 2, "bought": 6}
    # City3 adds 1 PU and 1 population, for 25 PUs and 20 population: 25/1, 65/3 and 145/7.
    assert found["city3"].payback == {"free": 25, "sold": 22, "bought": 21}
    assert found["city1"].payback["free"] is None
    assert set(found["factory2"].payback.values()) == {None}


@pytest.mark.parametrize(
    ("structure", "left", "freed"),
    [
        ("city1", "city1", 0),
        ("city2", "city1", 10),
        ("factory4", "factory3", 17),
        ("nuclear_facility", None, 33),
        ("bunker", None, 0),
    ],
)
def test_what_a_capture_leaves(structure, left, freed):
    level = GAME.structures()[structure]
    assert (level.after_capture, level.freed) == (left, freed)


def test_a_fortification_has_one_cost_in_the_roster_and_the_ladder():
    dearer = GAME.edit({"fort.cost": 30})
    price = dearer.design.system.price(dearer.design, "bunker")
    assert dearer.structures()["bunker"].total_cost == price == 30 + 31 + 38


def test_phases_that_miss_the_price_are_pointed_out():
    totals = {one.id: one.total for one in GAME.phases().ships}
    assert list(totals.values()) == [40, 54, 64, 75, 48]
    assert "fights count it" not in repr(GAME.phases())
    assert "fights count it as 50" in repr(GAME.edit({"cruiser.cost": 50}).phases())


def test_merchant_income_is_assumed_only_where_the_lists_disagree():
    found = GAME.merchants()
    assert len(found.disputed) == 7
    assert {one.nation for one in found.nations if one.basis.assumed} == set(found.disputed)
    for game, rich, poor in [
        (GAME, "Sharn", "Shevik"),
        (GAME.edit({"merchants.favoured": "entry"}), "Shevik", "Sharn"),
    ]:
        earned = {one.nation: (one.income, one.payback) for one in game.merchants().nations}
        assert earned[rich] == earned["Maflemia"] == (3, 7)
        assert earned[poor] == earned["Lancia"] == (2, 10)


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ({"structures.city2.upgrades": "city3"}, "loop"),
        ({"structures.city1.needs": ["factory1"]}, "loop"),
        ({"structures.city2.upgrades": "cty1"}, 'Did you mean "city1"'),
        ({"structures.city1.captured": "reduced"}, "upgrades nothing"),
        ({"structures.city1.unlocks": ["infantary"]}, 'Did you mean "infantry"'),
        ({"merchants.favoured": "note"}, 'Did you mean "notes"'),
        ({"merchants.lists.notes": ["Sharm"]}, 'Did you mean "Sharn"'),
    ],
)
def test_a_broken_ladder_or_list_is_named(edits, words):
    with pytest.raises(BadInput, match=words):
        GAME.edit(edits).structures()


def test_other_games_gain_no_paths():
    sections = {path.partition(".")[0] for path in balance.load().design.rule_paths}
    assert not sections & {"structures", "workforce", "phases", "bombing", "merchants"}
