"""Sheets as designers keep them import with no options, and every hint works when pasted."""

import json
import re
import shlex
import shutil
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest

import balance

SHEETS = Path(__file__).parent / "sheets"

# Each file's system, its number of units, and some of its values.
RIGHT = {
    "big-hp.csv": ("written", 2, {"bastion.hits": 1200}),
    "dice.csv": ("race", 2, {"spear.damage": "2d6", "knight.damage": "1d8+2"}),
    "domain-words.csv": ("race", 3, {"bird.domain": "air", "bird.class": "beast"}),
    "factions.csv": ("race", 2, {"archer_orcs.name": "Archer (Orcs)", "archer_orcs.def": 4}),
    "fenced.md": ("race", 2, {"lancer.atkLand": 3}),
    "half-move.csv": ("written", 2, {"spear.move": 1.5, "spear.range": "1-2"}),
    "halves.csv": ("written", 2, {"warden.defence": 1.5, "lancer.attack": 4.5}),
    "merged-cost.xlsx": ("written", 2, {"knight.cost_wood": 2, "knight.attack_air": 2}),
    "no-cost.csv": ("written", 2, {"lancer.attack": 3}),
    "no-defence.csv": ("written", 2, {"lancer.damage": 4}),
    "no-hits.csv": ("written", 2, {"lancer.hits": 1}),
    "one-strength.csv": ("written", 2, {"lancer.strength": 6, "lancer.hits": 4}),
    "percent.csv": ("race", 2, {"spear.accuracy": 0.75}),
    "plain-headers.csv": ("written", 2, {"lancer.cost": 5, "lancer.hits": 3, "lancer.armor": 1}),
    "ragged-notes.csv": ("race", 2, {"lancer.notes": ("fast", "charges")}),
    "roman-tier.csv": ("race", 2, {"knight.minIndustry": 2}),
    "side-column.csv": ("race", 3, {"slinger.range": "2-3"}),
    "subtotals.csv": ("race", 3, {"knight.worksCost": 250}),
    "two-tables.md": ("written", 2, {"lancer.cost": 5}),
    "unbuyable.csv": ("written", 4, {"wisp.cost": 0, "titan.cost": 0, "lancer.cost": 5}),
    "unit-type.json": ("race", 2, {"lancer.name": "Lancer", "lancer.unittype": "Horse"}),
    "worded-cost.csv": ("written", 2, {"warden.grain": 4, "warden.ore": 2, "lancer.coins": 7}),
}


def imported(file, **options):
    return balance.import_game(shutil.copy(SHEETS / file, "."), "mine", **options)


def commands(text):
    return [shlex.split(line)[1:] for line in re.findall(r"balance import .*", text)]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("file", RIGHT)
def test_a_sheet_imports_fights_and_takes_a_change_back(file):
    system, count, values = RIGHT[file]
    game = imported(file).game
    assert (game.design.schema.system_name, len(game.units)) == (system, count)
    assert {path: game[path] for path in values} == values
    odds = game.fight(*game.units[:2])
    assert any(path.startswith("combat.") for path in odds.assumes)
    if not file.endswith(".json"):
        stat = next(s for s in ("def", "defence", "hits") if s in game.design.stats)
        edited = game.edit({f"{game.units[1]}.{stat}": 7})
        copy = edited.export(f"new-{file}", onto=file)
        assert balance.import_game(copy, "again").game.content_hash() == edited.content_hash()


def test_an_assumed_rule_gives_the_odds_that_it_says():
    # One hit each, so the first round decides: attack 3 against defence 2.
    odds = imported("no-hits.csv").game.fight("lancer", "warden")
    assert odds.win == Fraction(3, 5)
    assert {"lancer.hits", "combat.round"} <= set(odds.assumes)


