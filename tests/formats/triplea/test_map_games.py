"""An imported map as a game: its files, its commands and a second import."""

import json
import os
import tomllib
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pytest
from triplea_map import game_xml, imported, line_of, production, terrain, trigger

import balance
from balance import BadInput

ARMY = {
    "infantry": "attack=1 defense=2 artillerySupportable=true",
    "Field Gun": "attack=2 defense=2 artillery=true",
    "armour": "attack=3 defense=3",
    "factory": "isFactory=true",
    "works": "isFactory=true consumesUnits=1*factory",
}
SALES = {"infantry": 3, "armour": 6, "factory": 12, "works": 20}
PRICES = production(
    Red=[("7 PUs", "2 Field Gun"), *((f"{cost} PUs", f"1 {unit}") for unit, cost in SALES.items())],
    Blue=[("2 PUs", "1 infantry")],
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("map.xml").write_text(game_xml(ARMY, prices=PRICES), encoding="utf-8")
    return tmp_path


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_the_command_makes_a_game_that_rests_on_the_map(cli):
    told = json.loads(cli("import", "map.xml", "--as", "war", "--json").stdout)
    assert (told["units"], told["player"], told["assumed"]) == (5, "Red", [])
    assert "the first player who can buy units" in told["warnings"][0]
    game = balance.load("war")
    design = game.design
    assert [design.system.price(design, u) for u in ("works", "field_gun")] == [32, Fraction(7, 2)]
    assert (game.title, design.basis(design.values).assumed) == ("Test map", ())
    line = line_of(Path("map.xml").read_text(encoding="utf-8"), 'name="attack" value="3"')
    assert design.source("armour.attack").reference == f"map.xml, line {line}"
    assert design.source("armour.attackRolls").provenance == "derived"
    assert game.variant(game.showcase).design["combat.lowLuck"] is True
    assert [one.index for one in game.power().units][:2] == [471, 404]
    assert 'balance.load(\\"war\\")' in Path("notebooks/war/01-odds.ipynb").read_text("utf-8")
    with pytest.raises(BadInput, match=r'Did you mean "combat\.lowLuck"'):
        game.edit({"combat.lowluk": True})


def test_starter_claims_are_even_battles_between_fighting_units():
    game = balance.import_game("map.xml", "war").game
    fights = tomllib.loads(Path("data/war/claims.toml").read_text(encoding="utf-8"))["fight"]
    assert [(one["attackers"], one["defenders"]) for one in fights.values()] == [
        ("6 field_gun", "7 infantry"),
        ("6 infantry", "3 armour"),
    ]
    assert game.check().counts["holds"] == 4


def test_the_showcase_of_a_low_luck_map_is_dice():
    game = imported({"man": "attack=1"}, properties={"Low Luck": "true"}).game
    assert game.variant(game.showcase).design["combat.lowLuck"] is False


def test_names_are_typed_as_the_map_spells_them_and_results_repeat_omissions():
    units = {"marine": "attack=1 defense=1", "Marine": "attack=2", 'B."Tank"': "defense=3"}
    hill = terrain("Mt. Doom", "combatOffenseEffect=1*Marine")
    change = trigger("unitType=Marine unitProperty=4*tuv")
    game = imported(units, hill, change, terrains=["Mt. Doom"]).game
    odds = game.fight("Marine", 'B."Tank"', when="Mt. Doom")
    assert odds.win == Fraction(1, 3)
    assert odds.basis.unmodelled == ("Marine: a trigger can change its price",)
    assert game.fight("marine", "marine").basis.unmodelled == ()


def test_the_card_summarises_what_json_lists_in_full(cli):
    units = {f"unit{n}": f"oddity{n}=1" for n in range(60)}
    Path("odd.xml").write_text(game_xml(units), encoding="utf-8")
    card = cli("import", "odd.xml", "--as", "odd").stdout
    assert "Not modelled" in card
    assert len(card.splitlines()) < 20
    told = json.loads(cli("import", "odd.xml", "--as", "odd", "--force", "--json").stdout)
    assert told["unmodelled"][59] == "unit59: the import does not know its option oddity59"
    assert (
        "Not modelled for unit59: the import does not know its option oddity59." in told["warnings"]
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("map.xml", "Use --as NAME"),
        ("map.xml --save mine", "Use --as NAME"),
        ("map.xml --player Red", "Add --as NAME"),
        ("map.xml --as war --player Green", 'map.xml, --player: no player "Green"'),
        ("map.xml --as war --sheet One", "a map has no sheets"),
        ("map.xml --as war --system race", "a TripleA map is a stack game"),
        ("map.xml --as Another-World --force", "cannot be replaced"),
        ("map.xml --as grid-wargame --force", "cannot be replaced"),
        ("units.csv --as war --player Red", "only a TripleA map has players"),
        ("units.csv --as war --system stak", 'Did you mean "stack"'),
    ],
)
def test_a_refusal_writes_nothing(cli, words, message):
    Path("units.csv").write_text("name,cost,attack,defence\nman,3,1,2\n", encoding="utf-8")
    before, run = files(), cli("import", *words.split())
    assert (run.exit_code, message in " ".join(run.output.split())) == (2, True)
    assert files() == before


