"""Each quirk of TripleA's engine on a tiny battle, with and without it, worked out by hand."""

from fractions import Fraction as F

import pytest

from systems.stack.stack_game import made_up

SEA, AIR = {"domain": "sea"}, {"domain": "air"}
SUBMARINE = ["firstStrike", "evades", "cannotHitAir", "hiddenFromAir"]
UNITS = {
    "dummy": {},
    "man": {"attack": 1, "defense": 6},
    "sure": {"attack": 6},
    "picky": {"attack": 1, "cannotTarget": ["man"]},
    "sniper": {"attack": 1, "flags": ["firstStrike"]},
    "chief": {},
    "hero": {"attack": 6, "attackRolls": 0},
    "idler": {"flags": ["givesSupport"]},
    "flak": {"aaDefense": 6, "aaShots": 2, "aaTargets": ["ox", "dummy"], "flags": ["aaDamages"]},
    "trap": {"aaDefense": 3, "aaRounds": -1, "aaTargets": ["dummy"]},
    "ox": {"hits": 3},
    "monitor": SEA | {"bombard": 3, "flags": ["bombards"]},
    "torpedo": SEA | {"attack": 6, "flags": ["firstStrike", "suicideOnAttack"]},
    "escort": SEA | {"flags": ["destroyer"]},
    "hunter": SEA | {"flags": ["destroyer", "firstStrike"]},
    "sub": SEA | {"flags": SUBMARINE},
    "plane": AIR | {"attack": 6},
    "seeker": AIR | {"attack": 6, "flags": ["destroyer"]},
    "rocket": AIR | {"attack": 6, "flags": ["suicideOnAttack"]},
}


def aid(*to):
    return {"to": [*to], "side": ["attack"], "bonus": 2, "label": "aid"}


RULES = {
    "terrains": {"shore": {"says": "Shore", "attack": {"monitor": 1}}},
    "supports": {
        "chief": {"aid": aid("man", "sniper")},
        "hero": {"aid": aid("man", "picky")},
        "sure": {"aid": aid("man", "monitor")},
    },
}
SHELLED = {"support": "monitor"}
ON_SHORE = SHELLED | {"when": "shore"}
COMBAT = {"submerge": True, "transportsLast": True, "bombardReturnFire": True}


def kills(odds):
    return odds.defender.units_lost


def deaths(odds):
    return odds.attacker.units_lost


@pytest.mark.parametrize(
    ("named", "attackers", "defenders", "options", "figure", "plain", "engine"),
    [
        ("dies without firing", "torpedo", "escort", {"transports": False}, kills, 1, 0),
        ("always played out", "rocket", "sub", {}, deaths, 0, 1),
        ("Bombardment gets", "dummy", "man", ON_SHORE, kills, F(3, 6), F(4, 6)),
        ("Bombardment gets", "sure", "2 man", SHELLED, kills, F(9, 6), F(11, 6)),
        ("in its own step", "hunter, plane", "sub, sub", {"transports": False}, kills, 1, 0),
        ("full supply", "man, sniper, chief", "3 man", {}, kills, F(4, 6), F(6, 6)),
        ("bombardment's victims", "sniper", "man", SHELLED, deaths, F(11, 12), F(5, 12)),
        ("never counts as helpless", "man", "idler", {}, kills, 1, F(1, 6)),
        ("stalemate", "dummy", "trap", {"turns": None}, deaths, 1, F(1, 2)),
        ("among hit points", "ox, dummy", "flak", {}, deaths, 1, F(1, 2)),
        ("is a destroyer", "seeker", "sub", {"transports": False}, kills, 1, 0),
    ],
)  # fmt: skip
def test_a_quirk_changes_the_result_and_is_named(
    named, attackers, defenders, options, figure, plain, engine
):
    options = {"turns": 1, "losses": "given"} | options
    combat = COMBAT | {"transportsLast": options.pop("transports", True)}
    game = made_up(UNITS, combat=combat, **RULES)
    without, odds = (
        game.edit({"combat.engineQuirks": on}).fight(attackers, defenders, **options)
        for on in (False, True)
    )
    assert (figure(without), figure(odds)) == (plain, engine)
    assert named in str(odds.working)
    assert "Quirks" not in str(without.working)


def test_of_tied_supports_the_strongest_givers_is_used_first():
    units = {name: UNITS[name] for name in ("man", "dummy", "chief")} | {"levy": {}}
    units["hero"] = {"attack": 1}
    rules = {"chief": {"aid": aid("man", "dummy")}, "hero": {"aid": aid("man", "levy")}}
    game = made_up(units, supports=rules)
    # The man takes the hero's bonus, which leaves none for the levy.
    plain, engine = (
        game.edit({"combat.engineQuirks": on}).fight("chief, hero, man, levy", "4 man", turns=1)
        for on in (False, True)
    )
    assert (kills(plain), kills(engine)) == (1, F(4, 6))
    assert "strongest giver" in str(engine.working)


def order(game, attackers, **options):
    odds = game.fight(attackers, "infantry", losses="engine", **options)
    (stage,) = (stage for stage in odds.working if stage.title == "Order of loss")
    return stage.steps[0].says.removeprefix("The attackers: ").lower().replace(" × ", " ")


def test_the_engines_order_of_loss_ranks_once_on_the_opening_power():
    units = {
        "infantry": {"attack": 1, "defense": 2, "cost": 3},
        "marine": {"attack": 1, "defense": 2, "marine": 1, "cost": 4},
        "artillery": {"attack": 2, "defense": 2, "cost": 4},
        "armour": {"attack": 3, "defense": 3, "cost": 5},
    }
    guns = {"artillery": {"guns": aid("infantry") | {"bonus": 1}}}
    game = made_up(units, supports=guns)
    assert order(game, "infantry, armour, marine, artillery") == (
        "1 marine, 1 infantry, 1 artillery, 1 armour"
    )
    landed = {"when": "amphibious"}
    assert order(game, "3 marine, 3 artillery", **landed) == "3 artillery, 3 marine"
    assert order(game, "2 infantry, 2 marine, 2 artillery", **landed) == (
        "2 infantry, 2 artillery, 2 marine"
    )
