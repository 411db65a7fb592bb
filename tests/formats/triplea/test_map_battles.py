"""Small maps fought from end to end, with values worked out by hand."""

from fractions import Fraction as F

import pytest
from triplea_map import imported, production

from balance import NoAnswer
from balance.analysis.matchups.table import buyable

NAVY = {
    "sub": "isSea=true isSub=true attack=6 defense=6",
    "escort": "isSea=true isDestroyer=true attack=0 defense=0",
    "cruiser": "isSea=true attack=3 defense=3",
    "barge": "isSea=true transportCapacity=2",
    "plane": "isAir=true attack=1 defense=1",
}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def one_round(game, attackers, defenders):
    odds = game.fight(attackers, defenders, turns=1, losses="given")
    return odds.attacker.units_lost, odds.defender.units_lost


@pytest.mark.parametrize(("rules", "lost"), [("Defending Subs Sneak Attack", 0), ("WW2V2", 1)])
def test_under_ww2v2_a_submarine_fires_early_despite_a_destroyer(rules, lost):
    game = imported(NAVY, properties={rules: "true"}).game
    assert one_round(game, "sub, escort", "sub") == (lost, 1)
    # The cruiser is hit if the submarine gets to fire, and answers all the same.
    assert one_round(game, "cruiser, sub, escort", "sub, 2 barge") == (lost, F(3, 2))


def test_submarines_leave_aircraft_whatever_the_properties_say():
    rules = ("Air Attack Sub Restricted", "Transport Casualties Restricted")
    game = imported(NAVY, properties=dict.fromkeys(rules, "true")).game
    odds = game.fight("plane", "sub, 2 barge")
    assert (odds.win, odds.defender.units_lost, odds.unmodelled) == (1, 2, ())
    assert game.fight("sub", "plane").loss == 1


def test_the_properties_say_who_may_choose_to_submerge_and_when():
    rules = {"Submarines Defending May Submerge Or Retreat": "true"}
    game = imported(NAVY, properties=rules | {"Sub Retreat Before Battle": "true"}).game
    odds = game.fight("cruiser", "sub", submerge="defenders")
    assert (odds.win, odds.swing, odds.unmodelled) == (1, 0, ())
    assert game.fight("cruiser, escort", "sub", submerge="defenders").swing != 0
    with pytest.raises(NoAnswer, match="does not let attackers submerge"):
        game.fight("sub", "cruiser", submerge="both")


def test_a_unit_that_changes_when_damaged():
    units = {
        "wyrm": "attack=6 hitPoints=2 whenHitPointsDamagedChangesInto=1:true:worm",
        "worm": "attack=3 hitPoints=2 tuv=9",
        "keep": "defense=6 whenHitPointsDamagedChangesInto=1:false:ruin",
        "ruin": "hitPoints=2",
        "guard": "defense=6",
    }
    sold = [("3 PUs", f"1 {name}") for name in ("wyrm", "keep", "guard")]
    game = imported(units, prices=production(Red=sold)).game
    # In round 2 it is a worm on its last hit, and hits half the time.
    odds = game.fight("wyrm", "ruin@1, guard")
    assert (odds.both_destroyed, odds.loss, odds.unmodelled) == (F(1, 2), F(1, 2), ())
    # The keep fires once, and then stands as a ruin that takes two more hits.
    assert [game.fight("wyrm", "keep", turns=n).win for n in (2, 3)] == [0, F(1, 4)]
    assert buyable(game.design) == ("wyrm", "keep", "guard")


def test_a_unit_that_cannot_move_is_noted_and_never_bought_for_attack():
    units = {
        "fort": "attack=5 defense=5",
        "gun": "attack=5 movement=1 canNotMoveDuringCombatMove=true",
    }
    game = imported(units | {"man": "attack=1 defense=1 movement=1"}).game
    assert "fort cannot move in combat" in str(game.fight("fort", "man").working)
    assert not {"fort,", "gun,", "fort", "gun"} & set(repr(game.best_buy(9, "2 man")).split())


def test_anti_air_that_fires_every_round_counts_in_the_order_of_loss_and_in_purchases():
    hunter = "isAAforCombatOnly=true offensiveAttackAA=4 maxAAattacks=1 maxRoundsAA=-1"
    units = {"hunter": f"{hunter} targetsAA=wagon", "levy": "attack=1", "wagon": "defense=2"}
    game = imported(units).game
    best = game.fight("2 levy, hunter", "3 wagon", losses="given").win
    assert game.fight("hunter, 2 levy", "3 wagon").win == best == pytest.approx(0.782751, abs=1e-6)
    assert "hunter" in repr(game.best_buy(9, "3 wagon"))


def test_a_suicide_unit_that_holds_its_fire_defends_as_an_ordinary_one():
    units = {"mine": "isSuicide=true attack=6 defense=6", "tank": "attack=6 defense=6"}
    rules = ("Defending Suicide and Munition Units Do Not Fire", "Defending Subs Sneak Attack")
    game = imported(units, properties=dict.fromkeys(rules, "true")).game
    assert one_round(game, "tank", "2 mine") == (1, 1)
    assert one_round(game, "mine, tank", "tank") == (1, 1)


def test_guns_of_one_type_share_the_limit_of_one_die_to_a_target():
    gun = "isAA=true attackAA=3 targetsAA="
    units = {"kite": "isAir=true", "blimp": "isAir=true", "cart": "", "man": ""}
    units |= {"light": f"{gun}kite", "heavy": f"{gun}kite:blimp", "ditch": f"{gun}cart"}
    game = imported(units).game
    assert one_round(game, "kite, blimp, cart", "man, light, heavy") == (1, 0)
    assert one_round(game, "kite, blimp, cart", "man, light, ditch") == (1, 0)


def test_a_map_that_repeats_its_units_for_each_nation_is_not_too_large():
    kinds = {"foot": "attack=1 defense=2", "tank": "attack=3 defense=3"}
    game = imported({f"{kind}{n}": its for n in range(61) for kind, its in kinds.items()}).game
    (contest,) = game.metagame().contests
    assert (list(contest.picks), len(contest.left_out)) == (["foot0", "tank0"], 120)
    buys = game.buys("2 foot0")
    assert [one.id for one in buys.offers] == ["foot0", "tank0"]
    assert "120 are left out" in repr(buys)
    assert "†" not in repr(buys)
    moved = game.diff(game.edit({"tank60.attack": 4})).matchups
    assert {one.attacker for one in moved} == {"tank60"}
