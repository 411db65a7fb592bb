"""A second saved workspace: written games, a saved repair, and a map with its technologies."""

import json
import shutil

import pytest

import balance
from promises import test_promises
from promises.promised import HERE

SAVED = json.loads((HERE / "saved-written.json").read_text(encoding="utf-8"))


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(HERE / "workspace-written", tmp_path / "workspace"))
    return tmp_path / "workspace"


@pytest.mark.parametrize("case", SAVED["games"], ids=lambda one: f"{one['game']}+{one['variant']}")
def test_a_saved_game_opens_whole_and_fights_as_it_did(saved, case):
    test_promises.test_a_saved_game_opens_whole(saved, case)
    game = balance.load(case["game"])
    game = game.variant(case["variant"]) if case["variant"] else game
    attackers, defenders, win = case["fight"]
    assert float(game.fight(attackers, defenders).win) == pytest.approx(win, abs=1e-9)


def test_a_saved_repair_still_explains_itself(saved):
    notes = balance.load("mine").variant("soak-tuned").review().markdown()
    assert "Multiply every unit's armour by 12" in notes
    assert "Without it, drift is" in notes


def test_a_saved_game_still_goes_back_onto_its_sheet(saved):
    with pytest.warns(UserWarning, match="it is a rule"):
        balance.load("mine").variant("soak-tuned").export("new.csv", onto="units.csv")
    assert "Guard,11,26,8,48" in (saved / "new.csv").read_text(encoding="utf-8")
