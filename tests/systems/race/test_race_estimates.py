"""The quick way in floats, against the whole distribution of endings."""

import random
from dataclasses import replace

import pytest

from balance.combat.casualties import shares_lost
from balance.combat.fight import read_fight
from balance.systems.race import lattice

FIGHTS = [
    ("3 infantry", "2 armour", ""),
    ("scout, 2 infantry, armour, scout", "2 infantry, scout, armour", ""),
    ("2 infantry, armour", "infantry, infantry, scout", "2 field_gun"),
    ("infantry, fighter, bomber, missile, armour", "scout, fighter, air_defence_battery", ""),
    ("bomber, infantry", "infantry, scout", "heavy_artillery"),
    ("2 submarine, destroyer", "2 transport, corvette", ""),
]


@pytest.mark.parametrize("bombard", [1, 3])
@pytest.mark.parametrize("damage", ["1", "2", "1 + own // other"])
@pytest.mark.parametrize(("attackers", "defenders", "support"), FIGHTS)
def test_an_estimate_has_the_exact_means(
    game, monkeypatch, attackers, defenders, support, damage, bombard
):
    monkeypatch.setattr(lattice, "_LONGEST", 4)
    rng = random.Random(attackers + damage)
    edits = {f"{unit}.hits": rng.randint(2, 5) for unit in game.units}
    ambush = "once-a-turn" if bombard == 1 else "each-target"
    design = game.edit(edits | {"combat.damage": damage, "rulings.ambush": ambush}).design
    fight = read_fight(design, attackers, defenders, when="city, entrenched", support=support)
    fight = replace(fight, bombard=bombard)
    outcome = design.system.solve(design, fight)[0]
    quick = design.system.estimate(design, fight, float("inf"), losses=True)
    assert (quick.win, quick.loss) == pytest.approx(
        (outcome.results["win"], outcome.results["loss"])
    )
    for side, shares in quick.lost.items():
        assert shares == pytest.approx(shares_lost(design, fight, outcome, side))
