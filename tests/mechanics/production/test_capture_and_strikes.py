from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import pytest
from economy_game import done, pinned

from balance.design.errors import NoAnswer

WRECK = "strike heavy_bomber 4"


@pytest.mark.parametrize(
    ("holders", "options", "edits", "levels"),
    [
        ("a, b, A, b", {}, None, [4, 3, 3, 3]),
        ("a, b, c, d, e", {}, None, [4, 3, 2, 1, 1]),
        ("a, b, a, b", {"same_turn": True}, None, [4, 3, 3, 2]),
        ("a, b, a, b", {}, {"conquest.memory": "restores"}, [4, 3, 4, 3]),
        ("a, b", {"cap": 2}, {"conquest.overCap": "kept"}, [4, 4]),
    ],
)
def test_industry_from_hand_to_hand(holders, options, edits, levels):
    assert [one.industry for one in pinned(edits).capture(holders, **options).holdings] == levels


def test_a_capped_conqueror_gets_the_output_but_not_the_units():
    taken = pinned().capture("a, b", cap=2).holdings[-1]
    assert (taken.industry, taken.output, taken.builds_up_to, taken.rebuild) == (3, 33, 2, 360)


def test_capture_empties_the_yard_and_the_plan_resumes_on_retaking():
    plan = pinned().plan("armour", industry=3, events="2: capture; 5: capture")
    assert (plan.destroyed, plan.industry, done(plan)) == (66, 2, [("armour", 13)])
    assert pinned().plan("scout", events="1: capture").refusals == ("The rival holds the city.",)


def test_a_strike_stalls_an_order_until_the_level_is_rebuilt():
    plan = pinned().plan("cruiser, arsenal", industry=4, events=f"2: {WRECK}")
    assert [(one.item.id, one.price) for one in plan.completed] == [
        ("arsenal", 180),
        ("cruiser", 423),
    ]


@pytest.mark.parametrize(
    ("events", "price"),
    [
        (f"1: {WRECK}; 31: enqueue arsenal", 180),
        (f"1: {WRECK}; 32: enqueue arsenal", 360),
        ("1: capture; 2: capture; 3: enqueue arsenal", 360),
        (f"1: {WRECK}; 2: enqueue arsenal; 9: capture; 10: capture; 11: enqueue arsenal", 360),
    ],
)
def test_half_price_is_for_a_recent_strike_only(events, price):
    assert pinned().plan("", industry=4, events=events).completed[-1].price == price


@pytest.mark.parametrize(("second", "start", "left"), [(5, 4, 3), (6, 4, 2), (6, 2, 1)])
def test_one_level_in_five_turns_and_never_below_one(second, start, left):
    assert (
        pinned().plan("", industry=start, events=f"1: {WRECK}; {second}: {WRECK}").industry == left
    )


@pytest.mark.parametrize(("hits", "yard"), [(0, 42), (1, 21), (3, 0)])
def test_a_bomber_costs_the_yard_but_no_level(hits, yard):
    plan = pinned().plan("armour", industry=2, turns=2, events=f"2: strike bomber {hits}")
    assert (plan.yard, plan.industry) == (yard, 2)


def every_roll(flak, share, hits, costly):
    """Works hits and the chance of being shot down, by walking each sequence of rolls."""
    shares = [Fraction(one, 1000) for one in (*flak, share, share, share)]
    scores, lost = Counter(), 0
    for rolls in product((True, False), repeat=len(shares)):
        chance = prod(p if roll else 1 - p for p, roll in zip(shares, rolls, strict=True))
        left, scored = hits - sum(rolls[: len(flak)]), 0
        for roll in rolls[len(flak) :]:
            if left > 0:
                scored, left = scored + roll, left - (costly and not roll)
        scores[scored] += chance
        lost += chance * (left <= 0)
    return dict(scores), lost


@pytest.mark.parametrize("misses", ["harmless", "costly"])
@pytest.mark.parametrize("hits", [1, 2, 6])
@pytest.mark.parametrize(
    ("garrison", "fort", "edits", "flak", "share"),
    [
        ("infantry", False, {}, [], 818),
        ("2 destroyer, corvette", True, {}, [666, 666, 250], 666),
        ("corvette, destroyer", False, {"strikes.firing": "strongest"}, [666], 750),
        ("", False, {"bomber.atkLand": 900}, [], 950),
        ("destroyer", False, {"combat.share": "1000 * A^2 // (A^2 + D^2)"}, [800], 928),
        ("corvette", False, {"bomber.flags": ["highAltitude"]}, [], 782),
    ],
)
def test_works_hits_match_every_roll(garrison, fort, edits, flak, share, hits, misses):
    game = pinned(edits | {"bomber.hits": hits, "strikes.misses": misses})
    strike = game.strike("bomber", garrison=garrison, fort=fort)
    assert (strike.hits, strike.shot_down) == every_roll(flak, share, hits, misses == "costly")


def test_effects_are_weighted_by_their_chances():
    strike = pinned().strike("heavy_bomber")
    assert strike.drops_industry == strike.hits[3] + strike.hits[4] > 0
    assert strike.yard_lost == 1 - strike.hits[0] - strike.hits[1] / 2


@pytest.mark.parametrize(
    ("unit", "edits", "why"),
    [
        ("fighter", None, "cityStrike is 0"),
        ("bomber", {"bomber.atkLand": 0}, "atkLand is 0"),
        ("bomber", {"combat.share": "100 * defender.hits"}, "works do not have"),
    ],
)
def test_a_strike_without_an_answer(unit, edits, why):
    with pytest.raises(NoAnswer, match=why):
        pinned(edits).strike(unit)
