"""Fights that have no answer, alone and in a table of matchups."""

import pytest
from race_game import UNITS, proving
from race_scenarios import simulator
from race_simulator import Scenario

import balance


@pytest.mark.parametrize(
    ("attackers", "defenders", "support", "reason"),
    [
        ("red", "barge", "", r"Red cannot attack Barge: red\.atkSea is 0"),
        ("red, eel", "blue", "", r"Eel cannot attack Blue: eel\.atkLand is 0"),
        ("red", "blue, wasp", "", r"Red cannot attack Wasp: red\.atkAir is 0"),
        ("archer", "condor", "", "high altitude it takes flak 4"),
        ("wasp", "condor", "", "high altitude"),
        ("red", "blue", "digger", r"digger\.bombardShots is 0"),
        ("eel", "barge", "hunter", "only land units"),
    ],
)
def test_a_refusal_gives_its_reason(attackers, defenders, support, reason):
    with pytest.raises(balance.NoAnswer, match=reason):
        proving().fight(attackers, defenders, support=support)


def test_matchups_are_blank_where_the_attack_is_forbidden():
    table, rules = proving().matchups().win, simulator(Scenario([], []))
    blank = {(a, d) for a in UNITS for d in UNITS if table[a][d] is None}
    assert blank == {
        (a, d) for a in UNITS for d in UNITS if not rules.may_attack(UNITS[a], UNITS[d])
    }


def test_matchups_agree_with_single_fights():
    game, terms = proving(), {"when": "city, entrenched, detected", "turns": 2}
    table = game.matchups(**terms)
    for (attacker, defender), cell in table.cells.items():
        try:
            expected = game.fight(attacker, defender, **terms).win, ""
        except balance.NoAnswer as refusal:
            expected = None, str(refusal)
        assert (table.win[attacker][defender], cell.refusal) == expected
