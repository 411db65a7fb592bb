"""A sampled fight's means carry intervals, and the exact means lie in them."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest

import balance
from balance.combat.outcome import SIDES, Outcome
from balance.engine.policy import best_method

FIGHTS = {
    "every-last-city": ("infantry@4, armour", "2 infantry"),
    "another-world": ("3 infantry, artillery", "3 infantry"),
    "grid-wargame": ("riflemen@3, militia@2", "riflemen@4"),
}
SAMPLES = 60


def resampled(odds, seed, trials=200):
    endings, chances = list(odds.endings), [float(chance) for chance in odds.endings.values()]
    seen = Counter(Random(seed).choices(endings, chances, k=trials))
    solved = best_method(exact=None, floats=None, sampled=lambda: seen)
    return replace(odds, outcome=Outcome.of(odds.outcome.start, solved))


def flat(tree, path=()):
    if not isinstance(tree, dict):
        return {path: tree}
    return {at: leaf for key in tree for at, leaf in flat(tree[key], (*path, key)).items()}


def means_and_intervals(odds):
    keys = odds.as_json()
    intervals = {side: keys[side].pop("interval", {}) for side in SIDES}
    means = flat({name: keys[name] for name in (*SIDES, "swing")})
    return means, flat(intervals | {"swing": keys.get("swing_interval", {})})


@pytest.mark.parametrize("game", FIGHTS)
def test_every_mean_has_an_interval_that_is_right_19_times_in_20(game):
    odds = balance.load(game).fight(*FIGHTS[game])
    truth, none = means_and_intervals(odds)
    assert (odds.intervals, none) == (None, {})
    misses = Counter()
    for seed in range(SAMPLES):
        means, intervals = means_and_intervals(resampled(odds, seed))
        assert intervals.keys() == means.keys()
        for path, (low, high) in intervals.items():
            assert low - 1e-9 <= means[path] <= high + 1e-9, path
            if not low - 1e-9 <= truth[path] <= high + 1e-9:
                misses[path] += 1
    assert max(misses.values()) <= 8
    assert misses.total() <= 0.07 * SAMPLES * len(truth)


def test_the_card_shows_the_intervals():
    odds = resampled(balance.load("another-world").fight(*FIGHTS["another-world"]), 1)
    page = odds._repr_html_()
    for low, high in (
        odds.intervals.attacker.survivors["infantry"],
        odds.intervals.defender.hits_lost,
    ):
        assert f"{round(low, 2):g} to {round(high, 2):g}" in page
