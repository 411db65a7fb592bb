"""The public API and saved files are promises. If one of these fails, mend the code."""

import json
import shutil

import pytest
from promises.promised import HERE, offered, promised

import balance
from balance.files.notebooks import features, lacking

SAVED = json.loads((HERE / "saved.json").read_text(encoding="utf-8"))


def test_every_name_option_and_key_is_kept_and_no_new_one_is_an_accident(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    now = offered()
    assert sorted(promised() - now) == [], "programs rely on these"
    assert sorted(now - promised()) == [], "to promise these, run tests/promises/promised.py"


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(HERE / "workspace", tmp_path / "workspace"))


@pytest.mark.parametrize("case", SAVED["games"], ids=lambda one: f"{one['game']}+{one['variant']}")
def test_a_saved_game_opens_whole(saved, case):
    game = balance.load(case["game"])
    game = game.variant(case["variant"]) if case["variant"] else game
    told = {one["path"]: one for one in game.sources(*case["values"]).as_json()["values"]}
    for path, (value, provenance) in case["values"].items():
        assert json.dumps(told[path]["value"]) == json.dumps(value), path
        assert told[path]["provenance"] == provenance, path
    for claim, (verdict, computed) in case["claims"].items():
        found = game.check(claim).as_json()["claims"][0]
        assert (found["verdict"], found["computed"]) == (verdict, pytest.approx(computed))


@pytest.mark.parametrize(("file", "game"), SAVED["exports"].items())
def test_a_saved_export_reads_back(saved, file, game):
    imported = balance.load(game).import_table(file)
    assert imported.reading.units == len(balance.load(game).units)
    assert imported.changed == []


@pytest.mark.slow
def test_a_saved_notebook_runs(saved, cli):
    result = cli("report", "notebooks/skirmish/01-odds.ipynb", "--game", "skirmish")
    assert result.exit_code == 0, result.output


def test_a_notebook_may_need_a_variant_by_name_or_ask_for_another_systems_section():
    notebook = {"metadata": {"balance": {"needs": {"variant:squared": "such variant"}}}}
    assert lacking(notebook, "mine", features([], ["squared"], "other")) is None
    assert lacking(notebook, "mine", features([], ["other"], "other")) == "such variant"
    game = balance.load("another-world")
    assert game.sources("combat", "conditions.*.defence").paths == game.sources("combat").paths
    with pytest.raises(balance.BadInput, match="no path"):
        game.sources("conditions.*.defence")