@pytest.mark.parametrize(
    ("file", "words"),
    [
        ("factions.csv", 'Told apart units of one name by "Faction"'),
        ("subtotals.csv", 'left out "Cavalry subtotal", which is not a unit'),
        ("unbuyable.csv", '"quest" is no price'),
        ("worded-cost.csv", "price is assumed to be grain + ore + coins"),
    ],
)
def test_what_was_settled_is_told(file, words):
    assert words in " ".join(imported(file).warnings)


def test_resources_add_up_to_a_price_that_can_be_weighed_and_written_back():
    game = imported("worded-cost.csv").game
    assert [game.design.system.price(game.design, unit) for unit in game.units] == [6, 7]
    assert game.design.source("price.formula").provenance == "assumed"
    weighed = game.edit({"price.formula": "grain + 3 * ore + coins / 2"}).design
    assert [weighed.system.price(weighed, unit) for unit in game.units] == [10, Fraction(7, 2)]
    assert "price.formula" in game.metagame().basis.assumed
    copy = game.edit({"warden.ore": 5}).export("new.csv", onto="worded-cost.csv")
    assert '"4 grain, 5 ore"' in copy.read_text()


def test_one_column_may_fill_several_fields(cli):
    shutil.copy(SHEETS / "one-strength.csv", "u.csv")
    both = ("--column", "Strength=attack", "--column", "strength=def")
    assert cli("import", "u.csv", "--as", "mine", *both).exit_code == 0
    game = balance.load("mine")
    assert (game["lancer.atkLand"], game["lancer.def"], game["lancer.hits"]) == (6, 6, 4)


def test_strengths_over_the_die_are_warned_of_until_it_is_set():
    result = imported("over-the-die.csv", system="stack")
    assert "combat.sides" in result.warnings[-1]
    assert "combat.sides" in repr(result.game.fight("colossus", "warden"))
    assert "always hits" not in repr(
        result.game.edit({"combat.sides": 40}).fight("warden", "warden")
    )


def test_land_sea_and_air_are_the_domain_under_any_header():
    game = imported("type-column.csv", system="stack").game
    assert [game[f"{unit}.domain"] for unit in game.units] == ["land", "sea", "air"]


def test_hidden_rows_are_read_and_named():
    book = openpyxl.Workbook()
    for row in (["Name", "HP", "Attack"], ["Warden", 3, 1], ["Draft", 4, 2]):
        book.active.append(row)
    book.active.row_dimensions[3].hidden = True
    book.save("u.xlsx")
    result = balance.import_game("u.xlsx", "mine")
    assert result.game.units == ("warden", "draft")
    assert "hidden rows too: 3 (Draft)" in result.warnings[0]


