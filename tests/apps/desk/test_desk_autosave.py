"""A desk's work outlasts the desk."""

import os

import pytest
from desk_screen import Screen

import balance

CLAIMS = """
[claim.scout-def]
value = "scout.def"
quoted = "2"

[claim.scouts-are-frail]
value = "scout.def + scout.hits"
at_most = 7
"""


@pytest.fixture(autouse=True)
def small_game(workspace):
    def trim(document, units):
        units["scout"] |= {"def": 2, "hits": 5}
        document["units"] = [units["scout"], units["infantry"]]

    for folder in ("rules", "data"):
        (workspace / folder / "small").mkdir()
    rules = 'format = 1\ntitle = "Small"\nsystem = "race"\n[combat]\nshare = "1000 * A / (A + D)"\n'
    (workspace / "rules/small/rules.toml").write_text(rules, encoding="utf-8")
    (workspace / "data/small/claims.toml").write_text(CLAIMS, encoding="utf-8")
    workspace.change_roster(trim, to="data/small/roster.json")


def new_desk():
    return Screen(balance.load("small"))


def drafts(workspace):
    return list(workspace.root.glob(".balance/drafts/*.json"))


def test_everything_on_a_desk_is_offered_to_the_next(workspace):
    first = new_desk()
    first.enter("scout.def", "3")
    first.order("lock", target="infantry.hits")
    first.order("retune")
    first.order("apply")
    first.enter("combat.high", "990")
    first.enter("combat.low", "960")
    first.enter("infantry.def", "1.5")

    second = new_desk()
    assert "4 edits, 1 reprinted figure, 1 lock, 1 refused value" in second.parts["offer"]["text"]
    assert second.desk.game["scout.def"] == 2
    second.press("offer", "Restore draft")
    assert second.desk.game.fingerprint() == first.desk.game.fingerprint()
    assert second.controller.draft.typed == ["scout.def"]
    assert second.parts["entry infantry.hits"]["locked"]
    assert second.parts["entry infantry.def"]["text"] == "1.5"
    assert (second.parts["offer"], len(drafts(workspace))) == ({}, 1)
    second.order("undo")
    assert second.desk.game["scout.def"] == 2


def test_a_games_own_fractional_stat_is_in_the_grid_and_the_draft():
    aim = {"stats.aim.says": "aim", "stats.aim.kind": "percent", "stats.aim.default": 0.5}
    game = balance.load("small").edit(aim)
    first = Screen(game)
    assert ["aim", "aim"] in first.parts["roster"]["stats"]
    first.enter("scout.aim", "75%")
    second = Screen(game)
    second.press("offer", "Restore draft")
    assert second.desk.game["scout.aim"] == 0.75


def test_an_offer_that_is_ignored_is_not_written_over(workspace):
    new_desk().enter("scout.def", "3")
    os.utime(drafts(workspace)[0], (10**9, 10**9))
    new_desk().enter("scout.def", "4")
    third = new_desk()
    assert "scout.def = 4). After it: 1 older draft" in third.parts["offer"]["text"]
    third.press("offer", "Delete draft")
    third.press("offer", "Restore draft")
    assert third.desk.game["scout.def"] == 3
    assert Screen(balance.load("small", roster="data/small/roster.json")).parts["offer"] == {}


def test_the_desk_says_whether_it_is_saved(workspace):
    screen = new_desk()
    assert screen.parts["saved"]["text"] == "No edits"
    assert not (workspace / ".balance").exists()
    screen.enter("scout.def", "3")
    assert screen.parts["saved"]["text"] == "Unsaved, draft kept"
    screen.order("save", name="mine")
    assert (screen.parts["saved"]["text"], drafts(workspace)) == ('Saved as "mine"', [])
    screen.enter("scout.def", "4")
    assert screen.parts["saved"]["text"] == "Unsaved, draft kept"
    screen.order("undo")
    screen.order("lock", target="scout.hits")
    assert screen.parts["saved"]["text"] == 'Saved as "mine"'
    assert 'saved as "mine"' in new_desk().parts["offer"]["text"]


def test_a_draft_is_fitted_to_files_that_have_changed_since(workspace):
    first = new_desk()
    first.enter("scout.def", "3")
    first.order("retune")
    first.order("apply")
    first.enter("infantry.def", "9")
    first.enter("combat.low", "600")
    workspace.replace(workspace / "data/small/roster.json", '"infantry"', '"militia"')
    workspace.replace(workspace / "rules/small/rules.toml", "[combat]", "[combat]\nhigh = 550")
    workspace.replace(workspace / "data/small/claims.toml", 'quoted = "2"', "at_most = 9")

    second = new_desk()
    second.press("offer", "Restore draft")
    assert "infantry.def = 9, the figure of scout-def" in second.parts["notice"]["text"]
    assert "above high" in second.parts["entry combat.low"]["refused"]
    assert second.desk.game["scout.def"] == 3
    assert second.desk.game.book.claims["scout-def"].at_most == "9"


def test_a_desk_that_no_browser_opens_leaves_drafts_alone(workspace):
    new_desk().enter("scout.def", "3")
    before = {file: file.read_bytes() for file in drafts(workspace)}
    desk = balance.load("small").edit({"infantry.def": 9}).explore()
    assert "scout.def" not in desk._repr_mimebundle_()[0]["text/html"]
    assert desk.game["scout.def"] == 2
    assert {file: file.read_bytes() for file in drafts(workspace)} == before


def test_a_read_only_workspace_keeps_and_offers_no_draft(workspace, monkeypatch):
    new_desk().enter("scout.def", "3")
    # Permissions do not bind root, who may be running the tests.
    monkeypatch.setattr(os, "access", lambda path, mode: path != workspace.root)
    screen = new_desk()
    screen.enter("scout.def", "4")
    assert screen.parts["saved"]["text"] == "Unsaved, and no draft kept"
    assert (screen.parts["offer"], len(drafts(workspace))) == ({}, 1)
    assert screen.desk.game["scout.def"] == 4


@pytest.mark.parametrize("damage", [b"", b'{"values": {"scout.def"', b'{"locks": 3}', b"\xff\xfe"])
def test_a_damaged_draft_is_left_alone(workspace, damage):
    new_desk().enter("scout.def", "3")
    (file,) = drafts(workspace)
    file.write_bytes(damage)
    assert (new_desk().parts["offer"], file.read_bytes()) == ({}, damage)
