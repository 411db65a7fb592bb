"""The workbench's questions on written games: with fractions, with tables, and with no cost."""

import json
from fractions import Fraction

import pytest

import balance

RULE = """\
[combat]
round = '''
if chance(attacker.aim):
    defender.hp -= pierce[defender.armour]
stop()
'''

[tables.pierce]
cloth = 2
plate = 1
"""
UNITS = """\
Name,HP,Aim,Armour,Speed,Domain,Flags,Role
Archer,2,62%,cloth,1.5,Land,1,7
Knight,2,50%,plate,3,,2,8
"""
CLAIMS = """\
fight.shot = { attackers = "archer", defenders = "archer" }
fight.siege = { attackers = "archer", defenders = "knight" }
claim.shot = { value = "shot.win", between = ["55%", "70%"] }
"""


@pytest.fixture
def game(workspace):
    (workspace / "rule.toml").write_text(RULE, encoding="utf-8")
    balance.import_game(UNITS, "mine", rule="rule.toml")
    (workspace / "data/mine/claims.toml").write_text(CLAIMS, encoding="utf-8")
    return balance.load("mine")


def test_a_retune_moves_a_percentage_by_whole_points_and_saves_it(game):
    repair = game.edit({"archer.aim": "41%"}).retune()
    assert (repair.status, repair.changes) == ("minimal", {"archer.aim": 0.55})
    assert "41%*   55%*" in repr(repair)
    repair.game.save("mended")
    assert game.variant("mended").fight("archer", "archer").win == Fraction(11, 20)


def test_a_retune_moves_a_table_entry(game, workspace):
    workspace.replace(
        workspace / "data/mine/claims.toml",
        "claim.shot",
        'claim.siege = { value = "siege.win", at_least = "50%" }\nclaim.shot',
    )
    repair = balance.load("mine").retune(lock="*.hits")
    assert repair.changes == {"tables.pierce.plate": 2}


def test_margins_and_the_tornado_step_by_the_column_and_leave_out_what_no_fight_reads(game):
    margins = game.margins()
    aim = margins["archer.aim"]
    assert (aim.low.value, aim.high.value, aim.high.beyond) == (0.55, 0.7, 0.71)
    assert "55%–70%" in repr(margins)
    assert {one.path.rpartition(".")[2] for one in margins.margins} == {
        *("hits", "aim", "cloth", "plate")
    }
    lever = next(one for one in game.tornado("shot").levers if one.path == "archer.aim")
    assert (lever.down.to, lever.up.to, lever.flips) == (0.5, 0.74, True)


def test_a_sweep_takes_percentages(game, cli):
    swept = cli("sweep", "shot.win", "archer.aim=50%..70%:10%", "--game", "mine", "--json")
    assert swept.exit_code == 0
    json.loads(swept.stdout)
    table = game.sweep("shot.win", {"archer.aim": "50%..70%:10%"}).table()
    assert list(table["archer.aim"]) == list(table["shot.win"]) == [0.5, 0.6, 0.7]


@pytest.mark.parametrize(
    "words",
    [["metagame"], ["counters"], ["buys", "2 archer"], ["best-buy", "9", "knight"]],
    ids=lambda words: words[0],
)
def test_without_a_cost_a_question_about_value_says_what_it_lacks(game, cli, words):
    refused = cli(*words, "--game", "mine")
    assert refused.exit_code == 1
    assert "have no cost" in " ".join(refused.stderr.split())


def test_without_a_cost_nothing_shows_a_price(game):
    results = game.roster(), game.fight("2 archer", "2 knight"), game.approaches("archer", "knight")
    for result in (*results, game.least_army("archer", "archer", chance="50%")):
        assert "price" not in repr(result).casefold()


def test_columns_named_like_another_games_fields_are_only_columns(game):
    costs = {"stats.cost.says": "cost", "archer.cost": 2, "knight.cost": 3}
    priced = game.edit(costs)
    (contest,) = priced.metagame().contests
    assert set(contest.picks) == {"archer", "knight"}
    assert all(name in repr(priced.buys("2 archer")) for name in ("Archer", "Knight"))
    for result in (priced.roster(), priced.cards(), priced.rulebook(), priced.matchups()):
        assert result._repr_html_()


def test_a_change_of_rule_is_shown_line_by_line(game):
    changed = game.edit({"combat.round": game["combat.round"].replace(".aim", ".aim / 2")})
    diff = game.diff(changed)
    assert "-  1  if chance(attacker.aim):\n+  1  if chance(attacker.aim / 2):" in repr(diff)
    assert [one.id for one in diff.broken] == ["shot"]
