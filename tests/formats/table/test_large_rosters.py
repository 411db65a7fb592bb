"""A large roster gets views that stay readable, and says what they leave out."""

import pytest
from bs4 import BeautifulSoup

import balance

ROWS = (f"Unit {n},{30 + n % 90},{1 + n % 7},{n % 5},{2 + n % 9}" for n in range(1200))
TABLE = "\n".join(["Name,Cost,Atk Land,Def,HP", *ROWS])


def test_views_show_a_part_and_say_so(workspace):
    game = balance.import_game(TABLE, "big").game
    for result in (game.roster(), game.power(), game.fighting_value(), game.counters()):
        page = BeautifulSoup(result._repr_html_(), "html.parser")
        assert len(page.select("tr")) < 200
        assert "of the 1,200 units" in page.get_text()
    assert len(game.power().table()) == 1200
    assert "46 of the 1,200 units" in game.controls.matchups().output.value
    with pytest.raises(balance.NoAnswer, match="up to"):
        game.matchups()


def test_a_law_that_is_too_large_to_check_says_so(game):
    check = game.import_table(TABLE).after
    assert any("Domination is not checked" in warning.message for warning in check.warnings)
    assert check["unique-claims"].verdict == "unchecked"


def test_an_imported_game_sweeps_in_other_processes(workspace):
    game = balance.import_game("Name,Cost,Atk,Def,HP,Punch\nA,1,1,1,4,1\nB,2,1,1,4,1\n", "two").game
    sweep = game.edit({"combat.damage": "punch"}).sweep(
        "duel(a, b)", {"a.punch": [1, 4]}, workers=2
    )
    assert list(sweep.table()["duel(a, b)"]) == [0.5, 0.9375]
