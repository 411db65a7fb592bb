import pytest
from triplea_map import Read, attachment, game_xml, read, support, tag, terrain, unit, variables

SUB = "isSea=true isSub=true"


def test_options_become_stats_and_the_rest_keep_their_defaults():
    options = (
        "attack=3 defense=2 attackRolls=0 defenseRolls=12 hitPoints=6 isAir=TRUE airAttack=4 "
        "airDefense=5 chooseBestRoll=true movement=4 isInfantry=true isParatroop=true"
    )
    game = read({"wyrm": options, "hut": ""}, more=tag("diceSides", value=12))
    assert game["wyrm"] == {
        "id": "wyrm",
        "name": "wyrm",
        "domain": "air",
        "cost": 3,
        "hits": 6,
        "movement": 4,
        "attack": 3,
        "defense": 2,
        "attackRolls": 0,
        "defenseRolls": 12,
        "airAttack": 4,
        "airDefense": 5,
        "flags": ["bestDie"],
    }
    assert game["hut"] == {"id": "hut", "name": "hut", "cost": 3, "flags": ["immobile"]}
    assert (game.rules["combat"]["sides"], game.warnings) == (12, "")


@pytest.mark.parametrize(
    ("options", "stays"),
    [
        ("isAA=true", True),
        ("isAAmovement=true", True),
        ("isAA=true canNotMoveDuringCombatMove=false", False),
        ("isAAforCombatOnly=true", False),
    ],
)
def test_a_gun_with_the_old_movement_rule_cannot_attack(options, stays):
    flags = read({"gun": f"movement=1 {options}"})["gun"].get("flags", ())
    assert ("immobile" in flags) == stays


@pytest.mark.parametrize(
    ("options", "properties", "flags"),
    [
        (SUB, {}, "firstStrike evades cannotHitAir"),
        (
            SUB,
            {"Air Attack Sub Restricted": "true"},
            "firstStrike evades cannotHitAir hiddenFromAir",
        ),
        ("isSub=false isFirstStrike=true", {"Air Attack Sub Restricted": "true"}, "firstStrike"),
        ("isSuicide=true", {}, "firstStrike suicideOnAttack suicideOnDefense"),
        (
            "isSuicide=true",
            {"Defending Suicide and Munition Units Do Not Fire": "true"},
            "firstStrikeOnAttack suicideOnAttack",
        ),
        ("isSuicideOnHit=true isSuicideOnDefense=true", {}, "suicideOnHit suicideOnDefense"),
        ("isSea=true transportCapacity=0", {}, "defenceless"),
        ("isSea=true transportCapacity=5 isCombatTransport=true", {}, "carrier"),
        ("isSub=true isSuicideOnAttack=true", {}, "firstStrike evades suicideOnAttack"),
        ("isSea=true transportCapacity=-1", {}, ""),
        ("isAir=true transportCapacity=2", {}, ""),
        ("canBombard=true isDestroyer=true canEvade=true", {}, "bombards destroyer evades"),
        ("isFactory=true", {}, "infrastructure"),
        ("isAA=true", {}, "infrastructure immobile"),
        ("isAA=true isInfrastructure=false", {}, "immobile"),
        ("isInfrastructure=false isAA=true", {}, "infrastructure immobile"),
        ("mayOverStackAA=true damageableAA=true", {}, ""),
    ],
)
def test_shorthands_become_flags(options, properties, flags):
    found = read({"thing": options}, properties=properties)["thing"].get("flags", [])
    assert sorted(found) == sorted(flags.split())


def test_a_suicide_unit_cannot_target_any_other():
    game = read({"shell": "isSuicide=true", "mine": "isSuicideOnDefense=true", "man": "attack=1"})
    assert game["shell"]["cannotTarget"] == ["shell", "mine"]
    assert "cannotTarget" not in game["mine"]


