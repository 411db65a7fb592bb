"""What each part of the language means when it is played."""

from fractions import Fraction

import pytest
from gmpy2 import mpq

from balance.combat import scripted
from balance.combat.outcome import Ending
from balance.design.errors import BadInput
from balance.engine.budget import Budget
from balance.engine.luck import in_fractions
from scripted_games import duel, fight, game, solve

UNITS = {
    "a": {"hits": 1000, "def": 3, "speed": 1.1, "type": "Cold Fire", "tags": ("Slow", "big")},
    "b": {"hits": 1000, "cold_fire": 0.25, "type": "", "tags": (), "damage": "2d6+1"},
}
RULES = {
    "combat": {"luck": 4, "rounds": 1},
    "conditions": {"forest": {"says": "Trees", "cover": 2}, "hill": {"says": "High", "cover": 5}},
    "tables": {
        "chart": {"a": {"b": 7, "default": 8}, "b": {"a": 9}, "default": 10},
        "rows": {"a": {"x": 1}, "default": {"y": 2}},
        "steps": {"1": 11, "2": 12},
    },
}


def dealt(expression):
    design = game(f"defender.hp -= {expression}", UNITS, **RULES)
    return solve(design, when="forest").by(lambda ending: 1000 - ending.defenders[0])


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("2 + 3 × 2^3 − 1", 25),
        ("200 * 75%", 150),
        ("(0.1 + 0.2 == 0.3) + (attacker.speed * 10 == 11)", 2),
        ("round(5/2) + round(-1/2) + floor(7/2) + ceil(1/3) + 7 // 2 + abs(-2)", 12),
        ("floor(sqrt(2)^2) + ceil(exp(log(3))) + isqrt(24)", 9),
        ("1 < 2 ≤ 2 != 3", 1),
        ("attacker.def", 3),
        ("100 * defender[attacker.type]", 25),
        ('attacker["hp"] - 999', 1),
        ('("slow" in attacker.tags) + ("slo" in attacker.tags) + ("slow" in defender.tags)', 1),
        ('("cold fire" in attacker.type) + ("fire" in attacker.type) + ("" in defender.type)', 1),
        ('attacker.type == "cold fire" and attacker.id != "b" and attacker.name == "A"', 1),
        ('("forest" in when) + ("hill" in when) + combat.luck', 5),
        ("sum(conditions[name].cover for name in when) + conditions.hill.cover", 7),
        ("chart[attacker.id][defender.id] + tables.chart.b.a", 16),
        ('chart[attacker]["z"]', 8),
        ('chart["z"]["z"] + chart["b"]["z"]', 20),
        ('rows["a"]["x"] + rows["a"]["y"] + rows["z"]["y"]', 5),
        ("steps[1] + steps[4/2] + (2 in steps) + (3 in steps)", 24),
        ("([1, 2] + [5])[-1] + [4, 6][4/4] + count(attackers + defenders)", 13),
        ("sum([x * y for x in range(1, 4) for y in [x, 10] if y > 1])", 73),
        ("max(1, 5, 3) + min([4, 2]) + (true and not False)", 8),
    ],
)
def test_an_expression(expression, value):
    assert dealt(expression) == {value: 1}


@pytest.mark.parametrize(
    ("expression", "ways"),
    [
        ("chance(25%)", {1: 1, 0: 3}),
        ("chance(1) + chance(0)", {1: 1}),
        ("roll(2, 2)", {2: 1, 3: 2, 4: 1}),
        ("roll(defender.damage)", {8 + n: 6 - abs(n) for n in range(-5, 6)}),
        ('roll("D3 - 1d2 + 1") + roll(attacker.def) - roll("3")', {0: 1, 1: 2, 2: 2, 3: 1}),
        ("dice(2, 3)[0]", {1: 1, 2: 3, 3: 5}),
        ("between(4, 6)", {4: 1, 5: 1, 6: 1}),
        ("successes(2, 1/3)", {0: 4, 1: 4, 2: 1}),
        ("pick([1, 1, 2])", {1: 2, 2: 1}),
        ("pick([1, 2, 3], [0.5, 0, 1])", {1: 1, 3: 2}),
        ("sum([chance(1/2) for n in range(2)])", {0: 1, 1: 2, 2: 1}),
    ],
)
def test_a_draw(expression, ways):
    assert dealt(expression) == {n: Fraction(part, sum(ways.values())) for n, part in ways.items()}


