"""The counter web, unit cards, fighting value, doubts, and the shipped claims as a whole."""

from collections import Counter
from fractions import Fraction

import pytest

import balance
from balance.analysis.matchups.trades import trade
from balance.claims.verdict import judge
from balance.combat.trials import Trials
from project import PROJECT


@pytest.fixture(scope="module")
def web(game):
    return {(one.unit, one.target): one for one in game.counters().counters}


def test_the_documents_are_covered(game):
    claims = game.check().claims
    computed = Counter(claim.kind for claim in claims if claim.computed is not None)
    assert computed.total() >= 120
    assert computed["relationship"] >= 40
    assert all(claim.note for claim in claims if claim.verdict in ("unchecked", "erratum"))
    assert [claim.verdict for claim in game.check("US-1630").claims] == ["unchecked"]


def test_known_errata_show_the_right_value(game):
    check = game.check()
    assert (
        check["missile-sinks-transport"].verdict,
        check["missile-sinks-transport"].computed,
    ) == ("erratum", 0)
    assert check["submarine-is-helpless-once-found"].shown == "82.66%"


def test_the_vocabulary_page_is_current(cli):
    page = PROJECT / "docs/reference/claim-vocabulary.md"
    assert page.read_text(encoding="utf-8") == cli("vocabulary").stdout, "run: make generated"


def test_stated_counters_are_told_from_those_that_the_odds_show(web):
    def standing(*pair):
        return web[pair].stated, web[pair].shown_by_odds, web[pair].refuted

    assert standing("submarine", "transport") == (True, True, False)
    assert standing("infantry", "heavy_armour") == (True, False, False)
    assert standing("missile", "transport") == (True, False, True)
    assert standing("cruiser", "destroyer") == (False, True, False)
    assert ("scout", "infantry") not in web


def test_an_edit_can_refute_a_counter(game):
    counters = game.edit({"fighter.atkAir": 1}).counters().by("fighter")
    assert next(one for one in counters if one.target == "bomber").refuted


def test_a_trade_counts_damage_as_its_share_of_the_price(game):
    draft = game.edit({"scout.hits": 1, "infantry.hits": 2, "infantry.def": 2})
    # Even rounds. The Scout removes no hits, one or both with chances 1/2, 1/4 and 1/4.
    found = trade(Trials(draft.design), "scout", "infantry")
    assert (found.destroyed, found.lost) == (60 * Fraction(3, 8), 36 * Fraction(3, 4))
    assert trade(Trials(game.design), "missile", "scout").lost == game["missile.worksCost"]


def test_fighting_value_follows_the_combat_rule_and_the_index_does_not(game):
    before, after = (
        next(unit for unit in one.fighting_value().units if unit.id == "heavy_armour")
        for one in (game, game.variant("squared"))
    )
    assert after.attacking > before.attacking
    assert after.index == before.index


def test_a_unit_that_meets_only_itself_trades_evenly(workspace):
    def alone(document, units):
        document["units"] = [units["infantry"] | {"def": 4}]

    (unit,) = balance.load(roster=workspace.change_roster(alone, "one.json")).fighting_value().units
    assert (unit.attacking, unit.defending) == (1, 1)


def test_a_card_has_role_provenance_and_both_lists(game):
    text = repr(game.cards("Destroyer"))
    assert game["destroyer.role"] in text
    for part in ("sea attack 9;", "land attack 4†", "stated: Submarine 83%", "Countered by"):
        assert part in text


@pytest.mark.parametrize(
    "name", ["missile-coin-flip", "two-infantry-hold-armour", "cruiser-premium"]
)
def test_doubts_match_trying_every_value(game, name):
    for doubt in game.doubts(name)[name].doubts:
        least, most = doubt.tried
        ways = (range(doubt.value - 1, least - 1, -1), range(doubt.value + 1, most + 1))

        def fails(value, path=doubt.path):
            return judge(game.design.trying({path: value}), game.book, name).verdict != "holds"

        nearest = (next(filter(fails, way), None) for way in ways)
        assert doubt.flips == tuple(value for value in nearest if value is not None), doubt.path


def test_doubts_keep_to_the_stated_bounds(game):
    found = game.doubts("battery-reaches-heavy-bomber", "missile-sinks-transport")
    assert found["battery-reaches-heavy-bomber"].doubts[0].tried[0] == 6
    assert all(one.firm for one in found.claims)


def test_an_assumed_rule_that_was_not_varied_leaves_no_verdict_firm(workspace):
    (workspace / "units.csv").write_text("Unit,HP,Damage,Armor\nImp,9,4,0\nOrc,12,5,1\n")
    found = balance.import_game("units.csv", "mine").game.doubts()
    assert [(one.firm, one.untried) for one in found.claims] == [(False, ["combat.round"])] * 2
    assert "No other reading of combat.round" in repr(found)


def test_a_ruling_can_be_the_doubt(workspace):
    fight = '[fight.f]\nattackers = "corvette"\ndefenders = "submarine"\n'
    workspace.only_claims(
        fight + '[claim.it]\nvalue = "f.attack"\nbelow = "corvette.atkSea * 1000"'
    )
    doubts = {doubt.path: doubt.flips for doubt in balance.load().doubts()["it"].doubts}
    assert doubts["rulings.submerged"] == ("sonar-only",)
