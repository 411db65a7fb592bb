"""The bundled game: its provenance, claims, variants, commands and widgets."""

import json
from fractions import Fraction

import pytest

import balance

GAME = balance.load("another-world")


def test_every_value_has_a_source_that_vouches_for_it():
    design = GAME.design
    assert [p for p in design.values if p not in design.sources and not p.endswith(".says")] == []
    assert [p for p, source in design.sources.items() if source.provenance == "edited"] == []


def test_a_plain_fight_assumes_only_the_dice_and_the_round_cap():
    odds = GAME.fight("infantry", "infantry")
    assert odds.win == Fraction(2 * 9, 144 - 10 * 9)
    assert set(odds.assumes) == {"combat.lowLuck", "combat.landRounds"}


@pytest.mark.parametrize(
    ("attacker", "defender", "when", "attack", "defense"),
    [
        ("marine", "infantry", "jungle", 4, 4),
        ("armour", "cavalry", "desert", 7, 0),
        ("lt_armour", "marine", "mountains", 4, 5),
        ("med_bomber", "militia", "arctic", 4, 0),
        ("dive_bomber", "frigate", "jungle", 6, 2),
        ("dive_bomber", "infantry", "", 4, 3),
    ],
)
def test_a_duel_uses_the_manuals_strengths(attacker, defender, when, attack, defense):
    wins, neither = attack * (12 - defense), (12 - attack) * (12 - defense)
    assert GAME.fight(attacker, defender, when=when).win == Fraction(wins, 144 - neither)


def test_the_claims_hold_but_for_the_manuals_contradictions(cli):
    done = cli("check", "--game", "another-world", "--json")
    assert done.exit_code == 0
    errata = {one["id"] for one in json.loads(done.stdout)["claims"] if one["verdict"] == "erratum"}
    assert errata == {
        "merchant-lists-agree",
        "carrier-stages",
        "general-from-any-city",
        "general-leads-aircraft",
    }


def test_the_showcase_breaks_relationships_that_a_retune_mends():
    draft = GAME.variant(GAME.showcase)
    assert sum(one.verdict == "fails" for one in draft.check().claims) == 3
    repair = draft.retune(alternatives=0)
    assert repair.status == "minimal"
    assert not any(one.verdict == "fails" for one in repair.game.check().claims)


@pytest.mark.parametrize(
    ("variant", "attackers", "defenders", "helps"),
    [
        ("depth-charges-on-attack", "destroyer", "submarine", True),
        ("depth-charges-each", "submarine", "2 destroyer", False),
        ("bombers-survive-a-hit", "bomber", "infantry, aagun", True),
        ("forts-add-up", "3 armour", "fort@1, fortress@1", False),
        ("forts-take-no-hits", "3 armour", "infantry, fort", True),
        ("no-siege-bonus", "3 artillery", "fort", False),
        ("pairings-add-up", "infantry, artillery, hvy_artillery", "3 infantry", True),
        ("low-luck", "5 infantry", "3 infantry", True),
    ],
)
def test_each_reading_moves_the_fight_that_it_is_about(variant, attackers, defenders, helps):
    before, after = (game.fight(attackers, defenders).win for game in (GAME, GAME.variant(variant)))
    assert after > before if helps else after < before


def test_population_can_be_priced_in():
    design = GAME.variant("population-priced").design
    assert design.system.price(design, "bunker") == 94 + 6 * (10 + 20 + 30)


@pytest.mark.parametrize(
    ("words", "key", "text"),
    [
        (["structures"], "structures", "Factory4 + 20 pop"),
        (["phases"], "ships", "5 × 15"),
        (["merchants"], "disputed", "7 nations"),
        (["raid", "med_bomber", "airfield"], "damage", "73.33%"),
        (["raid", "bomber"], "targets", "Nuclear_Facility"),
        (["worth", "fort", "2 infantry"], "additions", "it has no attack"),
        (["buys", "2 frigate", "--industry", "1"], "outclassed", "Zeppelin"),
        (["best-buy", "12", "militia", "--defending"], "purchases", "hold off"),
        (["least-army", "militia", "infantry", "--chance", "60%"], "assaults", "60% of the time"),
    ],
)
def test_each_command_prints_text_and_json(cli, words, key, text):
    command = [*words, "--game", "another-world"]
    assert text in " ".join(cli(*command).stdout.split())
    assert json.loads(cli(*command, "--json").stdout)[key]


def test_the_widgets_redraw():
    raid = GAME.controls.raid("med_bomber", "airfield")
    assert "18.33%" in raid.output.value
    raid.children[0].children[-1].value = 6
    assert "already destroyed" in raid.output.value
    worth = GAME.controls.worth("marine", "infantry", size=2)
    worth.stats.slider.value = 4
    assert "Marine, at 4" in worth.output.value
