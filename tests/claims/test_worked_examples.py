"""A worked example can be followed by hand, and each printed figure stands beside its own step."""

import json
import random
import re

import pytest

from balance.combat.outcome import ChanceStep


def beside(worked):
    """The step of each claim that has one."""
    steps = (one for example in worked.examples for one in example.steps)
    return {one.verdict.id: one.step for one in steps if one.verdict}


def by_hand(says):
    """The product that a step spells out, worked as a reader would."""
    product = 1
    for base, power in re.findall(r"(\d[\d.]*)(?:\^(\d+))?", says.rpartition(":")[2]):
        product *= float(base) ** int(power or 1)
    return product


@pytest.mark.parametrize(("place", "whole"), [(0, 0.0771), (1, 0.4799), (2, 0.4922)])
def test_the_sums_of_combined_arms_can_be_done_from_their_text(game, place, whole):
    steps = [one.step for one in game.worked("Combined arms").examples[place].steps]
    terms = [one for one in steps if isinstance(one, ChanceStep) and "^" in one.says]
    assert [by_hand(one.says) for one in terms] == pytest.approx(
        [float(one.value) for one in terms], abs=1e-4
    )
    assert sum(by_hand(one.says) for one in terms) == pytest.approx(whole, abs=1e-4)


def test_a_figure_stands_beside_its_own_step_and_no_other_of_the_same_value(game):
    steps = beside(game.edit({"infantry.def": 4}).worked("Combined arms", "Build orders"))
    assert steps["assault-attack"].says == "Infantry, land attack 4"
    assert steps["assault-base-defence"].says == "Infantry, defence 4"
    assert "their sum" in steps["prepared-odds"].says
    assert steps["path-b-armour-bp"].says.startswith("Armour costs")
    # Three Infantry, and a Scout that is done on turn 3.
    assert "path-a-garrisons" not in steps


@pytest.mark.parametrize("seed", range(6))
def test_the_sums_come_to_the_solvers_odds(game, seed):
    dice = random.Random(seed)
    units = ("infantry", "submarine", "transport", "destroyer", "bomber")
    edits = {f"{unit}.{stat}": dice.randint(5, 9) for unit in units for stat in ("hits", "def")}
    game = game.edit(edits | {"combat.damage": dice.choice(["1", "2"])})
    for name in ("assault", "shelled_assault", "prepared_assault", "convoy_raid", "hunt"):
        odds = game.example(name)
        (stage,) = game.design.system.sums(game.design, odds.fight)
        assert [one.value for one in stage.steps if "their sum" in one.says] == [odds.win]


def test_every_claim_is_shown_once_and_a_stale_figure_fails(cli, game):
    worked = game.worked("Bombers")
    shown = [*beside(worked), *(one.verdict.id for e in worked.examples for one in e.sequels)]
    assert sorted(shown) == sorted(one.id for one in game.check("Bombers").claims)
    done = cli("check", "Bombers", "--steps", "--set", "destroyer.def=8", "--json")
    assert done.exit_code == 1
    steps = {one["claim"]: one["value"] for one in json.loads(done.stdout)["steps"]}
    assert steps["run-share"] == 555
