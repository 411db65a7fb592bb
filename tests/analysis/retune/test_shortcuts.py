"""The quick routes to win and loss agree exactly with the whole distribution."""

import random

import pytest

from balance.systems.race.build import build_battle
from balance.systems.race.shortcuts import shortcut

SHAPES = [
    ("3 bomber", "destroyer", 2),
    ("bomber, missile, heavy_bomber, missile", "armour", 2),
    ("2 fighter, bomber@1", "air_defence_battery", 3),
    ("3 infantry, infantry@1", "2 armour", None),
    ("2 fighter", "2 missile", None),
]


@pytest.mark.parametrize("damage", ["1", "2", "1 + own // other"])
@pytest.mark.parametrize(("attackers", "defenders", "turns"), SHAPES)
def test_a_shortcut_is_exact(game, attackers, defenders, turns, damage):
    rng = random.Random(attackers + damage)
    edits = {f"{unit}.hits": rng.randint(2, 5) for unit in game.units}
    odds = game.edit(edits | {"combat.damage": damage}).fight(attackers, defenders, turns=turns)
    assert shortcut(build_battle(odds.design, odds.fight)) == odds.outcome.results


@pytest.mark.parametrize(
    ("attackers", "defenders", "support"),
    [
        ("2 submarine", "transport", ()),
        ("2 bomber", "2 scout", ()),
        ("infantry, armour", "scout", ()),
        ("2 bomber", "scout", "field_gun"),
    ],
)
def test_other_shapes_take_the_long_way(game, attackers, defenders, support):
    odds = game.fight(attackers, defenders, support=support)
    assert shortcut(build_battle(odds.design, odds.fight)) is None
    assert game.design.system.results(odds.design, odds.fight) == (odds.outcome.results, "exact")
