"""A new import over an imported game keeps what was written by hand."""

import tomllib
from pathlib import Path

import pytest

import balance
from balance.store import toml_text

CIV = """Name,Cost,Attack,Defense,HP,Firepower,Speed
Horse,20,2,1,10,1,3
Pike,20,1,3,10,2,1
Cart,30,0,0,20,2,1
"""
PLAIN = "Name,Cost,Attack,Defense,HP\nHorse,25,2,1,10\nPike,20,1,3,10\n"
RULES, ROSTER = Path("rules/civ/rules.toml"), Path("data/civ/roster.json")
SOURCES, CLAIMS = Path("data/civ/sources.toml"), Path("data/civ/claims.toml")


@pytest.fixture(params=["with a record", "as the first release left it"])
def civ(workspace, request):
    Path("civ.csv").write_text(CIV)
    balance.import_game("civ.csv", "civ")
    if request.param != "with a record":
        Path("data/civ/imported.json").unlink()
    return workspace


def again(table):
    Path("civ.csv").write_text(table)
    return balance.import_game("civ.csv", "civ", force=True)


def append(file, text):
    file.write_text(file.read_text() + text)


def test_stats_and_comments_in_the_rules_stay(civ):
    civ.replace(RULES, 'says = "firepower"', 'says = "punch"  # my word')
    append(RULES, '\n[stats.morale]\nsays = "nerve"\n\n# The end.\n')
    civ.replace(ROSTER, '"name": "Pike"', '"name": "Pike", "morale": 7')
    for _ in range(2):
        game = again(CIV.replace("Speed", "Speed,Range").replace(",3\n", ",3.5,4\n")).game
        assert (game["stats.firepower.says"], game["stats.morale.says"]) == ("punch", "nerve")
        assert (game["pike.morale"], game["horse.speed"], game["horse.range"]) == (7, 3.5, 4)
        assert game.design.source("pike.morale").provenance == "assumed"
        assert [RULES.read_text().count(text) for text in ("# my word", "# The end.")] == [1, 1]
    assert not list(Path().rglob("*.bak"))


def test_entries_and_comments_in_the_sources_stay(civ):
    civ.replace(SOURCES, 'cart."*" = { stated', 'cart."*" = { assumed')
    append(SOURCES, '# Ask Tuesday.\npike.hits = { assumed = "a guess", most = 12 }  # or 12\n')
    append(SOURCES, '[combat]\ndamage = { stated = "my notes" }\n# Done.\n')
    header, *rows = CIV.splitlines()
    for _ in range(2):
        source = again("\n".join([header, *reversed(rows), ""])).game.design.source
        assert (source("pike.hits").provenance, source("pike.hits").most) == ("assumed", 12)
        assert source("cart.hits").provenance == "assumed"
        assert source("combat.damage").reference == "my notes"
        assert source("horse.hits").reference == "civ.csv, row 4"
        text = SOURCES.read_text()
        assert "# Ask Tuesday.\npike.hits" in text
        assert [text.count(one) for one in ("# or 12", "# Done.", "# Where each")] == [1, 1, 1]


def test_a_formula_that_lost_its_column_costs_neither_rules_nor_claims(civ):
    civ.replace(RULES, 'damage = "1"', 'damage = "firepower"')
    mine = '[claim.cart]\nvalue = "cart.hits"\nabove = 1\n'
    CLAIMS.write_text(mine := mine + '[claim.pike]\nvalue = "pike.firepower"\nequals = 2\n')
    for _ in range(2):
        result = again(PLAIN)
        game, warnings = result.game, " ".join(result.warnings)
        assert (CLAIMS.read_text(), game["combat.damage"]) == (mine, "firepower")
        assert game["horse.worksCost"] == 25
        assert "no column for firepower" in warnings
        assert "cannot be checked on the new units: cart." in warnings
        assert game.check()["pike"].assumes == ("pike.firepower",)
    assert again(CIV).game.check().counts["holds"] == 2
    assert balance.load("civ").design.source("pike.firepower").provenance == "stated"


def test_an_unused_column_goes_and_a_number_typed_into_the_roster_is_kept_aside(workspace):
    balance.import_game(CIV, "civ")
    append(RULES, "# The end.\n")
    workspace.replace(ROSTER, '"hits": 20', '"hits": 21')
    edited = ROSTER.read_text()
    assert "speed" not in again(PLAIN).game.design.schema.fields
    assert "# The end." in RULES.read_text()
    assert [file.read_text() for file in Path().rglob("*.bak")] == [edited]


def test_a_new_rule_does_not_inherit_the_old_ones_source(workspace):
    balance.import_game(None, "civ", rule="strikes")
    workspace.replace(SOURCES, 'combat."*" = { assumed', 'combat."*" = { stated')
    assert balance.load("civ").design.source("combat.round").provenance == "stated"
    game = balance.import_game(None, "civ", rule="strength-gap", force=True).game
    assert game.design.source("combat.round").provenance == "assumed"
    assert Path(f"{SOURCES}.1.bak").exists()


@pytest.mark.parametrize(
    "text", ['if a == "b":\n  stop\n', 'x\n"""', 'a\\\n"', '\n""""""', "a\r\nb", "\x7f\x1b", "é\n"]
)
def test_any_text_is_written_as_toml_that_reads_back(text):
    tables = {text: {"script": text, "list": [text], "inner": {"a.b": 1.5}}}
    assert tomllib.loads(toml_text.document(tables)) == tables


def test_a_script_is_written_as_it_reads():
    assert toml_text.value('if a == "b":\n  stop\n') == '"""\nif a == "b":\n  stop\n"""'
