"""`import --rule`: a designer's sheet and a written rule become a game."""

import json
from fractions import Fraction

import pytest

import balance
from balance.store.starters import starters

RULE = '''\
# The rule from the design document.
[combat]
round = """
def blow(striker, target):
    if striker.hp > 0 and chance(striker.accuracy):
        target.hp -= max(1, striker.attack - target.armour)

blow(attacker, defender)
blow(defender, attacker)
"""
'''
UNITS = "Name,HP,Attack,Armour,Accuracy\nKnight,10,6,1,70%\nOrc,12,5,2,80%\n"
KINDS = """\
Unit,Gold,Life,Attack,Armour,Accuracy,Move speed,Dice,Tags,Side,Flies,Def,Class,Tier,Notes
Knight,7.5,10,6,1,70%,1.25,2d6+1,"horse, heavy",Blue,no,3+,melee,I,"Slow, but sure"
Orc,-,12,5,-,0.8,2,3,heavy,-,yes,4+,melee,II,
"""


@pytest.fixture(autouse=True)
def rule(workspace):
    (workspace / "rule.toml").write_text(RULE, encoding="utf-8")


def imported(table, rule="rule.toml", **options):
    return balance.import_game(table, "mine", rule=rule, **options)


def test_a_rule_and_a_sheet_give_exact_odds_that_rest_on_nothing_assumed(cli, workspace):
    (workspace / "units.csv").write_text(UNITS, encoding="utf-8")
    assert cli("import", "units.csv", "--as", "mine", "--rule", "rule.toml").exit_code == 0
    odds = json.loads(cli("odds", "knight", "orc", "--game", "mine", "--json").stdout)
    assert (odds["exact"]["win"], odds["assumes"]) == ("122308655/229345007", [])
    assert RULE in (workspace / "rules/mine/rules.toml").read_text(encoding="utf-8")
    fields = balance.load("mine").design.schema.fields
    assert list(fields) == ["id", "name", "hits", "attack", "armour", "accuracy"]


def test_every_column_is_a_stat_of_the_kind_that_its_cells_show():
    design = imported(KINDS).design
    assert [design.schema.flat_unit(design.record(unit)) for unit in design.units] == [
        {"id": "knight", "name": "Knight", "hits": 10, "cost": 7.5, "attack": 6, "armour": 1}
        | {"accuracy": 0.7, "move_speed": 1.25, "dice": "2d6+1", "tags": ("horse", "heavy")}
        | {"side": "Blue", "flies": False, "def": 3, "class": "melee", "tier": "I"}
        | {"notes": ("Slow", "but sure")},
        {"id": "orc", "name": "Orc", "hits": 12, "cost": 0, "attack": 5, "armour": 0}
        | {"accuracy": 0.8, "move_speed": 2, "dice": "3", "tags": ("heavy",)}
        | {"side": "", "flies": True, "def": 4, "class": "melee", "tier": "II", "notes": ()},
    ]
    steps = {name: stat.step for name, stat in design.stats.items() if stat.step != 1}
    hundredth = Fraction(1, 100)
    assert steps == {"cost": Fraction(1, 10), "accuracy": hundredth, "move_speed": hundredth}
    assert design.system.price(design, "knight") == Fraction(15, 2)


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "md", "json"])
def test_an_export_reads_back_over_the_game_and_as_a_new_one(suffix):
    game = imported(KINDS).game
    file = game.export(f"out.{suffix}")
    assert game.import_table(file).changed == []
    again = balance.import_game(file, "again", rule="rules/mine/rules.toml").design
    assert again.content_hash() == game.content_hash()


def test_the_columns_that_a_sheet_lacks_are_all_listed_and_can_be_mapped(cli, workspace):
    (workspace / "units.csv").write_text(
        "Name,Body,Power,Armor,Aim\nKnight,10,6,1,1\nOrc,12,5,2,1\n"
    )
    command = ("import", "units.csv", "--as", "mine", "--rule", "rule.toml")
    refusal = cli(*command)
    assert refusal.exit_code == 2
    assert not (workspace / "rules/mine").exists()
    for words in ("for hits", "for accuracy", '--column "Armor=armour"', "Body, Power"):
        assert words in " ".join(refusal.stderr.split())
    mapped = ("Body=hp", "Power=attack", "Armor=armour", "Aim=accuracy")
    assert cli(*command, *(word for one in mapped for word in ("--column", one))).exit_code == 0
    assert balance.load("mine").fight("knight", "orc").win == 1


def test_a_starter_says_which_columns_it_lacks():
    with pytest.raises(balance.BadInput, match=r"real-time needs a column for cooldown \(the time"):
        imported(UNITS, "real-time")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (UNITS.replace(",6,", ",six,"), r'row 2.*\(Attack\): "six" is not a number'),
        (UNITS.replace(",10,", ",10.5,"), r"row 2.*\(HP\).*not a whole number"),
        (
            UNITS.replace("Accuracy", "Attack"),
            r'both "Attack" and "Attack \(2\)" could mean attack',
        ),
        (UNITS.replace("70%", "70"), "line 2.*70"),
        ("Name,Hits,HP,Attack,Armour,Accuracy\nOrc,2,12,5,2,80%\n", "could mean hits"),
    ],
)
def test_a_slip_in_a_column_that_fights_read_is_refused(table, message):
    with pytest.raises(balance.BadInput, match=message):
        imported(table)


def test_a_slip_in_a_column_that_no_fight_reads_is_kept_as_text():
    table = "Name,HP,Attack,Armour,Accuracy,Move\nKnight,10,6,1,70%,4\nOrc,12,5,2,80%,varies\n"
    assert imported(table).game["orc.move"] == "varies"


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("strike", 'no starter rule "strike". Did you mean "strikes"'),
        ("absent.toml", "absent.toml"),
        ("bad.toml", "bad.toml, combat.round, line 2.*while"),
    ],
)
def test_a_bad_rule_is_named(workspace, rule, message):
    (workspace / "bad.toml").write_text('[combat]\nround = "x = 1\\nwhile x: stop()"\n')
    with pytest.raises(balance.BadInput, match=message):
        imported(UNITS, rule)


def test_importing_again_keeps_the_rule_unless_another_is_given(workspace):
    imported(UNITS)
    rules = workspace / "rules/mine/rules.toml"
    workspace.replace(rules, "max(1,", "max(2,")
    longer = UNITS.replace("Accuracy", "Accuracy,Tags").replace("%\n", '%,"a, b"\n')
    game = imported(longer.replace("Orc,12", "Orc,13"), None, force=True).game
    assert (game["orc.hits"], game["orc.tags"]) == (13, ("a", "b"))
    assert "max(2," in game["combat.round"]
    assert game.design.source("combat.round").provenance == "stated"
    game = imported(UNITS, "damage-minus-armour", force=True).game
    assert "max(1," in game["combat.round"]
    assert game.design.source("combat.round").provenance == "assumed"
    assert "max(2," in rules.with_name("rules.toml.1.bak").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", starters())
def test_a_starter_says_what_it_needs_and_plays_on_its_own_roster(cli, name):
    assert cli("import", "--rule", name, "--as", "trial").exit_code == 0
    game, text = balance.load("trial"), starters()[name].read_text(encoding="utf-8")
    columns = text.partition("# Columns:")[2].partition("# Try it:")[0]
    assert [stat for stat in balance.load("trial").design.schema.own if stat not in columns] in (
        [],
        ["edge", "point"],
        ["foot", "wheels", "tracks"],
    )
    for when in game.design.tables("conditions"):
        assert game.fight(*game.units[:2], when=when, turns=1).method == "exact"
