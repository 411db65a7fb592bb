"""A sweep gives what editing the game by hand would, and says what that rests on."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import balance
from balance import BadInput

SQUARED = "floor(1000 * A^2 / (A^2 + D^2))"


def assault(game, edits):
    return game.edit(edits).fight("infantry", "infantry", when=["city", "entrenched"]).win


def values(sweep, quantity=0):
    return [point[quantity].value for point in sweep.points]


def test_every_point_equals_the_edited_fight_with_the_last_path_fastest(game):
    game = game.variant("squared").edit({"infantry.hits": 4})
    sweep = game.sweep("assault.win", {"Infantry.DEF": "3..5", "combat.low": [300, 50]})
    grid = list(product([3, 4, 5], [300, 50]))
    wins = [assault(game, {"infantry.def": d, "combat.low": low}) for d, low in grid]
    assert values(sweep) == wins
    table = sweep.table()
    assert list(zip(table["infantry.def"], table["combat.low"], strict=True)) == grid
    assert list(table["assault.win"]) == list(map(float, wins))
    assert (sweep.method, sweep.today[0].value) == ("exact", assault(game, {}))


@pytest.mark.parametrize(
    ("path", "given", "read"),
    [
        ("infantry.def", "3..9:3", (3, 6, 9)),
        ("infantry.def", "3..8 step 2", (3, 5, 7)),
        ("infantry.def", "8, 1..3, 2", (8, 1, 2, 3)),
        ("infantry.def", np.linspace(2, 6, 3), (2, 4, 6)),
        ("infantry.def", np.arange(2, 4), (2, 3)),
        ("infantry.def", 7, (7,)),
        ("combat.damage", "1..2, max(1, own // other)", ("1", "2", "max(1, own // other)")),
        ("rulings.siege", "all", ("attack", "shots", "damage")),
        ("conditions.city.besieged", "true,false", (True, False)),
        (
            "infantry.flags",
            "[capture],[capture, entrench]",
            (("capture",), ("capture", "entrench")),
        ),
    ],
)
def test_ways_to_give_values(game, path, given, read):
    sweep = game.sweep("assault.win", {path: given})
    assert repr(sweep.axes[0].values) == repr(read)
    assert values(sweep) == [assault(game, {path: value}) for value in read]


def test_a_claim_has_a_verdict_and_a_limit_that_moves(workspace):
    workspace.only_claims('[claim.tough]\nvalue = "infantry.hits"\nabove = "infantry.def + 1"')
    game = balance.load().edit({"infantry.hits": 6})
    sweep = game.sweep(["tough", "infantry.def / 2"], {"infantry.def": "4..6"})
    told = [(one.verdict, one.margin, one.limits) for one, _ in sweep.points]
    assert told == [("holds", 1, (5,)), ("fails", 0, (6,)), ("fails", -1, (7,))]
    assert values(sweep, 1) == [2, Fraction(5, 2), 3]


def test_a_point_without_an_answer_is_a_gap_for_that_quantity_alone(game):
    sweep = game.sweep(["assault.win", "1 / (infantry.atkLand - 1)"], {"infantry.atkLand": "0..1"})
    assert values(sweep) == [None, assault(game, {"infantry.atkLand": 1})]
    assert values(sweep, 1) == [-1, None]
    assert "infantry.atkLand is 0" in sweep.table()["assault.win reason"][0]
    assert "divides by zero" in repr(sweep)


def test_a_game_without_an_answer_today_can_be_swept(game):
    sweep = game.edit({"infantry.atkLand": 0}).sweep("assault.win", {"infantry.atkLand": [3]})
    assert values(sweep) == [assault(game, {"infantry.atkLand": 3})]


def test_values_that_are_legal_only_together(game):
    sweep = game.sweep("assault.win", {"combat.low": [960], "combat.high": [900, 990]})
    assert values(sweep) == [None, assault(game, {"combat.low": 960, "combat.high": 990})]
    assert "low (960) is above high (900)" in sweep.points[0][0].reason


def test_it_rests_on_the_assumed_values_that_it_does_not_sweep(game):
    assumed = game.fight("armour", "infantry").basis.assumed
    assert "armour.hits" in assumed
    sweep = game.sweep("duel(armour, infantry)", {"armour.hits": "1..12"})
    assert set(sweep.basis.assumed) == set(assumed) - {"armour.hits"} != set()
    assert sweep.basis.edited == ()
    assert f"Rests on {len(assumed) - 1} assumed" in repr(sweep)


def test_an_irrational_share_is_not_called_exact(game):
    shares = [SQUARED, "1000 * sqrt(A) / (sqrt(A) + sqrt(D))"]
    sweep = game.sweep("assault.win", {"combat.share": shares})
    assert list(sweep.table()["assault.win method"]) == ["exact", "float"]
    assert "Not exact" in repr(sweep)


def test_a_path_that_nothing_reads_is_pointed_out(game):
    sweep = game.sweep("assault.win", {"cruiser.hits": "3..4", "infantry.def": "3..4"})
    assert sweep.unread == ("cruiser.hits",)


@pytest.mark.parametrize(
    ("quantity", "over", "message"),
    [
        ("assault.win", {"infantary.def": "3..8"}, 'Did you mean "infantry.def"'),
        ("assault.win", {"infantry.hits": "0..8"}, "infantry.hits: 0 is too low. Use 1"),
        ("assault.win", {"combat.high": "900..1001"}, "combat.high: 1001 is too high"),
        ("assault.win", {"combat.low": "900..960"}, "combat.low=960, .* is above high"),
        ("assault.win", {"infantry.def": "8..3"}, "infantry.def: .* backwards. Write 3..8"),
        ("assault.win", {"infantry.def": "3..8:0"}, "step .* Use more than 0"),
        ("assault.win", {"infantry.def": "1.5..3"}, "1.5 is not a whole number"),
        ("assault.win", {"infantry.def": [3, 3.5, 4]}, "3.5 is not a whole number"),
        ("assault.win", {"infantry.def": ""}, "no values"),
        ("assault.win", {"infantry.def": "all"}, "needs a ruling"),
        ("assault.win", {"infantry.def": "1", "Infantry.def": "2"}, "swept twice"),
        ("assault.win", {"rulings.siege": "attack,shot"}, 'Did you mean "shots"'),
        ("assault.win", {"combat.share": "A / Q"}, 'combat.share: no name "Q"'),
        ("assault.win", {"infantry.def": "1..999999999999"}, "too many values"),
        ("assault.win", {"combat.low": "1..400", "combat.high": "501..900"}, "160,000 points"),
        ("assault.win", {}, "no path to vary"),
        ("assault.wins", {"infantry.def": "3"}, 'Did you mean "win"'),
        ("1 / 0 + asault.win", {"infantry.def": "3"}, 'Did you mean "assault.win"'),
        ("city-need-guns", {"infantry.def": "3"}, 'Did you mean "cities-need-guns"'),
        ("infantry.name", {"infantry.def": "3"}, "is not a number"),
        ([], {"infantry.def": "3"}, "no quantity"),
    ],
)
def test_bad_input_is_refused_before_any_point(game, quantity, over, message):
    with pytest.raises(BadInput, match=message):
        game.sweep(quantity, over, progress=lambda *_: pytest.fail("it started"))
