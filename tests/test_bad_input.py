"""Bad input gets the place, the cause and a suggestion, and exit status 2."""

import codecs
import json

import pytest

import balance


def refused(result, *parts):
    assert result.exit_code == 2, result.output
    for part in parts:
        assert part in result.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["infantary", "scout"], 'attackers: no unit "infantary". Did you mean "infantry"?'),
        (
            ["infantry", "scout", "--when", "ctiy"],
            'when: no condition "ctiy". Did you mean "city"?',
        ),
        (["infantry", ""], "defenders: no unit is named"),
        (["0 infantry", "scout"], "Use a count of 1 or more"),
        (["5000 infantry", "scout"], "1,000 units or fewer"),
        (["infantry@7", "scout"], "Infantry has only 6 hits. Use 1 to 6."),
        (["infantry@0", "scout"], "starts destroyed"),
        (["infantry", "scout", "--turns", "0"], "turns: 0 is out of range"),
        (["infantry", "scout", "--target", "150%"], "not between 0 and 1"),
        (["infantry", "scout", "--game", "every-last"], 'Did you mean "every-last-city"?'),
        (["infantry", "scout", "--variant", "../rules"], 'no variant "../rules"'),
        (["infantry", "scout", "--roster", "nowhere.json"], "nowhere.json: cannot read it"),
    ],
)
def test_bad_arguments(cli, words, message):
    refused(cli("odds", *words), message)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ("infantry.hits", "is not PATH=VALUE"),
        ("infantry.hitz=3", 'no path "infantry.hitz". Did you mean "hits"?'),
        ("infantary.hits=3", 'Did you mean "infantry.hits"?'),
        ("combat.shar=1", 'Did you mean "combat.share"?'),
        ("infantry.hits=0", "infantry.hits: 0 is too low. Use 1 or more."),
        ("infantry.hits=1001", "Use 1,000 or less."),
        ("infantry.def=10001", "Use 10,000 or less."),
        ("infantry.hits=1.5", "infantry.hits: 1.5 is not a whole number"),
        ("infantry.hits=true", "true is not a whole number"),
        ("infantry.flags=captur", 'Did you mean "capture"?'),
        ("infantry.id=foot", "never changes"),
        ("infantry.vision=9", "infantry.visionAir"),
        ("combat.low=960", "low (960) is above high (950)"),
        ("combat.share=floor(A /", "combat.share: cannot read the formula"),
        ("combat.share=1000 * a / (A + D)", 'combat.share: no name "a". Did you mean "A"?'),
        ("combat.share=A / 0", "combat.share (A = 4000, D = 2000): the formula divides by zero"),
        ("combat.damage=1 / 2", "gives 0.5 hits"),
        ("rulings.siege=atack", 'Did you mean "attack"?'),
    ],
)
def test_bad_edits(cli, edit, message):
    refused(cli("odds", "infantry", "scout", "--set", edit), message)


@pytest.mark.parametrize(
    ("file", "old", "new", "parts"),
    [
        ("rules", "high = 950", "hihg = 950", ["rules.toml, combat.hihg", 'Did you mean "high"?']),
        ("rules", "high = 950", "high = ", ["rules.toml, line ", "not valid TOML"]),
        ("rules", "format = 1", "format = 2", ["rules.toml, format", "newer"]),
        ("rules", 'system = "race"', 'system = "rase"', ['Did you mean "race"?']),
        ("roster", '"hits": 3,', '"hits": 3', ["roster.json, line ", "not valid JSON"]),
        ("roster", '"hits": 3,', '"hits": 3.0,', ["scout.hits", "3.0 is not a whole number"]),
        ("roster", '"schemaVersion": 1', '"schemaVersion": 7', ["version 7 is newer"]),
        ("claims", '"infantry@4"', '"infantary"', ["fight.prepared_assault", '"infantry"?']),
        ("claims", '"hunt.win"', '"hunt.wins"', ["claim.hunt-odds", 'Did you mean "win"?']),
        ("claims", '"hunt.win"', '"hnut.win"', ['Did you mean "hunt.win"?']),
        ("claims", 'quoted = "7.7%"', 'quoted = "lots"', ["claim.assault-odds", "not a figure"]),
        ("claims", 'quoted = "7.7%"', "", ["claim.assault-odds", "no test"]),
        ("claims", "[fight.hunt]", "[figth.hunt]", ['Did you mean "fight"?']),
    ],
)
def test_bad_files(cli, workspace, file, old, new, parts):
    workspace.replace(getattr(workspace, file), old, new)
    refused(cli("check"), *parts)


def test_a_variant_names_its_own_faults(cli, workspace):
    workspace.variant("v", "[conditions.ctiy]\ndefence = 2\n")
    refused(cli("check", "--variant", "v"), "variants/v.toml", '"conditions.city.defence"?')


def test_a_variant_can_add_a_condition(workspace):
    workspace.variant("v", '[conditions.marsh]\nsays = "Bogged down"\ndefence = 800\n')
    assert balance.load().variant("v").fight("infantry", "infantry", when="marsh").win == 0.5


def test_json_mode_still_prints_one_object(cli):
    result = cli("odds", "infantary", "scout", "--json")
    assert json.loads(result.stdout)["faults"][0]["place"] == "attackers"


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.encode("utf-16-le"),
        lambda text: text.replace("\n", "\r").encode("cp1252"),
    ],
)
def test_files_read_the_same_however_they_were_saved(game, workspace, encode):
    for file in (*workspace.root.rglob("*.toml"), workspace.roster):
        file.write_bytes(encode(file.read_text(encoding="utf-8")))
    assert balance.load().fingerprint() == game.fingerprint()


def test_a_character_from_a_word_processor_is_named(cli, workspace):
    workspace.replace(workspace.rules, "high = 950", "high =\u00a0950")
    refused(cli("check"), "no-break space")


def test_an_empty_variant_is_not_taken_for_no_change(cli, workspace):
    workspace.variant("v", "")
    refused(cli("check", "--variant", "v"), "v.toml: it is empty")


def test_an_accent_matches_however_it_was_typed(game):
    assert game.edit({"scout.name": "E\u0301claireur"}).design.unit("éclaireur") == "scout"
