"""A script that goes wrong, or goes on for ever, gives a clear error and nothing else."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from balance.combat import scripted
from balance.combat.scripted import fights
from balance.design.errors import BadInput, TooLarge
from balance.engine.policy import Allowance
from scripted_games import duel, fight, game, solve

UNITS = {"a": {"hits": 3, "type": "fire", "damage": "2d"}, "b": {"hits": 4}}
TABLES = {"resist": {"cold": 1}}
COUNTER = {"state": {"n": 0}}


@pytest.fixture(autouse=True, scope="module")
def little_work():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fights, "WORK", Allowance(5_000, 20_000, 50_000))
        yield


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("chance(1.2)", "1.2 is not a chance from 0 to 1"),
        ("defender.hp -= 2.5", "2.5 is not a whole number.*Round it"),
        ("x = resist[attacker.type]", 'tables.resist has no key "fire".*cold'),
        ("x = defender[attacker.type]", 'no stat "fire"'),
        ("x = 1 / (defender.hp - 3)", "divides by zero"),
        ("x = defenders[1]", "has no item 1"),
        ("x = attackers.hp", r"is not a unit.*defenders\[0\]"),
        ("x = attacker.damage + 1", "is not a number.*roll"),
        ("roll(attacker.damage)", '"2d" is not dice'),
        ("roll(20000, 6)", "there cannot be 20000 dice"),
        ("between(3, 2)", "between 3 and 2"),
        ("pick([1, 2], [1])", "are not weights"),
        ("pick([])", "nothing to choose from"),
        ("x = x + 1", '"x" has no value yet'),
        ("x = range(10^9)", "over 10,000 items"),
        ("x = [[[1]]]", "nest more than two deep"),
        ("x = sqrt(-1)", "has no value"),
        ("attacker.n = 10^10", "has grown past"),
    ],
)
def test_a_fault_names_the_line_the_units_and_the_state(line, says):
    design = game(f"defender.hp -= 1\n{line}", UNITS, tables=TABLES, combat=COUNTER)
    ways = [
        lambda: solve(design),
        lambda: scripted.play(design, fight(design), Random(1)),
        lambda: scripted.duel_wins(design, [("a", "b")] * 50, fight(design)),
    ]
    for way in ways:
        with pytest.raises(BadInput, match=says) as caught:
            way()
        assert str(caught.value).startswith("combat.round, line 2: ")
        assert "with A on 3 hp against B on 3 hp" in str(caught.value)


def test_a_function_that_gives_no_value_is_named():
    with pytest.raises(BadInput, match="line 4: f gave no value"):
        solve(duel("def f():\n  if chance(1/2):\n    return 1\ndefender.hp -= f()"))


def test_a_local_does_not_outlast_its_call():
    script = "def f(n):\n  if n == 0:\n    x = 1\n  return x\nfor n in range(2):\n  y = f(n)"
    with pytest.raises(BadInput, match='line 4: "x" has no value yet'):
        solve(duel(script))


@pytest.mark.parametrize(
    "script",
    [
        "attacker.n += 1",
        "for a in range(10000):\n  for b in range(10000):\n    attacker.hp += 1",
        "x = [[sum(range(10000)) for a in range(10000)] for b in range(10000)]",
        "for a in range(10000):\n  x = [log(a + b + 1) for b in range(10000)]",
    ],
)
def test_work_without_end_is_refused(script):
    with pytest.raises(TooLarge, match="grows for ever"):
        solve(duel(script, combat=COUNTER))


@pytest.mark.parametrize(
    ("counting", "method", "within"),
    [("attacker.n += 1", "float", 1e-12), ("attacker.n = 1 + attacker.n", "sampled", 0.06)],
)
def test_a_counter_without_a_bound_has_odds_if_the_fight_ends(counting, method, within):
    script = f"{counting}\npick([attacker, defender], [2, 3]).hp -= chance(0.9)"
    outcome = solve(duel(script, (1, 1), combat=COUNTER))
    assert outcome.method == method
    assert outcome.results["win"] == pytest.approx(0.6, abs=within)


def test_many_duels_under_a_counter_match_those_with_it_held_down(monkeypatch):
    monkeypatch.setattr(fights, "WORK", Allowance(100_000, 100_000, 0))
    script = "{}\nif chance(0.6): defender.hp -= min(3, attacker.n)\nattacker.hp -= chance(0.7)"
    free, held = (
        game(script.format(line), UNITS, combat=COUNTER)
        for line in ("attacker.n += 1", "attacker.n = min(3, attacker.n + 1)")
    )
    wins = scripted.duel_wins(free, [("a", "b")] * 40, fight(free))
    assert wins == pytest.approx([solve(held).results["win"]] * 40, abs=1e-12)


def test_matchups_that_a_counter_keeps_from_ending_are_refused():
    design = game("attacker.n += 1", UNITS, combat=COUNTER)
    with pytest.raises(TooLarge, match="keeps growing"):
        scripted.duel_wins(design, [("a", "b")] * 40, fight(design))


NAMES = st.sampled_from(
    [
        *("attacker", "defender", "attackers", "when", "resist", "combat", "x", "[]"),
        *("attacker.hp", "attacker.type", "defender.n", "'fire'", "'2d6'"),
        *("0", "1", "2", "-1", "0.5", "75%", "True"),
    ]
)
ON_ONE = ("chance", "roll", "pick", "range", "count", "sum", "min", "sqrt", "round", "f")
ON_TWO = ("roll", "dice", "between", "successes", "pick", "max", "range")
FORMS = [
    *(f"({{}} {sign} {{}})" for sign in (*"+-*/^<", "//", "==", "in", "and", "or")),
    *(f"{name}({{}})" for name in ON_ONE),
    *(f"{name}({{}}, {{}})" for name in ON_TWO),
    *("[{}, {}]", "({})[{}]", "({}).hp", "({}).cold", "-{}", "[{} for x in {}]"),
]
EXPRESSIONS = st.recursive(
    NAMES, lambda parts: st.builds(str.format, st.sampled_from(FORMS), parts, parts), max_leaves=4
)
LINES = ["x = {}", "defender.hp -= {}", "({}).n = {}", "if {}: stop()", "for x in {}: x += {}"]
STATEMENTS = st.builds(str.format, st.sampled_from(LINES), EXPRESSIONS, EXPRESSIONS)


@settings(max_examples=250, derandomize=True, database=None, deadline=None)
@given(st.lists(STATEMENTS, min_size=1, max_size=2))
def test_any_well_formed_script_gives_odds_or_a_clear_error(lines):
    script = "\n".join(["def f(y):\n  return y", "x = 1", *lines])
    try:
        design = game(script, UNITS, tables=TABLES, combat=COUNTER)
        outcome = solve(design, turns=2)
        scripted.working(design, fight(design, turns=2))
    except BadInput as error:
        faults = error.faults
    else:
        faults = ()
        assert sum(outcome.results.values()) == pytest.approx(1)
    assert all("line " in fault.place and fault.suggestion for fault in faults)