RACE = "Name,Cost,HP,Attack,Defence"


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (f"{RACE},Move\nA,1,1,1,1,fast\nB,1,1,1,1,2", {"a.stat_move": "fast", "a.def": 1}),
        (f"{RACE},Domain\nA,1,1,1,1,Void", {"a.stat_domain": "Void", "a.domain": "land"}),
        (f"{RACE},Notes,Notes\nA,1,1,1,1,x y,z", {"a.notes": "x y", "a.notes_2": "z"}),
        (f"{RACE}\nA,7 coins,1,1,1\nB,1 coin,1,1,1", {"a.worksCost": 7, "b.worksCost": 1}),
        (f"{RACE}\nA,0,1,1,1", {"a.cost": 0}),
        (f"{RACE}\nA,1,9,1,1\nB,2,1,2,2\nMax,9,3,1,1", {"max.worksCost": 9}),
        (f"{RACE}\nElves\nA,1,1,1,1\nOrcs\nA,2,1,1,1", {"a_orcs.worksCost": 2}),
        ("Name,HP,Damage,Armour\nA,700/800,5,1\nB,2.5,n/a,1", {"a.hits": 700, "b.hits": 3}),
        ("Name,HP,Move\nA,2d8+2,1\nB,0,1\nC,d6-1,1", {"a.hits": 11, "b.hits": 1, "c.hits": 2}),
        ("Name,Health,Move\nA,High,1\nB,Low,1", {"a.health": "High", "a.hits": 1}),
        ("Name,Base HP,Gold,Wood\nA,5,1,2", {"a.hits": 5, "price.formula": "gold + wood"}),
        ("Name,HP,Cost\nA,5,High\nB,5,Low", {"a.stat_cost": "High"}),
        ("Name,Pike,Cart\nAttack,1,2\nDefence,3,4", {"cart.defence": 4}),
        ("Pike,1,2\nCart,3,4", {"pike.column_b": 1, "cart.column_c": 4}),
        ("Meine Truppen\nTruppe;Mut;Kraft\nPike;1,5;2", {"pike.mut": 1.5}),
        ("Army,Model,W,T\nRed,Pike,2,3\nRed,Cart,1,4", {"pike.hits": 2, "cart.army": "Red"}),
        (
            "# War\n|Name|HP|Notes|\n|-|-|-|\n|A|2|x y|\n# Map\n|Name|Move|Notes|\n|-|-|-|"
            "\n|A|3|z|",
            {"a.hits": 2, "a.move": 3, "a.notes": "x y"},
        ),
        ("name,hp,atk\nstring,int,int\nPike,2,3", {"pike.atk": 3}),
        ('{"Pike": {"hp": 2, // few\n"atk": 3,},}', {"pike.hits": 2, "pike.atk": 3}),
        ('{"v": 2,\n"troops": [{"name": "Pike", "hp": 2, "cost": {"ore": 3}}]}', {"pike.cost": 3}),
    ],
)
def test_other_ways_of_keeping_a_sheet(text, values):
    game = balance.import_game(f"{text}\n", "mine").game
    assert {path: game[path] for path in values} == values


def test_summary_rows_are_left_out_and_named():
    rows = (
        "A,1,9,1,1\nB,3,1,2,2\nTotal troops,4,10,3,3\nMin,1,1,1,1\nMax,3,9,2,2\nMedian,2,5,1.5,1.5"
    )
    result = balance.import_game(f"{RACE}\n{rows}\n", "mine")
    assert (result.game.units, len(result.warnings)) == (("a", "b"), 4)


def test_a_guess_at_a_cell_is_marked():
    game = balance.import_game("Name,HP,Damage\nA,70/80,5\nB,20,4\n", "mine").game
    assert [game.design.source(f"{u}.hits").provenance for u in "ab"] == ["assumed", "stated"]


def test_a_table_that_no_rule_fits_says_which_stats_a_rule_needs(cli):
    assert "No starter rule fits" in repr(balance.import_game("Name,Grit\nA,1\nB,2\n", "mine"))
    assert cli("rules", "--game", "mine").exit_code == 0
    assert cli("export", "units.xlsx", "--game", "mine").exit_code == 0
    for words in (("odds", "a", "b"), ("matchups",)):
        result = cli(*words, "--game", "mine")
        assert result.exit_code == 1
        assert "damage-minus-armour needs attack, armour" in result.stderr


def test_without_a_price_only_the_questions_about_value_have_no_answer(cli):
    game = imported("no-cost.csv").game
    stronger = game.edit({"lancer.attack": 9})
    assert "Matchups moved" in repr(game.diff(stronger))
    assert stronger.retune(alternatives=0).game.check().passed
    assert cli("matchups", "--game", "mine").exit_code == 0
    for words in (("metagame",), ("counters",), ("buys", "2 warden")):
        result = cli(*words, "--game", "mine")
        assert (result.exit_code, "units have no cost" in result.stderr) == (1, True)


def test_columns_that_are_all_named_as_the_cost_are_summed():
    costs = {"Lumen": "cost", "Therm": "cost"}
    game = balance.import_game("Name,HP,Lumen,Therm\nA,1,5,2\n", "mine", columns=costs).game
    assert game.design.system.price(game.design, "a") == 7


