"""The commands' JSON keys and exit statuses."""

import json
from fractions import Fraction

import pytest
import sympy


@pytest.fixture
def ask(cli):
    def ask(*words, status=0):
        result = cli(*words, "--json")
        assert result.exit_code == status, result.output
        return json.loads(result.stdout)

    return ask


def test_odds(ask):
    told = ask("odds", "INFANTRY", "Infantry", "--when", "entrenched, city", "--symbolic")
    assert told["method"] == "exact"
    assert told["win"] + told["loss"] + told["both_destroyed"] + told["undecided"] == 1
    assert told["attacker"]["units_lost"] == told["loss"]
    assert told["defender"]["hits_lost"] == pytest.approx(2.494, abs=5e-3)
    polynomial = sympy.sympify(told["symbolic"])
    assert polynomial.subs("p", sympy.Rational(299, 1000)) == Fraction(told["exact"]["win"])


def test_odds_with_a_target(ask):
    told = ask("odds", "infantry", "infantry", "--when", "city,entrenched", "--target", "50%")
    assert (told["shares"][0]["needed"], told["attack"]["needed"]) == (500, 10)


def test_the_largest_legal_stats_print_exactly(ask):
    edits = [f"infantry.{edit}" for edit in ("hits=1000", "atkLand=10000", "def=9000")]
    told = ask("odds", "infantry", "infantry", *(w for edit in edits for w in ("--set", edit)))
    assert told["method"] == "exact"
    assert len(told["exact"]["win"]) > 8600
    assert 0.98 < told["win"] < 1


def test_a_forbidden_attack_is_no_answer(ask):
    assert "infantry.atkSea is 0" in ask("odds", "infantry", "transport", status=1)["error"]


def test_ladder_power_and_matchups(ask):
    keys = ("industry", "multiplier", "output", "low", "high", "derived")
    assert [ask("ladder")["tiers"][1][key] for key in keys] == [2, 1750, 21, 1667, 1916, 1750]
    infantry = ask("power")["units"][1]
    assert (infantry["id"], infantry["index"], infantry["ceiling"]) == ("infantry", 632, 650)
    row = ask("matchups", "--when", "city,entrenched")["win"]["infantry"]
    assert (round(row["infantry"], 4), row["cruiser"]) == (0.0771, None)


def test_a_game_that_breaks_a_law_still_answers_but_fails_check(ask):
    edit = ("--set", "carrier.worksCost=900")
    assert ask("ladder", *edit)["tiers"][3]["derived"] is None
    assert "Carrier" in ask("check", *edit, status=1)["problems"][0]["message"]


def test_check_is_a_gate(ask):
    assert ask("check")["passed"]
    claims = ask("check", "--variant", "squared", status=1)["claims"]
    assault = next(claim for claim in claims if claim["id"] == "assault-odds")
    assert (assault["kind"], assault["verdict"], assault["assumes"]) == ("figure", "fails", [])
    assert assault["computed"] == pytest.approx(0.0031, abs=5e-5)


def test_check_prints_failures_then_errata_then_the_rest(cli):
    text = cli("check", "--variant", "squared").stdout
    assert text.index("assault-odds") < text.index("raid-losses") < text.index("assault-attack")


def test_variants_apply_before_edits(ask):
    plain = "combat.share=floor(1000 * A / (A + D))"
    undone = ask("odds", "infantry", "infantry", "--set", plain, "--variant", "squared")
    assert undone["win"] == ask("odds", "infantry", "infantry")["win"]


def test_another_roster(ask, workspace):
    file = workspace.change_roster(
        lambda _, units: units["infantry"].update(atkLand=5), "mine.json"
    )
    assert ask("odds", "infantry", "infantry", "--roster", file)["win"] == 0.5


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["odds", "2 bombers", "destroyer@5", "--symbolic"], "win = "),
        (["ladder"], "3917–4999"),
        (["power"], "632"),
        (["matchups"], "23 Heavy Bomber"),
        (["sources", "scout"], "US-1360"),
    ],
)
def test_text_output(cli, words, expected):
    assert expected in cli(*words).stdout


def test_init_never_overwrites(ask, tmp_path):
    first = ask("init", tmp_path / "new")
    rules = tmp_path / "new/rules/every-last-city/rules.toml"
    rules.write_text("mine")
    (tmp_path / "new/notebooks/01-odds.ipynb").unlink()
    second = ask("init", tmp_path / "new")
    assert second["written"] == ["notebooks/01-odds.ipynb"]
    assert len(second["kept"]) == len(first["written"]) - 1
    assert rules.read_text() == "mine"


def test_the_nearest_workspace_wins(ask, workspace, monkeypatch):
    workspace.replace(workspace.rules, "defence = 1500", "defence = 800")
    monkeypatch.chdir(workspace / "notebooks")
    assert ask("odds", "infantry", "infantry", "--when", "city")["win"] == 0.5


def test_an_unknown_unit_hints_at_the_game_only_in_the_default_one(cli):
    assert "add --game NAME" in cli("odds", "riflemen", "riflemen").stderr
    assert "--game" not in cli("odds", "dragon", "dragon", "--game", "grid-wargame").stderr


@pytest.mark.parametrize("name", ["another-world", "grid-wargame"])
def test_lab_fits_the_shared_notebooks_to_a_game_and_keeps_its_own(
    cli, workspace, monkeypatch, name
):
    started, folder = [], workspace / f"notebooks/{name}"
    monkeypatch.setattr("os.execve", lambda python, words, environment: started.extend(words))
    own = {file: file.read_bytes() for file in folder.iterdir()}
    assert cli("lab", "--game", name).exit_code == 0
    assert f"--LabApp.default_url=/lab/tree/notebooks/{name}/00-start.ipynb" in started
    odds = (folder / "01-odds.ipynb").read_text(encoding="utf-8")
    assert name in odds
    assert "field_gun" not in odds
    assert not (folder / "07-economy.ipynb").exists()
    assert all(file.read_bytes() == before for file, before in own.items())


def test_json_is_plain_ascii_whatever_the_names(cli):
    for name in ("Žižka 戦車", "caf\udce9.json"):
        printed = cli("odds", "infantry", "infantry", "--roster", name, "--json").stdout
        assert printed.isascii()
        assert name in json.loads(printed)["error"]