def test_a_second_import_takes_the_new_rules_and_keeps_what_was_written():
    imported(ARMY, terrain("Bog", "combatDefenseEffect=1*armour"), terrains=["Bog"])
    claims, rules = Path("data/map/claims.toml"), Path("rules/map/rules.toml")
    mine = 'format = 1\n[claim.tough]\nvalue = "armour.defense"\nat_least = 3\n'
    claims.write_text(mine, encoding="utf-8")
    smaller = {name: ARMY[name] for name in ("infantry", "armour")}
    design = imported(smaller, properties={"Low Luck": "true"}, force=True).design
    assert design["combat.lowLuck"] is True
    assert design.tables("terrains") == design.tables("supports") == ()
    assert (claims.read_text(encoding="utf-8"), list(Path().rglob("*.bak"))) == (mine, [])

    edited = rules.read_text(encoding="utf-8").replace("sides = 6", "sides = 8")
    edited += '\n# Mine.\n[domination]\nless = ["cost"]\n'
    rules.write_text(edited, encoding="utf-8")
    for _ in range(2):
        again = imported(smaller, force=True)
        assert (again.design["combat.sides"], again.design["combat.lowLuck"]) == (6, False)
        assert again.design["domination.less"] == ("cost",)
        assert "# Mine." in rules.read_text(encoding="utf-8")
    assert [old.read_text(encoding="utf-8") for old in Path().rglob("*.bak")] == [edited]


def test_the_widget_starts_a_game_from_a_map(game):
    panel = game.upload()
    panel.pasted.value = Path("map.xml").read_text(encoding="utf-8")
    panel.preview.click()
    assert "Preview as a new game" in panel.output.value
    panel.name.value, panel.player.value = "war", "Blue"
    panel.start.click()
    assert panel.result.design["infantry.cost"] == 2


def test_a_table_starts_a_stack_game(cli):
    table = "Unit,PUs,Attack,Defence,Cannot target\nFoot Man,3,1,2,\nJet,9,3,4,Foot Man\n"
    Path("units.csv").write_text(table, encoding="utf-8")
    assert cli("import", "units.csv", "--as", "war", "--system", "stack").exit_code == 0
    game = balance.load("war")
    assert game.design["jet.cannotTarget"] == ("foot_man",)
    assert game.fight("2 foot man", "foot man").win == Fraction(157, 232)
    assert game.variant(game.showcase).design["combat.lowLuck"] is True


def test_every_export_of_a_stack_game_reads_back_unchanged():
    guns = "isAA=true typeAA=Flak|88,B maxAAattacks=-1"
    units = {
        "none": "isMarine=-2",
        "a": guns,
        "b": f"{guns} targetsAA=",
        "c": f"{guns} targetsAA=none",
    }
    notes = ['it says "no", twice; | *or* [so] \\ <b>', "=1+1", "none"]
    game = imported(units | {"d": "consumesUnits=2*a isSub=true"}).game
    game = game.edit({"a.unmodelled": notes, "b.unmodelled": notes[2:], "c.seaAttack": 0})
    expected = [game.design.record(unit) for unit in game.design.units]
    assert [one["aaTargets"] for one in expected[1:4]] == [None, [], ["none"]]
    for suffix in ("csv", "xlsx", "md", "json"):
        file = game.export(f"out.{suffix}")
        assert game.import_table(file).changed == []
        anew = balance.import_game(file, f"from-{suffix}", system="stack").design
        assert [anew.record(unit) for unit in anew.units] == expected


MAPS = os.environ.get("BALANCE_TRIPLEA_MAPS")


@pytest.mark.skipif(not MAPS, reason="set BALANCE_TRIPLEA_MAPS to a folder of TripleA maps")
@pytest.mark.parametrize("file", sorted(Path(MAPS).resolve().glob("*.xml")) if MAPS else [None])
def test_a_real_map_imports_and_fights(file):
    result = balance.import_game(file, "real")
    game, design, root = result.game, result.design, ElementTree.parse(file).getroot()
    assert [design.name(unit) for unit in design.units] == [
        u.get("name") for u in root.iter("unit")
    ]
    for node in root.iterfind(".//*[@javaClass]"):
        options = {one.get("name"): one.get("value") for one in node}
        if node.get("javaClass").endswith(("UnitAttachment", "UnitAttatchment")) and not node.get(
            "foreach"
        ):
            unit = design.unit(node.get("attachTo") or node.get("attatchTo"))
            for stat in ("attack", "defense"):
                assert design[f"{unit}.{stat}"] == int(options.get(stat, 0))
    assert result.after.counts["holds"] == len(result.after.claims) > 0
    for unit in design.units:
        if design[f"{unit}.attack"] and "infrastructure" not in design[f"{unit}.flags"]:
            odds = game.fight(f"2 {unit}", unit)
            assert sum(odds.outcome.results.values()) == pytest.approx(1)
