"""Single rules on tiny battles, with values worked out by hand."""

from dataclasses import replace
from fractions import Fraction as F

import pytest

from balance import BadInput, NoAnswer
from balance.combat.fight import read_fight
from balance.design.errors import TooLarge
from balance.systems.stack.build import build_battle
from balance.systems.stack.lineup import line_up
from balance.systems.stack.solve import in_floats
from systems.stack.stack_game import made_up, reference

UNITS = {
    "dummy": {"cost": 1},
    "sure": {"attack": 6, "defense": 6, "cost": 2},
    "half": {"attack": 3, "defense": 3, "marine": 2, "cost": 3},
    "pair": {"attack": 2, "attackRolls": 2, "cost": 3},
    "best": {"attack": 2, "attackRolls": 2, "flags": ["bestDie"]},
    "plane": {"domain": "air", "attack": 1, "seaAttack": 4, "airAttack": 5, "cost": 5},
    "heavy": {"domain": "air", "hits": 2},
    "gun": {"aaDefense": 3, "aaShots": 2, "flags": ["infrastructure"], "cost": 4},
    "shell": {"attack": 3, "flags": ["firstStrike", "suicideOnAttack"], "cost": 1},
    "mine": {"defense": 6, "flags": ["suicideOnHit", "infrastructure"], "cost": 7},
    "raft": {"domain": "sea"},
    "monitor": {"domain": "sea", "attack": 1, "bombard": 6, "flags": ["bombards"]},
}


def one_round(attackers, defenders, *, combat=None, edits=None, rules=None, **options):
    game = made_up(UNITS, combat=combat or {}, **rules or {}).edit(edits or {})
    return game.fight(attackers, defenders, turns=1, **options)


def kills(*sides, **options):
    return one_round(*sides, **options).defender.units_lost


def test_several_dice_all_score_but_a_best_die_once():
    assert kills("pair", "2 dummy") == F(2, 3)
    assert kills("best", "2 dummy") == F(5, 9)
    assert kills("pair", "2 dummy", combat={"bestDie": True}) == F(5, 9)


def test_low_luck_rolls_only_for_the_remainder():
    odds = one_round("3 half", "3 dummy", combat={"lowLuck": True})
    assert odds.outcome.by(lambda end: end.defenders.count(0)) == {1: F(1, 2), 2: F(1, 2)}
    assert kills("best", "dummy", combat={"lowLuck": True}) == F(3, 6)
    assert kills("best", "dummy", combat={"lowLuck": True, "sides": 12}) == F(4, 12)


def test_strength_is_limited_before_and_after_the_bonuses_are_summed():
    terrains = {"bog": {"says": "Bog", "attack": {"half": -4, "sure": -1}}}
    options = {"rules": {"terrains": terrains}}
    assert kills("half", "dummy", when="bog", **options) == 0
    assert kills("half", "dummy", when="bog, amphibious", **options) == F(1, 6)
    assert kills("sure", "dummy", when="bog", edits={"sure.attack": 8}, **options) == F(5, 6)
    added = {"terrains.bog.attack.plane": 2}
    assert kills("plane", "dummy", when="bog", edits=added, **options) == F(3, 6)


def test_an_aircraft_has_a_value_for_each_place():
    assert kills("plane", "dummy") == F(1, 6)
    assert kills("plane", "raft") == F(4, 6)
    assert kills("plane", "plane", when="air_battle") == F(5, 6)


def test_anti_air_has_a_shot_limit_and_kills_outright():
    def downed(attackers, **options):
        return one_round(attackers, "dummy, gun", **options).attacker.units_lost

    assert [downed(f"{count} heavy") for count in (1, 2, 5)] == [F(1, 2), 1, 1]
    assert downed("heavy", edits={"gun.flags": "infrastructure, aaOverstacks"}) == F(3, 4)
    assert downed("2 heavy", edits={"gun.flags": "infrastructure, aaDamages"}) == 0
    assert downed("2 heavy", edits={"gun.aaSilencedBy": "heavy"}) == 0


def test_low_luck_anti_air_takes_one_of_each_full_batch():
    odds = one_round("2 plane, 2 heavy", "dummy, 2 gun", combat={"lowLuckAA": True})
    assert {end.attackers for end in odds.endings} == {(0, 1, 0, 2)}


def test_infrastructure_alone_loses_with_no_dice_and_is_no_survivor():
    odds = one_round("plane", "gun")
    assert (odds.win, odds.attacker.units_lost, odds.defender.units_lost) == (1, 0, 0)
    assert odds.casualties.defender.survivors == {}
    assert one_round("gun", "dummy").loss == one_round("gun", "gun").loss == 1


