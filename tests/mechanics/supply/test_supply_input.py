"""Maps and rules as people really write them, and the command that reads them."""

import json
import re
import subprocess
import sys

import pytest
from supply_game import pinned

import balance
from balance.design.errors import Lacking


@pytest.mark.parametrize(
    "text",
    [
        "\n    T...f\n    .~..B\n    ",
        "T...f\n        .~..B",
        "T . . . f\n. ~ . . B\n\n\n",
        "T\t.\t.\t.\tf\r\n.\t~\t.\t.\tB\r\n",
        "T...f\r.~..B",
        "\ufeffT…f  \n\n.\u00a0~\u00a0.\u00a0.\u00a0B",
    ],
)
def test_layout_does_not_change_a_map(text):
    typed = pinned().supply(text).typed
    assert (typed.width, typed.letters) == (5, "T...f.~..B")


@pytest.mark.parametrize(
    ("text", "place", "cause", "suggestion"),
    [
        ("T..\n.q.", "row 2, column 2", '"q" is not a map letter', "marsh (s)"),
        ("\n\n  . . t", "row 1 (line 3), column 3", '"t" is not', 'Did you mean "T", for town?'),
        ("T,.,.", "row 1, column 2", '"," is not', "Put spaces or nothing"),
        ("T.\n....\n....", "row 1, column 3", "has 2 tiles, but row 2 has 4", "Add 2 tiles"),
        ("T.\n...", "row 2, column 3", "has 3 tiles", "Remove 1 tile"),
        ("T.. ..B", "row 1, column 4", "a blank is not a tile", 'such as "."'),
        ("T      B", "row 1, column 2", "a blank is not a tile", "every tile"),
        ("...\n.D.", "row 2, column 2", "no city", "town (T)"),
        ("...", "", "no city", "town (T)"),
        (" \n", "", "empty", "plains (.)"),
        ("T.R", "row 1, column 3", "touches no city", "next to its city"),
        ("..T\nR..", "row 2, column 1", "touches no city", "next to its city"),
        ("TB.B", "row 1, column 4", "second goal", "Keep one"),
        (["T.."], "", "this is a list", "one string"),
        pytest.param("T" + "D" * 501, "row 1, column 502", "500 depots", "Remove", id="depots"),
        pytest.param("T" + "." * 100_000, "", "100,001 tiles", "Cut it down", id="large"),
        pytest.param("." * 3_000_000, "", "limit is 100,000 tiles", "Cut it down", id="huge"),
    ],
)
def test_a_fault_has_a_place_a_cause_and_a_suggestion(text, place, cause, suggestion):
    with pytest.raises(balance.BadInput) as raised:
        pinned().supply(text)
    (fault,) = raised.value.faults
    assert fault.place == place
    assert cause in fault.cause
    assert suggestion in fault.suggestion


def test_the_largest_map_is_answered():
    text = "\n".join(["T" + "." * 399] + ["." * 400] * 249)
    assert pinned().supply(text).tiles["supplied"] == 9 * 9


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        ("supply.attrition", [5, 30, 15], "falls from 30 to 15"),
        ("supply.attrition", [], "is empty"),
        ("supply.attrition", [5, 101], "too high"),
        ("supply.extended", 900, "too low"),
        ("supply.reach.town", -1, "too low"),
        ("terrain.marsh.cost", 0, "too low"),
        ("terrain.marsh.symbol", "f", "already means forest"),
        ("terrain.marsh.symbol", "M", "already means metropolis"),
        ("terrain.marsh.symbol", "D", "already means depot"),
        ("terrain.marsh.symbol", "sw", "not one visible character"),
        ("terrain.marsh.symbol", " ", "not one visible character"),
    ],
)
def test_rules_that_make_no_sense_are_refused(path, value, words):
    with pytest.raises(balance.BadInput, match=f"{path}: .*{words}"):
        pinned().edit({path: value})


def test_a_game_can_have_its_own_letters(workspace):
    workspace.replace(workspace.rules, "[supply.reach]", "[supply.reach]\ncamp = 1")
    zones = balance.load().edit({"terrain.forest.symbol": "]"}).supply("C]I")
    assert [source.kind for source in zones.sources] == ["camp", "city"]


def test_a_game_without_supply_says_so(workspace):
    text = workspace.rules.read_text(encoding="utf-8")
    cut = re.sub(r"(?ms)^\[(supply|terrain)\b.*?(?=^\[|\Z)", "", text)
    workspace.rules.write_text(cut, encoding="utf-8")
    game = balance.load()
    for ask in (game.reach, game.controls.supply, lambda: game.march("T.B")):
        with pytest.raises(Lacking, match="This game has no supply rules"):
            ask()
    assert game.check("supply-town-reach").claims[0].verdict == "unchecked"


def test_the_command_reads_a_windows_file(cli, tmp_path):
    file = tmp_path / "map.txt"
    file.write_text("T . . . . B\r\n~ ~ ~ ~ ~ ~\r\n", encoding="utf-16")
    edits = ["--set", "supply.reach.town=8", "--set", "infantry.move=2"]
    told = json.loads(cli("supply", file, "--reading", "cost", *edits, "--json").stdout)
    assert told["zones"] == ["###+..", "xxxxxx"]
    assert (told["march"]["isolated_tiles"], told["march"]["loss_percent"]) == (2, 5)
    assert "T o * * o B\nx x x x x x" in cli("supply", file, "--reading", "cost", *edits).stdout


def test_the_command_without_a_map(cli):
    told = json.loads(cli("supply", "--reading", "cost", "--distance", "900", "--json").stdout)
    assert {(one["reading"], one["loss_percent"]) for one in told["sources"]} == {("cost", 100)}


def test_the_command_names_the_file_and_sets_its_status(cli, tmp_path):
    file = tmp_path / "map.txt"
    file.write_text("T.?")
    refused = cli("supply", file)
    assert refused.exit_code == 2
    assert "map.txt, row 1, column 3" in refused.stderr
    file.write_text("T~B")
    assert cli("supply", file).exit_code == 1
    assert cli("supply", file, "--distance", "3").exit_code == 2


def test_other_commands_do_not_pay_for_scipy():
    code = "import sys, balance.cli, balance.render; print({'scipy', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
