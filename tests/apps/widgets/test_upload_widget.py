"""The upload widget previews before it writes, and speaks of its own controls."""

import re
from html import unescape

import pytest

import balance

UNITS = "Name,Cost,Attack,Defense,HP\nSpear,10,1,2,6\nHorse,20,3,1,6"


def said(panel):
    return unescape(re.sub(r"<style.*?</style>|<.*?>", " ", panel.output.value, flags=re.DOTALL))


def files(workspace):
    return {file: file.read_bytes() for file in workspace.root.rglob("*") if file.is_file()}


@pytest.fixture
def panel(workspace):
    panel = balance.load().upload()
    panel.pasted.value, panel.name.value = UNITS, "mine"
    return panel


def test_a_new_game_is_previewed_then_written_once_and_linked(panel, workspace):
    before = files(workspace)
    assert panel.writing.layout.display == "none"
    panel.preview_new.click()
    assert "Horse" in said(panel)
    assert "The combat rule is a stand-in" in said(panel)
    assert (files(workspace), panel.writing.layout.display) == (before, None)
    panel.start.click()
    panel.start.click()
    assert 'Started the game "mine"' in said(panel)
    links = re.findall('href="(.*?)"', panel.links.outputs[0]["data"]["text/html"])
    assert "notebooks/mine/00-start.ipynb" in links
    assert all((workspace / link).is_file() for link in links)


def test_menus_settle_a_refused_table_and_choose_its_rule(panel, workspace):
    before = files(workspace)
    panel.pasted.value = "Name,HP,Life,Punch,Hide\n<b>Spear,1,6,3,1\nHorse,1,6,4,0"
    panel.preview_new.click()
    assert "could mean hits" in said(panel)
    assert "&lt;b&gt;Spear" in panel.table.box.children[0].children[-1].value
    panel.table.menus["HP"].value = "ignore"
    assert "No starter rule fits" in said(panel)
    panel.table.menus["Punch"].value = "attack"
    panel.table.menus["Hide"].value = "defence"
    assert "starter rule attack-against-defence" in said(panel)
    assert "damage-minus-armour (fits)" in dict(panel.rule.options)
    panel.rule.value = "damage-minus-armour"
    assert files(workspace) == before
    panel.start.click()
    # Each needs two blows of 3, and the Spear strikes first.
    game = balance.load("mine")
    assert (game["horse.hits"], game.fight("b_spear", "horse").win) == (6, 1)


def test_a_menu_over_an_open_game_offers_its_stats(panel):
    panel.pasted.value = "Unit,HP,Shield\nScout,9,4"
    panel.preview.click()
    panel.table.menus["Shield"].label = "defence"
    assert panel.result.game["scout.def"] == 4


def test_a_double_click_saves_a_variant(panel):
    panel.pasted.value = "Unit,HP\nScout,9"
    panel.preview.click()
    panel.save.click()
    panel.save.click()
    assert "Saved" in said(panel)
    assert balance.load().variant("mine")["scout.hits"] == 9


def test_a_click_that_follows_a_change_previews_again(panel, workspace):
    panel.preview_new.click()
    panel.pasted.value += "\nGun,40,8,1,9"
    assert panel.writing.layout.display == "none"
    panel.start.click()
    assert "Gun" in said(panel)
    assert not (workspace / "rules/mine").exists()


def test_replacing_a_game_is_previewed_too(panel, workspace):
    balance.import_game(UNITS.replace("Horse", "Camel"), "mine")
    before = files(workspace)
    panel.preview_new.click()
    panel.start.click()
    assert "tick Replace" in said(panel)
    panel.replace.value = True
    panel.start.click()
    assert "Kept the game's rules" in said(panel)
    assert files(workspace) == before
    panel.start.click()
    assert balance.load("mine").units == ("spear", "horse")


@pytest.mark.parametrize(
    ("box", "typed", "words"),
    [
        ("pasted", "Name,HP,Hits\nSpear,1,2", 'Say which in the menu of "HP"'),
        ("columns", "Nothing=cost", "Columns"),
        ("columns", "HP", "Columns"),
        ("sheet", "Units", "Clear the Sheet box"),
        ("player", "Blue", "Player: only a TripleA map"),
        ("name", "", "Name: it is empty"),
        ("name", "another-world", "Choose another name"),
    ],
)
def test_a_refusal_names_no_command_line_option(panel, box, typed, words):
    getattr(panel, box).value = typed
    panel.preview_new.click()
    if box == "name":
        panel.start.click()
    assert words in said(panel)
    assert not re.search(r"--[a-z]|force=", said(panel))