def test_suicide_units_are_lost_and_paid_for():
    odds = one_round("shell, dummy", "sure")
    assert (odds.win, odds.loss, odds.swing) == (F(1, 2), F(1, 2), F(1, 2) * 2 - F(3, 2))
    mined = one_round("3 dummy", "dummy, 2 mine")
    assert (mined.attacker.units_lost, mined.defender.units_lost, mined.swing) == (2, 2, 12)


@pytest.mark.parametrize(("answers", "lost"), [(False, 0), (True, 1)])
def test_the_victims_of_bombardment_may_answer(answers, lost):
    odds = one_round("2 dummy", "sure", support="monitor", combat={"bombardReturnFire": answers})
    assert (odds.win, odds.attacker.units_lost) == (1, lost)


def test_a_penalty_goes_to_the_strongest_and_lasts_while_its_giver_does():
    rule = {"to": ["sure", "half"], "faction": ["enemy"], "side": ["defense"], "bonus": -6}
    rules = {"supports": {"dummy": {"wire": rule | {"label": "wire"}}}}
    assert kills("half, sure", "dummy", rules=rules) == F(1, 2)
    game = made_up(UNITS, **rules)
    odds = game.fight("2 sure", "dummy, 4 pair", turns=2, losses="given")
    assert odds.defender.units_lost == 1 + 2


def test_submarines_that_face_only_aircraft():
    leaving = reference()
    game = leaving.edit({"combat.submerge": False})
    assert game.fight("fighter", "submarine").undecided == 1
    odds = leaving.fight("fighter", "submarine")
    assert (odds.win, odds.defender.units_lost, odds.swing) == (1, 0, 0)
    assert leaving.fight("submarine", "fighter").loss == 1
    sides = "3 submarine", "carrier, 2 fighter"
    after_a_round = leaving.fight(*sides, losses="given")
    assert after_a_round.undecided == game.fight(*sides, losses="given").undecided > 0


def test_a_destroyer_lets_aircraft_find_submarines():
    odds = reference().fight("destroyer, fighter", "2 submarine", turns=1)
    assert odds.defender.units_lost == F(2, 6) + F(3, 6)


def test_transports_go_last_whatever_the_order_typed():
    odds = reference().fight("transport, cruiser", "battleship", turns=1, losses="given")
    assert {end.attackers for end in odds.endings} == {(1, 1), (1, 0)}


def test_land_units_sit_out_a_sea_battle():
    odds = reference().fight("2 infantry, cruiser", "cruiser")
    assert odds.win == reference().fight("cruiser", "cruiser").win
    assert list(odds.casualties.attacker.survivors) == ["cruiser"]


@pytest.mark.parametrize(
    ("sides", "options", "reason"),
    [
        (("battleship", "infantry"), {}, "Infantry cannot take part"),
        (("cruiser", "cruiser"), {"support": "battleship"}, "only a battle on land"),
        (("infantry", "infantry"), {"support": "carrier"}, "does not bombard"),
        (("infantry", "fighter"), {"when": "air_battle"}, "only aircraft"),
    ],
)
def test_a_battle_that_cannot_be_fought_says_why(sides, options, reason):
    with pytest.raises(NoAnswer, match=reason):
        reference().fight(*sides, **options)


@pytest.mark.parametrize(
    ("edits", "fault"),
    [
        ({"infantry.cannotTarget": "armor"}, 'infantry.cannotTarget: no unit "armor". Did you'),
        ({"supports.artillery.guns.to": "foot"}, 'supports.artillery.guns.to: no unit "foot"'),
        ({"infantry.consumes": "armour", "armour.consumes": "infantry"}, "in a loop"),
        ({"combat.sides": 0}, "combat.sides: 0 is too low"),
    ],
)
def test_a_name_that_is_no_unit_is_bad_input(edits, fault):
    with pytest.raises(BadInput, match=fault):
        reference().edit(edits)


def test_a_long_cap_changes_nothing_and_a_formula_has_limits():
    game = reference()
    capped = game.fight("12 armour", "20 infantry", turns=1000)
    assert capped.win == pytest.approx(game.fight("12 armour", "20 infantry").win, abs=1e-12)
    with pytest.raises(TooLarge, match="too large for a formula"):
        game.fight("5 armour", "5 infantry").symbolic()