@pytest.mark.parametrize(
    ("text", "starters"),
    [
        (f"{RACE}\nA,1,3,1,1\nB,2,3,2,0", ["attack-against-defence", "damage-minus-armour"]),
        ("Name,HP,Dmg,Def,Acc\nA,9,1d4,1.5,85\nB,9,2,0,60", ["damage-minus-armour"]),
        (
            "Name,Life,Damage,Reload\nA,90,7.5,1.5\nB,90,0,\nC,60,9,2",
            ["real-time", "damage-minus-armour"],
        ),
        (
            "Name,HP,Damage,Strikes,Hit on flat,Type\nA,5,2,2,60%,Foot\nB,4,3,1,40%,Horse",
            ["strikes", "damage-minus-armour"],
        ),
        (
            "Name,A,WS,S,D,T,Sv,W\nA,1,3+,4,1,4,3+,2\nB,d3,4+,3,1,3,5+,1",
            ["hit-wound-save", "strength-gap"],
        ),
        ("Name,HP,Armour,Foot,Tracks\nA,9,foot,50,20\nB,9,tracks,70,50", ["damage-chart"]),
    ],
)
def test_the_command_for_each_starter_that_fits_works_when_pasted(cli, text, starters):
    Path("my units.csv").write_text(text)
    printed = cli("import", "my units.csv", "--as", "mine").stdout
    assert [words[words.index("--rule") + 1] for words in commands(printed)] == starters
    for words in commands(printed):
        assert cli(*words).exit_code == 0
        odds = json.loads(cli("odds", "a", "b", "--game", words[3], "--json").stdout)
        assert odds["win"] + odds["loss"] + odds["both_destroyed"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ((SHEETS / "column-groups.csv").read_text(), ()),
        (f"{RACE},Hits\nA,1,1,1,1,2", ()),
        (f"{RACE},Attack\nA,1,1,1,1,2", ()),
        (f"{RACE},Atk $\nA,1,1,1,1,2", ()),
        ("Kind,Troop,Cost,Atk,Def,HP\nFoot,A,1,1,1,1", ()),
        ("Name,Cost,Strength,Def,HP\nA,1,1,1,1", ("--system", "race")),
        ("Name,Cost,Attack,Def\nA,1,1.5,1", ("--system", "stack")),
        ("Name,HP,Damage,Cooldwn\nA,1,1,1", ("--rule", "real-time")),
    ],
)
def test_the_command_in_a_refusal_works_when_pasted(cli, text, options):
    Path("u.csv").write_text(text)
    refusal = cli("import", "u.csv", "--as", "mine", *options)
    assert refusal.exit_code == 2
    (words,) = commands(refusal.stderr)
    assert cli(*words).exit_code == 0


def test_groups_of_columns_are_named_and_the_other_is_kept():
    with pytest.raises(balance.BadInput, match='"Base" and "Upgraded"') as error:
        imported("column-groups.csv")
    game = imported("column-groups.csv", columns=error.value.faults[0].about["columns"]).game
    assert (game["knight.hits"], game["knight.upgraded_hp"]) == (14, 16)


def test_importing_again_chooses_anew_only_while_the_rule_is_ours():
    balance.import_game(f"{RACE}\nA,1,3,1,1\n", "mine")
    halves = f"{RACE}\nA,1,3,1.5,1\n"
    assert balance.import_game(halves, "mine", force=True).game["a.attack"] == 1.5
    rules = Path("rules/mine/rules.toml")
    rules.write_text(rules.read_text().replace("hp -= 1", "hp -= 2"))
    game = balance.import_game(halves.replace("1.5", "2"), "mine", force=True).game
    assert (game["a.attack"], "hp -= 2" in game["combat.round"]) == (2, True)

    balance.import_game(f"{RACE}\nA,1,3,1,1\n", "race")
    rules = Path("rules/race/rules.toml")
    rules.write_text(rules.read_text().replace("low = 50", "low = 10"))
    with pytest.raises(balance.BadInput, match="not a whole number"):
        balance.import_game(halves, "race", force=True)
