"""A game's changes, written onto a copy of the designer's own table."""

import json
import zipfile
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

import balance
from balance.formats.table.spelling import Respelling, respelt

CSV = """My units,,,,,

Name, Cost,Attack,Def,HP,Speed,Notes
Éclaireur, "1,200",2,1,10 ,1.50,"fast, and
""cheap"" too"
Pike,20,1,3,10
Cart,30,0,0,20,1,slow
"""
EDITS = {"éclaireur.worksCost": 1350, "éclaireur.hits": 9, "éclaireur.speed": 2, "pike.speed": 0.5}
EDITED = CSV.replace('"1,200",2,1,10 ,1.50', '"1,350",2,1,9 ,2.00').replace("3,10\n", "3,10,0.5\n")


def start(file, content, **options):
    Path(file).write_bytes(content if isinstance(content, bytes) else content.encode())
    return balance.import_game(file, "mine", **options).game


def onto(cli, file, *edits, options=("--game", "mine")):
    words = [word for edit in edits for word in ("--set", edit)]
    new = f"new{Path(file).suffix}"
    done = cli("export", new, "--onto", file, *options, *words, "--json")
    return done.exit_code, json.loads(done.stdout)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode(),
        lambda text: text.rstrip("\n").replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("cp1252") + b"\x1a",
        lambda text: ("\ufeff" + text).encode("utf-16-be"),
        lambda text: ("sep=,\n" + text).encode("utf-16"),
    ],
)
def test_a_csv_differs_in_no_other_byte_and_imports_as_the_edited_game(workspace, saved):
    edited = start("units.csv", saved(CSV)).edit(EDITS)
    assert edited.export("new.csv", onto="units.csv").read_bytes() == saved(EDITED)
    assert balance.import_game("new.csv", "again").game.content_hash() == edited.content_hash()
    assert Path("units.csv").read_bytes() == saved(CSV)


@pytest.mark.parametrize(
    ("cell", "old", "new", "mark", "expected"),
    [
        ("1.200", 1200, 12000, ",", "12.000"),
        ("1 200,5", 1200.5, 999, ",", "999,0"),
        ("6", 6, 6.25, ",", "6,25"),
        (" 7 coins ", 7, 10, ".", " 10 coins "),
        ("12.5 %", 0.125, 0.07, ".", "7.0 %"),
        ("~~7~~ **7**[^7]", 7, 8, ".", "~~7~~ **8**[^7]"),
        ("+1", 1, -2, ".", "-2"),
        (" — ", 0, 3, ".", " 3 "),
        ("*2d6*", "2d6", "2d6+1", ".", "*2d6+1*"),
    ],
)
def test_a_value_is_spelt_like_the_one_before(cell, old, new, mark, expected):
    assert respelt(cell, [Respelling("stat", old, new)], mark) == expected


def test_a_turned_table_is_read_with_the_imports_own_options(workspace):
    text = "Name\tPike\tCart\nCost\t20\t30\nAtk\t1\t2\nDef\t3\t1\nGrit\t10\t20\n"
    game = start("units.tsv", text, columns={"Grit": "hits"})
    new = game.edit({"cart.hits": 25}).export("new.tsv", onto="units.tsv")
    assert new.read_text() == text.replace("10\t20", "10\t25")


def test_a_document_keeps_its_prose_and_markup(workspace):
    text = (
        "# Units\r\n\r\nA pike has 10 hits.\r\n\r\n> | Name | Cost | Atk | Def | HP |\r\n"
        "> |---|--:|---|---|---|\r\n> | Pi\\|ke | 20 | 1 | 3 | **10** |\r\n"
        "> | Cart | 30 | 1 | 1 | 10\r\n"
        "\r\nName | Speed\r\n--- | ---\r\nCart | 2\r\n"
    ).replace("Speed", "Move")
    game = start("design.md", text)
    stat = game.design.path("cart.move")
    new = game.edit({"pi_ke.hits": 12, "cart.hits": 8, stat: 3}).export("new.md", onto="design.md")
    expected = text.replace("**10**", "**12**").replace("1 | 10", "1 | 8").replace("t | 2", "t | 3")
    assert new.read_bytes() == expected.encode()


def test_a_conflict_is_named_and_nothing_is_written(workspace, cli):
    start("units.csv", CSV)
    Path("units.csv").write_text(CSV.replace("Pike,20", "Pike,25"), encoding="utf-8")
    status, answer = onto(cli, "units.csv", "pike.worksCost=22", "cart.hits=21")
    assert (status, Path("new.csv").exists()) == (2, False)
    assert "row 5, column B: a conflict: pike.worksCost was 20, and is now 25" in answer["error"]

    status, answer = onto(cli, "units.csv", "cart.hits=21")
    assert (status, answer["changed"]) == (0, ["cart.hits"])
    assert "pike.worksCost" in answer["warnings"][0]
    assert "Pike,25" in Path("new.csv").read_text(encoding="utf-8")


