"""The solver's joint distribution against fights played roll by roll."""

import random
from collections import Counter
from dataclasses import replace

import pytest
from race_scenarios import RULINGS, TABLES, assert_plausible, draw, legal, simulator, solved
from race_simulator import enumerated, sampled

import balance

TRIALS = 1500
BATCHES, BATCH = 10, 40


@pytest.mark.parametrize("seed", range(1000, 1030))
def test_seeded_fights_end_as_often_as_the_solver_says(seed):
    scenario = legal(seed)
    odds, counts = solved(scenario), sampled(simulator(scenario), TRIALS, seed)
    assert_plausible(counts, odds.endings, scenario)
    # Pooling shows a small drift that is spread over many rare endings.
    for side in (0, 1):
        pooled = Counter(sum(ending[side]) for ending in counts.elements())
        assert_plausible(pooled, odds.outcome.by(lambda end, s=side: sum(end[s])), scenario)


@pytest.mark.parametrize("batch", range(BATCHES))
def test_playing_every_sequence_of_rolls_gives_the_same_fractions(batch):
    compared = 0
    for scenario in map(legal, range(batch * BATCH, (batch + 1) * BATCH)):
        if endings := enumerated(simulator(scenario)):
            assert dict(solved(scenario).endings) == endings, scenario
            compared += 1
    assert compared >= BATCH / 2


@pytest.mark.parametrize(
    ("ruling", "option"), [(name, one) for name, (_, *others) in RULINGS.items() for one in others]
)
def test_the_compared_fights_depend_on_every_ruling(ruling, option):
    path = f"rulings.{ruling}"

    def depends(scenario):
        default = replace(scenario, edits=scenario.edits | {path: TABLES["rulings"][ruling]})
        endings = enumerated(simulator(scenario))
        return endings and endings != solved(default).endings

    scenarios = map(legal, range(BATCHES * BATCH))
    assert any(depends(scenario) for scenario in scenarios if scenario.edits[path] == option)


def test_fights_that_the_rules_forbid_are_refused():
    rng = random.Random(0)
    illegal = [one for one in (draw(rng) for _ in range(100)) if not simulator(one).is_legal()]
    assert len(illegal) > 20
    for scenario in illegal:
        with pytest.raises(balance.NoAnswer):
            solved(scenario)
