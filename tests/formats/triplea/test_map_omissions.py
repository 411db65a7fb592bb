"""Whatever reaches a battle and is not modelled is told, and nothing else is."""

import pytest
from triplea_map import attachment, production, read, support, tag, terrain, trigger

ARMY = {
    "man": "attack=1 artillerySupportable=true",
    "gun": "artillery=true",
    "jet": "isAir=true canAirBattle=true",
    "bomber": "isAir=true isStrategicBomber=true",
}


def told(*attachments, units=ARMY, **options):
    game = read(units, *attachments, **options)
    lines = {
        unit: fields["unmodelled"] for unit, fields in game.units.items() if "unmodelled" in fields
    }
    lines |= (
        {"combat": game.rules["combat"]["unmodelled"]} if game.rules["combat"]["unmodelled"] else {}
    )
    assert all(line in game.warnings for its in lines.values() for line in its)
    return lines


@pytest.mark.parametrize(
    "option",
    [
        "whenHitPointsDamagedChangesInto",
        "whenCombatDamaged",
        "receivesAbilityWhenWith",
        "canRetreatOnStalemate",
        "breathesFire",
    ],
)
def test_a_rare_or_unknown_option(option):
    (line,) = told(units={"ship": f"{option}=1", "boat": "movement=2"}).pop("ship")
    assert option in line


def test_triggers_are_merged_into_one_line():
    assert told(
        trigger("unitType=man:gun unitProperty=3*attack unitProperty=2*movement"),
        trigger("unitType=man unitProperty=-reset-*targetsAA unitProperty=2*attackAA", name="Two"),
        trigger("unitType=jet unitProperty=9*movement", name="Three"),
    ) == {
        "man": ["a trigger can change its attack and anti-air"],
        "gun": ["a trigger can change its attack"],
    }


def test_a_trigger_that_switches_a_support_on():
    lines = told(support("jet", "unitType=man"), trigger("support=-supportAttachmentAid"))
    assert lines == {
        "jet": ["no player starts with its support Aid", "a trigger can change its support"]
    }


def test_a_trigger_that_changes_terrain():
    effect = "territoryEffects=Bog territoryEffectProperty="
    assert told(trigger(f"{effect}2:man*combatDefenseEffect {effect}gun*noBlitz")) == {
        "man": ["a trigger can change its terrain bonus"]
    }
    assert list(told(trigger(f"{effect}-reset-*combatDefenseEffect"))) == ["combat"]


@pytest.mark.parametrize(
    ("options", "player", "units"),
    [
        ("frontier=Later", "Red", ["man"]),
        ("productionRule=Red:Later0", "Red", ["man"]),
        ("productionRule=Red:Later1", "Red", []),
        ("productionRule=Red:Later0", "Blue", ["man"]),
        ("frontier=Later", "Blue", []),
        ("frontier=Later players=Red", "Blue", ["man"]),
    ],
)
def test_a_trigger_counts_only_if_it_changes_the_owners_price(options, player, units):
    now, later = ([(f"{cost} PUs", "1 man"), ("4 PUs", "1 gun")] for cost in (3, 2))
    prices = production(Red=now, Blue=now, Later=later)
    lines = told(trigger(options, player), prices=prices, units={"man": "", "gun": ""})
    assert lines == {unit: ["a trigger can change its price"] for unit in units}


def test_a_maps_own_technology():
    options = "attackBonus=1*man defenseBonus=1:man movementBonus=1*jet attackRollsBonus=1*gun"
    assert told(attachment("TechAbilityAttachment", "techAbilityAttachment", "drill", options)) == {
        "man": ["technology can change its strength (drill)"],
        "gun": ["technology can change its dice (drill)"],
    }


def test_standard_technology_counts_only_within_reach():
    research = {"Tech Development": "true"}
    held = attachment("TechAttachment", "techAttachment", "Red", "jetPower=true heavyBomber=false")
    tree = tag("technology", tag("technologies", tag("techname", name="Big", tech="heavyBomber")))
    assert told() == {}
    assert list(told(properties=research)) == ["gun", "jet", "bomber"]
    assert list(told(properties=research, more=tree)) == ["bomber"]
    assert list(told(trigger("tech=Big"), more=tree)) == ["bomber"]
    assert told(held) == {"jet": ["technology can change its strength (jetPower)"]}


def test_improved_artillery_held_at_the_start_doubles_the_recipients():
    held = attachment("TechAttachment", "techAttachment", "Red", "improvedArtillerySupport=true")
    red, blue = (read(ARMY, held, player=player) for player in ("Red", "Blue"))
    assert [one.rules["supports"]["gun"]["artillery"]["number"] for one in (red, blue)] == [2, 1]
    assert "Red starts with improvedArtillerySupport" in red.warnings


def test_what_concerns_every_battle():
    lines = told(
        attachment("RulesAttachment", "rulesAttachment", "Red", "dominatingFirstRoundAttack=true"),
        attachment(
            "RulesAttachment", "rulesAttachment", "Blue", "dominatingFirstRoundAttack=false"
        ),
        attachment("WeatherAttachment", "weather", "Red", "rain=true"),
        terrain("Bog", "sinks=man"),
        terrains=["Bog"],
    )
    assert lines == {
        "combat": [
            "it has an unknown kind of attachment, WeatherAttachment",
            "the import does not know the terrain option sinks",
            "defenders have strength 1 against Red in the game's first round",
        ]
    }


def test_an_air_battle_before_the_main_one():
    assert list(told(properties={"Battles May Be Preceeded By Air Battles": "true"})) == ["jet"]