def test_what_has_no_cell_is_listed(workspace, cli):
    text = "Name,Cost,Attack,Def,HP,Domain\nPike,20,1,3,10,land\nShip,30,2,2,9,sea\n"
    game = start("units.csv", text)
    edits = ("combat.low=10", "pike.flak=1", "ship.atkSea=3", "pike.name=Spear", "pike.def=4")
    _, answer = onto(cli, "units.csv", *edits)
    assert answer["changed"] == ["pike.def"]
    assert {one["path"] for one in answer["unwritten"]} == {e.split("=")[0] for e in edits[:4]}
    assert Path("new.csv").read_text() == text.replace("1,3,10", "1,4,10")
    with pytest.warns(UserWarning, match="combat.low was not written: it is a rule"):
        game.edit({"combat.low": 10}).export("rule.csv", onto="units.csv")


def test_one_attack_column_takes_the_only_attack_that_fights_use(workspace, cli):
    start("units.csv", CSV)
    assert onto(cli, "units.csv", "pike.atkLand=4")[1]["changed"] == ["pike.atkLand"]
    assert "Pike,20,4,3" in Path("new.csv").read_text(encoding="utf-8")


def test_a_number_typed_into_the_roster_is_a_change(workspace, cli):
    start("units.csv", CSV)
    workspace.replace(Path("data/mine/roster.json"), '"hits": 20', '"hits": 21')
    assert onto(cli, "units.csv")[1]["changed"] == ["cart.hits"]


def test_a_table_that_was_laid_over_a_game(workspace, cli):
    Path("real.csv").write_text("Unit,HP,Def\nInfantry,7,\nArmour,11,6\n")
    assert cli("import", "real.csv", "--save", "real").exit_code == 0
    edits, options = ("infantry.hits=8", "infantry.def=4"), ("--variant", "real")
    assert onto(cli, "real.csv", *edits, options=options)[0] == 0
    assert Path("new.csv").read_text() == "Unit,HP,Def\nInfantry,8,4\nArmour,11,6\n"
    Path("new.csv").unlink()
    Path("real.csv").write_text("Unit,HP,Def\nInfantry,9,\nArmour,11,6\n")
    assert "conflict" in onto(cli, "real.csv", *edits, options=options)[1]["error"]


def test_a_workbook_keeps_all_but_the_changed_cells(workspace, cli):
    with xlsxwriter.Workbook("units.xlsx") as book:
        notes, sheet = book.add_worksheet("Notes"), book.add_worksheet("Units")
        bold = book.add_format({"bold": True})
        sheet.write_row("B2", ["Name", "Cost", "Attack", "Def", "Speed", "HP"])
        sheet.write_row("B3", ["Pike", 20, 1, None, None, "10"], bold)
        sheet.write_row("B4", ["Cart", None, 2, None, 3, 20])
        sheet.write_row("B5", ["Bow", 9, 2, 1, None, 5])
        sheet.write_formula("C4", "=C3*2", None, 40)
        sheet.merge_range("E3:E4", 3, bold)
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Units!$C$3:$C$4"})
        notes.insert_chart("A1", chart)
    balance.import_game("units.xlsx", "mine")
    edits = ("pike.worksCost=25", "pike.hits=11", "bow.speed=2", "cart.worksCost=41", "cart.def=4")
    _, answer = onto(cli, "units.xlsx", *edits)
    assert set(answer["changed"]) == {"pike.worksCost", "pike.hits", "bow.speed"}
    why = {one["path"]: one["why"] for one in answer["unwritten"]}
    assert "formula" in why["cart.worksCost"]
    assert "pike.def" in why["cart.def"]

    sheet = openpyxl.load_workbook("new.xlsx")["Units"]
    assert [sheet[cell].value for cell in ("C3", "G3", "F5", "C4", "E3")] == [
        25,
        "11",
        2,
        "=C3*2",
        3,
    ]
    assert sheet["C3"].font.bold
    with zipfile.ZipFile("units.xlsx") as old, zipfile.ZipFile("new.xlsx") as new:
        differ = [name for name in old.namelist() if old.read(name) != new.read(name)]
    assert differ == ["xl/worksheets/sheet2.xml"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("units.csv", "--game", "mine"), "already exists"),
        (("new.xlsx", "--game", "mine"), "End it with .csv"),
        (("new.csv", "--game", "grid-wargame"), "--game"),
    ],
)
def test_refusals(workspace, cli, words, message):
    start("units.csv", "Name,Cost,Atk,Def,HP\nPike,20,1,3,10\n")
    done = cli("export", *words, "--onto", "units.csv")
    assert (done.exit_code, message in done.stderr) == (2, True)
