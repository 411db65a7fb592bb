"""How claims are reported, and the slips in them that must not pass in silence."""

import json
import re

import pytest

import balance
from balance.claims.book import SKIPPED
from balance.render.blocks import Card, Cell, Table, whole_card
from balance.render.markup import card_html, stylesheet

# Without one of these, the rest of the rules or the roster is refused on loading.
LEANT_ON = {"economy", "cities", "traits", "terrain"}
SECTIONS = balance.load("every-last-city").design.schema.rules.model_fields
OPTIONAL = [name for name, field in SECTIONS.items() if not field.is_required()]


def only(workspace, *units):
    def keep(document, by_id):
        document.update(setId="small", units=[by_id[unit] for unit in units])

    return workspace.change_roster(keep, "small.json")


def test_a_formula_limit_shows_its_value_and_moves_to_the_note(workspace):
    workspace.only_claims('[claim.it]\nvalue = "9"\nat_least = "2 * infantry.atkLand"')
    check = balance.load().check()
    table = next(block for block in whole_card(check).blocks if isinstance(block, Table))
    described, stated, *_ = table.rows[0]
    assert stated.text == check["it"].as_json()["stated_value"] == "at least 8"
    assert "2 * infantry.atkLand" in described.detail
    assert check["it"].claim.stated == "at least 2 * infantry.atkLand"


@pytest.mark.slow
def test_no_cell_pushes_a_column_off_the_page(game, browser):
    long = Cell("x" * 300, detail="y" * 300)
    row = [long, long, long, Cell("1"), Cell("holds", badge="holds")]
    worst = Card("", [Table(["Claim", ">Stated", ">Computed", ">Margin", "Verdict"], [row])])
    page = browser.new_page(viewport={"width": 700, "height": 900})
    html = card_html(whole_card(game.check())) + card_html(worst)
    page.set_content(html.replace("<details>", "<details open>"))
    spills = page.eval_on_selector_all(".scroll", "s => s.map(e => e.scrollWidth - e.clientWidth)")
    assert set(spills) == {0}


@pytest.mark.slow
def test_a_fold_is_closed_on_screen_and_open_in_print(browser):
    fold = '<div class="bal"><details><summary>a</summary><p>b</p></details></div>'
    page = browser.new_page()
    page.set_content(f"<style>{stylesheet()}</style><header>{fold}</header>{fold}")
    for media, shown in (("screen", False), ("print", True)):
        page.emulate_media(media=media)
        assert page.eval_on_selector_all("p", "p => p.map(e => e.checkVisibility())") == [shown] * 2


def test_circular_verdicts_are_in_the_headlines(game):
    check = game.check()
    count = sum(bool(one.circular) and one.verdict == "holds" for one in check.claims)
    assert check.circular == check.as_json()["circular"] == count > 0
    assert f"hold ({count} circular)" in repr(check)
    assert f"{count} hold because we fitted those" in repr(game.summary())


SHIPPED = {path.partition(".")[0] for path in balance.load().design.rule_paths}


@pytest.mark.parametrize("section", [section for section in OPTIONAL if section in SHIPPED])
def test_a_missing_section_leaves_its_claims_unchecked(workspace, game, section):
    text = workspace.rules.read_text(encoding="utf-8")
    less = re.sub(rf"(?ms)^\[{section}[.\]].*?(?=^\[|\Z)", "", text)
    assert less != text
    workspace.rules.write_text(less, encoding="utf-8")
    if section in LEANT_ON:
        with pytest.raises(balance.BadInput):
            balance.load()
        return
    check = balance.load().check()
    assert check.passed
    for one in check.claims:
        if one.verdict == "unchecked" and not one.met and not one.claim.unchecked:
            assert f"[{section}]" in one.note or one.note == SKIPPED, one.id


def test_no_one_assumed_value_rescues_an_erratum(game):
    errata = [name for name, claim in game.book.claims.items() if claim.erratum]
    assert [one.verdict.id for one in game.doubts(*errata).claims if not one.firm] == []


