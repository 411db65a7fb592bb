"""Importing over a game, starting a new one, exporting, and losing nothing on the way."""

import csv
import json
import tempfile
from datetime import UTC, datetime
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import balance
from balance.formats.table.overlay_import import lay_over

FORMATS = ("json", "csv", "tsv", "xlsx", "md")
CIV = """Name,Cost,Attack,Defense,HP,Firepower,Speed
Horse,20,2,1,10,1,1.1
Pike,20,1,3,10,1,1
Cart,30,0,0,20,2,1
"""
REAL = "Unit,HP,Atk Land,Def,Works\narmour,9,7,,\nHeavy Armour,,,9,\nMech,9,9,5,150\n"


def snapshot(root):
    return {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}


def provenance(game):
    return {path: game.design.source(path).provenance for path in game.design.values}


def test_a_partial_table_becomes_a_stated_variant(workspace, cli):
    (workspace / "real.csv").write_text(REAL)
    result = cli("import", "real.csv", "--save", "real", "--json")
    told = json.loads(result.stdout)
    assert (result.exit_code, told["units"], told["added"]) == (0, 3, ["mech"])
    assert [(one["path"], one["to"]) for one in told["changed"]] == [
        ("armour.atkLand", 7),
        ("heavy_armour.def", 9),
    ]
    assert told["confirmed"] == ["armour.hits"]
    assert {"armour.def", "mech.flak"} <= set(told["assumed"])
    assert "armour.hits" not in told["assumed"]
    assert {"id": "five-infantry-swarm-heavy-armour", "from": "holds", "to": "fails"} in told[
        "flipped"
    ]
    game = balance.load().variant("real")
    for path, row in (("armour.hits", 2), ("heavy_armour.def", 3), ("mech.hits", 4)):
        source = game.design.source(path)
        assert (source.provenance, source.reference) == ("stated", f"real.csv, row {row}")
    assert game.fight("armour", "infantry").assumes == ()
    assert game.fight("mech", "infantry").win > 0.9
    assert "Mech" in repr(balance.load().diff(game))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Name,HP\nInfantary,7\n", 'Did you mean "infantry"?'),
        ("Name,Attack\nInfantry,7\n", "could mean atkLand or atkSea or atkAir"),
        ("Name,Vision\nScout,9\n", "row 2, visionAir: 5 is below its vision of 9"),
        ("Name,Flags\nScout,captur\n", 'column B (Flags): "captur" is not allowed'),
    ],
)
def test_a_table_that_does_not_fit_the_game(game, text, message):
    with pytest.raises(balance.BadInput) as error:
        game.import_table(text)
    assert message in str(error.value)


def test_a_new_game_can_play_freeciv_combat(workspace):
    game = balance.import_game(CIV, "civ").game
    rule = {"combat.damage": "firepower", "combat.share": "1000 * A / (A + D)"}
    freeciv = game.edit(rule | {"combat.low": 0, "combat.high": 1000})
    assert freeciv.fight("horse", "pike").win == pytest.approx(0.1861, abs=5e-5)
    assert freeciv.fight("horse", "cart").win == 1
    assert freeciv.edit({"horse.firepower": 2}).fight("horse", "pike").win > 0.7
    # Damage must be whole, so this works only if a speed of 1.1 is exactly eleven tenths.
    assert freeciv.edit({"combat.damage": "10 * speed"}).fight("horse", "pike").win == Fraction(
        2, 5
    )


def test_a_new_game_checks_retunes_and_says_what_it_lacks(workspace, cli):
    game = balance.import_game(CIV + "Bow,25,4,2,10,1,1\n", "civ").game
    assert game.check().passed
    assert game.check().counts["holds"] >= 2
    assert set(game.fight("horse", "pike").assumes) == {
        f"combat.{k}" for k in ("share", "low", "high", "damage")
    }
    repair = game.variant("squared").retune()
    assert repair.edits
    assert repair.game.check().passed
    assert game.power()["horse"].ceiling is None
    for words in (["ladder"], ["plan", "horse"], ["supply"]):
        result = cli(*words, "--game", "civ")
        assert (result.exit_code, "This game has no" in result.stderr) == (1, True)


@pytest.mark.parametrize("suffix", FORMATS)
def test_export_then_import_changes_nothing(game, workspace, suffix):
    draft = game.edit({"scout.name": "=SUM(A1)", "infantry.name": "a|b", "armour.hits": 11})
    civ = balance.import_game(CIV, "civ").game
    for number, before in enumerate((draft, civ)):
        result = before.import_table(before.export(f"out{number}.{suffix}"))
        assert result.game.design.values == before.design.values
        assert provenance(result.game) == provenance(before)
        assert result.reading.units == len(before.units)
    again = balance.import_game(f"out1.{suffix}", "again").game
    assert again.content_hash() == civ.content_hash()


