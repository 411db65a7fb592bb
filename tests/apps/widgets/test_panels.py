"""What every widget owes its user: no stale result, a slider that matters, and its edits listed."""

import pytest

import balance
from balance.apps.widgets.panel import Panel


def offered(panel):
    return [unit for _, unit in panel.stats.unit.options]


def side(panel, index):
    _, count, unit, _, others = panel.children[index].children
    return count, unit, others


def test_a_result_is_marked_while_it_is_worked_out_and_never_outlives_a_crash(game):
    marked = []

    def compute():
        marked.append(panel.status.working)
        raise ZeroDivisionError

    panel = Panel(lambda: game.fight("infantry", "infantry"), [], [])
    panel.compute = compute
    with pytest.raises(ZeroDivisionError):
        panel.redraw()
    assert (marked, panel.status.working) == ([True], False)
    assert "Attacker wins" not in panel.output.value


def test_the_fight_slider_follows_the_fight_and_its_edits_stay_listed(game):
    panel = game.controls.fight("infantry", "infantry")
    panel.stats.slider.value = 9
    (_, attacker, others), (_, defender, _) = side(panel, 0), side(panel, 1)
    attacker.value, defender.value = "armour", "scout"
    assert (offered(panel), panel.stats.path) == (["armour", "scout"], "armour.atkLand")
    assert panel.stats.slider.value == game["armour.atkLand"]
    assert panel.stats.edits == {"infantry.atkLand": 9}
    assert "Infantry: land attack 4 → 9" in panel.stats.in_force.value
    others.value = "infantry"
    panel.stats.unit.value = "infantry"
    assert panel.stats.slider.value == 9
    panel.stats.slider.value = 4
    assert "None" in panel.stats.in_force.value


def test_the_fight_widget_passes_on_what_the_players_choose():
    panel = balance.load("another-world").controls.fight("2 armour, fighter", "4 infantry")
    menus = [one for row in panel.children for one in getattr(row, "children", ())]
    retreat = next(one for one in menus if ("at 1 left", 1) in getattr(one, "options", ()))
    keep = next(one for one in menus if getattr(one, "description", "") == "keep a land unit")
    retreat.value, keep.value, side(panel, 4)[2].value = "best", True, "2 infantry"
    asked = {"retreat": "best", "keep_land": True, "second_wave": "2 infantry"}
    odds = balance.load("another-world").fight("2 armour, fighter", "4 infantry", **asked)
    assert panel.compute().fight == odds.fight
    assert "should withdraw" in panel.output.value


def test_a_stat_that_was_picked_stays_while_its_unit_fights(game):
    panel = game.controls.fight("armour", "infantry")
    panel.stats.stat.value = "hits"
    side(panel, 1)[1].value = "scout"
    assert panel.stats.path == "armour.hits"


def test_the_other_sliders_follow_their_questions(game):
    needed = game.controls.needed("infantry", "scout")
    needed.children[0].children[1].value = "armour"
    assert needed.stats.path == "armour.atkLand"
    plan = game.controls.plan("scout")
    plan.children[0].children[1].value = "infantry"
    assert plan.stats.path == "infantry.worksCost"
    worth = balance.load("another-world").controls.worth("marine", "infantry", size=1)
    assert offered(worth) == ["marine", "infantry"]


def test_the_tornado_slider_follows_the_claim(workspace):
    claim = '[claim.{0}]\nvalue = "{0}.hits"\nat_least = 1\n'
    workspace.only_claims("format = 1\n" + "".join(map(claim.format, ("scout", "armour"))))
    panel = balance.load().controls.tornado("scout")
    panel.children[0].children[1].value = "armour"
    assert panel.stats.path == "armour.hits"


def test_a_games_own_stat_is_dragged_by_its_step(workspace):
    cells = "Name,Cost,Attack,Defense,HP,Aim\nSpear,10,1,2,6,0.7\nHorse,20,3,1,6,0.5\n"
    panel = balance.import_game(cells, "mine").game.controls.roster(drag="spear.aim")
    slider = panel.stats.slider
    assert (slider.min, slider.max, slider.step, slider.value) == (0, 1, 0.1, 0.7)
    slider.value = 0.1 + 0.2
    assert panel.compute().design["spear.aim"] == 0.3
