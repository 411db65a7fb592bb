"""Reading a script: what is refused, by line, and what it is known to name."""

import keyword

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from balance.design.errors import BadInput
from balance.design.script import check, mentions, parse
from scripted_games import BLOWS, REAL_TIME

RULES = (
    *("combat.round", "combat.luck", "combat.state.wait", "conditions.forest.cover"),
    *("tables.resist.plate.pierce", "tables.resist.plate.blade", "tables.unused.x"),
)


def faults_of(text):
    try:
        check(parse(text), RULES, ("hits", "attack", "armour"))
    except BadInput as error:
        return error.faults
    return ()


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("while True: x = 1", '"while" is not allowed. Rounds repeat'),
        ("import os", '"import" is not allowed'),
        ("x = __import__('os')", 'no function "__import__"'),
        ("x = attacker.__class__", '"__class__" is private'),
        ("x = _secret", "is a private name"),
        ("x = attacker.name.upper()", "is not a function"),
        ("x = (lambda: 1)", '"lambda" is not allowed'),
        ("x = f'{x}'", "cannot read"),
        ("x = None", "this value is not allowed"),
        ("x = attackers[1:]", "a slice is not allowed"),
        ("x = len(attackers)", 'Did you mean "count"?'),
        ("x = chance(1, 2)", "Write chance(p)."),
        ("x = atacker.hp", 'no name "atacker". Did you mean "attacker"?'),
        ("x = attack", "Say whose it is, as in attacker.attack."),
        ("x = attacker.armor", 'no stat "armor". Did you mean "armour"?'),
        ("x = attacker.hitsRemaining", 'Did you mean "hp"?'),
        ("x = combat.lock", 'Did you mean "luck"?'),
        ('x = resist["plate"].pierse', 'Did you mean "pierce"?'),
        ("defender.hits -= 1", "the hits left are hp"),
        ("defender.attack = 1", "under [combat.state]"),
        ("attacker = defender", '"attacker" cannot be set'),
        ("x *= 2", "Write x = x * 2."),
        ("x = 2d6", 'Write roll("2d6").'),
        ("x = x % 2", "For a remainder"),
        ("x = “forest” in when", "Use straight quotes"),
        ("if x > 1", "End the line with a colon."),
        ("if x = 1: stop()", "Compare with =="),
        ("x = (1 + 2", "brackets do not match"),
        ("  x = 2", "indentation"),
        ("x == 2", "does nothing"),
        ("x, y = attackers", "each name needs its own value"),
        ("break", "outside a loop"),
        ("def f(): return f()", '"f" calls itself'),
        ("def f(): return nothing", 'no name "nothing"'),
        ("def min(a): return a", "is taken"),
        ("x = " + "1 + " * 200 + "1", "nests more than 100 deep"),
        ("x = 1" + " " * 20_000, "over 20,000 characters"),
    ],
    ids=lambda value: value[:30],
)
def test_a_refusal_names_the_line_and_the_fix(line, says):
    (fault,) = faults_of(f"x = 1\n{line}")
    assert (fault.place, fault.about["line"]) == ("line 2", 2)
    assert says in str(fault)


def test_every_fault_is_reported_at_once():
    text = "def f():\n  g()\ndef g():\n  f()\nwhile 1: x = 1\nx = len([])"
    assert [fault.place for fault in faults_of(text)] == ["line 2", "line 5", "line 6"]


def test_calls_that_multiply_are_refused():
    calls = "".join(f"def f{n}():\n  f{n + 1}()\n  f{n + 1}()\n" for n in range(40))
    (fault,) = faults_of(f"{calls}def f40():\n  x = 1\nf0()")
    assert "over 10,000 steps" in fault.cause


def test_what_a_script_names():
    assert mentions(parse(BLOWS)).stats == ("accuracy", "attack", "armour")
    found = mentions(parse(REAL_TIME), RULES)
    assert (found.stats, found.state) == (("damage", "armour", "cooldown"), ("wait",))
    assert (found.names, found.stats_by_word) == (("attackers", "defenders"), False)
    text = "row = resist[defender.armour]\nx = row.blade + defender[attacker.type] + combat.luck"
    found = mentions(parse(text), RULES)
    assert (found.stats, found.tables, found.stats_by_word) == (
        ("armour", "type"),
        ("resist",),
        True,
    )
    assert found.rules == ("tables.resist.plate.pierce", "tables.resist.plate.blade", "combat.luck")


PIECES = [
    *keyword.kwlist,
    *("if", "for", "in", "def", "x", "f", "attacker", "hp", "stop", "chance", "é"),
    *("1", "0.5", "75%", "'a'", "+=", "==", "...", "->", *'()[],.:;=-*^#"'),
    *("\n", "\n  ", " ", " ", "\t", "\r", "\0", "\\"),
]


def spliced(text, start, length, piece):
    return text[:start] + piece + text[start + length :]


@settings(max_examples=400, derandomize=True, database=None, deadline=None)
@given(
    st.text(max_size=30)
    | st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join)
    | st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
    | st.builds(
        spliced,
        st.sampled_from([BLOWS, REAL_TIME]),
        st.integers(0, 400),
        st.integers(0, 9),
        st.sampled_from(PIECES),
    )
)
def test_any_text_is_read_or_refused_by_line(text):
    for fault in faults_of(text):
        assert 1 <= fault.about["line"] <= text.count("\n") + 1
        assert fault.cause
        assert fault.suggestion