def test_anti_air_needs_the_combat_option():
    gun = (
        "attackAA=2 offensiveAttackAA=3 attackAAmaxDieSides=12 offensiveAttackAAmaxDieSides=-1 "
        "maxAAattacks=3 maxRoundsAA=-1 typeAA=Depth targetsAA=a targetsAA=b:a "
        "willNotFireIfPresent=b mayOverStackAA=true damageableAA=true"
    )
    game = read(
        {
            "a": f"{gun} isAAforCombatOnly=true",
            "b": f"{gun} isAA=true isAAforCombatOnly=false",
            "c": "isAA=true",
        }
    )
    assert {key: value for key, value in game["a"].items() if key.startswith("aa")} == {
        "aaDefense": 2,
        "aaAttack": 3,
        "aaDefenseSides": 12,
        "aaAttackSides": 0,
        "aaShots": 3,
        "aaRounds": -1,
        "aaType": "Depth",
        "aaTargets": ["a", "b"],
        "aaSilencedBy": ["b"],
    }
    assert game["a"]["flags"] == ["aaOverstacks", "aaDamages"]
    assert not [key for key in game["b"] if key.startswith("aa")]
    assert [(key, v) for key, v in game["c"].items() if key.startswith("aa")] == [("aaDefense", 1)]


@pytest.mark.parametrize(("given", "bonus"), [("true", 1), ("false", 0), ("2", 2), ("-2", -2)])
def test_marines(given, bonus):
    assert read({"man": f"isMarine={given}"})["man"]["marine"] == bonus


def test_the_later_of_two_options_wins_in_either_case():
    game = read({"ace": "attack=4 Attack=5 isTwoHit=true canNotTarget=ace canNotTarget=b", "b": ""})
    assert (game["ace"]["attack"], game["ace"]["hits"]) == (5, 2)
    assert game["ace"]["cannotTarget"] == ["ace", "b"]
    assert "given twice, and the later one counts: ace has attack 5" in game.warnings


def test_a_second_attachment_replaces_the_first():
    game = read({"man": "attack=4 defense=4"}, unit("man", "attack=1"))
    assert (game["man"]["attack"], game["man"].get("defense")) == (1, None)
    assert "replaces the first: unitAttachment on man" in game.warnings


def test_a_misnamed_attachment_is_ignored_aloud():
    game = read({"man": "attack=1"}, attachment("UnitAttachment", "stats", "man", "attack=4"))
    assert game["man"]["attack"] == 1
    assert "not named unitAttachment" in game.warnings


def test_numbers_out_of_range_are_told():
    game = read({"ray": "attack=8 defense=-1 hitPoints=5000 bombard=-1 isAir=true isSea=true"})
    ray = game["ray"]
    assert (ray["attack"], ray["defense"], ray["hits"], ray["bombard"]) == (8, 0, 1000, 0)
    assert "above the die's 6 sides counts as 6: ray (attack 8)" in game.warnings
    assert ray["unmodelled"] == [
        "it is both isAir and isSea, and is taken as an aircraft",
        "its defense of -1 is taken as 0",
        "its hitPoints of 5,000 is taken as 1,000",
    ]


@pytest.mark.parametrize(
    ("given", "value", "hits"), [(1, "true", 2), (3, "true", 3), (2, "false", 1), (2, None, 1)]
)
def test_two_hit_battleship(given, value, hits):
    units = dict.fromkeys(("battleship", "Dreadnought"), f"hitPoints={given}")
    game = read(units, properties={"Two hit battleship": value} if value else {})
    assert (game["battleship"]["hits"], game["dreadnought"]["hits"]) == (hits, given)
    assert ("battleship has 1 hit point" in game.warnings) == (hits < given)


