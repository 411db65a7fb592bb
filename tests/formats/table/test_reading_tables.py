"""Tables as people really save them give the same game as a clean one, or every fault at once."""

import codecs
import json
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import balance
from balance.formats.source import Upload
from balance.formats.table import grid, workbook
from balance.store import text as text_files

HEAD = ["Name", "Cost", "Attack", "Defence", "Hits"]
ROWS = [["Spear", 1200, 1, 2, 10], ["Éclaireur", 30, 2, 0, 6], ["Cart", 40, 0, 1, 4]]
CLEAN = "Name,Cost,Attack,Defence,Hits\nSpear,1200,1,2,10\nÉclaireur,30,2,0,6\nCart,40,0,1,4\n"
MARKDOWN = """# Design

| Upgrade | Cost |
|---|---|
| Forge | 90 |

```
| Name | Hits |
|---|---|
| Spear | 99 |
```

| **Unit** | Cost | Atk | Def | HP |
|:--|--:|--:|--:|--:|
| **Spear** | 1,200 | `1` | ~~3~~ 2 | 10<!-- claim: x --> |
| [Éclaireur](#e) | 30 | *2* | – | 6 |

Name | Works | Attack | Defense | Hit Points
---|---|---|---|---
Cart | 40 | — | 1 | 4
"""
TABLE = "|Name|Cost|Atk|Def|HP|\n|-|-|-|-|-|\n|{}|1|1|1|1|\n"
FORMS = {
    "byte-order mark": codecs.BOM_UTF8 + CLEAN.encode(),
    "utf-16 tabs": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "windows-1252": CLEAN.replace("\n", "\r").encode("cp1252"),
    "semicolons": CLEAN.replace(",", ";").replace("1200", "1.200").replace(";6", ";6,0"),
    "semicolons, comma thousands": CLEAN.replace(",", ";").replace("1200", "1,200"),
    "subtotals": CLEAN + "Subtotal,1,1,1,1\nGrand Total,1,1,1,1\n",
    "footnotes": MARKDOWN.replace("| 6 |", "| 6[^1] |").replace("| 30 |", "| 30<sup>2</sup> |"),
    "a row of units": CLEAN.replace("\nSpear", "\n,$,-,-,-\nSpear"),
    "sep line": "sep=|\n" + CLEAN.replace(",", "|"),
    "title and gaps": "My units, draft 3\n\n,,,\n"
    + CLEAN.replace("\n", ",\n\n")
    + "Total,1270,3,3,20\n",
    "spaces and case": CLEAN.replace(",", " ,\u00a0").replace("Defence", "DEFENSE"),
    "separate accent": CLEAN.replace("É", "E\u0301"),
    "numbers": CLEAN.replace("1200", '"1,200"').replace(",6", ",6.0").replace(",0,", ",-,"),
    "exponent": CLEAN.replace("1200", "1.20E+03"),
    "spaced thousands": CLEAN.replace("1200", "1\u202f200"),
    "spellings": CLEAN.replace(
        "Name,Cost,Attack,Defence,Hits", "unit,Cost (gold),ATK,Def.,Hit Points"
    ),
    "unnamed names": CLEAN.replace("Name", ""),
    "row numbers": "".join(f"{n or 'ID'},{line}\n" for n, line in enumerate(CLEAN.splitlines())),
    "header again": CLEAN.replace("Cart", ",".join(HEAD) + "\nCart"),
    "across the top": "Roster\n"
    + "".join(",".join(map(str, r)) + "\n" for r in zip(HEAD, *ROWS, strict=True)),
    "across, no corner": "".join(
        ",".join(map(str, r)) + "\n" for r in zip(["", *HEAD[1:]], *ROWS, strict=True)
    ),
    "markdown": MARKDOWN,
    "markdown, short rule": MARKDOWN.replace("|--:|--:|--:|--:|", "|--:|"),
    "json": json.dumps({"units": [dict(zip(HEAD, row, strict=True)) for row in ROWS]}),
}


