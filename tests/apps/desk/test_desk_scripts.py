"""Scripts, tables and percentages on the desk, without a browser."""

from dataclasses import replace

import pytest
from desk_screen import Screen

import balance
from balance.design.numbers import percent
from written_games import starter

pytestmark = pytest.mark.usefixtures("workspace")

ROUND = "combat.round"
BOTH_FIRE = """\
if chance(share / 1000): defender.hp -= deals
if chance(1 - share / 1000): attacker.hp -= takes"""
FOUR = "infantry, armour"


def unclaimed(game):
    return replace(game, book=replace(game.book, claims={}))


def assert_matchups_are_current(screen):
    game = screen.desk.game
    for attacker, _ in screen.parts["matrix"][:3]:
        win = percent(game.fight(attacker, "reaver").win)
        assert screen.parts[f"duel {attacker} reaver"][3].startswith(win)


def test_a_hit_race_gains_a_script_saves_it_and_loses_it_again():
    screen = Screen(game := balance.load())
    screen.order("look", search=FOUR)
    plain = screen.parts[f"entry {ROUND}"]["text"]
    assert "defender.hp -= deals" in plain
    screen.enter("combat.opening", "if chance(1 - share / 1000): attacker.hp -= takes")
    assert screen.parts["duel infantry infantry"][3].startswith("29.45%, float (was 35.15%)")
    assert screen.parts["claim assault-odds"]["group"] == "reprint"
    screen.order("save", name="trial")
    assert balance.load().variant("trial").fight("infantry", "infantry").win < 0.3
    screen.enter("combat.opening", " \n")
    screen.enter(ROUND, plain.rstrip())
    assert screen.desk.game.design.values == game.design.values
    assert screen.badges == ["Nothing fails"]


def test_a_fault_is_given_by_line_and_the_text_is_kept():
    screen = Screen(unclaimed(balance.load()))
    screen.enter(ROUND, typed := "\nx = 1\ndefender.hp -= deal")
    entry = screen.parts[f"entry {ROUND}"]
    assert (entry["text"], entry["lines"]) == (typed, [3])
    assert entry["refused"].startswith('Line 3: no name "deal"')
    screen.enter(ROUND, "x = 1\nif chance(share): defender.hp -= 1")
    assert screen.parts[f"entry {ROUND}"]["lines"] == [2]
    assert ROUND not in screen.desk.game.design


def test_a_script_is_restored_from_a_draft():
    game = unclaimed(balance.load())
    Screen(game).enter(ROUND, BOTH_FIRE)
    again = Screen(game)
    again.press("offer", "Restore draft")
    assert again.desk.game[ROUND] == f"{BOTH_FIRE}\n"


def test_a_written_game_shows_its_own_stats_and_percentages():
    screen = Screen(unclaimed(starter("strikes")))
    stats = {name for name, _ in screen.parts["roster"]["stats"]}
    assert {"hits", "damage", "edge"} <= stats
    assert not stats & {"atkLand", "def", "worksCost"}
    assert screen.parts["entry pikeman.hit_on_flat"]["text"] == "60%"
    for typed, shown in {"70": "70%", "0.4": "40%", "55%": "55%"}.items():
        screen.enter("pikeman.hit_on_flat", typed)
        assert screen.parts["entry pikeman.hit_on_flat"]["text"] == shown
        assert_matchups_are_current(screen)
    assert "moved" not in screen.parts["duel lancer reaver"][2]
    screen.order("undo")
    assert_matchups_are_current(screen)


def test_a_table_is_a_grid_whose_blank_cells_can_be_filled():
    screen = Screen(unclaimed(starter("strikes")).edit({"pikeman.alignment": "neutral"}))
    (table,) = screen.parts["tables"]
    assert table["columns"] == ["day", "dusk", "night", "default"]
    assert [label for label, _ in table["rows"]] == ["lawful", "chaotic", "neutral", "liminal"]
    assert screen.parts["entry tables.daylight.neutral.dusk"]["text"] == ""
    for path, attacker in {"lawful.dusk": "lancer", "neutral.dusk": "pikeman"}.items():
        screen.enter(f"tables.daylight.{path}", "0.5")
        assert "moved" in screen.parts[f"duel {attacker} reaver"][2]
        assert_matchups_are_current(screen)
    screen.enter("tables.daylight.neutral.dusk", "")
    assert "moved" not in screen.parts["duel pikeman reaver"][2]
