"""Scripts as designers mistype them: a warning if they are legal, and advice if they are not."""

import pytest

import balance
from balance.combat.system import rule_warnings
from balance.store.starters import starters
from written_games import design_of, starter

STATS = {"accuracy": {"says": "accuracy", "kind": "percent"}}
KNIGHT = {
    "hits": 9,
    "attack": 6,
    "armour": 3,
    "accuracy": 0.7,
    "type": "cavalry",
    "tags": ("mail",),
}
IMP = {"hits": 4, "attack": 2, "armour": 0, "accuracy": 0.5, "type": "foot", "tags": ()}
BLOW = "defender.hp -= 1"


def warnings(script):
    rules = {
        "combat": {"round": script},
        "stats": STATS,
        "conditions": {"forest": {"says": "Wood"}},
    }
    return rule_warnings(design_of(rules, knight=KNIGHT, imp=IMP))


@pytest.mark.parametrize(
    ("script", "says"),
    [
        ("if attacker.hp < 2: stop()", "never changes hp"),
        (f"damage = attacker.attack\n{BLOW}", "line 1: damage is set and never used"),
        (f"def blow(unit):\n  {BLOW}", "blow is never called"),
        (f"def power(unit):\n  return unit.attack\npower(attacker)\n{BLOW}", "line 3: the value"),
        (f"chance(50%)\n{BLOW}", "thrown away"),
        ("defender.hp -= roll(6)", "roll(1, 6)"),
        ("defender.hp =- attacker.attack", "write -="),
        (f'if attacker.type == "foot" or "cavalry": {BLOW}', "always true"),
        ("defender.hp -= attacker.hits // 3", "write attacker.hp"),
        ("defender.hp -= attacker.attack - defender.armour", "is -1 for imp against knight"),
        ("x = attacker.attack - defender.armour\ndefender.hp -= x", "heals"),
        (f"if chance(attacker.accuracy / 100): {BLOW}", "Leave out / 100"),
        (f"if roll(1, 100) <= attacker.accuracy: {BLOW}", "chance(attacker.accuracy)"),
        (f"if attacker.accuracy > 60: {BLOW}", "with 60%"),
        (f"if defender.hp < 50%: {BLOW}", "50% * defender.hits"),
        (f'if "forrest" in when: {BLOW}', 'Did you mean "forest"?'),
        (f'if attacker.type == "calvary": {BLOW}', 'Did you mean "cavalry"?'),
        (f'if attacker.type in ["foot", "calvary"]: {BLOW}', 'Did you mean "cavalry"?'),
        (f'if "maill" in defender.tags: {BLOW}', 'Did you mean "mail"?'),
        (f'if defender.tags == "mail": {BLOW}', '"mail" in defender.tags'),
    ],
)
def test_a_legal_slip_gets_one_warning(script, says):
    (warning,) = warnings(script)
    assert says in warning


@pytest.mark.parametrize(
    "script",
    [
        "defender.hp -= max(0, attacker.attack - defender.armour)",
        "x = attacker.attack - defender.armour\nif x > 0: defender.hp -= x",
        "if attacker.attack > defender.armour: defender.hp -= attacker.attack - defender.armour",
        "defender.hp -= ceil(attacker.attack * attacker.hp / attacker.hits)",
        f'if "flying" in defender.tags or attacker.type == "Cavalry" or "Forest" in when: {BLOW}',
        f"if roll(1, 100) <= 100 * attacker.accuracy: {BLOW}",
        "def rout():\n  stop()\nattacker.hp -= 1\nif chance(5%): rout()",
    ],
)
def test_a_sound_rule_gets_none(script):
    assert warnings(script) == ()


def test_no_starter_gets_one_and_a_hit_race_does():
    assert not [name for name in starters() if rule_warnings(starter(name).design)]
    game = balance.load().edit({"combat.opening": "attacker.hp -= roll(2)"})
    assert "combat.opening, line 1: roll(2)" in str(game.fight("infantry", "infantry"))


@pytest.mark.parametrize(
    ("script", "advice"),
    [
        ("target.hp -= 1", 'Did you mean "defender"?'),
        (f"if d20 > 10: {BLOW}", 'roll("d20")'),
        (f"if attacker.type == cavalry: {BLOW}", 'in quotes: "cavalry"'),
        ("defender.stunned = True", "under [combat.state]"),
        (f"if defender.is_alive: {BLOW}", "hp > 0"),
        ("defender.hp -= math.floor(2.5)", "Write floor(x)"),
        ("defender.hp -= clamp(2, 1, 3)", "min(high, max(low, x))"),
        ("stop", "Write stop()"),
    ],
)
def test_another_languages_habit_is_refused_with_our_way_to_write_it(script, advice):
    with pytest.raises(balance.BadInput) as refusal:
        warnings(script)
    assert advice in str(refusal.value)
