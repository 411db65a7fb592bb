"""Payoffs, by hand and by a round-by-round recursion that shares no code with the solver."""

from functools import cache
from itertools import pairwise

import pytest
from metagame_game import PRICES, brawl, priced

from balance.analysis.metagame.contests import metagame
from balance.analysis.metagame.equal_budgets import EqualBudgets
from balance.combat.trials import Trials
from balance.design.errors import TooLarge


def arena(game, size=3, when=()):
    return EqualBudgets(game.design, when, size, Trials(game.design))


def by_rounds(game, attacker, defender, funds, defence=1):
    """The attacker's mean gain in a plain race, in which an army is one pool of hits."""
    attack = game[f"{attacker}.atkLand"]
    p = 1000 * attack // (attack + defence * game[f"{defender}.def"]) / 1000
    (own_hits, own_price), (hits, price) = (
        (game[f"{unit}.hits"], game[f"{unit}.worksCost"]) for unit in (attacker, defender)
    )

    @cache
    def gain(own, other):
        if not own or not other:
            return 0
        scored = price / hits + gain(own, other - 1)
        return p * scored + (1 - p) * (gain(own - 1, other) - own_price / own_hits)

    # Every pair of equally likely draws: a side gets one more unit if its draw is under its change.
    draws = [(a, d) for a in range(own_price) for d in range(price)]
    armies = [((funds + a) // own_price, (funds + d) // price) for a, d in draws]
    return sum(gain(a * own_hits, d * hits) for a, d in armies) / len(armies)


@pytest.mark.parametrize(
    ("price", "size", "funds", "when"),
    [(37, 3, 69, ()), (37, 1, 37, ()), (100, 3, 100, ()), (10, 4, 40, ()), (37, 3, 69, ("city",))],
)
def test_a_payoff_is_the_mean_gain_of_both_seats(price, size, funds, when):
    game = priced(red__worksCost=23, digger__worksCost=price)
    seats = [
        by_rounds(game, *pair, funds, defence=2 if when else 1)
        for pair in (("red", "digger"), ("digger", "red"))
    ]
    expected = (seats[0] - seats[1]) / 2 / funds
    assert arena(game, size, when).payoff("red", "digger") == pytest.approx(expected)


def test_a_strike_run_counts_its_damage_and_a_forbidden_attack_nothing():
    game = priced(hawk__worksCost=40, red__worksCost=40)
    # One round at 1 against 3, for half a unit either way. Red cannot attack an aircraft.
    assert arena(game, size=1).payoff("hawk", "red") == pytest.approx((0.25 - 0.75) * 20 / 2 / 40)


def test_a_unit_that_is_used_up_is_lost_whole():
    game = priced(dart__worksCost=40, red__worksCost=40)
    # Two even rounds destroy half of Red on average.
    assert arena(game, size=1).payoff("dart", "red") == pytest.approx((20 - 40) / 2 / 40)


def test_no_price_is_a_cliff():
    fights = arena(priced())
    payoffs = [fights.payoff("red", "digger", price) for price in range(15, 120)]
    drops = [before - after for before, after in pairwise(payoffs)]
    assert 0 < min(drops) < max(drops) < 0.05


def test_a_combat_rule_that_reads_the_price_is_fought_again_at_each_price():
    rule = {"combat__share": "floor(1000 * A / (A + D)) + attacker.worksCost"}
    fights = arena(priced(**rule))
    fights.payoff("red", "blue")
    dearer = PRICES["red"] + 1
    fresh = arena(priced(red__worksCost=dearer, **rule)).payoff("red", "blue")
    assert fights.payoff("red", "blue", dearer) == pytest.approx(fresh)


def test_too_large_an_army_is_refused_and_not_taken_for_a_forbidden_attack():
    with pytest.raises(TooLarge, match="5,000 × Red against 1 × Blue"):
        arena(priced(red__worksCost=1, blue__worksCost=5000)).payoff("red", "blue")


def test_another_system_with_no_ladder_or_domains_is_one_contest():
    design = brawl(thug=(10, 1), ogre=(30, 2), mule=(5, 0), relic=(0, 9))
    (contest,) = metagame(design).contests
    assert (contest.industry, contest.theatre, contest.unarmed) == (None, "all", ("mule",))
    # Three thugs fell the ogre and lose two of their number, whoever attacks.
    assert contest.payoffs["thug"] == pytest.approx({"thug": 0, "ogre": (30 - 20) / 30})
    assert contest.picks["thug"].verdict == "dominant"
    assert "Every unit" in repr(metagame(design))


def test_a_sample_is_never_shown_unlabelled():
    result = metagame(brawl("sampled", thug=(10, 1), ogre=(30, 2)))
    assert result.as_json()["methods"] == ["sampled"]
    assert "were sampled" in repr(result)
