"""Past its budget the solver turns to floats, then to sampling, and then refuses."""

from importlib import import_module

import pytest
from race_game import proving
from scipy.stats import binom

from balance.design.errors import TooLarge
from balance.engine.sampling import SEED, TRIALS
from balance.systems.race import sampling

# The package's own `solve` is the function, which hides the module.
solver = import_module("balance.systems.race.solve")


@pytest.fixture
def limits(monkeypatch):
    """Sets the solver's limits. Its cache is bypassed, as it holds answers under the real ones."""
    monkeypatch.setattr(solver, "_CACHED_HITS", 0)

    def change(**values):
        for name, value in values.items():
            monkeypatch.setattr(solver if hasattr(solver, name) else sampling, name, value)

    return change


def raid():
    return proving().fight("2 wasp, owl, dart", "archer, digger", support="mortar", turns=2)


def test_numbers_too_long_for_fractions_are_solved_in_floats(limits):
    exact = raid()
    limits(MAX_EXACT_BITS=10)
    rough = raid()
    assert (exact.method, rough.method) == ("exact", "float")
    assert dict(rough.endings) == pytest.approx({e: float(c) for e, c in exact.endings.items()})
    assert rough.outcome.interval() is None


def test_floats_take_over_when_long_fractions_use_up_the_budget(limits):
    limits(WORK=4000)
    odds = proving({"red.hits": 900, "blue.hits": 250, "blue.def": 11}).fight("red", "blue")
    assert odds.method == "float"
    assert odds.win == pytest.approx(binom.sf(249, 1149, 0.214))


def test_a_sampled_answer_is_near_the_exact_one_and_carries_an_interval(limits):
    exact = raid()
    limits(WORK=50, SAMPLING_ALLOWANCE=10_000)
    odds = raid()
    assert (odds.method, odds.outcome.trials) == ("sampled", TRIALS)
    assert sum(odds.endings.values()) == pytest.approx(1)
    for ending, chance in exact.endings.items():
        spread = (chance * (1 - chance) / TRIALS) ** 0.5
        assert abs(odds.endings.get(ending, 0) - chance) < 4.5 * spread + 2 / TRIALS
    low, high = odds.outcome.interval("win")
    assert low < odds.win < high
    spread = (odds.win * (1 - odds.win) / TRIALS) ** 0.5
    assert high - low == pytest.approx(2 * 1.96 * spread, rel=0.01)
    assert odds.as_json()["interval"]["win"] == (low, high)


def test_sampling_is_seeded(limits):
    limits(WORK=50, SAMPLING_ALLOWANCE=10_000)
    first, again = raid(), raid()
    limits(SEED=SEED + 1)
    assert first.endings == again.endings != raid().endings


def test_a_result_never_seen_in_a_sample_keeps_an_interval(limits):
    limits(WORK=5, SAMPLING_ALLOWANCE=100_000)
    odds = proving().fight("30 red", "blue")
    assert (odds.method, odds.loss) == ("sampled", 0)
    assert odds.outcome.interval("loss") == pytest.approx((0, 3.84 / TRIALS), abs=1e-6)


def test_a_smaller_sample_is_taken_when_the_full_one_is_past_the_budget(limits):
    limits(WORK=1000, SAMPLING_ALLOWANCE=12)
    odds = proving({"wasp.hits": 9, "blue.hits": 36}).fight("10 wasp", "blue", turns=3)
    assert (odds.method, odds.outcome.trials) == ("sampled", TRIALS // 50)
    low, high = odds.outcome.interval("win")
    assert low < binom.sf(35, 60, 0.6) < high
    assert high - low > 0.1


def test_a_fight_too_large_to_sample_is_refused(limits):
    limits(WORK=5)
    with pytest.raises(TooLarge, match="Try fewer"):
        raid()


def test_matchups_do_not_show_a_fight_that_is_too_large_as_a_blank(limits):
    limits(WORK=0)
    # Without a clamp this share is 1000, which the closed form leaves to the chain.
    certain = {"combat.share": "1000", "combat.high": 1000}
    with pytest.raises(TooLarge):
        proving().edit(certain).matchups(units="red, blue")


@pytest.mark.parametrize("attacker", ["red", "wasp", "dart", "condor"])
@pytest.mark.parametrize("damage", ["1", "2", "def - 2"])
def test_one_race_comes_out_the_same_without_the_chain(monkeypatch, attacker, damage):
    game = proving({"combat.damage": damage, "blue.hits": 3})
    direct = game.fight(attacker, "blue").endings
    monkeypatch.setattr(solver, "_CACHED_HITS", 0)
    assert direct == game.fight(attacker, "blue").endings


@pytest.mark.parametrize(
    ("attacker", "damage"),
    [("raider", "1"), ("red", "3"), ("owl", "1"), ("condor", "1"), ("red", "def - 2")],
)
def test_long_duels_are_rolled_with_the_right_odds(limits, attacker, damage):
    edits = {f"{attacker}.hits": 40, "archer.hits": 40, "combat.damage": damage, "archer.def": 2}
    game = proving(edits | {"owl.strikeRun": 70, "condor.strikeRun": 65})
    exact = game.fight(attacker, "archer").outcome
    limits(WORK=0.5, SAMPLING_ALLOWANCE=10**7, TRIALS=2000)
    sampled = game.fight(attacker, "archer").outcome
    assert sampled.trials == 2000
    assert sampled.endings.keys() <= exact.endings.keys()
    for ending, chance in exact.endings.items():
        spread = (chance * (1 - chance) / 2000) ** 0.5
        assert abs(sampled.endings.get(ending, 0) - chance) < 4.5 * spread + 2 / 2000
