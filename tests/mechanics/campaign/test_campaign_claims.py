"""Claims on campaigns: skipped unless asked for, and decided only by a whole interval."""

import subprocess
import sys
from fractions import Fraction

import pytest

import balance
from balance.claims.sampled import Sampled
from balance.claims.verdict import ClaimArithmetic
from balance.design.errors import BadInput
from balance.design.formula import parse

TOURNAMENT = '[tournament.t]\nplayers = "rush"\ngames = 20\n'
TERMS = {"campaign.turns": 12, "campaign.cities": 12}


def with_claim(workspace, value, test):
    workspace.only_claims(f"{TOURNAMENT}[claim.gate]\nvalue = '{value}'\n{test}\n")
    return balance.load().edit(TERMS)


@pytest.mark.parametrize(
    ("value", "test", "word"),
    [
        ("t.first_seat", 'between = ["1%", "99%"]', "holds"),
        ("t.first_seat", 'at_least = "99%"', "fails"),
        ("t.first_seat", 'at_least = "49%"', "unchecked"),
        ("t.first_seat", 'between = ["49%", "49.5%"]', "unchecked"),
        ("t.first_seat", 'quoted = "49%"', "unchecked"),
        ("t.first_seat > 49%", "equals = true", "unchecked"),
        ("1 / 2", 'above = "t.first_seat"', "unchecked"),
        ("max(t.builds(u) for u in units)", 'above = "20%"', "holds"),
    ],
)
def test_a_claim_is_decided_only_by_its_whole_interval(workspace, value, test, word):
    verdict = with_claim(workspace, value, test).check("gate", campaigns=True)["gate"]
    assert (verdict.verdict, verdict.method) == (word, "sampled")
    assert ("Too close" in verdict.note) == (word == "unchecked")
    assert "campaign.spacing" in verdict.assumes
    assert "campaign.players.rush.says" not in verdict.assumes


@pytest.mark.parametrize(
    ("formula", "ends"),
    [("abs(x - 3)", (0, 2)), ("1 - 2 * x", (-9, -3)), ("max(x, 4)", (4, 5)), ("(x - 3)^2", (0, 4))],
)
def test_an_interval_is_carried_through_a_formula(formula, ends):
    x = Sampled.within(Fraction(9, 2), 2, 5)
    assert parse(formula).value(lambda _: x, ClaimArithmetic()).ends == ends


def test_a_metric_can_be_swept(workspace):
    sweep = with_claim(workspace, "t.length", "below = 9").sweep("gate", {"campaign.turns": "3,5"})
    rows = sweep.records()
    assert [(row["gate"], row["gate method"]) for row in rows] == [(3, "sampled"), (5, "sampled")]
    assert all(row["gate low"] < row["gate"] for row in rows)
    assert "Sampled" in sweep._repr_html_()


def test_a_plain_check_still_finds_a_misspelt_word(workspace):
    with pytest.raises(BadInput, match='Did you mean "length"'):
        with_claim(workspace, "t.lenght", "below = 9").check()


def test_a_plain_check_says_that_it_skips_them_and_loads_no_model():
    code = (
        "import sys, balance\n"
        "print(balance.load('every-last-city').check()['seats-are-even'].note, *sys.modules)"
    )
    said = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "--campaigns" in said
    assert "balance.mechanics.campaign.words" in said
    assert "balance.mechanics.campaign.model" not in said
