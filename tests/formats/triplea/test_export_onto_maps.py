"""A game's changes, written onto a copy of its map."""

import json
from pathlib import Path

import pytest
from triplea_map import game_xml, production, unit, variables

import balance

XML = game_xml(
    {
        "foot": "attack=1 defense=2",
        "ship": "isSea=true isTwoHit=true attack=4",
        "elf": "",
        "orc": "",
    },
    unit("@Folk@", "attack=2 defense=@Guard@", foreach="$Folk$:$Guard$"),
    prices=production(
        Red=[("3 PUs", "1 foot"), ("20 PUs, 1 Oil", "1 ship")],
        Blue=[("4 PUs", "1 foot"), ("5 PUs", "1 elf")],
    ),
    more=variables(Folk=["elf", "orc"], Guard=["1", "3"]) + '<!-- <option value="1"/> -->',
)


def onto(cli, *edits):
    words = [word for edit in edits for word in ("--set", edit)]
    done = cli("export", "new.xml", "--onto", "map.xml", "--game", "map", *words, "--json")
    return json.loads(done.stdout)


def start(xml):
    Path("map.xml").write_bytes(xml.encode())
    return balance.import_game("map.xml", "map").game


@pytest.mark.parametrize("line_end", ["\n", "\r\n", ""])
def test_stats_and_prices_are_rewritten_in_place(workspace, cli, line_end):
    edits = {"foot.defense": 3, "foot.cost": 2, "elf.cost": 6, "ship.hits": 3}
    edited = start(XML.replace("\n", line_end)).edit(edits)
    answer = onto(cli, *(f"{path}={value}" for path, value in edits.items()))
    expected = (
        XML.replace('"defense" value="2"', '"defense" value="3"')
        .replace('quantity="3"', 'quantity="2"')
        .replace('quantity="5"', 'quantity="6"')
        .replace('value="4"></option>', 'value="4"></option>\n<option name="hitPoints" value="3"/>')
    )
    assert Path("new.xml").read_bytes() == expected.replace("\n", line_end).encode()
    assert set(answer["changed"]) == set(edits)
    assert "Other rules also sell foot" in answer["warnings"][0]
    assert balance.import_game("new.xml", "again").game.content_hash() == edited.content_hash()


def test_what_a_foreach_shares_is_written_only_if_all_agree(workspace, cli):
    start(XML)
    answer = onto(cli, "elf.attack=3", "orc.defense=4", "orc.cost=2", "combat.sides=8")
    why = {one["path"]: one["why"] for one in answer["unwritten"]}
    assert (answer["changed"], len(why), Path("new.xml").read_text()) == ([], 4, XML)
    assert "orc.attack" in why["elf.attack"]
    assert "foreach" in why["orc.defense"]
    Path("new.xml").unlink()
    assert onto(cli, "elf.attack=3", "orc.attack=3")["changed"] == ["elf.attack", "orc.attack"]


def test_a_stat_that_changed_in_the_map_too_is_a_conflict(workspace, cli):
    start(XML)
    Path("map.xml").write_text(XML.replace('"attack" value="1"', '"attack" value="5"'))
    assert "conflict: foot.attack was 1, and is now 5" in onto(cli, "foot.attack=2")["error"]