def test_ids_are_usable_and_distinct():
    names = [
        "B.Transport",
        "Nuke-Explosion",
        "Marine",
        "marine",
        "marine 2",
        "combat",
        "says",
        "88",
    ]
    game = read(dict.fromkeys(names, "") | {"aaGun": "canNotTarget=Marine:combat"})
    assert " ".join(game.units) == (
        "b_transport nuke_explosion marine_3 marine marine_2 combat_2 says_2 unit_88 aagun"
    )
    assert game["aagun"]["cannotTarget"] == ["marine_3", "combat_2"]
    assert "Marine is marine_3, combat is combat_2, says is says_2" in game.warnings


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("Low Luck", "lowLuck"),
        ("Low Luck for AntiAircraft", "lowLuckAA"),
        ("Choose AA Casualties", "chooseAACasualties"),
        ("LHTR Heavy Bombers", "bestDie"),
        ("Transport Casualties Restricted", "transportsLast"),
        ("Defending Subs Sneak Attack", "defendersStrikeFirst"),
        ("WW2V2", "defendersStrikeFirst strikeFirstAlways"),
        ("Naval Bombard Casualties Return Fire", "bombardReturnFire"),
        ("Shore Bombard Per Ground Unit Restricted", "bombardCap"),
        ("Submersible Subs", "attackersMaySubmerge defendersMaySubmerge"),
        ("Submarines Defending May Submerge Or Retreat", "defendersMaySubmerge"),
        ("Sub Retreat Before Battle", "submergeBeforeFire"),
    ],
)
def test_each_property_sets_its_rule(name, rule):
    combat = read({"man": ""}, properties={name: "True"}).rules["combat"]
    assert {key for key, value in combat.items() if value is True} == {
        "submerge",
        "engineQuirks",
        *rule.split(),
    }


def test_round_caps():
    caps = {"Land Battle Rounds": "5", "Sea Battle Rounds": "-1"}
    combat = read({"man": ""}, properties=caps).rules["combat"]
    assert [combat[f"{where}Rounds"] for where in ("land", "sea", "air")] == [5, 0, 1]


def test_an_editable_property_wins_and_a_child_holds_its_value():
    properties = [
        tag("property", tag("value", "true"), name="Low Luck", value="false", editable="true"),
        tag("property", name="Low Luck", value="false"),
        tag("property", name="WW2V2", value="true"),
        tag("property", name="WW2V2", value="false"),
        tag("property", name="Submersible Subs", value="yes"),
    ]
    game = read({"man": ""}, properties=properties)
    assert [key for key, value in game.rules["combat"].items() if value is True] == [
        "submerge",
        "engineQuirks",
        "lowLuck",
    ]
    assert "Low Luck is true" in game.warnings
    assert "neither true nor false counts as false: Submersible Subs" in game.warnings


@pytest.mark.parametrize(
    "name",
    [
        "Naval Bombard Casualties Return Fire Restricted",
        "Two hit Battleship",
        "Two hit battleship1",
        "Battle Rounds",
        "LowLuck",
    ],
)
def test_a_near_miss_is_ignored_aloud(name):
    game = read({"battleship": ""}, properties={name: "true"})
    assert game.rules == read({"battleship": ""}).rules
    assert "hits" not in game["battleship"]
    assert f'TripleA ignores the property "{name}"' in game.warnings


def test_other_properties_are_harmless():
    names = ("WW2V3", "Low Luck for Technology", "Random AA Casualties", "Roll AA Individually")
    assert not read({"man": ""}, properties=dict.fromkeys(names, "true")).warnings


def test_artillery_is_a_support_with_one_label():
    game = read(
        {
            "man": "artillerySupportable=true",
            "gun": "artillery=true",
            "big": "artillery=true unitSupportCount=3 artillerySupportable=true",
        }
    )
    gun, big = (game.rules["supports"][giver]["artillery"] for giver in ("gun", "big"))
    assert gun == {
        "to": ["man", "big"],
        "side": ["attack"],
        "bonus": 1,
        "number": 1,
        "label": "ArtyOld",
    }
    assert big == gun | {"number": 3}
    assert "unitSupportCount" not in game.warnings


def test_a_support_count_before_artillery_supports_one_and_warns():
    game = read({"man": "artillerySupportable=true", "gun": "unitSupportCount=2 artillery=true"})
    assert game.rules["supports"]["gun"]["artillery"]["number"] == 1
    assert "unitSupportCount is ignored before artillery" in game.warnings
    assert "gun (probably meant 2" in game.warnings


