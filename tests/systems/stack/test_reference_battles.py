"""Battles solved by another calculator, and faults that other calculators shipped."""

from fractions import Fraction

import pytest
import sympy

from balance.combat.outcome import RESULTS
from balance.design.numbers import percent
from systems.stack.stack_game import made_up, reference, reference_battles

BATTLES = reference_battles()


def fight(attackers, defenders, **options):
    return reference().fight(attackers, defenders, losses="given", **options)


def battle(name, game=None):
    row = BATTLES[name]
    sides = row["attackers"], row["defenders"]
    return (game or reference()).fight(*sides, support=row["support"], losses="given")


def working(odds):
    return "\n".join(step.says for stage in odds.working for step in stage.steps)


@pytest.mark.parametrize("name", BATTLES)
def test_a_reference_battle_matches(name):
    odds = battle(name)
    assert odds.method == ("exact" if len(odds.fight.attackers) <= 10 else "float")
    for result in RESULTS:
        assert abs(odds.outcome.results[result] - float(BATTLES[name][result])) < 1e-9


def test_an_endless_battle_is_undecided():
    assert fight("transport", "transport").undecided == 1
    odds = fight("3 submarine", "carrier, 2 fighter")
    assert (round(odds.undecided, 6), round(odds.loss, 6)) == tuple(
        map(Fraction, ("0.989636", "0.010364"))
    )


def test_a_round_limit_counts_the_survivors():
    odds = fight("3 infantry, fighter", "2 infantry", turns=1)
    assert odds.win == Fraction(107, 432)
    assert sum(odds.casualties.attacker.survivors.values()) == Fraction(10, 3)
    assert odds.casualties.defender.survivors == {"infantry": Fraction(25, 24)}


def test_survivors_overall_and_given_a_win_are_told_apart():
    odds = fight("2 infantry", "infantry")
    toll = odds.casualties.attacker
    assert odds.win == Fraction(157, 232)
    assert toll.survivors == {"infantry": Fraction(245, 232)}
    assert toll.survivors_if_won == {"infantry": Fraction(245, 157)}
    assert odds.swing == 3 * (odds.win + odds.both_destroyed) - 3 * (2 - Fraction(245, 232))


def supporting(**rule):
    units = {"giver": {"attack": 1}, "taker": {"attack": 1}, "sure": {"defense": 6}}
    rule = {"to": ["taker"], "side": ["attack"], "bonus": 1, "label": "aid"} | rule
    return made_up(units, supports={"giver": {"aid": rule}})


def test_the_order_of_loss_interleaves_givers_and_recipients():
    odds = supporting().fight("2 giver, 2 taker", "2 sure", turns=1)
    assert {(sum(end.attackers[:2]), sum(end.attackers[2:])) for end in odds.endings} == {(1, 1)}
    typed = supporting().fight("giver, taker, giver, taker", "2 sure", turns=1, losses="given")
    assert {end.attackers for end in typed.endings} == {(0, 0, 1, 1)}


@pytest.mark.parametrize(("cap", "win"), [(True, "0.120915"), (False, "0.367344")])
def test_the_bombard_cap_is_kept(cap, win):
    game = reference().edit({"combat.bombardCap": cap})
    odds = game.fight("infantry", "2 infantry", support="3 battleship")
    assert round(odds.win, 6) == Fraction(win)
    assert ("hold their fire" in working(odds)) == cap


def test_support_is_never_piled_on_one_unit():
    odds = supporting(number=3, limit=3).fight("giver, 2 taker", "sure")
    strengths = {step.says: step.value for step in odds.working[0].steps}
    assert strengths["2 × Taker: 1 +1 support"] == 2
    assert strengths["Power, the sum of strength times dice"] == 5


def test_the_rule_for_anti_air_victims_is_shown():
    odds = battle("land_aa_two_types")
    assert round(odds.win, 6) == Fraction("0.685732")
    assert "Victims are random" in working(odds)
    chosen = battle("land_aa_two_types", reference().edit({"combat.chooseAACasualties": True}))
    assert "The owner chooses the victims" in working(chosen)
    assert chosen.win > odds.win


def test_a_price_adds_what_is_consumed_and_is_not_rounded():
    units = {"works": {"cost": 12}, "upgrade": {"cost": 20, "consumes": ["works"]}}
    game = made_up(units | {"gun": {"cost": 7, "batch": 2, "attack": 6}})
    design = game.design
    assert [design.system.price(design, unit) for unit in game.units] == [12, 32, Fraction(7, 2)]
    assert game.fight("gun", "upgrade").swing == 32
    assert game.edit({"works.defense": 6}).fight("gun", "works").swing == Fraction(17, 2)


def test_a_large_battle_is_solved_and_a_sample_carries_its_interval():
    assert round(battle("land_20v20").win, 9) == 0.471018543
    huge = fight("1000 infantry", "700 infantry")
    low, high = huge.as_json()["interval"]["win"]
    assert huge.method == "sampled"
    assert low < huge.win < high
    assert "sampled" in repr(huge)


def test_between_one_hit_units_survives_equals_unhurt():
    odds = battle("land_mixed_10v10")
    assert odds.attacker.hits_lost == odds.attacker.units_lost
    assert sum(odds.casualties.defender.survivors.values()) == 10 - odds.defender.hits_lost


@pytest.mark.parametrize("armour", [6, 60, 400])
def test_a_near_certainty_is_never_printed_as_certain(armour):
    odds = fight(f"{armour} armour", "infantry")
    assert (percent(odds.win), percent(odds.loss)) == (">99.9%", "<0.1%")


def test_twelve_pus_can_be_spent_three_ways():
    ways = reference().approaches("3 infantry", "4 infantry", "3 artillery", "2 armour")
    assert [one.price for one in ways.approaches] == [12, 12, 12]
    wins = [round(float(one.odds.win), 6) for one in ways.approaches]
    assert wins == [0.410376, 0.474368, 0.274124]


@pytest.mark.parametrize(
    "sides", [("2 infantry", "infantry"), ("submarine", "submarine"), ("fighter", "armour, aagun")]
)
@pytest.mark.parametrize("form", ["shares", "strengths"])
def test_a_formula_at_todays_values_is_the_fraction(sides, form):
    odds = fight(*sides)
    formula = odds.formula(form)
    today = {sympy.Symbol(one.name): sympy.Rational(one.value) for one in formula.letters}
    assert formula.expression.subs(today) == sympy.Rational(odds.win)


def test_a_formula_holds_at_other_values_too():
    p = sympy.Symbol("p")
    expression = fight("2 armour", "armour").symbolic()
    weaker = reference().edit({"armour.attack": 1, "armour.defense": 1})
    assert expression.subs(p, sympy.Rational(1, 6)) == weaker.fight("2 armour", "armour").win
