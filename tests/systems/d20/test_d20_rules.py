"""Each rule of the manual, on fights small enough to work out by hand."""

from fractions import Fraction as F

import pytest

from balance.design.errors import BadInput, NoAnswer, TooLarge
from balance.systems.d20.battle import Initiative
from balance.systems.d20.order import firing_order, orders
from systems.d20.d20_game import duel, game_of, unit

PASSIVE = {"rateOfFire": 0}
SURE = {"accuracy": 21}


def test_the_plainest_duel():
    odds = duel()
    assert (odds.win, odds.loss, odds.method) == (F(59, 120), F(61, 120), "exact")


def test_one_turn_of_it():
    odds = duel(turns=1)
    assert odds.win == F(19, 40) / 2 + F(21, 40) / 4
    assert odds.undecided == F(1, 4)


@pytest.mark.parametrize(("tie", "win"), [("attacker", F(61, 120)), ("reroll", F(1, 2))])
def test_who_wins_a_tie(tie, win):
    assert duel(tie=tie).win == win


@pytest.mark.parametrize(
    ("firer", "target", "options", "kills"),
    [
        ({}, {}, {}, F(10, 20)),
        ({}, {}, {"under": "or-equal"}, F(11, 20)),
        ({}, {}, {"rangePenalty": "distance"}, F(9, 20)),
        ({}, {"defensiveTactics": 3, "offensiveTactics": 9}, {}, F(7, 20)),
        ({"range": 3}, {}, {"when": "range_3"}, F(8, 20)),
        ({"range": 2}, {}, {"when": "range_3"}, 0),
        ({"range": 0}, {}, {}, 0),
        ({"accuracy": 1}, {}, {}, 0),
        ({"accuracy": 20}, {}, {}, F(19, 20)),
        ({"accuracy": 10_000}, {}, {}, 1),
        (SURE, {"toughness": 1}, {}, 1),
        (SURE | {"pierce": 3}, {"toughness": 9}, {}, F(15, 20)),
        (SURE, {"toughness": 20}, {}, F(1, 20)),
        (SURE, {"toughness": 21}, {}, 0),
        (SURE | {"pierce": 30}, {"toughness": 30}, {}, 1),
        (SURE | {"pierce": 30}, {"toughness": 30}, {"equalPierce": "stopped"}, 0),
        (
            {"range": 0, "assaultAttacks": 1, "assaultOffensive": 7, "assaultPierce": 2},
            {"toughness": 13, "defensiveTactics": 1},
            {"when": "assault"},
            F(5, 20) * F(10, 20),
        ),
    ],
)
def test_the_chance_that_one_shot_kills(firer, target, options, kills):
    assert duel(firer, PASSIVE | target, turns=1, **options).win == kills


def test_a_shot_can_pass_through_again_and_again():
    target = PASSIVE | {"strength": 3}
    assert duel({"pierce": 6}, target, turns=1).win == F(1, 2) ** 3 * F(1, 4) ** 2
    assert duel(SURE | {"pierce": 999}, target, turns=1).win == 1
    once = duel(SURE | {"pierce": 999}, target, turns=1, passThrough="once")
    assert once.defender.hits_lost == 2


def test_a_stack_collapses_below_zero_and_its_survivors_count_as_killed():
    target = PASSIVE | {"strength": 9, "morale": 2}
    assert duel(SURE | {"rateOfFire": 2}, target, turns=1).defender.hits_lost == 2
    broken = duel(SURE | {"rateOfFire": 3}, target, turns=1)
    assert (broken.win, broken.defender.hits_lost) == (1, 9)


def test_a_dead_unit_takes_its_morale_with_it():
    officer, men = (
        unit("officer", morale=9, **PASSIVE),
        unit("men", strength=3, morale=0, **PASSIVE),
    )
    game = game_of(unit("red", **SURE), officer, men)
    assert game.fight("red", "officer, men", turns=1).win == F(1, 4)


def test_the_dead_lose_their_shots():
    first = SURE | {"strength": 2, "offensiveInitiative": 1_000, "rateOfFire": 1}
    second = SURE | {"strength": 3}
    assert duel(first, second, turns=1).attacker.hits_lost == 1
    assert duel(first, second, turns=1, shots="start-of-turn").loss == 1


