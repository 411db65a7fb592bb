"""Costs, income, and the shipped game through its commands."""

import json
from collections import Counter
from fractions import Fraction as F
from itertools import product

import pytest

from balance.design.errors import BadInput, TooLarge
from systems.d20.d20_game import game_of, shipped, unit


@pytest.fixture(scope="module")
def game():
    """Its stats add up to 24, and 4 more of cost reduction."""
    return game_of(unit("red", strength=5, moves=1, costReduction=4))


def test_research_and_production(game):
    cost = game.costs()["red"]
    assert (cost.research, cost.production, cost.manpower) == (28, 20, 5)
    assert game.edit({"red.costReduction": 99}).costs()["red"].production == 0


def test_prices_may_be_fractions(game):
    cost = game.edit({"prices.accuracy": "0.1", "prices.costReduction": 3}).costs()["red"]
    assert (cost.research, cost.production) == (F("26.1"), F("10.1"))
    with pytest.raises(BadInput, match=r"prices\.accuracy"):
        game.edit({"prices.accuracy": -1})


@pytest.mark.parametrize(("ruling", "cost"), [("exact", F(63, 5)), ("round-up", 13)])
def test_repair_is_a_share_of_production(game, ruling, cost):
    repair = game.edit({"red.moves": 2, "rulings.repairCost": ruling}).costs("red@2")["red"]
    assert (repair.lost, repair.repair) == (3, cost)
    with pytest.raises(BadInput, match="only 5"):
        game.costs("red@6")


def test_income_is_every_way_that_the_dice_can_fall(game):
    market, factory = ({"die": 3, "goods": 2, "cost": 15}, {"die": 10, "goods": 3, "cost": 45})
    edits = {f"buildings.market.{key}": value for key, value in market.items()}
    edits |= {f"buildings.factory.{key}": value for key, value in factory.items()}
    capital, manpower = game.edit(edits).income("2 markets, farm, factory").yields
    faces = product(range(1, 4), range(1, 4), range(1, 11))
    ways = Counter(2 * a + 2 * b + 3 * c for a, b, c in faces)
    assert capital.chances == {total: F(count, 90) for total, count in ways.items()}
    assert (capital.mean, capital.refund, manpower.resource) == (F(49, 2), 7 + 7 + 22, "manpower")


def test_income_refuses_what_it_cannot_add(game):
    with pytest.raises(BadInput, match='Did you mean "farm"'):
        game.income("fram")
    with pytest.raises(TooLarge):
        game.income("999999999 farm")


def test_the_shipped_claims_hold_and_the_showcase_breaks_some():
    assert shipped().check().passed
    assert shipped().variant("fair-prices").check().passed
    assert not shipped().variant(shipped().showcase).check().passed


def test_the_right_value_from_the_command_line(cli):
    stats = unit("riflemen")
    edits = [f"--set=riflemen.{stat}={stats[stat]}" for stat in stats if stat != "id"]
    told = json.loads(
        cli("odds", "riflemen", "riflemen", "--game=grid-wargame", "--json", *edits).stdout
    )
    assert (told["method"], told["exact"]["win"]) == ("exact", "59/120")


@pytest.mark.parametrize(
    ("words", "key"),
    [
        (["costs"], "units"),
        (["income", "2 farm", "--turns", 3], "income"),
        (["points", "militia", "--against", "cavalry"], "stats"),
        (["strongest", "--budget", 6, "--against", "cavalry"], "status"),
        (["reprice", "--against", "cavalry"], "prices"),
    ],
)
def test_each_command_prints_text_and_json(cli, words, key):
    assert json.loads(cli(*words, "--game=grid-wargame", "--json").stdout)[key]
    assert "Rests on" in cli(*words, "--game=grid-wargame").stdout


def test_another_system_has_no_point_buy(cli):
    done = cli("points")
    assert (done.exit_code, "not bought stat by stat" in done.stderr) == (1, True)


def test_the_example_has_mixed_stacks_and_its_duel_a_formula():
    assert len(set(shipped().example().fight.attackers)) > 1
    duel = shipped().example(duel=True)
    formula = duel.formula()
    assert formula.curve("p", [formula.letters[0].value]) == [duel.win]
