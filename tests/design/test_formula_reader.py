"""The formula reader: exact, capped, and never a way to run code."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from balance import BadInput, load
from balance.design.arithmetic import Arithmetic
from balance.design.errors import unknown
from balance.design.formula import parse

NAMES = {"A": 9000, "D": 1000, "a.def": 5, "b.def": 2, "88mm.hits": 3, "units": ("a", "b")}


def look_up(name):
    if name not in NAMES:
        raise unknown("name", name, NAMES)
    return NAMES[name]


def value(text):
    return parse(text).value(look_up)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2 + 3 * 4 ^ 2", 50),
        ("-2 ^ 2", -4),
        ("2 ^ -2", Fraction(1, 4)),
        ("0.1 + 0.2", Fraction(3, 10)),
        ("7.7%", Fraction(77, 1000)),
        ("7 // 2 + ceil(7 / 2) + round(2.5)", 10),
        ("a.def × 88mm.hits − 1", 14),
        ("1 if A > D > 0 else 2", 1),
        ("max(u.def for u in units if u != 'a')", 2),
        ("count(u for u in units for v in units if u.def >= v.def)", 3),
        ("'a' in units and not 3 in [1, 2]", True),
        ("sqrt(9 / 4)", Fraction(3, 2)),
        ("isqrt(400000)", 632),
        ("floor(1000 * sqrt(A) / (sqrt(A) + sqrt(D)))", 750),
        ("floor(1000 / (1 + exp((D - A) / 8000)))", 731),
        ("floor(\n  A / 7\n)", 1285),
    ],
)
def test_values_are_exact(text, expected):
    assert value(text) == expected
    assert not isinstance(value(text), float)


def test_an_irrational_step_is_flagged():
    for text, rounded in (("sqrt(4)", False), ("sqrt(2)", True)):
        arithmetic = Arithmetic()
        parse(text).value(look_up, arithmetic)
        assert arithmetic.rounded is rounded


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("floor(A / (A + D)", "brackets do not match"),
        ("A +", "is missing"),
        ("", "is missing"),
        ("1000 (A + D)", "operator is missing"),
        ("A % 2", "character 3"),
        ("A / (D - 1000)", "divides by zero"),
        ("9 ^ 9 ^ 9", "too large"),
        ("exp(10 ^ 20)", "too large"),
        ("sqrt(-1)", "no value"),
        ("'a' * 10 ^ 9", "not a number"),
        ("floor(1, 2)", "one value"),
        ("-" * 100 + "1", "nests"),
        ("1+" * 600 + "1", "characters long"),
        ("count(1 " + "for u in [1,2,3,4,5,6,7,8,9,0] " * 6 + ")", "loops over"),
        ("__import__('os')", "no name"),
        ("A.__class__", "no name"),
        ("units[0]", "not plain arithmetic"),
        ("lambda: 1", "not allowed"),
    ],
)
def test_bad_formulas_say_why(text, cause):
    with pytest.raises(BadInput, match=cause):
        value(text)


PIECES = [*"AD()[],+-*/^<%.'0129 ", "//", "floor", "max", "sqrt", "log", " if ", " else ", " for "]


@settings(derandomize=True, deadline=None, max_examples=400, database=None)
@given(st.one_of(st.text(max_size=20), st.lists(st.sampled_from(PIECES), max_size=12).map("".join)))
def test_any_text_gives_a_value_or_a_clear_error(text):
    try:
        result = value(text)
    except BadInput as error:
        result = error.faults[0].suggestion
    assert isinstance(result, int | Fraction | str | tuple)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("round(A) + round + max", ["A", "round", "max"]),
        ("sum(u.def for u in units if u != D) + u", ["units", "D", "u"]),
        ("sum(v for u in v for v in u)", ["v"]),
    ],
)
def test_a_name_is_needed_wherever_it_is_not_a_call_or_inside_its_loop(text, names):
    assert parse(text).names() == names


@pytest.mark.parametrize("path", ["combat.share", "combat.damage", "power.index"])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0 if round==1 else 500", '"round" is a function'),
        ("max(floor, 1)", '"floor" is a function'),
        ("sum(u for u in [1]) + u", 'no (name|stat) "u"'),
        ("sum(u.hits for u in [1])", 'no (name|stat) "(u|1).hits"'),
    ],
)
def test_a_rule_that_misuses_a_name_is_told_why(path, text, cause):
    with pytest.raises(BadInput, match=cause):
        load("every-last-city").edit({path: text}).power()
