"""Retreat, keeping a land unit, submerging, a second wave and a partial landing."""

import json
from fractions import Fraction as F
from functools import cache
from itertools import product
from math import comb

import pytest

import balance
from balance import BadInput, NoAnswer
from balance.combat.fight import read_fight
from balance.systems.stack.build import build_battle
from balance.systems.stack.lineup import line_up
from balance.systems.stack.solve import exactly, in_floats
from systems.stack.stack_game import made_up, reference
from systems.stack.stack_scenarios import scenario

UNITS = {
    "tank": {"attack": 3, "cost": 5},
    "guard": {"defense": 2, "cost": 3},
    "raider": {"attack": 2, "marine": 1},
    "plane": {"domain": "air", "attack": 3, "cost": 10},
}


def after_a_round(tanks, guards):
    def hits(count, chance):
        return [
            (k, comb(count, k) * chance**k * (1 - chance) ** (count - k)) for k in range(count + 1)
        ]

    for (dealt, p), (taken, q) in product(hits(tanks, F(1, 2)), hits(guards, F(1, 3))):
        yield (max(0, tanks - taken), max(0, guards - dealt)), p * q


def best_swing(tanks, guards):
    """By the textbook recursion, and the states in which it withdraws."""
    leaves = set()

    def swing(state):
        return 3 * (guards - state[1]) - 5 * (tanks - state[0])

    @cache
    def value(state):
        if not all(state):
            return swing(state)
        moves = [(after, p) for after, p in after_a_round(*state) if after != state]
        staying = sum(p * value(after) for after, p in moves) / sum(p for _, p in moves)
        leaves.update([state] if swing(state) > staying else [])
        return max(swing(state), staying)

    return sum(p * value(after) for after, p in after_a_round(tanks, guards)), leaves


def test_a_retreat_at_a_number_counts_as_undecided():
    odds = made_up(UNITS).fight("2 tank", "guard", retreat=1)
    # A round wins 3/4 of the time, and costs a tank without winning 1/12 of the time.
    assert (odds.win, odds.retreats, odds.undecided, odds.loss) == (F(9, 10), F(1, 10), F(1, 10), 0)
    assert odds.as_json()["retreats"] == 0.1
    assert made_up(UNITS).fight("2 tank", "guard", retreat=2).win == F(3, 4)


@pytest.mark.parametrize(("tanks", "guards"), [(1, 1), (2, 4), (5, 6), (16, 20)])
def test_the_best_retreat_agrees_with_the_textbook_recursion(tanks, guards):
    odds = made_up(UNITS).fight(f"{tanks} tank", f"{guards} guard", retreat="best")
    swing, leaves = best_swing(tanks, guards)
    assert odds.swing == (swing if odds.method == "exact" else pytest.approx(swing, abs=1e-9))
    assert odds.policy
    assert all((choice == "withdraw") == (cell in leaves) for cell, choice in odds.policy.items())


@pytest.mark.parametrize("seed", range(100, 130))
def test_no_fixed_retreat_beats_the_best_and_floats_find_the_same(seed):
    units, rules, fight = scenario(seed)
    game, fight = made_up(units, **rules), fight | {"retreat": "best"}
    best = game.fight(**fight)
    for number in (None, 1, 2, 10):
        assert game.fight(**fight | {"retreat": number}).swing <= best.swing + 1e-9
    asked = read_fight(game.design, **fight)
    battle = build_battle(game.design, asked, line_up(game.design, asked))
    exact, floats = exactly(battle, 10**8).weights, in_floats(battle).weights
    assert all(abs(floats.get(end, 0) - chance) < 1e-9 for end, chance in exact.items())


def test_keeping_a_land_unit_takes_the_territory_more_often():
    game = made_up(UNITS)
    plain, kept = (game.fight("tank, plane", "guard", keep_land=keep) for keep in (False, True))
    assert plain.win == kept.win == kept.takes
    assert plain.takes == F(3, 4) * F(2, 3) / F(5, 6)
    assert kept.swing < plain.swing
    with pytest.raises(NoAnswer, match="no land unit to keep"):
        game.fight("plane", "guard", keep_land=True)


def test_a_second_wave_meets_the_survivors_of_the_first():
    game = made_up(UNITS)
    first = game.fight("2 tank", "3 guard", retreat=1)
    left = first.outcome.by(lambda end: sum(end.defenders))
    both = game.fight("2 tank", "3 guard", retreat=1, second_wave="2 plane")
    seconds = {n: game.fight("2 plane", f"{n} guard", retreat=1) for n in left if n}
    assert both.win == left[0] + sum(left[n] * odds.win for n, odds in seconds.items())
    assert both.swing == first.swing + sum(left[n] * odds.swing for n, odds in seconds.items())
    assert both.takes == first.win


def test_submerging_by_choice_ends_the_fight_after_a_round():
    odds = reference().fight("cruiser", "submarine", submerge="defenders")
    assert (odds.loss, odds.win, odds.defender.units_lost) == (F(1, 6), F(5, 6), F(5, 12))


def test_part_of_an_army_lands_from_the_sea():
    game = made_up(UNITS)
    mixed = game.fight("raider, raider from sea", "2 guard")
    assert mixed.win == F(4, 7)
    assert game.fight("2 raider from sea", "2 guard").win == (
        game.fight("2 raider", "2 guard", when="amphibious").win
    )
    with pytest.raises(NoAnswer, match="only land units"):
        game.fight("plane from sea", "guard")


@pytest.mark.parametrize(
    "option",
    [
        {"retreat": 1},
        {"keep_land": True},
        {"submerge": "both"},
        {"second_wave": "infantry"},
        {"losses": "engine"},
    ],
)
def test_another_system_refuses_them(option):
    with pytest.raises(BadInput, match=f"{next(iter(option))}: this game's fights have no"):
        balance.load().fight("infantry", "infantry", **option)


@pytest.mark.parametrize("option", [{"retreat": "soon"}, {"retreat": -1}, {"submerge": "all"}])
def test_a_bad_value_names_its_option(option):
    with pytest.raises(BadInput, match=next(iter(option))):
        reference().fight("infantry", "infantry", **option)


def test_the_command_and_claims_take_them(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = (
        "odds",
        "--game",
        "another-world",
        "3 armour, fighter",
        "5 infantry",
        "--retreat",
        "best",
    )
    words += "--keep-land", "--second-wave", "2 armour"
    assert "should withdraw" in cli(*words).stdout
    told = json.loads(cli(*words, "--json").stdout)
    variant = tmp_path / "rules/another-world/variants/raid.toml"
    variant.parent.mkdir(parents=True)
    variant.write_text(
        '[fight.raid]\nattackers = "3 armour, fighter"\ndefenders = "5 infantry"\n'
        'retreat = "best"\nkeep_land = true\nsecond_wave = "2 armour"\n'
        '[claim.raid]\nsays = "It often takes."\n'
        f'value = "abs(raid.takes - raid.retreats - {told["takes"] - told["retreats"]:.9f})"\n'
        'at_most = "0.000001"\n',
        encoding="utf-8",
    )
    check = balance.load("another-world").variant("raid").check()
    assert next(one for one in check.claims if one.id == "raid").met
