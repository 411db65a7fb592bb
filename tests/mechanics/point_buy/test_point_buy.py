"""What a point buys, the strongest design and new prices, against ordinary fights."""

from itertools import product

import pytest

from balance.design.errors import BadInput, NoAnswer
from systems.d20.d20_game import game_of, shipped, unit


@pytest.fixture(scope="module")
def game():
    stats = {"strength": 2, "accuracy": 9, "morale": 1}
    return game_of(unit("red", **stats), unit("blue", **stats))


def score(game, **stats):
    edited = game.edit({f"red.{stat}": value for stat, value in stats.items()})
    return float(edited.fight("red", "blue").win + edited.fight("blue", "red").loss) / 2


def test_a_gain_is_the_difference_between_two_ordinary_fights(game):
    worth = game.points("red", against="blue")
    for one in worth.stats:
        raised = score(game, **{one.stat: game[f"red.{one.stat}"] + 1})
        assert one.gain == pytest.approx(raised - score(game), abs=1e-12)
    assert (worth["range"].verdict, worth["rateOfFire"].verdict) == ("idle", "overpowered")
    assert "moves" in worth.unread
    assert "prices.accuracy" in worth.basis.reads


def test_it_finds_where_a_unit_becomes_unbeatable(game):
    worth = game.points("red", against="blue")
    assert worth["toughness"].immunity.value == 21
    tactics = worth["defensiveTactics"].immunity
    assert (tactics.value, tactics.seats) == (8, ("defence",))
    assert "defensiveTactics" in worth.breakers
    wall = game.edit({"blue.pierce": 5}).points("red", against="red, blue, militia")["toughness"]
    assert (wall.immunity.value, wall.immunity.foiled, wall.immunity.complete) == (21, 2, 26)
    assert worth["accuracy"].immunity is None


def test_a_proven_design_is_the_best_of_all(game):
    priced = game.edit({"prices.strength": 1.5})
    found = priced.strongest(7, base="red", vary="strength, rate of fire, morale", against="blue")
    scores = [
        score(game, strength=strength, rateOfFire=rate, morale=morale)
        for strength, rate, morale in product(range(1, 5), range(6), range(6))
        if 1.5 * strength + rate + morale <= 7
    ]
    assert found.status == "proven"
    assert found.score == pytest.approx(max(scores), abs=1e-12)


def test_a_search_cut_short_says_so_and_here_finds_the_proven_best(game):
    asked = {"base": "red", "vary": "strength, rateOfFire, accuracy, morale", "against": "blue"}
    proven, quick = game.strongest(12, tries=800, **asked), game.strongest(12, tries=120, **asked)
    assert (proven.status, quick.status) == ("proven", "best_found")
    assert quick.spent <= 12
    assert quick.score == pytest.approx(proven.score)
    assert quick.score == pytest.approx(score(game, **quick.stats))


def test_the_search_finds_immunity_that_no_single_trade_leads_to(game):
    found = game.edit({"prices.toughness": 0.2}).strongest(10, against="blue")
    assert (found.status, found.score) == ("proven", 1)
    assert found.stats["toughness"] >= 21


def test_extreme_budgets_and_prices(game):
    assert game.strongest(100_000, against="blue").score == 1
    free = game.edit({"prices.morale": 0}).strongest(5, against="blue")
    assert free.status == "best_found"
    with pytest.raises(NoAnswer, match="4 points or more"):
        game.strongest(3)
    for budget in (0, float("nan"), "many"):
        with pytest.raises(BadInput, match="budget"):
            game.strongest(budget)
    with pytest.raises(BadInput, match='Did you mean "accuracy"'):
        game.strongest(vary="acuracy")


def test_the_shipped_prices_are_the_proposed_ones_and_even_the_stats_out():
    proposal, variant = shipped().reprice(), shipped().variant("fair-prices")
    assert proposal.game.design.values == variant.design.values
    before, after = proposal.spread
    assert after < before / 2
    assert shipped().points().breakers[:2] == ("rateOfFire", "strength")
    assert "overpowered" not in {one.verdict for one in variant.points().stats}


def test_prices_can_be_saved_and_loaded(cli, workspace):
    done = cli("reprice", "--game=grid-wargame", "--against=cavalry", "--save=mine")
    assert done.exit_code == 0
    assert (
        "." in cli("costs", "--game=grid-wargame", "--variant=mine").stdout.split("Militia")[1][:20]
    )


def test_the_widget_follows_its_slider():
    panel = shipped().controls.points("cavalry")
    before = panel.output.value
    panel.stats.slider.value += 1
    assert "Cavalry" in before
    assert panel.output.value != before