def table_of(game):
    stats = ("name", "worksCost", "atkSea", "def", "hits")
    return [[game[f"{unit}.{stat}"] for stat in stats] for unit in game.units]


def refusal(source, **options):
    with pytest.raises(balance.BadInput) as error:
        balance.import_game(source, "mine", **options)
    return str(error.value).splitlines()


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_game(workspace, form):
    content = FORMS[form]
    (workspace / "units.txt").write_bytes(content.encode() if isinstance(content, str) else content)
    game = balance.import_game("units.txt", "mine").game
    assert table_of(game) == ROWS
    assert game.units == ("spear", "éclaireur", "cart")


@pytest.mark.parametrize("index", [None, "Name"])
def test_a_dataframe(workspace, index):
    frame = pd.DataFrame(ROWS, columns=HEAD).astype({"Hits": float})
    assert (
        table_of(balance.import_game(frame.set_index(index) if index else frame, "m").game) == ROWS
    )


def book(workspace, **sheets):
    made = openpyxl.Workbook()
    made.active.append(["Notes on this workbook"])
    for title, rows in sheets.items():
        sheet = made.create_sheet(title.replace("_", " "))
        for row in rows:
            sheet.append(row)
    made.save(workspace / "units.xlsx")
    return workspace / "units.xlsx"


def test_a_workbook_gives_every_sheet_of_units_or_the_chosen_one(workspace):
    file = book(workspace, Tier_1=[["Draft"], [], HEAD, *ROWS[:2]], Tier_2=[HEAD, ROWS[2]])
    game = balance.import_game(file, "all").game
    assert (table_of(game), game["cart.minIndustry"]) == (ROWS, 2)
    assert game.design.source("spear.hits").reference == 'units.xlsx, sheet "Tier 1", row 4'
    assert table_of(balance.import_game(file, "one", sheet="tier 2").game) == ROWS[2:]
    assert 'Did you mean "Tier 2"?' in refusal(file, sheet="Tier2")[0]


def test_a_formula_gives_its_saved_result_and_is_refused_without_one(workspace):
    file = book(workspace, Units=[HEAD, ["Spear", "=600*2", 1, 2, 10]])
    assert "row 2, column B (Cost): its formula has no saved result" in refusal(file)[0]
    with zipfile.ZipFile(file) as old, zipfile.ZipFile(workspace / "saved.xlsx", "w") as new:
        for name in old.namelist():
            part = old.read(name)
            for empty in (b"<v></v>", b"<v/>", b"<v />"):
                part = part.replace(empty, b"<v>1200.0000000000002</v>")
            new.writestr(name, part)
    assert table_of(balance.import_game("saved.xlsx", "mine").game) == ROWS[:1]


def test_tables_with_different_stats_for_the_same_units_are_merged(workspace):
    first = "| Unit | Atk | Def | HP |\n|-|-|-|-|\n| Spear | 1 | 2 | 10 |\n"
    game = balance.import_game(first + "\n| Unit | Cost |\n|-|-|\n| spear | 1200 |\n", "mine").game
    assert table_of(game) == ROWS[:1]
    assert game.design.source("spear.worksCost").reference.endswith("row 7")


