"""Written rules against fights from real games, with figures that their own sources give."""

import gzip
import json
import os
from fractions import Fraction
from pathlib import Path

import pytest
from reference_rules import GAMES, wesnoth, wesnoth_strike

FOLDER = os.environ.get("BALANCE_COMBAT_RULES")
needs_folder = pytest.mark.skipif(
    not FOLDER, reason="set BALANCE_COMBAT_RULES to a folder with cases.json and Wesnoth's fights"
)

GRUNT = {"hp": 1, "max_hp": 38, "damage": 9, "strikes": 2, "chance_to_be_hit": 40}
DRAINER = GRUNT | {"hp": 20, "specials": ["drains"]}
NAGAS = {"count": 2, "health": 110, "attack": 16, "defense": 13, "damage": [20, 20]}
PIKEMEN = {"count": 10, "health": 10, "attack": 4, "defense": 5, "damage": [1, 3]}
TARGETS = {"toughness": 4, "save": 3, "wounds": 2, "models": 10}
LETHAL = {"attacks": 5, "strength": 6, "ap": 2, "damage": 3, "skill": 2, "lethal": True}
WARRIORS = {"attack": 3, "attacker_hp": 5, "attacker_max_hp": 5, "bonus": 1}

# A few of each game's, so that the suite needs no folder.
KEPT = [
    ("wesnoth", {"attacker": GRUNT, "defender": GRUNT}, {"attacker_dies": "0.3264"}),
    (
        "wesnoth",
        {"attacker": GRUNT, "defender": GRUNT | {"specials": ["firststrike"]}},
        {"attacker_dies": "0.544"},
    ),
    (
        "wesnoth",
        {"attacker": DRAINER, "defender": GRUNT | {"hp": 20}},
        {"attacker_hp": {"28": "36/625", "15": "144/625", "2": "36/625"}},
    ),
    ("unciv", {"attack": 8, "defense": 8}, {"defender_hp": {"64": "1/24", "70": "1/12"}}),
    (
        "aw",
        {"attacker": {"hp": 100, "base": 45, "attack": 90}, "defender": {"hp": 100, "base": 45}},
        {"damage_range": [40, 49], "counter_range": [27, 32]},
    ),
    ("fe", {"displayed": [25, 75]}, {"true_hit": {"25": "51/400", "75": "351/400"}}),
    ("risk", {"attacker_dice": 3, "defender_dice": 2}, {"defender_loses": {"2": "2890/7776"}}),
    ("40k", LETHAL | TARGETS, {"mean_slain": "55/27"}),
    (
        "polytopia",
        WARRIORS | {"defense": 3, "defender_hp": 16, "defender_max_hp": 20},
        {"defender_hp_left": 8},
    ),
    (
        "heroes",
        {"attacker": NAGAS, "defender": PIKEMEN, "retaliates": False},
        {"defender_hp": {"38": 1}},
    ),
]


def gap(found, expected):
    """The largest difference in any figure."""
    if isinstance(expected, dict):
        return max(gap(found.get(key, 0), value) for key, value in expected.items())
    if isinstance(expected, list):
        return max(gap(*pair) for pair in zip(found, expected, strict=True))
    return abs(Fraction(found) - Fraction(expected))


def gaps(found, expected):
    for side in ("attacker", "defender"):
        if f"{side}_strike" in expected:
            found[f"{side}_strike"] = wesnoth_strike(found, side)
    return {name: float(gap(found[name], value)) for name, value in expected.items()}


@pytest.mark.parametrize(("game", "inputs", "expected"), KEPT)
def test_a_fight_from_each_game(game, inputs, expected):
    assert gaps(GAMES[game](inputs), expected) == dict.fromkeys(expected, 0)


@needs_folder
@pytest.mark.parametrize(
    "case",
    json.loads(Path(FOLDER, "cases.json").read_text(encoding="utf-8")) if FOLDER else [{"id": ""}],
    ids=lambda case: case["id"],
)
def test_a_reference_fight(case):
    found = gaps(GAMES[case["id"].partition("-")[0]](case["inputs"]), case["expected"])
    assert max(found.values()) <= case["tolerance"], found


@needs_folder
def test_the_strikes_starter_gives_every_prediction_of_wesnoths_engine():
    with gzip.open(Path(FOLDER, "wesnoth-fights.jsonl.gz"), "rt", encoding="utf-8") as lines:
        fights = [json.loads(line) for line in lines]
    found = [gaps(wesnoth(one["inputs"]), one["expected"]) for one in fights]
    wrong = [(one, off) for one, off in zip(fights, found, strict=True) if max(off.values()) > 1e-9]
    assert (len(fights), len(wrong), wrong[:1]) == (2079, 0, [])
