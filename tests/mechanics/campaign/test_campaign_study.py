"""A study claims no more than its games show."""

import re
from collections import Counter
from itertools import product
from random import Random

import pytest
from campaign_game import SHORT

from balance.design.errors import Lacking
from balance.mechanics.campaign.conclusions import ALL, Experiment, ExperimentResult
from balance.mechanics.campaign.metrics import Metric, Totals
from balance.render.blocks import whole_card

SETTINGS = list(product(("slow", "fast", ALL), ("land", "sea", ALL)))


@pytest.mark.parametrize(
    ("usual", "odd", "says"),
    [
        (0.8, {}, "Up, on both kinds"),
        (
            0.8,
            {("slow", ALL): 0.52},
            "It depends. Over all the games, up. It is not seen with: slow",
        ),
        (0.58, {("slow", ALL): 0.54}, "Not confirmed. Over all the games up, but they do not show"),
        (0.8, {("slow", "land"): 0.44}, "Not confirmed."),
        (
            0.8,
            {("slow", "land"): 0.2},
            "It depends. Over all the games, up. Down with: slow on the",
        ),
        (
            0.5,
            {(ALL, "land"): 0.7, (ALL, "sea"): 0.3},
            "It depends. Up with: land. Down with: sea.",
        ),
        (0.5, {(ALL, ALL): 0.515}, "No effect found. Over all the games, any is within 7 points."),
        (0.54, {(ALL, ALL): 0.56}, "Not confirmed. Over all the games up, but they are too few"),
    ],
)
def test_a_conclusion_is_stated_only_if_it_survives(usual, odd, says):
    values = dict.fromkeys(SETTINGS, usual) | odd
    cells = {cell: Metric(v, (v - 0.05, v + 0.05), 50) for cell, v in values.items()}
    result = ExperimentResult(Experiment("", "up", "down", None, ("x",)), "x", cells)
    assert result.conclusion.startswith(says)
    assert result.survives == (not odd)


@pytest.mark.parametrize("games", [2, 12])
def test_luck_alone_seldom_makes_a_conclusion(games):
    random, standings = Random(1), Counter()
    experiment = Experiment("", "up", "down", None, ("x",), reference_edits={})
    for _ in range(50):
        totals = {cell: Totals(turns=1) for cell in product((*"abcdefg", ALL), (*"yz", ALL))}
        for change, kind, _ in product("abcdefg", "yz", range(games)):
            game, twin = ({"x": (random.randint(0, 1), 1)} for _ in range(2))
            for cell in product((change, ALL), (kind, ALL)):
                totals[cell].add(game, twin)
        cells = {cell: one.difference("x") for cell, one in totals.items()}
        standings[ExperimentResult(experiment, "x", cells).standing] += 1
    assert standings["survives"] == 0
    assert standings["depends"] <= 3


@pytest.mark.parametrize("topic", ["tempo", "snowball", "tier3", "flat", "tier4"])
def test_too_few_games_give_no_answer_in_the_card_or_the_report(game, topic):
    brief = game.edit(SHORT | {"campaign.turns": 4, "campaign.leaderTurn": 2})
    study = brief.study(topic, games=1, workers=1)
    assert study.games == 2  # One from each seat.
    assert not study.results[0].survives
    card = whole_card(study)
    assert card.title == study.as_json()["question"]
    assert re.search("No conclusion|No effect found", card.findings[0].says)


def test_flat_works_are_not_compared_with_themselves(game):
    with pytest.raises(Lacking, match="Ask it without that variant"):
        game.variant("flat-works").study("flat")