def test_every_fault_is_reported_by_row_and_column(workspace):
    text = """Name,Cost,Attack,Def,HP,Speed
A,1.5,1,1,1,1
B,9,lots,1,0,2
 a ,9,1,1,1,fast
,1,1,1,1,1
C,1,200,1,1,1,1
"""
    expected = [
        'row 2, column B (Cost): "1.5" is not a whole number',
        'row 3, column C (Attack): "lots" is not a number',
        "row 3, column E (HP): 0 is too low",
        'row 4, column A (Name): "a" is repeated from the pasted cells, row 2',
        "row 5: it has values but no name",
        "row 6: it has more cells than the header",
    ]
    found = refusal(text, system="race")
    assert len(found) == len(expected)
    assert all(part in line for part, line in zip(expected, found, strict=True))
    assert not (workspace / "rules/mine").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Name,Cost,Attack,Atk,Def,HP\nA,1,1,1,1,1\n", 'both "Attack" and "Atk" could mean'),
        ("Name,Cost,Atk,Def,HP\nA,1,2-3,1,1\nB,1,1,1,1\n", '"2-3" is not a number'),
        ("Name,Atk,Def,HP\nA,1O,1,1\nB,1,1,1\n", '"1O" is not a number'),
        ("Name,Cost,Atk,Def,HP\nA,1,1,1,1\nA,2,1,1,1\n", '"A" is repeated'),
        ("Name,Cost,Atk,Def,HP,Hits\nA,1,1,1,1,1\n", 'both "HP" and "Hits" could mean hits'),
        ("Name\tCost\tAtk\tDef\tHP\nA\t1.200\t1\t1\t1\n", '"1.200" could be 1.2 or 1200'),
        ("Name,Cost,Atk,Def,HP\nA,1.000,1,1,1\n", '"1.000" could be 1 or 1000'),
        ("Name;Cost;Atk;Def;HP\nA;1,000;1,0;1;1\n", '"1,000" could be 1 or 1000'),
        ("Kind,Troop,Cost,Atk,Def,HP\nFoot,A,1,1,1,1\n", 'under "Kind" or "Troop"'),
        (TABLE.format("A|9"), "row 3: it has more cells than the header"),
        ("Name,Cost,Atk,Def,HP\n", "a header but no units"),
        ('Name,Cost,Atk,Def,HP\n"A,1,1,1,1\nB,1,1,1,1\n', "row 2: a quote is opened"),
        ("just\nwords\n", "no table of units"),
        ('{"schemaVersion": 2,\n"units": []}', "version 2 is newer"),
    ],
)
def test_nothing_is_guessed(workspace, text, message):
    assert message in "\n".join(refusal(text))


@pytest.mark.parametrize(
    "text",
    [
        "Tier 2\nName,Cost,Atk,Def,HP\nA,1,1,1,1\n\nTier 4\nName,Cost,Atk,Def,HP\nB,1,1,1,1\n",
        f"## Tier 2\n### Land\n{TABLE.format('A')}\n**Tier 4**\n\n{TABLE.format('B')}",
        f"## Tier II\nAs strong as tier 3.\n\n{TABLE.format('A')}\n## Tier IV\n{TABLE.format('B')}",
    ],
)
def test_a_heading_gives_the_tier(workspace, text):
    game = balance.import_game(text, "mine").game
    assert (game["a.minIndustry"], game["b.minIndustry"]) == (2, 4)


def test_a_merged_cell_counts_in_each_row(workspace):
    file = book(
        workspace, Units=[["My units"], [*HEAD, "Tier"], [*ROWS[0], 2], ROWS[1], [*ROWS[2], 3]]
    )
    made = openpyxl.load_workbook(file)
    for cells in ("A1:F1", "F3:F4"):
        made["Units"].merge_cells(cells)
    made.save(file)
    game = balance.import_game(file, "mine").game
    assert [game[f"{unit}.minIndustry"] for unit in game.units] == [2, 2, 3]


def test_a_nested_object_never_overwrites_a_stat(game):
    unit = {
        "id": "scout",
        "hits": 7,
        "veteran": {"hits": 9},
        "buildRequirements": {"minIndustry": 2},
    }
    draft = game.import_table(json.dumps({"units": [unit]}, indent=1)).game
    assert (draft["scout.hits"], draft["scout.minIndustry"]) == (7, 2)


def test_a_name_picks_its_own_unit(workspace):
    rows = "".join(
        f"{name},{n},1,1,1,Naval\n" for n, name in enumerate(["Tank+", "Tank", "कील", "काल"], 1)
    )
    game = balance.import_game("Name,Cost,Atk,Def,HP,Domain\n" + rows, "mine").game
    assert [game[f"{name}.worksCost"] for name in ("Tank+", "Tank", "कील", "काल")] == [1, 2, 3, 4]
    assert game["tank.domain"] == "sea"


