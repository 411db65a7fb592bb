"""A saved repair explains itself, and every re-tune tells what else it moved."""

import json
import tomllib
from statistics import fmean

import pytest
import tomlkit
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

import balance
from balance import BadInput

CLAIMS = """
[fight.duel]
attackers = "armour"
defenders = "infantry"

[claim.armour-wins]
says = "Armour usually beats Infantry"
value = "duel.win"
between = ["80%", "99%"]

[claim.armour-odds]
source = "page 3"
value = "armour.atkLand"
quoted = "8"
"""
CHANGE = 'says = "Infantry <digs> in | deep."\ninfantry.def = 9\n'


def without_laws(workspace):
    rules = tomlkit.parse(workspace.rules.read_text("utf-8"))
    for law in ("power", "domination"):
        del rules[law]
    workspace.rules.write_text(tomlkit.dumps(rules), "utf-8")


@pytest.fixture
def repair(workspace):
    workspace.only_claims(CLAIMS)
    without_laws(workspace)
    workspace.variant("dug-in", CHANGE)
    draft = balance.load().variant("dug-in")
    return draft.retune(vary="armour.atkLand", keep_order=False, alternatives=0)


@pytest.fixture
def saved(repair):
    return repair.game.save("mended")


def test_side_effects_agree_with_the_matchups(repair):
    old, new = (one.matchups().cells for one in (balance.load(), repair.game))
    wins = {
        pair: (float(old[pair].win), float(new[pair].win))
        for pair in old
        if old[pair].win is not None
    }
    flipped = {
        pair
        for pair, (was, now) in wins.items()
        if (was > 0.5) != (now > 0.5) and abs(now - was) >= 0.05
    }
    effects = repair.side_effects
    duels = [one.of.fight for one in effects.flips if one.of.is_duel]
    assert {(one.attackers[0].unit, one.defenders[0].unit) for one in duels} == flipped != set()
    gains = [now - was for (unit, _), (was, now) in wins.items() if unit == "infantry"]
    gains += [was - now for (_, unit), (was, now) in wins.items() if unit == "infantry"]
    assert dict(effects.fortunes)["infantry"] == pytest.approx(100 * fmean(gains))
    largest = max(abs(now - was) for was, now in wins.values())
    assert abs(effects.moved[0].repaired - effects.moved[0].before) == pytest.approx(largest)
    assert ("def", "infantry", "armour") in effects.swaps
    assert all(swap.stat in ("def", "atkLand") for swap in effects.swaps)


def test_a_repair_that_drifts_further_than_none_says_so_first(repair, workspace):
    assert repair.drift.repaired < repair.drift.unrepaired
    assert "further from" not in repr(repair)
    workspace.variant("dug-in", 'scout.def = 3\nclaim.armour-wins.between = ["99%", "100%"]')
    repair = balance.load().variant("dug-in").retune(vary="armour.hits", keep_order=False)
    assert repair.drift.repaired > repair.drift.unrepaired
    first = repr(repair).splitlines()[1]
    assert "further from how it played" in first
    assert "balance retune --keep matchups --game every-last-city --variant dug-in" in first


def test_the_variant_keeps_the_change_the_reasons_and_the_old_figures(repair, saved):
    file = tomllib.loads(saved.read_text("utf-8"))
    (edit,) = file["re-tune"]["edit"]
    assert file["re-tune"]["changed"] == ["infantry.def"]
    assert edit["values"] == {"armour.atkLand": [8, repair.changes["armour.atkLand"]]}
    assert "Armour usually beats Infantry" in edit["why"]
    assert file["claim"]["armour-odds"]["was"] == "8"
    review = balance.load().variant("mended").review().as_json()
    assert review["says"] == "Infantry <digs> in | deep."
    assert [one["path"] for one in review["changed"]] == ["infantry.def"]
    assert review["broke"] == ["armour-wins"]
    assert review["drift"] == repair.drift.as_json()
    assert review["corrections"] == [
        {"id": "armour-odds", "from": "8", "to": str(repair.changes["armour.atkLand"])}
    ]


