"""Validating a unit set: each rule has a set that breaks it."""

import hashlib
import json

import jsonschema
import pytest

import balance
from project import PROJECT


def faults_of(file):
    with pytest.raises(balance.BadInput) as refusal:
        balance.load(roster=file)
    return [fault.about for fault in refusal.value.faults]


def line_of(file, fault):
    return file.read_text(encoding="utf-8").splitlines()[fault["line"] - 1]


@pytest.mark.parametrize(
    ("unit", "change", "field", "rule"),
    [
        ("scout", {"stealth": True}, "stealth", "US-720"),
        ("scout", {"setId": "standard"}, "setId", "US-720"),
        ("scout", {"hits": 0}, "hits", "US-720"),
        ("scout", {"hits": 2.5}, "hits", "US-030"),
        ("scout", {"hits": True}, "hits", "US-030"),
        ("scout", {"def": "2"}, "def", "US-030"),
        ("scout", {"mayOccupyCity": 1}, "mayOccupyCity", "US-720"),
        ("scout", {"class": "dragon"}, "class", "US-090"),
        ("scout", {"flags": ["clearMines"]}, "flags", "US-470"),
        ("scout", {"flags": ["capture", "capture"]}, "flags", "US-470"),
        ("scout", {"terrainClass": "naval"}, "terrainClass", "US-130"),
        ("scout", {"visionAir": 1}, "visionAir", "US-140"),
        ("scout", {"draft": 1}, "draft", "US-150"),
        ("cruiser", {"draft": 0}, "draft", "US-150"),
        (
            "armour",
            {"costEscalationPerOwnedPerMille": 9},
            "costEscalationPerOwnedPerMille",
            "US-220",
        ),
        ("transport", {"carryDomains": []}, "capacity", "US-310"),
        ("field_gun", {"bombardShots": 0}, "bombardShots", "US-390"),
        ("field_gun", {"atkLand": 0}, "atkLand", "US-390"),
        ("armour", {"flags": ["entrench"]}, "flags", "US-510"),
        ("carrier", {"flags": ["airbase"]}, "flags", "US-540"),
    ],
)
def test_each_rule_names_unit_field_line_and_rule(workspace, unit, change, field, rule):
    file = workspace.change_roster(lambda _, units: units[unit].update(change), "bad.json")
    (fault,) = faults_of(file)
    assert (fault["unit"], fault["field"]) == (unit, field)
    assert rule in fault["rule"]
    assert ("clearMines" if "clearMines" in str(change) else f'"{field}"') in line_of(file, fault)


def test_a_repeated_id_names_both_lines(workspace, cli):
    file = workspace.change_roster(
        lambda _, units: units["infantry"].update(id="scout"), "bad.json"
    )
    assert [(fault["field"], fault["rule"]) for fault in faults_of(file)] == [("id", "US-730")]
    assert "already the id on line 6" in cli("check", "--roster", file).stderr


def test_a_repeated_key_is_refused_on_its_own_line(workspace):
    workspace.replace(workspace.roster, '"hits": 3,', '"hits": 3,\n"hits": 4,')
    (fault,) = faults_of(workspace.roster)
    assert (fault["unit"], line_of(workspace.roster, fault)) == ("scout", '"hits": 4,')


def test_every_fault_is_reported_in_one_pass_in_file_order(workspace, cli):
    def spoil(document, units):
        document["extra"] = 1
        document["units"].append("a tank")
        units["carrier"].update(hits=-1, visionAir=0)
        del units["scout"]["def"], units["scout"]["buildRequirements"]["minIndustry"]

    file = workspace.change_roster(spoil, "bad.json")
    assert [(fault["unit"], fault["field"]) for fault in faults_of(file)] == [
        ("scout", "def"),
        ("scout", "buildRequirements.minIndustry"),
        ("carrier", "visionAir"),
        ("carrier", "hits"),
        ("unit 24", ""),
        (None, "extra"),
    ]
    result = cli("odds", "infantry", "infantry", "--roster", file)
    assert (result.exit_code, len(result.stderr.splitlines())) == (2, 6)