@pytest.mark.parametrize(
    ("script", "left"),
    [
        ("defender.hp -= 10\nattacker.hp -= 10", (0, 0)),
        (
            "defender.hp -= 99\ndefender.hp += 2\nattacker.hp += 99\nattacker.hp -= 1\nstop()",
            (9, 2),
        ),
        ("def quit():\n  stop()\nattacker.hp = 4\nquit()\nattacker.hp = 1", (4, 10)),
        ("x = 1\ndef f():\n  x = 5\n  return x\nattacker.hp = f() + x\nstop()", (6, 10)),
        (
            "def f(x):\n  def g():\n    return x + 1\n  return g()\nattacker.hp = f(2)\nstop()",
            (3, 10),
        ),
        ("before = defenders\ndefender.hp = 0\nattacker.hp = count(before + defenders)", (1, 0)),
        ("for n in range(5):\n  if n == 3:\n    break\nattacker.hp = n\nstop()", (3, 10)),
        ("attacker.hp, defender.hp = 3, attacker.hp - 1\nstop()", (3, 9)),
        ("    # Indented as a whole.\r\n    defender.hp -= 5  # it's half\r\n", (10, 0)),
    ],
)
def test_statements(script, left):
    assert solve(duel(script)).endings == {Ending(left[:1], left[1:]): 1}


def test_the_dead_are_not_healed_in_a_later_round():
    script = "for u in attackers:\n  u.hp += 1\nattacker.hp -= 20\ndefender.hp -= 5"
    assert solve(duel(script), "3 a@5").endings == {Ending((0, 0, 7), (0,)): 1}


def test_the_opening_is_judged_and_uses_no_round():
    combat = {"opening": "defender.hp -= pick([1, 10])", "rounds": 2}
    design = duel("attacker.hp -= turn", combat=combat)
    assert solve(design).endings == {Ending((10,), (0,)): 0.5, Ending((7,), (9,)): 0.5}
    assert Ending((4,), (9,)) in solve(design, turns=3).endings


def test_turn_needs_a_cap():
    with pytest.raises(BadInput, match=r"combat.round, line 2: turn needs a cap.*opening"):
        solve(duel("x = 1\ndefender.hp -= turn"))


def test_an_endless_fight_is_undecided_where_it_became_endless():
    script = "if attacker.hp > 8:\n  attacker.hp -= 1\nelse:\n  defender.hp = between(1, 3)"
    outcome = solve(duel(script))
    assert outcome.endings == {Ending((8,), (n,)): Fraction(1, 3) for n in (1, 2, 3)}


def test_state_variables_last_and_can_be_read_at_the_end():
    design = duel("defender.stunned = chance(1/4)", combat={"state": {"stunned": False}})
    ends = scripted.final_states(design, fight(design, turns=1))
    assert {units[1]["stunned"]: p for units, p in ends} == {True: 0.25, False: 0.75}


def test_an_irrational_chance_is_not_called_exact():
    outcome = solve(duel("defender.hp -= chance(sqrt(1/2))", (1, 1)), turns=1)
    assert (outcome.method, outcome.results["win"]) == ("float", pytest.approx(0.5**0.5))
    assert solve(duel("defender.hp -= chance(round(sqrt(2)) / 2)"), turns=1).method == "exact"


def test_a_shielded_attacker_takes_no_harm_and_a_stop_is_told():
    script = (
        "attacker.hp -= takes\nif attacker.hp > 0 and chance(share):\n  defender.hp -= 1\n  stop()"
    )

    def exits(shielded):
        arena = scripted.Arena(
            duel("stop()").trying({"combat.round": script}), ["a"], ["b"], shielded=shielded
        )
        play = scripted.player(arena, "combat.round", in_fractions(), Budget(1000))
        return dict(play(arena.start((2, 5)), {"takes": 2, "share": mpq(1, 4)}))

    assert exits(False) == {((0, 5), False): 1}
    assert exits(True) == {((2, 4), True): 0.25, ((2, 5), False): 0.75}


@pytest.mark.parametrize("whole_table", [False, True])
def test_only_what_is_really_read_is_traced(whole_table):
    script = "defender.hp -= chart[attacker.id][defender.id] if attacker.fast else attacker.slow"
    units = {unit: {"hits": 9, "fast": unit == "a", "slow": 1, "idle": 1} for unit in "ab"}
    design = game(script, units, tables={"chart": {"a": {"b": 7, "a": 1}, "b": {"a": 9}}})
    for _ in range(2):
        reading = design.recording()
        if whole_table:
            scripted.duel_wins(reading, [("a", "b")] * 50, fight(design))
        else:
            scripted.solve(reading, fight(design))
            scripted.working(reading, fight(design))
        rules = {"combat.round", "combat.rounds", "tables.chart.a.b"}
        assert set(reading.read()) == {"a.hits", "b.hits", "a.fast", *rules}
