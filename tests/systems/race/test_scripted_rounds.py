"""Rounds that a script plays or that follow the hits left, against independent routes."""

import random
from collections import Counter
from dataclasses import replace
from importlib import import_module

import pytest
from race_game import UNITS, proving
from race_scenarios import TABLES, assert_plausible, legal, solved
from race_script_simulator import (
    DECLARED,
    LIVE_DAMAGES,
    LIVE_SHARES,
    OPENINGS,
    PLAIN,
    ROUNDS,
    ScriptSimulator,
)
from race_simulator import enumerated, sampled

import balance
from balance.combat.fight import Fight
from balance.combat.scripted.arrays.rows import Unsuited
from balance.engine.budget import Budget
from balance.systems.race import sampling
from balance.systems.race.build import build_battle
from balance.systems.race.many_live_duels import LiveDuels
from balance.systems.race.raid import is_raid

TRIALS = 400


def live_edits(rng):
    """Some rule under which every duel ends."""
    return DECLARED | {
        "combat.round": rng.choice(list(ROUNDS)),
        "combat.opening": rng.choice(["", *OPENINGS]),
        "combat.share": rng.choice(["floor(1000 * A / (A + D))", *LIVE_SHARES]),
        "combat.damage": rng.choice(["1", "1", "2", *LIVE_DAMAGES]),
        "combat.low": 100,
        "combat.high": 880,
    }


def live(seed):
    scenario = legal(seed)
    return replace(scenario, edits=scenario.edits | live_edits(random.Random(-seed)))


def test_the_plain_round_as_a_script_gives_the_same_fractions():
    for scenario in map(legal, range(80)):
        scripted = replace(scenario, edits=scenario.edits | {"combat.round": PLAIN})
        assert solved(scripted).endings == solved(scenario).endings, scenario


@pytest.mark.parametrize("seed", range(12))
def test_a_raid_has_the_endings_of_the_whole_chain(seed, monkeypatch):
    game = balance.load().edit(live_edits(random.Random(seed)) | {"destroyer.hits": 4})
    terms = ("bomber@3, heavy_bomber@2, bomber@2", "destroyer")
    battle = build_battle(game.design, game.fight(*terms, turns=2).fight)
    assert is_raid(battle)
    solving = import_module("balance.systems.race.solve")
    quickly = solving.solve(battle).endings
    monkeypatch.setattr(solving, "is_raid", lambda battle: False)
    assert quickly == solving.solve(battle).endings


def test_the_solver_agrees_with_a_separate_simulator():
    compared = 0
    for seed in range(120):
        scenario = live(seed)
        simulator, odds = ScriptSimulator(TABLES, UNITS, scenario), solved(scenario)
        assert sum(odds.endings.values()) == 1
        if endings := enumerated(simulator, most_fights=300, most_rolls=14):
            assert dict(odds.endings) == endings, scenario
            compared += 1
        else:
            assert_plausible(sampled(simulator, TRIALS, seed), odds.endings, scenario)
    assert 50 <= compared <= 100


@pytest.mark.parametrize("seed", range(10))
def test_the_table_of_matchups_is_each_fight_in_turn(seed):
    rng = random.Random(seed)
    game, units = proving(live_edits(rng)), rng.sample(list(UNITS), 8)
    when, turns = tuple(c for c in TABLES["conditions"] if rng.random() < 0.3), rng.choice([1, 3])
    table = game.design.system.round_robin(game.design, units, Fight((), (), when, turns=turns))
    for attacker, row in zip(units, table, strict=True):
        for defender, cell in zip(units, row, strict=True):
            try:
                win = game.fight(attacker, defender, when=when, turns=turns).win
            except balance.NoAnswer:
                win = None
            assert cell == (win if win in (None, 0, 1) else pytest.approx(float(win), abs=1e-12))


def test_the_table_needs_no_arrays(monkeypatch):
    def unsuited(*_):
        raise Unsuited

    design, units = proving(live_edits(random.Random(3))).design, ["red", "wasp", "archer", "owl"]
    on_arrays = design.system.round_robin(design, units, Fight((), (), turns=2))
    monkeypatch.setattr(LiveDuels, "win_chances", unsuited)
    one_by_one = design.system.round_robin(design, units, Fight((), (), turns=2))
    assert one_by_one == [pytest.approx(row) for row in on_arrays]


def test_quick_estimates_agree_with_the_exact_odds():
    scenarios = [replace(live(seed), turns=1) for seed in range(40)]
    pairs = [
        (o, o.design.system.estimate(o.design, o.fight, 1e9, losses=True))
        for o in map(solved, scenarios)
    ]
    pairs = [(odds, quick) for odds, quick in pairs if quick]
    assert len(pairs) > 20
    for odds, quick in pairs:
        assert (quick.win, quick.loss) == pytest.approx((float(odds.win), float(odds.loss)))


@pytest.mark.parametrize("tabled_hits", [0, 60])
def test_a_sample_agrees_with_the_exact_odds(monkeypatch, tabled_hits):
    monkeypatch.setattr(sampling, "_TABLED_HITS", tabled_hits)
    monkeypatch.setattr(sampling, "TRIALS", 1000)
    for scenario in map(live, range(6)):
        odds = solved(scenario)
        counts = sampling.sampled(build_battle(odds.design, odds.fight), Budget(2e6))
        assert_plausible(Counter(counts), odds.endings, scenario)


def test_an_irrational_share_is_not_called_exact():
    # The root is whole at the start, and irrational after the first hit.
    rule = {"combat.share": "200 * sqrt(attacker.hp)", "red.hits": 4}
    assert proving(rule).fight("red", "blue").method == "float"
    assert proving(rule | {"combat.round": PLAIN}).fight("red", "blue").method == "float"


def test_a_duel_that_cannot_end_is_undecided_and_the_next_attacker_carries_on():
    game = proving({"combat.round": 'if attacker.id == "blue": defender.hp -= 1'})
    assert game.fight("red", "digger").undecided == 1
    assert game.fight(["red", "blue"], "digger").win == 1