def test_figures_from_the_map_generator_are_not_reached_by_a_railhead(game):
    for one in game.check("supply-metropolis-supplied", "supply-metropolis-extended").claims:
        assert (one.verdict, "Railhead" in one.note) == ("unchecked", True)


@pytest.mark.parametrize(("word", "hint"), [("zzzz", "a topic"), ("asault-odds", "assault-odds")])
def test_a_selector_that_matches_nothing_is_bad_input(workspace, cli, word, hint):
    result = cli("check", word)
    assert (result.exit_code, hint in result.stderr, len(result.stderr) < 150) == (2, True, True)


def test_a_small_roster_is_reported_briefly(workspace, cli):
    file = only(workspace, "scout")
    text = cli("check", "--roster", file).stdout
    assert text.count('This roster has no unit "corvette"') == 1
    assert len(text.splitlines()) < 500
    found = json.loads(cli("check", "--roster", file, "--json").stdout)
    notes = {one["id"]: one["note"] for one in found["claims"]}
    warnings = {one["id"]: one["message"] for one in found["warnings"]}
    assert notes["manoeuvre-units"].startswith("1, where US-1340 says 20.")
    assert "manoeuvre-units" not in warnings
    assert re.search(r"0, where US-\S+.* says 1\.", warnings["destroyer-does-both"])


def test_supply_without_its_marcher_points_to_the_option(workspace, cli):
    file = only(workspace, "scout")
    assert "--unit" in cli("supply", "--roster", file).stderr
    assert cli("supply", "--roster", file, "--unit", "scout").exit_code == 0


def test_a_unit_named_as_an_upgrade_is_ambiguous(workspace, cli):
    def add(document, units):
        document["setId"] = "more"
        document["units"].append(units["scout"] | {"id": "workshop", "name": "Workshop"})

    file = workspace.change_roster(add, "more.json")
    result = cli("plan", "workshop", "--roster", file)
    assert (result.exit_code, "ambiguous" in result.stderr) == (2, True)
    assert cli("plan", "workshop unit, workshop upgrade", "--roster", file).exit_code == 0
    assert "ambiguous" in balance.load(roster=file).check()["second-tier-arrives"].note


@pytest.mark.parametrize(
    ("body", "hint"),
    [
        ('value = "1"\nequals = 1\nfitted = ["nope.x"]', 'no path matches "nope.x"'),
        ('value = "1"\nequals = 1\nfitted = ["*.hitz"]', '"*.hits"'),
        ('value = "0.3"\nbetween = ["60%", "5%"]', '["5%", "60%"]'),
        ("value = 'count(u for u in units if \"submerge\" in u.flags)'\nequals = 0", '"submerged"'),
        ("value = 'count(u for u in units if u.domain == \"naval\")'\nequals = 0", "sea"),
        ("value = '1'\nabove = 'count(u for u in units if u.class in [\"armor\"])'", '"armour"'),
        ("value = 'cruiser.domain'\nequals = '\"naval\"'", "sea"),
        ("value = 'supply.reading != \"tile\"'\nequals = true", '"tiles"'),
    ],
)
def test_a_mistyped_claim_is_bad_input(workspace, cli, body, hint):
    workspace.only_claims(f"[claim.it]\n{body}")
    result = cli("check")
    assert (result.exit_code, hint in result.stderr, "claim.it" in result.stderr) == (2, True, True)


def test_another_game_is_not_told_of_every_last_citys_rules(workspace, cli):
    sheet = workspace / "units.csv"
    sheet.write_text("Name,Cost,Attack,Defence,HP\nGood,50,4,5,6\nPoor,60,3,4,5\n")
    balance.import_game(sheet, "mine")
    with (workspace / "rules/mine/rules.toml").open("a") as rules:
        rules.write('\n[domination]\nsame = []\nless = ["worksCost"]\nmore = ["def"]\n')
    game = balance.load("mine")
    assert "dominated" in (said := repr(game.check()) + json.dumps(game.check().as_json()))
    workspace.replace(workspace / "data/mine/roster.json", '"hits": 6', '"hits": 0')
    result = cli("check", "--game", "mine")
    assert result.exit_code == 2
    assert "US-" not in said + result.stderr
