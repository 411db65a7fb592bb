"""The solver against icepool's dice, fraction for fraction."""

from fractions import Fraction

import icepool
import pytest
from race_game import at_share, proving


def coin(permille):
    return icepool.Die({True: permille, False: 1000 - permille})


def rounds(start, permille, repeat="inf", dealt=1, taken=1):
    def step(ours, theirs, won):
        if not (ours and theirs):
            return ours, theirs
        return (ours, max(0, theirs - dealt)) if won else (max(0, ours - taken), theirs)

    return start.map(lambda hits, won: step(*hits, won), coin(permille), repeat=repeat, star=False)


def chances(die):
    return {hits: Fraction(n, die.denominator()) for hits, n in die.items() if n}


def hits_left(odds):
    return odds.outcome.by(lambda ending: (sum(ending.attackers), sum(ending.defenders)))


@pytest.mark.parametrize(
    ("share", "ours", "theirs", "damage"),
    [(299, 6, 6, 1), (557, 10, 8, 1), (1, 3, 2, 1), (640, 7, 9, 2), (500, 4, 10, 3)],
)
def test_a_race(share, ours, theirs, damage):
    edits = {"red.hits": ours, "blue.hits": theirs, "combat.damage": str(damage)}
    odds = proving(at_share(share) | edits).fight("red", "blue")
    die = rounds(icepool.Die([(ours, theirs)]), share, ours + theirs, damage, damage)
    assert hits_left(odds) == chances(die)


def test_a_race_that_only_one_side_can_win():
    game = proving(at_share(300) | {"red.hits": 1, "blue.hits": 2, "combat.damage": "hits - 1"})
    assert hits_left(game.fight("red", "blue")) == chances(
        rounds(icepool.Die([(1, 2)]), 300, dealt=0)
    )


@pytest.mark.parametrize("turns", [1, 2, 4])
def test_strike_runs_through_flak(turns):
    def flak(hits, struck):
        return (hits[0] - struck, hits[1]) if all(hits) else hits

    die = icepool.Die([(6, 5)])
    for _ in range(turns):
        die = rounds(die.map(flak, coin(500), star=False), 500, repeat=2)
    odds = proving({"wasp.hits": 6, "hunter.hits": 5}).fight("wasp", "hunter", turns=turns)
    assert hits_left(odds) == chances(die)


def test_shells_and_then_an_assault():
    def assault(struck):
        # In a city and dug in, 3000 meets 7000; suppressed, it meets 2500.
        return rounds(icepool.Die([(5, max(1, 4 - struck))]), 545 if struck else 300, repeat=9)

    game = proving({"red.hits": 5, "digger.hits": 4})
    odds = game.fight("red", "digger", when="city, entrenched", support="2 mortar")
    assert hits_left(odds) == chances((4 @ coin(500)).map(assault))
