from fractions import Fraction

import pytest
from triplea_map import production, read, rule, support, tag, trigger

from balance import BadInput

MEN = {"man": "", "gun": ""}


def price(game, unit):
    fields = game[unit]
    own = Fraction(fields.get("cost", 0), fields.get("batch", 1))
    return own + sum(price(game, part) for part in fields.get("consumes", ()))


def test_prices_default_to_the_first_player_who_can_buy_units():
    prices = production(Red=[("5 PUs", "1 Oil")], Blue=[("4 PUs", "1 man")])
    game = read({"man": ""}, prices=prices, player=None)
    assert (game.map.player, price(game, "man")) == ("Blue", 4)
    assert "those of Blue, the first player who can buy units" in game.warnings


def test_a_player_is_chosen_in_any_case_and_decides_the_supports():
    prices = production(Red=[("3 PUs", "1 man")], Blue=[("4 PUs", "1 man")])
    aid = support("man", "unitType=man players=Blue")
    red, blue = (read({"man": ""}, aid, prices=prices, player=p) for p in ("Red", "blue"))
    assert (price(red, "man"), list(red.rules["supports"])) == (3, [])
    assert (price(blue, "man"), list(blue.rules["supports"]), blue.warnings) == (4, ["man"], "")
    assert red["man"]["unmodelled"] == ["only other players have its support Aid"]
    with pytest.raises(BadInput, match=r'--player: no player "Bleu"\. Did you mean "Blue"'):
        read(MEN, player="Bleu")


@pytest.mark.parametrize("how", ["bought", "placed", "granted"])
def test_a_unit_that_only_another_player_has_keeps_that_players_supports(how):
    guns = [("4 PUs", "1 gun")]
    prices = production(Red=[("3 PUs", "1 man")], Blue=guns * (how == "bought"), Later=guns)
    placed = tag("unitInitialize", tag("unitPlacement", unitType="gun", owner="Blue"))
    game = read(
        MEN,
        support("gun", "unitType=man players=Blue"),
        trigger("frontier=Later" * (how == "granted"), "Blue"),
        prices=prices,
        more=tag("initialize", placed) * (how == "placed"),
    )
    assert list(game.rules["supports"]) == ["gun"]


def test_a_unit_outside_the_frontier():
    others = [("3 PUs", "1 man"), ("6 PUs", "1 man"), ("7 PUs", "2 gun")]
    game = read(
        MEN | {"hut": "", "cart": ""}, prices=production(Red=[("1 PUs", "1 cart")], Blue=others)
    )
    assert [price(game, unit) for unit in ("man", "gun", "hut")] == [5, Fraction(7, 2), 0]
    assert "the rounded mean of their prices: man" in game.warnings
    assert "cost nothing of their own: hut" in game.warnings


def test_tuv_overrides_cost_and_consumption():
    game = read({"hull": "", "ship": "tuv=0 consumesUnits=1*hull", "boat": "tuv=-1"})
    assert (price(game, "ship"), price(game, "boat")) == (0, 3)


def test_the_last_of_two_rules_or_amounts_counts():
    rules = [("3 PUs", "1 man"), ("9 PUs, 5 PUs", "1 man"), ("4 PUs", "1 gun")]
    game = read(MEN, prices=production(Red=[*rules, ("8 PUs", "1 gun, 1 man")]))
    assert (price(game, "man"), price(game, "gun")) == (5, 4)
    assert "PUs in Red1" in game.warnings
    assert "Red has several prices, and the last counts, for: man" in game.warnings


def test_what_a_price_leaves_out_is_told():
    rules = [("9 PUs, 2 Oil", "1 gun, 2 man"), ("2 Oil", "1 car")]
    game = read(MEN | {"car": ""}, prices=production(Red=rules))
    assert [price(game, unit) for unit in ("man", "gun", "car")] == [3, 3, 0]
    assert game["car"]["unmodelled"] == ["its price counts PUs only, not Oil"]
    assert "its price is an equal share of a mixed purchase" in game["gun"]["unmodelled"]


def test_a_map_without_pus_or_production():
    game = read({"man": ""}, prices=production(Red=[("2 Oil", "1 man")]))
    assert (price(game, "man"), "Nothing is bought with PUs" in game.warnings) == (0, True)
    assert price(read({"man": ""}, prices="", player=None), "man") == 0


def test_a_result_is_a_resource_first():
    game = read({"Oil": ""}, prices=production(rule("drill", "5 PUs", "1 Oil")))
    assert price(game, "oil") == 0


@pytest.mark.parametrize(
    ("purchase", "expected", "told"),
    [
        (("-5 PUs", "1 man"), 0, "its cost of -5 is taken as 0"),
        (("99999999 PUs", "1 man"), 10**6, "is taken as 1,000,000"),
        (("5 PUs", "0 man"), 0, "No rule buys these"),
        (("1 PUs", "1000000 man"), 0, "its price is rounded"),
        (("5000 PUs", "2000 man"), Fraction(5, 2), ""),
    ],
)
def test_strange_amounts(purchase, expected, told):
    game = read({"man": ""}, prices=production(Red=[purchase]))
    assert (price(game, "man"), told in game.warnings) == (expected, True)


def test_a_loop_of_consumption_is_broken_aloud():
    game = read({"a": "consumesUnits=1*b", "b": "consumesUnits=2*a", "c": "consumesUnits=1*c"})
    assert [price(game, unit) for unit in "abc"] == [6, 3, 3]
    assert "leaves out the a that it consumes, which leads round in a loop" in game.warnings


@pytest.mark.parametrize(("count", "step"), [(1, 1), (1, -1), (1000, 1)])
def test_a_long_chain_of_consumption_is_cut_aloud(count, step):
    chain = [(f"u{n}", f"consumesUnits={count}*u{n + 1}" * (n < 119)) for n in range(120)]
    game = read(dict(chain[::step]))
    assert "the chain is too long or dear" in game.warnings
    assert game["u118"]["consumes"] == ["u119"] * count