def test_a_cell_changed_in_an_export_is_the_designers_word(game, workspace):
    file = game.export("out.csv")
    rows = list(csv.DictReader(file.read_text().splitlines()))
    armour = next(row for row in rows if row["id"] == "armour")
    armour.update(hits="10", assumed=armour["assumed"].replace("atkLand, ", ""))
    with file.open("w", newline="") as out:
        writer = csv.DictWriter(out, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    before, after = provenance(game), provenance(game.import_table(file).game)
    assert {p: after[p] for p in after if after[p] != before[p]} == {
        "armour.hits": "stated",
        "armour.atkLand": "stated",
    }


def test_exported_json_loads_as_a_roster(game, workspace):
    draft = game.edit({"armour.hits": 8})
    assert balance.load(roster=draft.export("set.json")).content_hash() == draft.content_hash()


def test_a_name_stays_text_in_a_spreadsheet(game, workspace):
    draft = game.edit({"scout.name": "=SUM(A1)"})
    assert "'=SUM(A1)" in draft.export("out.csv").read_text()
    book = openpyxl.load_workbook(draft.export("out.xlsx"))
    assert book.sheetnames == ["Units", "Claims", "Matchups", "Key"]
    assert not any(c.data_type == "f" for sheet in book for row in sheet.iter_rows() for c in row)
    scout = dict(zip((cell.value for cell in book["Units"][1]), book["Units"][2], strict=True))
    assert scout["name"].value == "=SUM(A1)"
    assert (
        len({scout[stat].fill.fgColor.rgb for stat in ("name", "hits", "worksCost", "flak")}) == 4
    )


NAMES = (
    st.lists(
        st.sampled_from([*"=+-@'\"|\\*_`<>&#[]()~$;,. aé歩1", "<b>", "&amp;", "<!--"]),
        min_size=1,
        max_size=6,
    )
    .map("".join)
    .filter(str.strip)
)


@pytest.mark.parametrize("suffix", FORMATS)
def test_any_names_and_stats_survive_a_round_trip(workspace, suffix):
    game = balance.import_game(CIV, "civ").game

    @settings(
        derandomize=True,
        deadline=None,
        max_examples=15 if suffix == "xlsx" else 80,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(NAMES, NAMES, st.integers(1, 10**6), st.integers(-(10**9), 10**9))
    def round_trip(name, role, cost, firepower):
        name, role = (" ".join(text.split()) for text in (name, role))
        edits = {"name": name, "role": role, "worksCost": cost, "firepower": firepower}
        draft = game.edit({f"horse.{stat}": value for stat, value in edits.items()})
        with tempfile.TemporaryDirectory() as folder:
            file = draft.export(Path(folder, f"out.{suffix}"))
            assert (
                lay_over(game.design, file, sheet=None, columns={})[0].values == draft.design.values
            )

    round_trip()


@pytest.mark.parametrize("option", ["--as", "--save"])
def test_only_force_replaces_and_no_name_leads_outside(workspace, cli, option):
    (workspace / "u.csv").write_text(REAL if option == "--save" else CIV)
    assert cli("import", "u.csv", option, "mine").exit_code == 0
    before = snapshot(workspace.root)
    for name in ("mine", "MINE", "../up", "a/b", "..", ""):
        assert cli("import", "u.csv", option, name).exit_code == 2
    assert cli("export", "u.csv").exit_code == 2
    assert snapshot(workspace.root) == before
    assert cli("import", "u.csv", option, "mine", "--force").exit_code == 0


def test_a_sheets_own_ids_do_not_double_the_roster(game):
    result = game.import_table("ID,Name,Hits\nINF,Infantry,7\n")
    assert (result.changed, result.game.units) == ([("infantry.hits", 6, 7)], game.units)


def test_placeholders_do_not_block_a_repair(game):
    result = game.import_table("Name,Cost,Hits,Atk Land,Def\nMarine,90,6,5,5\nGuard,99,7,4,6\n")
    assert any("domain land" in warning for warning in result.warnings)
    assert result.game.retune(alternatives=0).game.check().passed
    stuck = result.game.edit({"marine.manpowerCost": 0}).retune()
    assert "marine.manpowerCost would have to go from 0" in stuck.obstacles[0]


@pytest.mark.parametrize("name", ["civ", "other"])
@pytest.mark.parametrize("moves", [0, 2, 3])
@pytest.mark.parametrize("error", [KeyboardInterrupt, OSError])
def test_an_interrupted_import_leaves_the_workspace_as_it_was(
    workspace, monkeypatch, name, moves, error
):
    balance.import_game(CIV, "civ")
    before, replace, done = snapshot(workspace.root), Path.replace, []

    def fail(self, target):
        if workspace.root in Path(target).parents:
            if len(done) == moves:
                raise error
            done.append(target)
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", fail)
    with pytest.raises((KeyboardInterrupt, balance.BadInput)):
        balance.import_game(CIV.replace("Horse,20", "Horse,25"), name, force=True)
    assert snapshot(workspace.root) == before


def test_the_upload_widget_previews_saves_and_refuses_in_place(workspace):
    panel = balance.load().upload()
    panel.preview.click()
    assert "no table yet" in panel.output.value
    panel.file.value = (
        {
            "name": "u.csv",
            "content": memoryview(REAL.encode()),
            "type": "",
            "size": 1,
            "last_modified": datetime(2000, 1, 1, tzinfo=UTC),
        },
    )
    before = snapshot(workspace.root)
    panel.preview.click()
    assert "Read 3 units from u.csv" in panel.output.value
    assert snapshot(workspace.root) == before
    panel.pasted.value, panel.name.value = CIV.replace(",", "\t"), "civ"
    panel.start.click()
    assert balance.load("civ").units == ("horse", "pike", "cart")
