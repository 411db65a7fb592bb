"""The scripts on the manual's page are played as they are printed."""

import re
import tomllib
from fractions import Fraction

import pytest

from project import PROJECT
from scripted_games import HIGHEST_DICE, KNIGHT_AND_ORC, REAL_TIME, game, solve

PAGE = (PROJECT / "docs/reference/written-rules.md").read_text("utf-8")
TABLE = PAGE.partition("## Common mechanics")[2].partition("\n## ")[0]
MECHANICS = dict(re.findall(r"^\| ([^|]+) \| (`.*`) \|$", TABLE, re.M))
SOLDIER = {"hits": 12, "attack": 4, "armour": 1, "accuracy": 0.7, "speed": 2, "strikes": 2}
SOLDIER |= {"type": "foot", "specials": ("charge",)}


def test_every_row_of_the_table_is_found():
    assert len(MECHANICS) == TABLE.count("\n| ") - 1


@pytest.mark.parametrize("mechanic", MECHANICS)
def test_a_common_mechanic_does_harm(mechanic):
    script = MECHANICS[mechanic].replace("`", "").replace("<br>", "\n").replace("&emsp;", "    ")
    rules = {"combat": {"state": {"poisoned": False}}, "tables": {"chart": {"foot": {"foot": 1.5}}}}
    outcome = solve(game(script, {"a": SOLDIER, "b": SOLDIER}, **rules), turns=2)
    assert outcome.losses("attacker").hits_lost + outcome.losses("defender").hits_lost > 0


def test_the_first_rule_gives_the_printed_odds():
    rules = tomllib.loads(re.search(r"```toml\n(.*?)```", PAGE, re.S)[1])
    win = solve(game(rules["combat"]["round"], KNIGHT_AND_ORC)).results["win"]
    assert win == Fraction(re.search(r"wins (\d+/\d+)", PAGE)[1])


def test_the_longer_examples_are_those_whose_odds_are_tested():
    assert re.findall(r"```script\n(.*?)```", PAGE, re.S) == [HIGHEST_DICE, REAL_TIME]