def test_a_doubtful_encoding_is_told(workspace):
    content = CLEAN.replace("Éclaireur", "Пехота").encode("cp1251")
    assert "Windows-1252" in balance.import_game(Upload("u.csv", content), "mine").warnings[0]


@pytest.mark.parametrize(
    ("last", "row", "told"),
    [
        ("Notes", "Spear,1,200,1,2,10,", True),
        ("Notes", "Spear,1,200,1,2,10", True),
        ("Role", "Spear,1,200,1,2,10,", True),
        ("Notes", '"Spear","1,200",1,2,10,7', False),
        ("Notes", "Spear,1,200,1,2,cheap", False),
    ],
)
def test_a_number_split_at_its_comma_is_told(workspace, last, row, told):
    text = f"Name,Cost,Attack,Defence,Hits,{last}\nCart,40,0,1,4,slow\nPike,9,1,1,1,long\n{row}\n"
    warnings = "\n".join(balance.import_game(text, "mine").warnings)
    assert ("row 4: read 1,200 as two cells" in warnings) == told


def test_neighbouring_numbers_are_not_taken_for_a_split_one(workspace):
    text = "Name,Attack,Cost,Defence,Hits,Range\nCart,0,40,1,4,1\nSpear,1,200,2,10,2\n"
    assert "two cells" not in "\n".join(balance.import_game(text, "mine").warnings)


def test_a_column_can_be_corrected(workspace, cli):
    (workspace / "u.csv").write_text("Ship,Gold,Strength,Armour,HP\nBrig,5,3,2,4\n")
    columns = ("gold=cost", "Strength=attack", "Armour=Defence")
    result = cli("import", "u.csv", "--as", "sea", *(w for c in columns for w in ("--column", c)))
    assert "atkLand, atkSea, atkAir" in result.stdout
    assert table_of(balance.load("sea")) == [["Brig", 5, 3, 2, 4]]
    for column, hint in (("Armor=def", '"Armour"?'), ("Armour=the def", "no field")):
        result = cli("import", "u.csv", "--column", column, "--column", "Strength=atkSea")
        assert (result.exit_code, hint in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("module", "limit", "message"),
    [
        (text_files, "MAX_BYTES", "it is over"),
        (grid, "MAX_ROWS", "rows"),
        (workbook, "MAX_UNPACKED", "unpacks"),
    ],
)
def test_limits(workspace, monkeypatch, module, limit, message):
    file = book(workspace, Units=[HEAD, *ROWS])
    monkeypatch.setattr(module, limit, 2)
    assert message in refusal(file)[0]


CELLS = [
    *("Name", "HP", "Cost", "Def", "id", "flags", "tier", "assumed", "class", "Infantry", "Tank"),
    *("7", "1.5", "1.200", "-", "", '"', "|", "---", "**", "1e999", "٣", "²", "\x00", "{"),
]
TABLES = st.builds(
    lambda rows, mark: "\n".join(map(mark.join, rows)).encode(),
    st.lists(st.lists(st.sampled_from(CELLS), max_size=5), max_size=5),
    st.sampled_from(",;\t|"),
)


@settings(
    derandomize=True,
    deadline=None,
    max_examples=400,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(
    st.one_of(
        TABLES,
        TABLES.map(b"Name,HP,Cost\n".__add__),
        st.binary(max_size=40),
        st.binary(max_size=20).map(b"PK\x03\x04".__add__),
    )
)
def test_any_input_gives_a_result_or_a_clear_error(game, content):
    from balance.formats.table.overlay_import import lay_over

    try:
        outcome = lay_over(game.design, Upload("t", content), sheet=None, columns={})[1].units
    except balance.BadInput as error:
        outcome = all(fault.place and fault.cause and fault.suggestion for fault in error.faults)
    assert outcome
