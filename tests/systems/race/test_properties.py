"""What must hold of every fight."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from race_closed_form import race_win, run_win
from race_game import UNITS, at_share, proving
from race_scenarios import legal, solved

from balance.design.numbers import quick
from balance.systems.race.duel import by_rounds, race

QUICK = settings(max_examples=60, derandomize=True, deadline=None, database=None)
scenarios = st.integers(0, 10**9).map(legal)
shares, hits = st.integers(0, 1000), st.integers(1, 12)


@QUICK
@given(scenarios)
def test_the_mass_sums_to_exactly_one(scenario):
    odds = solved(scenario)
    assert all(type(chance) is Fraction and chance > 0 for chance in odds.endings.values())
    assert sum(odds.endings.values()) == 1
    assert odds.win + odds.loss + odds.both_destroyed + odds.undecided == 1


@QUICK
@given(shares, hits, hits, st.integers(0, 12))
def test_a_duel_is_a_binomial_tail(share, ours, theirs, run):
    game = proving(
        at_share(share) | {"wasp.hits": ours, "blue.hits": theirs, "wasp.strikeRun": run}
    )
    p, odds = Fraction(share, 1000), game.fight("wasp", "blue")
    assert odds.win == (run_win(p, ours, theirs, run) if run else race_win(p, ours, theirs))
    assert odds.loss == (run_win(1 - p, theirs, ours, run) if run else 1 - odds.win)


@QUICK
@given(
    st.sampled_from(["red", "raider", "wasp", "owl", "condor", "dart"]),
    st.sampled_from(["blue", "digger", "archer", "tower"]),
    hits,
    hits,
    st.sampled_from(["", "mortar", "ram"]),
    st.integers(1, 3),
)
def test_more_hits_never_hurt(attacker, defender, ours, theirs, support, turns):
    game = proving({f"{name}.hits": 13 for name in UNITS if name in (attacker, defender)})

    def fight(ours, theirs):
        sides = f"{attacker}@{ours}", f"{defender}@{theirs}"
        return game.fight(*sides, when="city, entrenched", support=support, turns=turns)

    assert fight(ours + 1, theirs).win >= fight(ours, theirs).win >= fight(ours, theirs + 1).win
    assert fight(ours + 1, theirs).loss <= fight(ours, theirs).loss <= fight(ours, theirs + 1).loss


@settings(QUICK, max_examples=300)
@given(
    shares,
    st.tuples(hits, hits),
    st.tuples(st.integers(0, 4), st.integers(0, 4)),
    st.none() | st.integers(1, 14),
)
def test_the_closed_form_equals_the_chain_of_rounds(share, start, damage, limit):
    p = Fraction(share, 1000)
    slow = by_rounds(p, start, damage, limit)
    assert race(p, start, damage, limit) == slow
    assert race(quick(p), start, damage, limit) == slow
    assert race(float(p), start, damage, limit) == pytest.approx(slow)
