"""Every option that the manual page offers can be set, and every variant is on it."""

import re

import balance
from project import PROJECT

GAME = balance.load("another-world")
PAGE = (PROJECT / "docs/games/another-world.md").read_text(encoding="utf-8")


def test_each_option_changes_an_assumed_value():
    options = re.findall(r"`(\w+\.[\w.]+)=([^`]+)`", PAGE)
    assert len(options) > 20
    for path, value in options:
        assert GAME.design.source(path).provenance == "assumed", path
        assert GAME.edit({path: value})[path] != GAME[path], path


def test_doubts_try_only_the_readings_that_the_manual_leaves_open():
    found = GAME.doubts("anti-air-against-2", "forts-hold")
    assert found["anti-air-against-2"].firm
    tried = {doubt.path: doubt.tried for doubt in found["anti-air-against-2"].doubts}
    assert tried["aagun.aaRounds"] == (1, -1)
    assert "fort.flags gains infrastructure" in found._repr_html_()


def test_each_variant_is_named():
    assert [name for name in GAME.workspace.variants(GAME.name) if f"`{name}`" not in PAGE] == []
