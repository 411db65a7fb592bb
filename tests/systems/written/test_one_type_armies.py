"""Armies of one type, fought all together as runs of duels, against each fought whole."""

import pytest

from balance.combat import scripted
from balance.combat.outcome import SIDES
from written_games import design_of, outcome

UNITS = {
    "leech": {"hits": 4, "attack": 2, "heals": 1},
    "brute": {"hits": 5, "attack": 3, "heals": 0},
    "wall": {"hits": 3, "attack": 0, "heals": 0},
}
# Both may die at once, healing makes cycles, a state outlives a duel, and two walls never end.
RULE = """
def blow(striker, target):
    if chance(0.6 if striker.tired else 0.8):
        target.hp -= striker.attack
        striker.hp += striker.heals
        striker.tired = True

blow(attacker, defender)
blow(defender, attacker)
"""


def clashes(rule=RULE, **combat):
    design = design_of({"combat": {"round": rule, "state": {"tired": False}, **combat}}, **UNITS)
    return design, scripted.clashes(design, list(UNITS), ())


@pytest.mark.parametrize("sizes", [(1, 1), (3, 2), (1, 3)])
def test_every_pair_agrees_with_the_whole_fight(sizes):
    design, found = clashes()
    assert len(found) == 9
    for pair, clash in found.items():
        whole = outcome(design, *(f"{n} {unit}" for n, unit in zip(sizes, pair, strict=True)))
        lost = [
            whole.losses(side).hits_lost / UNITS[unit]["hits"]
            for side, unit in zip(SIDES, pair, strict=True)
        ]
        expected = whole.results["win"], whole.results["loss"], *lost
        assert clash(*sizes) == pytest.approx([float(one) for one in expected], abs=1e-11), pair


@pytest.mark.parametrize(
    "rules",
    [
        {"rule": RULE + "defenders[-1].hp -= 1"},
        {"rule": RULE + "if attacker.hp == 1: stop()"},
        {"opening": "defender.hp -= 1"},
        {"rounds": 2},
    ],
)
def test_a_rule_that_is_no_run_of_duels_is_left_to_whole_fights(rules):
    assert clashes(**rules)[1] == {}
