"""The solver's joint distribution against fights played roll by roll."""

import random
from collections import Counter
from dataclasses import replace

import pytest
from race_scenarios import RULINGS, TABLES, draw, legal, simulator, solved
from race_simulator import enumerated, sampled
from scipy.stats import binom

import balance

TRIALS = 1500
BATCHES, BATCH = 10, 40


def assert_plausible(counts, chances, scenario):
    """Each count is inside its exact binomial range, leaving out a millionth at either end."""
    assert set(counts) <= set(chances), scenario
    expected = [min(1.0, float(chance)) for chance in chances.values()]
    ranges = zip(chances, *binom.interval(1 - 2e-6, TRIALS, expected), strict=True)
    assert not [key for key, low, high in ranges if not low <= counts[key] <= high], scenario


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
