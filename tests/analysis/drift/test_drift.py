import json
from math import sqrt

import pytest

import balance
from balance.analysis.drift import fights
from balance.analysis.drift.drift import DriftGauge, points


def drift(reference, changed, repaired=None):
    gauge = DriftGauge(reference.design, changed.design, changed.book)
    return gauge.drift((repaired or changed).design)


def test_drift_is_the_root_mean_square_change_in_the_exact_matchups(game):
    changed = game.variant("squared")
    new = changed.matchups().win
    squares = [
        float(new[a][d] - old) ** 2
        for a, row in game.matchups().win.items()
        for d, old in row.items()
        if old is not None
    ]
    found = [one for one in drift(game, changed).fights if one.of.is_duel]
    in_the_open = [one for one in found if not one.of.fight.when]
    assert len(in_the_open) == len(squares) == 252
    assert points(one.unrepaired - one.before for one in in_the_open) == pytest.approx(
        100 * sqrt(sum(squares) / len(squares))
    )


def test_doubling_hits_undoes_double_damage_even_for_a_unit_that_starts_damaged(game):
    changed = game.variant("double-damage")
    doubled = changed.edit({f"{unit}.hits": 2 * game[f"{unit}.hits"] for unit in game.units})
    found = drift(game, changed, doubled)
    assert "prepared_assault" in {one.of.claim for one in found.fights}
    assert found.unrepaired > 19
    assert found.repaired == pytest.approx(0, abs=1e-9)


def test_a_changed_condition_is_fought_under_although_no_claim_uses_it(game):
    found = drift(game, game.edit({"conditions.rough.defence": 2000}))
    moved = {one.of.fight.when for one in found.fights if abs(one.unrepaired - one.before) > 1e-9}
    assert moved == {("rough",)}


def test_a_fight_that_cannot_be_worked_out_is_left_out_and_counted(game):
    found = drift(game, game.edit({"combat.share": "floor(1000 * A / (A - D))"}))
    assert 0 < found.left_out < len(found.fights)
    assert f"less {found.left_out} that cannot be worked out" in found.says


def test_stack_battles_are_a_stated_sample_of_armies_of_equal_price(monkeypatch):
    monkeypatch.setattr(fights, "MOST_FIGHTS", 30)
    game = balance.load("another-world")
    found, price = drift(game, game.variant("low-luck")), game.design.system.price
    assert "a sample (seed 0) of 30 battles" in found.says
    for one in (one.of.fight for one in found.fights if not one.of.claim):
        sides = (one.attackers, one.defenders)
        cheaper, dearer = sorted(len(side) * price(game.design, side[0].unit) for side in sides)
        assert dearer <= 1.25 * cheaper


def test_every_retune_reports_drift_from_the_reference(workspace, cli):
    def retuned(*words):
        return json.loads(cli("retune", "--alternatives", 0, "--json", *words).stdout)["drift"]

    workspace.only_claims("format = 1")
    assert retuned("--variant", "weaker-cities")["unrepaired"] > 1
    assert retuned("--variant", "weaker-cities", "--against", "weaker-cities")["unrepaired"] == 0