def test_what_is_not_modelled_follows_the_unit_onto_every_result():
    game = reference().edit({"armour.unmodelled": ["a trigger raises its attack"]})
    line = "Armour: a trigger raises its attack"
    results = [game.fight("armour", "infantry"), game.matchups(units="armour, infantry")]
    results += [game.roster(), game.cards("armour"), game.sources("armour"), game.counters()]
    results += [game.diff(game.edit({"armour.attack": 4})), game.metagame(theatre="land", size=1)]
    for result in results:
        assert result.unmodelled == (line,)
        assert line in repr(result)
    assert game.fight("infantry", "infantry").unmodelled == ()


def test_aircraft_contest_the_sea_with_their_sea_values():
    units = {
        "gull": {"domain": "air", "cost": 4, "attack": 1, "defense": 1, "seaAttack": 5},
        "hawk": {"domain": "air", "cost": 4, "attack": 5, "defense": 1, "seaAttack": 1},
        "boat": {"domain": "sea", "cost": 4, "attack": 1},
        "cart": {"cost": 4, "attack": 1},
    }
    game = made_up(units)
    assert game.fight("gull", "hawk", when="at_sea").win == game.fight("hawk", "gull").win
    sea, land = (contest.payoffs["gull"]["hawk"] for contest in game.metagame(size=1).contests)
    assert sea == pytest.approx(-land)
    assert sea > 0


@pytest.mark.parametrize(
    ("figure", "value", "stats"),
    [
        ("attacker_power", 7, {"attack", "attackRolls", "domain", "flags"}),
        ("defender_power", 2, {"defense", "defenseRolls", "domain", "flags"}),
    ],
)
def test_a_figure_of_round_one_rests_only_on_what_bears_on_it(figure, value, stats):
    fight = reference().fight("infantry, artillery, fighter", "infantry, aagun").fight
    design = reference().design.recording()
    assert design.system.figures[figure].compute(design, fight) == value
    reads = [path.split(".") for path in design.read() if not path.startswith("supports.")]
    assert {stat for _, stat in reads} == {"sides", "engineQuirks", *stats}
    design = reference().design.recording()
    assert design.system.figures["aa_dice"].compute(design, fight) == 1
    assert not [path for path in design.read() if path.endswith(("Rolls", "attack", "landRounds"))]


def test_a_penalty_can_be_retuned():
    terrains = {"bog": {"says": "Bog", "attack": {"sure": -4}}}
    game = made_up(UNITS, terrains=terrains)
    fight = {"attackers": "sure", "defenders": "dummy", "when": "bog", "turns": 1}
    claims = {"fight": {"wade": fight}, "claim": {"c": {"value": "wade.win", "at_least": "50%"}}}
    repair = replace(game, book=game.book.adding(claims, "")).retune(vary="terrains.*")
    assert [(edit.path, edit.after) for edit in repair.edits] == [("terrains.bog.attack.sure", -3)]


def test_a_formula_has_no_double_negative():
    formula = reference().fight("infantry", "infantry").symbolic()
    assert str(formula) == "p_1*(1 - p_2)/(-p_1*p_2 + p_1 + p_2)"


def test_random_victims_among_many_types_use_up_the_budget():
    units = {f"plane{n}": {"domain": "air"} for n in range(40)}
    game = made_up(units | {"gun": {"aaDefense": 3}})
    fight = read_fight(game.design, list(units), "gun")
    with pytest.raises(TooLarge):
        in_floats(build_battle(game.design, fight, line_up(game.design, fight)), 50_000)


def test_a_unit_with_no_price_has_no_fighting_value():
    assert [one.id for one in made_up(UNITS).fighting_value().units if one.id == "best"] == []


def test_a_rule_is_read_when_it_can_matter_and_not_otherwise():
    def rules(game, *sides):
        return {path.removeprefix("combat.") for path in game.fight(*sides).basis.reads}

    assert not {"submerge", "strikeFirstAlways"} & rules(reference(), "submarine", "cruiser")
    assert {"submerge", "strikeFirstAlways"} < rules(reference(), "submarine", "destroyer, bomber")
    rule = {"to": ["half"], "side": ["attack"], "dice": ["roll"], "bonus": 1, "label": "aid"}
    game = made_up(UNITS, supports={"dummy": {"aid": rule}})
    assert "bestDie" in rules(game, "half, dummy", "sure") - rules(game, "half", "sure")


@pytest.mark.parametrize(
    ("when", "stat"), [((), "attack"), ("at_sea", "seaAttack"), ("air_battle", "airAttack")]
)
def test_a_target_moves_the_attack_that_is_used_there(when, stat):
    odds = made_up(UNITS).fight("plane", "heavy@1", when=when, turns=1)
    lever = odds.needed("50%").attack
    assert (lever.name, lever.needed) == (f"plane.{stat}", 3)
