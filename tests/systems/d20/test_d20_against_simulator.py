"""Every route through the solver, against a simulator that rolls each die, and each other."""

import random
from typing import get_args

import pytest
from d20_simulator import simulate

from balance.combat.fight import read_fight
from balance.engine.chain import absorb
from balance.engine.policy import best_method
from balance.systems.d20 import sampling, turns
from balance.systems.d20.attrition import EXACT, firing
from balance.systems.d20.build import build_battle
from balance.systems.d20.rules import D20Rulings
from systems.d20.d20_game import game_of, unit

TRIALS = 1_200
READINGS = [
    {name: other}
    for name, field in D20Rulings.model_fields.items()
    for other in get_args(field.annotation)[1:]
    if name != "repairCost"
]


def random_unit(dice, name):
    def up_to(most):
        return dice.randint(0, most)

    return unit(
        name,
        strength=1 + up_to(2), rateOfFire=1 + up_to(1), accuracy=10 + up_to(10),
        range=1 + up_to(4), offensiveInitiative=up_to(25), defensiveInitiative=up_to(25),
        offensiveTactics=up_to(3), defensiveTactics=up_to(3), morale=up_to(4),
        toughness=dice.choice([0, 0, 4, 10]), pierce=dice.choice([0, 4, 12, 18]),
        assaultOffensive=8 + up_to(10), assaultDefensive=8 + up_to(10), assaultAttacks=up_to(2),
        assaultOffensiveInitiative=up_to(9), assaultDefensiveInitiative=up_to(9),
        assaultPierce=up_to(15),
    )  # fmt: skip


def random_fight(seed, rulings, shapes=("a", "aa", "ab", "ab")):
    dice = random.Random(seed)
    sides = []
    for side in ("red", "blue"):
        kinds = {key: random_unit(dice, f"{side}_{key}") for key in "ab"}
        sides.append([kinds[key] for key in dice.choice(shapes)])
    distance = dice.choice([0, 1, 1, 2])
    game = game_of(*sides[0], *sides[1], **rulings).edit({"combat.distance": distance})
    names = [[one["id"] for one in side] for side in sides]
    return game, sides, distance, read_fight(game.design, *names, turns=dice.choice([None, 1, 2]))


def strengths_left(outcome):
    return outcome.by(lambda end: (sum(end.attackers), sum(end.defenders)))


def assert_agree(chances, shares, trials):
    assert set(shares) <= set(chances)
    for ending, chance in chances.items():
        spread = (float(chance * (1 - chance)) / trials) ** 0.5
        assert abs(shares.get(ending, 0) - chance) <= 4.5 * spread + 2 / trials, ending


def sample(game, fight):
    battle = build_battle(game.design, fight)
    return best_method(exact=None, floats=None, sampled=lambda: sampling.sampled(battle))


@pytest.mark.parametrize(("seed", "rulings"), list(enumerate([{}] * 14 + READINGS)), ids=str)
def test_random_stacks_end_as_the_simulator_says(seed, rulings):
    game, sides, distance, fight = random_fight(seed, rulings)
    outcome, _ = game.design.system.solve(game.design, fight)
    assert outcome.method != "sampled"
    assert float(sum(outcome.endings.values())) == pytest.approx(1, abs=1e-12)
    limit = fight.turns or (3 if outcome.results["undecided"] == 1 else 200)
    counts = simulate(
        random.Random(seed), *sides, trials=TRIALS, distance=distance, turns=limit, rulings=rulings
    )
    chances = strengths_left(outcome)
    assert_agree(chances, {ending: n / TRIALS for ending, n in counts.items()}, TRIALS)
    sampled = sample(game, fight)
    assert_agree(outcome.endings, sampled.weights, sampled.trials)


@pytest.mark.parametrize("limit", [None, 300])
def test_a_sample_that_skips_misses_ends_as_the_chain_does(limit):
    rare = {"accuracy": 2, "toughness": 20, "strength": 2, "morale": 2}
    sharp = rare | {"accuracy": 9, "rateOfFire": 2, "offensiveInitiative": 9, "strength": 1}
    game = game_of(unit("red", **rare), unit("blue", **sharp))
    fight = read_fight(game.design, "blue, red", "2 red", turns=limit)
    outcome, _ = game.design.system.solve(game.design, fight)
    sampled = sample(game, fight)
    assert (outcome.method != "sampled", sampled.trials) == (True, sampling.TRIALS)
    assert_agree(outcome.endings, sampled.weights, sampled.trials)


@pytest.mark.parametrize("seed", range(12))
def test_the_fast_path_equals_the_shot_by_shot_one_exactly(seed, monkeypatch):
    rulings = [{}, {"interleave": "reply-at-once"}, {"tie": "reroll"}, {"initiative": "once"}]
    shapes = ("a", "a", "a", "aa")
    game, _, _, fight = random_fight(100 + seed, rulings[seed % 4], shapes)
    battle = build_battle(game.edit({"combat.initiativeDie": 6}).design, fight)
    sides = firing(battle, EXACT)
    fast = turns.final_mass(battle, sides, EXACT)
    monkeypatch.setattr(turns, "on_lattice", lambda _: False)
    assert fast.tolist() == turns.final_mass(battle, sides, EXACT).tolist()
    assert fast.sum() == 1


@pytest.mark.parametrize("seed", range(8))
def test_the_engine_ends_the_chain_of_turns_in_the_same_states(seed):
    game, _, _, fight = random_fight(200 + seed, {}, ("a", "aa", "ab"))
    battle = build_battle(game.edit({"combat.initiativeDie": 4}).design, fight)
    sides = firing(battle, EXACT)
    ((turn, one),) = turns.matrices(battle, sides, EXACT)
    fast = turns.final_mass(battle, sides, EXACT)
    rows, width = fast.shape

    def step(state):
        pair, played = state
        if pair // width == rows - 1 or pair % width == width - 1 or played == battle.turns:
            return []
        played += 1 if battle.turns else 0
        return [((after, played), chance) for after, chance in enumerate(turn[pair])]

    ended = EXACT.zeros(fast.size)
    for (pair, _), chance in absorb((0, 0), step, one).items():
        ended[pair] += chance
    assert ended.tolist() == fast.ravel().tolist()
