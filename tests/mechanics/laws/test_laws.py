"""Multipliers from the build-time law, and the power index."""

import math
import random
from fractions import Fraction

import pytest

AUXILIARIES = {"militia", "administrative_cadre", "forward_depot"}
UPGRADES = {1: "workshop", 2: "foundry", 3: "arsenal"}


def obeys(game, industry, multiplier, *, band_alone=False):
    """The law read straight from the documents, for one multiplier."""
    output = game["cities.city.works"] * multiplier // 1000
    if not output:
        return False
    units = [u for u in set(game.units) - AUXILIARIES if game[f"{u}.minIndustry"] == industry]
    if not all(3 <= math.ceil(game[f"{u}.worksCost"] / output) <= 11 for u in units):
        return False
    if industry not in UPGRADES:
        return True
    turns = math.ceil(game[f"ladder.{UPGRADES[industry]}.price"] / output)
    return 3 <= turns <= 11 if band_alone else turns == game[f"ladder.{UPGRADES[industry]}.turns"]


@pytest.mark.parametrize("seed", range(6))
def test_intervals_match_a_search_of_every_output(game, seed):
    rng = random.Random(seed)
    edits = {f"{u}.worksCost": rng.randint(30, 300) for u in rng.sample(game.units, 3)}
    draft = game.edit({**edits, "cities.city.works": rng.randint(8, 20)})
    for tier in draft.multipliers().tiers:
        ends = [
            end + step
            for i in (tier.law, tier.band)
            for end in (i.low, i.high)
            for step in (-1, 0, 1)
        ]
        for multiplier in (*ends, *range(50, 9000, 250)):
            assert (multiplier in tier.law) == obeys(draft, tier.industry, multiplier)
            wide = obeys(draft, tier.industry, multiplier, band_alone=True)
            assert (multiplier in tier.band) == wide
        round_ones = [m for m in range(250, 9000, 250) if obeys(draft, tier.industry, m)]
        assert tier.derived == min(round_ones, default=None)


def test_each_end_names_what_sets_it(game):
    arsenal = game.multipliers().tiers[3]
    assert [build.name for build in arsenal.law.low_by] == ["Carrier"]
    assert [build.name for build in arsenal.law.high_by] == ["Missile"]


def test_a_conflict_names_both_prices(game):
    tier = game.edit({"carrier.worksCost": 900}).multipliers().tiers[3]
    assert tier.derived is None
    assert "No multiplier fits" in tier.conflict
    assert "Carrier at 900" in tier.conflict
    assert "Missile at 120" in tier.conflict


def test_an_interval_without_a_round_number_says_so(game):
    tier = game.edit({"carrier.worksCost": 640}).multipliers().tiers[3]
    assert (tier.low, tier.high, tier.derived) == (4917, 4999, None)
    assert "No multiple of 250" in tier.conflict


def test_a_band_from_one_turn_has_no_upper_end(game):
    result = game.edit({"buildTime.least": 1}).multipliers()
    assert (result.tiers[3].high, result.tiers[3].derived) == (None, 4000)
    assert "3917 or more" in result._repr_html_()


def test_the_law_in_symbols(game):
    law = game.multipliers().solved()
    assert (str(law.low), str(law.high)) == ("1000*c/(T*W)", "1000*c/(W*(t - 1))")
    # The Carrier's 510 in 11 turns, and the Missile's 120 in more than 2, at 12 Works a turn.
    arsenal = law.intervals[3]
    assert (arsenal.start, arsenal.end) == (Fraction(510_000, 132), Fraction(120_000, 24))
    assert arsenal.right_open


def test_the_index_is_the_floored_root(game):
    for unit in game.power().units:
        attack = max(game[f"{unit.id}.atk{domain}"] for domain in ("Land", "Sea", "Air"))
        square = Fraction(10**6 * attack * game[f"{unit.id}.hits"], game[f"{unit.id}.worksCost"])
        assert unit.index**2 <= square < (unit.index + 1) ** 2


def test_the_lowest_price_is_the_last_under_the_ceiling(game):
    price = game.power()["cruiser"].lowest_price
    assert not game.edit({"cruiser.worksCost": price}).power()["cruiser"].over
    assert game.edit({"cruiser.worksCost": price - 1}).power()["cruiser"].over


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"carrier.worksCost": 529}, "Carrier takes 12 turns to build, outside the band"),
        ({"engineer.worksCost": 66}, "Engineer takes 2 turns to build, outside the band"),
        ({"ladder.foundry.price": 190}, "The Foundry upgrade takes 10 turns, not 9"),
        ({"armour.hits": 10}, "Armour has power index 716, over its ceiling of 700"),
        ({"ladder.depot.multiplier": 1}, "produces nothing at Industry 1"),
    ],
)
def test_a_broken_law_fails_the_check(game, edit, message):
    check = game.edit(edit).check()
    assert not check.passed
    assert any(message in problem.message for problem in check.problems)
