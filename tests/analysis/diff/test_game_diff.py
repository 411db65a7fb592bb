import json

import pytest

import balance
from balance.apps.report.page import Footer, page


def test_an_unchanged_game_has_an_empty_diff_even_if_it_is_broken(game, cli):
    told = json.loads(cli("diff", "--json").stdout)
    assert told["claims"] == told["matchups"] == told["values"] == []
    broken = game.edit({"infantry.hits": 30})
    assert broken.diff(broken).empty
    assert not broken.diff(broken).reprints


def test_the_diff_agrees_with_checking_each_side(game, cli):
    draft = game.variant("squared")
    run = cli("diff", "--variant", "squared", "--json")
    told, after = json.loads(run.stdout), draft.check()
    assert run.exit_code == 0
    assert [one["path"] for one in told["values"]] == ["combat.share"]
    claims = {one["id"]: one for one in told["claims"]}
    failing = [one for one in after.claims if one.verdict == "fails"]
    assert {n for n, one in claims.items() if one["change"] == "broken"} == {v.id for v in failing}
    assert {one["id"] for one in told["reprints"]} == {v.id for v in failing if v.kind == "figure"}
    assert all(one["from"] != one["to"] for one in (*told["claims"], *told["matchups"]))
    hunt = claims["hunt-is-not-automatic"]
    assert hunt["from"]["margin"] > 0 > hunt["to"]["margin"]
    duel = next(m for m in told["matchups"] if m["attacker"] == m["defender"] == "infantry")
    assert duel["to"] == float(draft.fight("infantry", "infantry").win)
    mended = {one.id for one in draft.diff(game).mended}
    assert mended == {v.id for v in failing if v.kind == "relationship"}


def test_attacks_allowed_or_forbidden_and_laws_crossed_are_told_as_such(game):
    draft = game.edit({"scout.atkAir": 2, "armour.atkLand": 0, "carrier.worksCost": 900})
    diff = game.diff(draft)
    changes = {(one.attacker, one.defender): one.change for one in diff.matchups}
    assert changes["scout", "fighter"] == "allowed"
    assert changes["armour", "infantry"] == "forbidden"
    assert ("infantry", "infantry") not in changes
    assert {law.latest.id: law.change for law in diff.laws}["band:carrier"] == "broken"
    html = diff._repr_html_()
    assert ">new</td>" in html
    assert ">ban</td>" in html


def test_a_changed_condition_is_compared_under_that_condition(game):
    draft = game.variant("weaker-cities")
    assert {one.when for one in game.diff(draft).matchups} == {("city",)}
    assert not game.diff(draft, when="rough").matchups


def test_a_draft_may_gain_and_lose_units(workspace):
    def swap(document, units):
        units["militia"].update(id="levy", name="<b>Levy</b>")

    other = balance.load(roster=workspace.change_roster(swap, to="mod.json"))
    diff = balance.load().diff(other)
    assert (diff.added_units, diff.removed_units, diff.values) == (("levy",), ("militia",), ())
    assert {one.change for one in diff.matchups} == {"added", "removed"}
    assert "&lt;b&gt;Levy" in diff._repr_html_()
    assert "<b>Levy" not in diff._repr_html_()


def test_a_claim_mended_by_rewriting_it_says_so(workspace):
    workspace.only_claims('claim.tough = { value = "infantry.hits", at_least = 9 }')
    workspace.variant("lax", "claim.tough.at_least = 2")
    diff = balance.load().diff(balance.load().variant("lax"))
    assert [(one.id, one.restated) for one in diff.mended] == [("tough", True)]
    assert "was at least 9" in repr(diff)


def test_a_report_leads_with_the_diff_only_when_there_is_one(game):
    footer = Footer("", "", [], [])
    html = page(game.variant("double-damage").summary(), [], [], footer, brief=False)
    assert html.index("combat.damage") < html.index("Claims that hold")
    assert "What was changed" in html
    assert "What was changed" not in page(game.summary(), [], [], footer, brief=False)


def test_a_name_is_not_a_draft(game):
    with pytest.raises(balance.BadInput, match=r"game\.variant"):
        game.diff("squared")