def test_firing_orders():
    rules = Initiative(20, "defender", even=True)
    assert firing_order(rules, 7, 7, 4) == "DADA"
    assert firing_order(rules, 5, 13, 7) == "DDADDDA"
    assert firing_order(rules._replace(even=False), 13, 5, 9) == "ADAADAAAD"
    merged = orders(rules, (0, 0), (1, 1))
    assert [(one.letters(1), one.pairs) for one in merged] == [("AD", 190), ("DA", 210)]


def test_a_stalemate_is_undecided_whatever_its_size():
    huge = {"strength": 10_000, "rateOfFire": 10_000, "toughness": 21}
    odds = duel(huge, huge)
    assert (odds.undecided, odds.method) == (1, "exact")


def test_a_fight_can_become_a_stalemate():
    tank = unit("tank", toughness=99, **PASSIVE)
    game = game_of(unit("red"), unit("men", **PASSIVE), tank)
    odds = game.fight("red", "men, tank")
    assert (odds.undecided, odds.defender.hits_lost) == (1, 1)


def test_the_method_follows_the_size():
    large = {"strength": 10, "rateOfFire": 3, "morale": 10, "pierce": 8}
    assert duel(large, large).method == "float"
    game = game_of(unit("red", **large), unit("blue", **large))
    sampled = game.fight("3 red", "3 blue", turns=1)
    low, high = sampled.outcome.interval()
    assert (sampled.method, sampled.outcome.seed) == ("sampled", 1)
    assert low < sampled.win < high
    with pytest.raises(TooLarge):
        game.edit({"red.strength": 10_000}).fight("1000 red", "1000 red")


def test_mixed_stacks_that_almost_never_kill_are_sampled():
    rare = {"strength": 6, "accuracy": 2, "toughness": 20}
    odds = game_of(unit("red", **rare), unit("blue", **rare)).fight(*["3 red, 2 blue"] * 2)
    # Initiative hardly matters when one shot in 400 kills, so equal stacks are evenly matched.
    assert (odds.method, odds.win) == ("sampled", pytest.approx(0.5, abs=0.02))


@pytest.mark.parametrize("turns", [None, 2])
def test_the_formula_gives_the_same_chance(turns):
    first = {"strength": 2, "pierce": 7, "offensiveInitiative": 3}
    odds = duel(first, {"strength": 2, "rateOfFire": 2, "accuracy": 6}, turns=turns)
    formula = odds.formula()
    assert formula.expression.subs({one.name: one.value for one in formula.letters}) == odds.win
    other = duel(first | {"accuracy": 16}, {"strength": 2, "rateOfFire": 2}, turns=turns)
    assert formula.expression.subs({"p": F(3, 4), "q": F(1, 2)}) == other.win


def test_the_attack_needed_in_an_assault_is_the_assault_stat():
    odds = duel({"assaultAttacks": 1}, PASSIVE, when="assault", turns=1)
    lever = odds.needed("75%").attack
    assert (lever.name, lever.needed) == ("red.assaultOffensive", 16)


def test_the_figures_that_claims_can_ask_for():
    red = unit("red", strength=5, rateOfFire=3, pierce=6, offensiveInitiative=1)
    game = game_of(red, unit("foot", strength=5, toughness=9), unit("horse", strength=3))
    odds = game.fight("red", "foot, horse", turns=1)
    expected = {
        "attacker_shots": 15, "defender_morale": 10, "attacker_hit_chance": F(1, 2),
        "attacker_save_chance": F(2, 20), "attacker_pass_chance": 0, "first_shot": F(210, 400),
    }  # fmt: skip
    figures = game.design.system.figures
    assert {name: figures[name].compute(game.design, odds.fight) for name in expected} == expected
    assert figures["targeted"].compute(game.design, odds.fight, "foot") == F(5, 8)


def test_a_large_fight_has_no_formula():
    with pytest.raises(NoAnswer, match="too large for a formula"):
        duel({"strength": 9}, {"strength": 9}).formula()


def test_questions_that_the_game_cannot_mean():
    with pytest.raises(BadInput, match="each set the distance"):
        duel(when="assault, range_2")
    with pytest.raises(BadInput, match="no supporting fire"):
        game_of(unit("red")).fight("red", "red", support="red")
