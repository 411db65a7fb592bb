"""Whatever reaches a battle and is not modelled is told, and nothing else is."""

import pytest
from triplea_map import attachment, production, read, support, terrain, trigger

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
        "canRetreatOnStalemate",
        "breathesFire",
    ],
)
def test_a_rare_or_unknown_option(option):
    (line,) = told(units={"ship": f"{option}=1", "boat": "movement=2"}).pop("ship")
    assert option in line


def test_what_no_variant_can_hold_of_triggers_is_merged_into_one_line():
    assert told(
        trigger("unitType=man:gun unitProperty=3*tuv unitProperty=2*attack"),
        trigger("unitType=man unitProperty=true*artillery", name="Two"),
        trigger("unitType=jet unitProperty=9*movement", name="Three"),
    ) == {
        "man": ["a trigger can change its price and support"],
        "gun": ["a trigger can change its price"],
    }


def test_a_support_of_other_players_and_forms_that_loop():
    assert told(support("jet", "unitType=man players=Blue")) == {
        "jet": ["only other players have its support Aid"]
    }
    change = "hitPoints=2 whenHitPointsDamagedChangesInto=1:false:"
    assert list(told(units={"egg": f"{change}hen", "hen": f"{change}egg"})) == ["egg", "hen"]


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
