import json
from fractions import Fraction

import pytest
from matplotlib.figure import Figure

import balance

CLAIMS = """
fight.duel = { attackers = "armour", defenders = "2 infantry" }
claim.wins = { value = "duel.win", between = ["30%", "80%"] }
claim.printed = { value = "armour.hits", quoted = "9" }
claim.gap = { value = "armour.def != 8", equals = true }
claim.dearer = { value = "armour.worksCost", above = "2 * infantry.worksCost" }
claim.moot = { unchecked = "No map" }
"""


@pytest.fixture
def small(workspace):
    workspace.only_claims(CLAIMS)
    return balance.load()


def failing(game):
    check = game.check()
    wrong = [one for one in check.claims if one.verdict == "fails" and one.kind == "relationship"]
    return {one.id for one in (*wrong, *check.problems)}


def scan(game, path, way):
    """The last safe value and what breaks after it, by checking the whole game at each step."""
    already, last = failing(game), game[path]
    for value in way:
        if newly := failing(game.edit({path: value})) - already:
            return last, newly
        last = value
    return last, set()


@pytest.mark.parametrize("edits", [{}, {"armour.atkLand": 4}])
def test_margins_agree_with_a_scan(small, edits):
    game = small.edit(edits)
    margins = game.margins("armour.hits", "armour.def", "armour.atkLand", "infantry.worksCost")
    assert {stop.id for stop in margins.broken} == failing(game)
    assert bool(margins.broken) == bool(edits)
    for one in margins.margins:
        down = range(one.value - 1, (one.value + 1) // 2 - 1, -1)
        for end, way in ((one.low, down), (one.high, range(one.value + 1, 2 * one.value + 1))):
            assert (end.value, {stop.id for stop in end.stops}) == scan(game, one.path, way)


def test_a_broken_game_is_told_the_nearest_value_that_mends_it(small):
    game = small.edit({"armour.atkLand": 4})
    ((stop, value),) = game.margins("armour")["Armour.atkLand"].mends
    assert stop.id in failing(game.edit({"armour.atkLand": value - 1}))
    assert not failing(game.edit({"armour.atkLand": value}))
    assert "Already broken: wins" in repr(game.margins("armour"))


def test_strides_are_owned_up_to_and_every_value_finds_a_narrow_failure(workspace, cli):
    workspace.only_claims('claim.unlucky = { value = "armour.worksCost != 160", equals = true }')
    quick, slow = (
        json.loads(cli("margins", "armour.worksCost", "--json", *more).stdout)["margins"][0]
        for more in ((), ("--every-value",))
    )
    assert not quick["every_value"]
    assert (slow["every_value"], slow["high"], slow["above"]) == (True, 159, ["unlucky"])


def test_a_tornado_has_the_odds_of_each_edit_longest_first(small):
    tornado = small.tornado("wins")
    assert tornado.limits == (Fraction(3, 10), Fraction(8, 10))
    swings = []
    for lever in tornado.levers:
        wins = [small.fight("armour", "2 infantry").win]
        for nudge in (lever.down, lever.up):
            wins.append(small.edit({lever.path: nudge.to}).fight("armour", "2 infantry").win)
            assert nudge.amount == wins[-1]
        swings.append(max(wins) - min(wins))
    assert swings == sorted(swings, reverse=True)
    hits = next(lever for lever in tornado.levers if lever.path == "armour.hits")
    assert (hits.down.to, hits.up.to) == (7, 11)
    lines = tornado.plot(Figure().subplots()).lines
    assert {0.3, 0.8} <= {x for line in lines for x in line.get_xdata()}


def test_a_limit_that_moves_is_measured_by_the_margin(small):
    tornado = small.tornado("dearer")
    assert (tornado.by_margin, tornado.amount, tornado.limits) == (True, 36, (0, None))
    assert [(one.path, one.swing) for one in tornado.levers] == [
        ("armour.worksCost", 62),
        ("infantry.worksCost", 48),
    ]


def test_a_claim_that_is_not_a_number_still_shows_what_flips_it(small):
    assert "Enough to flip it: armour.def" in small.tornado("gap", percent=33)._repr_html_()


def test_the_widget_follows_its_menu(small):
    panel = small.controls.tornado("wins")
    assert "wins holds" in panel.output.value
    panel.children[0].children[1].value = "dearer"
    assert "dearer holds" in panel.output.value


@pytest.mark.parametrize(
    ("words", "status", "says"),
    [
        (("tornado", "winz"), 2, 'Did you mean "wins"?'),
        (("tornado", "moot"), 1, "No map"),
        (("tornado", "wins", "--percent", "0"), 2, "percent"),
        (("margins", "armour.hitz"), 2, 'Did you mean "hits"?'),
        (("margins", "combat.share"), 2, "not a number"),
        (("margins", "--factor", "nan"), 2, "factor"),
    ],
)
def test_refusals(small, cli, words, status, says):
    run = cli(*words)
    assert run.exit_code == status
    assert says in run.stderr
