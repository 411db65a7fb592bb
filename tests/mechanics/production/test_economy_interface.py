"""The economy through its commands, claims, cards and the variant in BP."""

import json

import pytest
from economy_game import pinned

import balance
from balance.design.errors import BadInput


def test_plan_as_json(cli):
    told = json.loads(
        cli("plan", "Scout, WORKSHOP, armour, destroyer", "--turns", 26, "--json").stdout
    )
    assert [(one["item"], one["turn"]) for one in told["completed"]] == [
        ("scout", 3),
        ("workshop", 11),
        ("armour", 19),
    ]
    assert (told["yard"], told["discarded"], told["assumes"]) == (147, 18, [])


def test_a_plan_that_cannot_finish_is_shown_and_exits_1(cli):
    result = cli("plan", "scout", "scout, transport", "--inland", "--json")
    assert (result.exit_code, result.stderr[:26]) == (1, "B: Transport needs a coast")
    assert json.loads(result.stdout)["plans"][1]["waiting"][0]["state"] == "stalled"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["workshp"], 'Did you mean "workshop"?'),
        ([" , "], "nothing is ordered"),
        (["0 scout"], "count of 1 or more"),
        (["5000 scout"], "too long"),
        (["scout", "--turns", 0], "turns: 0 is out of range"),
        (["scout", "--city", "twon"], 'Did you mean "town"?'),
        (["scout", "--preset", "war"], 'no preset "war"'),
        (["scout", "--integration", 101], "0 to 100"),
        (["scout", "--start", 5], "1 to 4"),
        (["scout", "--manpower", -1], "too low"),
        (["scout", "--player-cap", 2], "parity"),
        (["scout", "--event", "capture"], "not an event"),
        (["scout", "--event", "3: levy"], '"3: levy MANPOWER"'),
        (["scout", "--event", "3: strike bomber"], '"3: strike UNIT HITS"'),
        (["scout", "--event", "3: strike bomber 4"], "only 3 rounds"),
        (["scout", "--event", "3: strike scout 1"], "cityStrike is 0"),
    ],
)
def test_bad_input(cli, words, message):
    result = cli("plan", *words)
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr


def test_a_plan_too_long_to_play_needs_turns(cli):
    words = ("plan", "scout", "--set", "scout.worksCost=1000000")
    assert "Give it a number of turns" in cli(*words).stderr
    assert cli(*words, "--turns", 3).exit_code == 0


def test_strike_as_json(cli):
    told = json.loads(
        cli("strike", "bomber", "--fort", "--set", "bomber.atkLand=9", "--json").stdout
    )
    assert told["hits"][3]["exact"] == "27/64"


@pytest.mark.parametrize(
    "value",
    [
        'payback("city", 1)',
        "payback(2, 2)",
        "p.turn_of(3)",
        'p.built(scout, "x")',
        "scout.carries([1])",
    ],
)
def test_a_claim_with_a_wrong_argument_is_bad_input(workspace, value):
    workspace.only_claims(
        f"format = 1\n[plan.p]\norders = 'scout'\n[claim.c]\nvalue = '{value}'\nequals = 1"
    )
    with pytest.raises(BadInput, match=r"claim\.c"):
        balance.load().check()


def test_the_game_in_bp_keeps_its_indices_schedule_and_provenance(game):
    old = game.variant("v0.1")
    assert [one.index for one in old.power().units] == [one.index for one in game.power().units]
    assert old.plan("scout, workshop, armour, destroyer", turns=26).yard == 49
    for unit in game.units:
        path = f"{unit}.worksCost"
        assert old[path] * 3 == game[path]
        assert old.design.source(path).provenance == game.design.source(path).provenance
    assert not old.summary().edits.paths
    assert old.check().passed


def test_every_result_draws_itself_and_keeps_names_as_text():
    name = "<b>$x_$"
    game = pinned({f"{unit}.name": name + unit for unit in ("scout", "bomber", "transport")})
    drawn = [
        game.plan("scout, armour, infantry", manpower=10, turns=12, events="10: capture"),
        game.compare_plans("scout", "workshop, scout", names=["_a", name]),
        game.strike("bomber", garrison="destroyer"),
    ]
    tabled = [game.buildable(), game.capture(f"{name}, b"), game.repair_times(), game.radii()]
    for result in (*drawn, *tabled, game.capacities(), game.loading("transport", "7 scout")):
        assert "&lt;b&gt;$x_$" in result._repr_html_()
        assert name not in result._repr_html_()
        assert len(result.table())
        json.dumps(result.as_json())
    assert "Metropolis" in repr(game.payback())
    assert "Never built" in repr(game.plan("armour"))


def test_the_widget_follows_what_is_typed():
    panel = pinned().controls.plan("scout")
    second = panel.children[1].children[1]
    second.value = "workshop"
    assert "Workshop on 8" in panel.output.value
    second.value = "workshp"
    assert "Did you mean" in panel.output.value