def test_supports():
    penalty = (
        "unitType=man:fort faction=enemy:allied side=defence:offence bonus=-2 number=10 "
        "dice=roll:AAstrength:AAroll bonusType=-5*walls players=Blue players=Red"
    )
    game = read(
        {"man": "", "fort": ""},
        support("fort", "unitType=fort players=Red", "Walls"),
        support("fort", penalty, "Walls"),
        support("fort", "unitType=man players=Red bonusType=3:aid", ""),
        support("man", "unitType=man players=Red number=0"),
    )
    ((giver, tables),) = game.rules["supports"].items()
    assert tables["walls"] == {
        "to": ["man", "fort"],
        "faction": ["enemy", "allied"],
        "side": ["defense", "attack"],
        "dice": ["roll", "aaStrength", "aaRoll"],
        "bonus": -2,
        "number": 10,
        "label": "walls",
        "limit": -1,
    }
    assert (giver, tables["support"]["label"], tables["support"]["limit"]) == ("fort", "aid", 3)
    assert "does nothing: supportAttachmentAid on man" in game.warnings


def test_terrain_amounts_come_either_way_and_the_last_wins():
    effects = (
        "combatOffenseEffect=-1*man:B.Tank combatOffenseEffect=2:man combatDefenseEffect=+1*man "
        "noBlitz=man"
    )
    names = ["Deep Forest", "Amphibious"]
    game = read({"man": "", "B.Tank": ""}, terrain(names[0], effects), terrains=names)
    assert game.rules["terrains"] == {
        "deep_forest": {
            "says": names[0],
            "attack": {"man": 2, "b_tank": -1},
            "defense": {"man": 1},
        },
        "amphibious_2": {"says": "Amphibious"},
    }
    assert "Amphibious is amphibious_2" in game.warnings


def test_foreach_walks_in_step_and_drops_options_with_an_empty_element():
    lists = variables(A=["a"], Men=["$A$", "b"], Power=["2", ""], Name=["x", "y"])
    options = "attack=@Power@ defense=1 canNotTarget=$Men$ consumesUnits=@Power@*c"
    each = unit("@Men@", options, foreach="$Men$:$Power$")
    game = read(dict.fromkeys("abc", ""), each, more=lists)
    assert (game["a"]["attack"], game["a"]["consumes"]) == (2, ["c", "c"])
    assert game["b"] == {
        "id": "b",
        "name": "b",
        "cost": 3,
        "defense": 1,
        "cannotTarget": ["a", "b"],
    }


def test_a_caret_crosses_two_groups():
    options = "unitType=@To@ bonus=@Bonus@ players=Red"
    each = support("@By@", options, "@To@", foreach="$By$^$To$:$Bonus$")
    lists = variables(By=["a", "b"], To=["b", "c"], Bonus=["1", "2"])
    supports = read(dict.fromkeys("abc", ""), each, more=lists).rules["supports"]
    found = [(by, *one["to"], one["bonus"]) for by in supports for one in supports[by].values()]
    assert found == [("a", "b", 1), ("a", "c", 2), ("b", "b", 1), ("b", "c", 2)]


@pytest.mark.parametrize(
    "changes",
    [
        {"ttach": "ttatch"},
        {'name="unitAttach': 'name="unitAttatch', 'name="supportAttach': 'name="supportAttatch'},
        {"games.strategy.triplea.attachments.": ""},
        {"unitList": "UNITLIST", "<option": "<Option", "</option": "</Option"},
        {"<unitList>": "<novelty><unit name='x'/></novelty><unitList>"},
    ],
)
def test_other_spellings_import_exactly_alike(changes):
    parts = support("gun", "unitType=gun players=Red"), terrain("Bog", "combatDefenseEffect=1*gun")
    xml = usual = game_xml({"gun": "attack=2"}, *parts, terrains=["Bog"])
    for old, new in changes.items():
        assert old in xml
        xml = xml.replace(old, new)
    game, expected = Read(xml), Read(usual)
    assert (game.units, game.rules, game.warnings) == (expected.units, expected.rules, "")
    assert game["gun"]["attack"] == 2
