"""Claims: their tests, their verdicts, and what each verdict rests on."""

from fractions import Fraction

import pytest

import balance

DUEL = """
[fight.duel]
attackers = "infantry@1"
defenders = "infantry@1"
"""  # 4000 against 5000, so the attacker wins exactly 44.4%


def verdict(workspace, body, edits=None):
    workspace.only_claims(f"{DUEL}\n[claim.it]\n{body}")
    return balance.load().edit(edits or {}).check()["it"]


@pytest.mark.parametrize(
    ("test", "word"),
    [
        ('quoted = "44%"', "holds"),
        ('quoted = "44.0%"', "fails"),
        ('quoted = "0.44"', "holds"),
        ("quoted = 0.440", "fails"),
        ('at_most = "44.4%"', "holds"),
        ('below = "44.4%"', "fails"),
        ("at_least = 0.444", "holds"),
        ('above = "44.4%"', "fails"),
        ('between = ["40%", 0.5]', "holds"),
        ('between = ["45%", "50%"]', "fails"),
        ('below = "duel.loss"', "holds"),
        ('equals = "111 / 250"', "holds"),
        ('quoted = "50%"\nerratum = "A slip."', "erratum"),
        ('unchecked = "The table is lost."', "unchecked"),
    ],
)
def test_verdicts(workspace, test, word):
    assert verdict(workspace, f'value = "duel.win"\n{test}').verdict == word


def test_the_margin_is_exact_and_signed(workspace):
    assert verdict(workspace, 'value = "duel.win"\nat_most = "50%"').margin == Fraction(56, 1000)
    assert verdict(workspace, 'value = "duel.win"\nat_most = "40%"').margin == Fraction(-44, 1000)


def test_an_erratum_does_not_fail_the_run_and_says_when_it_holds(workspace):
    workspace.only_claims(DUEL + '[claim.it]\nvalue = "duel.win"\nquoted = "50%"\nerratum = "No."')
    assert balance.load().check().passed
    mended = balance.load().edit({"infantry.def": 4}).check()
    assert mended["it"].verdict == "holds"
    assert any("now holds" in warning.message for warning in mended.warnings)


def test_a_verdict_lists_only_the_assumed_values_that_it_read(game):
    check = game.check()
    assert check["submarine-sinks-corvette"].assumes == ("corvette.hits",)
    assert check["escort-share"].assumes == ()
    assert check["assault-odds"].assumes == ()


def test_a_fitted_value_is_circular_until_the_designer_sets_it(game):
    assert game.check()["submarine-sinks-corvette"].circular == ("corvette.hits",)
    edited = game.edit({"corvette.hits": 7}).check()["submarine-sinks-corvette"]
    assert (edited.circular, edited.assumes, edited.basis.edited) == ((), (), ("corvette.hits",))


@pytest.mark.parametrize(
    ("body", "edits", "note"),
    [
        ('value = "duel.win"', {"infantry.atkLand": 0}, "cannot attack"),
        ('value = "1 / infantry.def"', {"infantry.def": 0}, "divides by zero"),
    ],
)
def test_an_edit_that_leaves_a_claim_without_a_value_fails_it(workspace, body, edits, note):
    found = verdict(workspace, f"{body}\nabove = 0", edits)
    assert found.verdict == "fails"
    assert note in found.note


def test_a_damaged_start_above_full_hits_fails_the_claim_not_the_run(game):
    assert game.edit({"infantry.hits": 3}).check()["prepared-odds"].verdict == "fails"


def test_a_roster_without_the_unit_leaves_its_claims_unchecked(workspace):
    file = workspace.change_roster(lambda d, units: d["units"].remove(units["bomber"]), "less.json")
    found = balance.load(roster=file).check()["run-share"]
    assert found.verdict == "unchecked"
    assert "bomber" in found.note


def test_claims_are_chosen_by_id_topic_or_source(game):
    assert [claim.id for claim in game.check("assault-odds").claims] == ["assault-odds"]
    assert {claim.claim.topic for claim in game.check("bombers").claims} == {"Bombers"}
    assert "assault-odds" in [claim.id for claim in game.check("US-1820").claims]


def test_a_variant_can_reprint_a_figure(workspace):
    workspace.variant("v", '[infantry]\natkLand = 5\n[claim.assault-attack]\nquoted = "5000"')
    found = balance.load().variant("v").check()["assault-attack"]
    assert (found.verdict, found.claim.source) == ("holds", "US-1820; v0.1 §5.2")
