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


# As release 0b27ec7 printed them.
HASHES = {
    "my-map": "5dd60b84a0464d9f1827efeff0186fe6b3d5e21207b9765530d374235b55fe0b",
    "skirmish": "41ef7cc1e241bfa4c5907c4eb03fe588ef8c0ec4f70ec03b6d81517bfe62c844",
    "volley": "17ac41f32cdbdccf0d65be1f8ea4bdea9bb083f2178e6e7130d7ef2e8f8d5050",
    "another-world": "2133eea60c2b3d8907f581d5aae85f7d6922a4fb936901b85a14e6f9b255b175",
}


@pytest.mark.parametrize(("game", "printed"), HASHES.items())
def test_unchanged_units_keep_their_content_hash(saved, game, printed):
    assert balance.load(game).content_hash() == printed