@pytest.mark.parametrize(
    "text", ["[]", "3", "{}", '{"setId": "x", "schemaVersion": 1, "units": []}']
)
def test_a_document_that_is_no_unit_set(workspace, text):
    (workspace / "bad.json").write_text(text)
    assert {fault["rule"] for fault in faults_of(workspace / "bad.json")} == {"US-700"}


def add_trainer(document, units, **changes):
    changes = {"id": "trainer", "name": "Trainer", "role": "Learns.", "def": 4} | changes
    document["units"].append(units["infantry"] | changes)


BREACHES = {
    "Trainer [trainer] is strictly dominated by Infantry [infantry]": add_trainer,
    "Trainer takes 15 turns": lambda d, u: add_trainer(d, u, worksCost=180, move=9),
    "Trainer has power index 707": lambda d, u: add_trainer(d, u, atkLand=5),
    "No unit has class logistics": lambda d, u: d["units"].remove(u["forward_depot"]),
    "No unit has flags airdrop": lambda d, u: u["air_transport"].update(flags=["cargoLost"]),
}


@pytest.mark.parametrize("message", BREACHES)
@pytest.mark.parametrize(("set_id", "status"), [("standard", 1), ("mine", 0)])
def test_a_broken_law_fails_the_shipped_set_and_warns_another(
    workspace, cli, message, set_id, status
):
    def change(document, units):
        document["setId"] = set_id
        BREACHES[message](document, units)

    result = cli("check", "--roster", workspace.change_roster(change, "set.json"), "--json")
    told = json.loads(result.stdout)
    assert result.exit_code == status
    assert any(message in one["message"] for one in told["problems" if status else "warnings"])
    assert status or not told["problems"]


@pytest.mark.parametrize(
    ("changes", "dominated"),
    [
        ({"def": 5}, []),
        ({"def": 5, "worksCost": 61}, ["trainer"]),
        ({"def": 5, "slots": 2}, ["trainer"]),
        ({"def": 5, "flags": ["capture", "entrench", "reactiveOnly"]}, ["trainer"]),
        ({"def": 5, "flags": ["capture", "entrench", "siege"]}, ["infantry"]),
        ({"def": 4, "flags": ["capture", "entrench", "siege"]}, []),
        ({"def": 4, "manpowerCost": 39}, []),
    ],
)
def test_domination(workspace, changes, dominated):
    file = workspace.change_roster(lambda d, u: add_trainer(d, u, **changes), "set.json")
    found = [one.id for one in balance.load(roster=file).check().problems if "dominated" in one.id]
    assert found == [f"dominated:{unit}" for unit in dominated]


def test_the_content_hash_is_canonical(game, workspace):
    def shuffle(document, units):
        units["infantry"]["flags"].reverse()
        document["units"] = [dict(reversed(unit.items())) for unit in reversed(document["units"])]

    shuffled = balance.load(roster=workspace.change_roster(shuffle, "set.json"))
    assert shuffled.content_hash() == game.content_hash()
    assert game.variant("squared").content_hash() == game.content_hash()
    assert game.edit({"scout.move": 6}).content_hash() != game.content_hash()


def test_the_content_hash_follows_its_published_recipe(game, workspace):
    units = sorted(json.loads(workspace.roster.read_text())["units"], key=lambda unit: unit["id"])
    for unit in units:
        for key in ("flags", "buildables", "carryDomains"):
            unit[key].sort()
    text = json.dumps(units, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    assert hashlib.sha256(text.encode()).hexdigest() == game.content_hash()


def test_the_published_json_schema_is_current_and_checks_a_roster(cli, workspace):
    published = json.loads((PROJECT / "data/unit-set.schema.json").read_text(encoding="utf-8"))
    assert published == json.loads(cli("schema").stdout), "run: make generated"
    validator = jsonschema.Draft202012Validator(published)
    assert validator.is_valid(json.loads(workspace.roster.read_text()))
    for change in ({"hits": 0}, {"stealth": 1}, {"class": "dragon"}, {"flags": ["x"]}):
        file = workspace.change_roster(
            lambda _, u, change=change: u["scout"].update(change), "x.json"
        )
        assert not validator.is_valid(json.loads(file.read_text()))
