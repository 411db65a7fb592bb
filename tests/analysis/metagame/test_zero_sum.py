"""The equilibrium of games whose answers are known."""

import random
from itertools import combinations
from types import SimpleNamespace

import pytest
import scipy.optimize

from balance.analysis.metagame.zero_sum import ZeroSum
from balance.design.errors import NoAnswer


def game_of(choices, **wins):
    """`rs=2` says that r gains 2 against s."""
    payoffs = {a: dict.fromkeys(choices, 0.0) for a in choices}
    for (a, b), gain in wins.items():
        payoffs[a][b], payoffs[b][a] = gain, -gain
    return ZeroSum(payoffs)


def test_rock_paper_scissors_is_played_evenly():
    game = game_of("rps", rs=1, sp=1, pr=1)
    for choice in "rps":
        assert game.rates(choice) == pytest.approx((1 / 3, 1 / 3))
        assert game.ban_cost(choice) == pytest.approx(1 / 3)


def test_a_choice_is_played_in_proportion_to_the_stake_between_the_other_two():
    game = game_of("rps", rs=1, sp=2, pr=5)
    assert [game.rates(choice)[0] for choice in "rps"] == pytest.approx([2 / 8, 1 / 8, 5 / 8])


def test_a_dominated_choice_is_never_played_or_missed():
    game = game_of("rpsw", rs=1, sp=1, pr=1, ws=0.5, pw=1.5, rw=0.5)
    assert game.picked == tuple("rps")
    assert (game.rates("w"), game.ban_cost("w")) == ((0, 0), 0)


def test_twins_share_a_range_and_neither_is_missed():
    game = game_of("rRps", rs=1, Rs=1, sp=1, pr=1, pR=1)
    for twin in "rR":
        assert game.rates(twin) == pytest.approx((0, 1 / 3))
        assert game.ban_cost(twin) == 0
    assert game.rates("p") == pytest.approx((1 / 3, 1 / 3))


def test_a_tie_is_bounded_by_the_choice_that_would_exploit_it():
    game = game_of("abc", ac=1, cb=3)
    assert game.rates("a") == pytest.approx((3 / 4, 1))
    assert game.rates("b") == pytest.approx((0, 1 / 4))
    assert game.rates("c") == (0, 0)


def test_a_newcomer_is_picked_exactly_when_it_loses_to_no_equilibrium_of_the_rest():
    draw, seen = random.Random(1), set()
    for _ in range(30):
        # Small whole payoffs make ties, and so many equilibria, common.
        game = game_of("abcde", **{a + b: draw.randint(-1, 1) for a, b in combinations("abcde", 2)})
        rest = game.without("e")
        enters = rest.worst({one: game.payoffs["e"][one] for one in rest.picked}) > -1e-9
        assert enters == ("e" in game.picked)
        seen.add(enters)
    assert seen == {True, False}


def test_a_failed_program_is_never_read_as_an_answer(monkeypatch):
    failed = SimpleNamespace(status=4, message="Numerical difficulties", x=[1.0, 0.0])
    monkeypatch.setattr(scipy.optimize, "linprog", lambda *_, **__: failed)
    with pytest.raises(NoAnswer, match="Numerical difficulties"):
        game_of("ab", ab=1).rates("a")