def test_a_reprinted_figure_is_not_passed_off_as_the_sources(saved):
    page = BeautifulSoup(
        balance.load().variant("mended").check("armour-odds")._repr_html_(), "html.parser"
    )
    assert page.select("tbody td")[1].get_text(" ").startswith("8 reprinted as")


def test_a_later_edit_is_not_put_down_to_the_repair(saved):
    mended = balance.load().variant("mended")
    assert mended.edit({"scout.hits": 9}).review().since == ("scout.hits",)
    undone = mended.edit({"armour.atkLand": 8})
    assert undone.review().edits == ()
    assert "re-tune" not in tomllib.loads(undone.save("undone").read_text("utf-8"))


def test_a_second_repair_goes_on_from_the_first(saved):
    draft = balance.load().variant("mended").edit({"infantry.hits": 8})
    review = draft.retune(vary="armour.atkLand", keep_order=False, alternatives=0).game.review()
    assert {one.path for one in review.intended.values} == {"infantry.def", "infantry.hits"}
    assert len(review.edits) == 2
    assert review.corrections[0].printed == "8"


def test_a_broken_claim_is_shown_at_each_stage_and_a_guess_stays_a_guess(saved):
    review = balance.load().variant("mended").review()
    page = BeautifulSoup(review._repr_html_(), "html.parser")
    table = next(one for one in page.select("table") if "armour-wins" in one.get_text())
    heads = [one.get_text() for one in table.select("th")]
    assert heads[2:6] == ["Before", "Unrepaired", "Repaired", "Now"]
    assert table.select("td")[-1].get_text() == "holds"
    assert "armour.atkLand" in review.intended.broken[0].after.basis.assumed
    assert "It moves 1 value that we had assumed." in page.get_text()


def test_saving_it_again_adds_nothing(saved):
    again = balance.load().variant("mended").save("again").read_text("utf-8")
    assert again.splitlines()[1:] == saved.read_text("utf-8").splitlines()[1:]


@pytest.mark.parametrize("edits", [{}, {"scout.hits": 9}])
def test_the_page_alone_reproduces_the_game(saved, workspace, edits):
    game = balance.load().variant("mended").edit(edits)
    page = BeautifulSoup(game.summary()._repr_html_(), "html.parser")
    workspace.variant("reviewed", page.select("pre.code")[-1].get_text())
    again = balance.load().variant("reviewed")
    assert again.design.values == game.design.values
    assert again.review().edits == game.review().edits


def test_patch_notes_keep_text_as_text_and_replace_only_their_own_kind(saved, workspace, cli):
    notes = workspace / "notes.md"
    result = cli("diff", "--variant", "mended", "-o", notes, "--json")
    assert json.loads(result.stdout)["broke"] == ["armour-wins"]
    page = BeautifulSoup(
        MarkdownIt("gfm-like", {"linkify": False}).render(notes.read_text("utf-8")), "html.parser"
    )
    assert "Infantry <digs> in | deep." in [line.get_text() for line in page.select("p")]
    assert [heading.get_text() for heading in page.select("h2")][:4] == [
        "What was changed, and why",
        "What that broke",
        "The repair",
        "Side effects",
    ]
    assert cli("diff", "--variant", "mended", "-o", notes).exit_code == 0
    notes.write_text("# My design")
    assert cli("diff", "--variant", "mended", "-o", notes).exit_code == 2
    assert notes.read_text() == "# My design"


def test_a_damaged_record_is_named(saved, workspace):
    workspace.replace(saved, "changed = [", "chnged = [")
    with pytest.raises(BadInput, match=r"mended\.toml, re-tune.*chnged"):
        balance.load().variant("mended")


def test_an_alternative_can_be_taken(workspace, cli):
    workspace.only_claims(CLAIMS)
    without_laws(workspace)
    words = ["retune", "--set", "infantry.def=9", "--vary", "armour", "--json"]
    offered = json.loads(cli(*words).stdout)["alternatives"][0]["edits"]
    assert json.loads(cli(*words, "--take", "1", "--save", "other").stdout)["edits"] == offered
    assert balance.load().variant("other")[offered[0]["path"]] == offered[0]["to"]
    assert cli(*words, "--take", "9").exit_code == 2
