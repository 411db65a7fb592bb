"""Every route through the solver, against each other and against real dice."""

import os
import random
from collections import Counter
from math import sqrt

import pytest

from balance.combat.fight import Fight
from balance.combat.outcome import RESULTS, SIDES
from balance.engine.policy import best_method
from balance.systems.stack.build import build_battle
from balance.systems.stack.lineup import line_up
from balance.systems.stack.sampling import sampled
from balance.systems.stack.solve import exactly, in_floats, outcome_of
from systems.stack.stack_game import made_up
from systems.stack.stack_scenarios import scenario, with_tactics
from systems.stack.stack_simulator import Simulation

SEEDS = range(int(os.environ.get("BALANCE_STACK_SEEDS", "45")))
TRIALS = int(os.environ.get("BALANCE_STACK_TRIALS", "200"))


def fought(seed, make=scenario):
    units, rules, fight = make(seed)
    game = made_up(units, **rules)
    odds = game.fight(**fight, losses="given")
    return odds, build_battle(game.design, odds.fight, line_up(game.design, odds.fight))


def near(seen, chance, trials):
    """Within 4.5 standard errors; and what is certain or impossible must be so in every trial."""
    slack = 4.5 * sqrt(max(0, chance * (1 - chance)) / trials) + 2 / trials * (0 < chance < 1)
    return abs(seen / trials - chance) <= slack + 1e-12


@pytest.mark.parametrize("make", [scenario, with_tactics])
@pytest.mark.parametrize("seed", SEEDS)
def test_real_dice_give_the_same_results_and_losses(seed, make):
    (odds, _), rng, seen = fought(seed, make), random.Random(seed), Counter()
    units, rules, fight = make(seed)
    for _ in range(TRIALS):
        result, losses = Simulation(units, rules, fight, rng).run()
        seen[result] += 1
        for side, lost in zip(SIDES, losses, strict=True):
            seen.update((side, unit, lost[unit]) for unit in units)
    for result in RESULTS:
        assert near(seen[result], float(odds.outcome.results[result]), TRIALS), result
    for side in SIDES:
        start, names = odds.outcome.start.hits(side), [one.unit for one in odds.fight.side(side)]
        for unit in set(names):
            places = [place for place, name in enumerate(names) if name == unit]

            def lost(end, side=side, places=places, start=start):
                dead = (start[at] and not end.hits(side)[at] for at in places)
                return sum(map(bool, dead)) + len(set(places) & set(end.written_off(side)))

            for count, chance in odds.outcome.by(lost).items():
                assert near(seen[side, unit, count], float(chance), TRIALS), (side, unit, count)


@pytest.mark.parametrize("seed", SEEDS)
def test_fractions_sum_to_one_and_floats_agree_with_them(seed):
    _, battle = fought(seed)
    exact, floats = exactly(battle, 10**8).weights, in_floats(battle).weights
    assert sum(exact.values()) == 1
    assert floats.keys() <= exact.keys()
    assert all(abs(floats.get(end, 0) - chance) < 1e-12 for end, chance in exact.items())


@pytest.mark.parametrize("seed", SEEDS[:12])
def test_a_whole_table_of_duels_equals_those_fought_one_by_one(seed):
    units, rules, fight = scenario(seed)
    # Twins differ only in the lists and supports that name the original.
    game = made_up(units | {f"{unit}2": fields for unit, fields in units.items()}, **rules)
    one_by_one = game.matchups(when=fight["when"])
    terms = Fight((), (), one_by_one.when)
    assert game.design.system.round_robin(game.design, game.units, terms) == [
        [None if win is None else float(win) for win in row] for row in one_by_one.chances
    ]


@pytest.mark.parametrize("seed", SEEDS[:25])
def test_a_sample_agrees_too(seed):
    odds, battle = fought(seed)
    solved = best_method(exact=None, floats=None, sampled=lambda: sampled(battle, 40_000))
    sample = outcome_of(battle, solved)
    assert sample.endings.keys() <= odds.endings.keys()
    for result, chance in odds.outcome.results.items():
        seen = round(sample.results[result] * sample.trials)
        assert near(seen, float(chance), sample.trials)
