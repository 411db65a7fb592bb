"""The words that claims use about supply, and the decision's own claims."""

import re
from fractions import Fraction

import pytest
from supply_game import PINNED, pinned

import balance
from project import PROJECT

TABLES = """
[reach.out]
source = "Town"
terrain = "forest"
distance = 9
[reach.still]
source = "depot"
[map.front]
terrain = '''
    T.......D..................B.D
'''
"""


def computed(workspace, *formulas, tables=TABLES):
    claims = (f"[claim.c{i}]\nvalue = '{f}'\nequals = 0\n" for i, f in enumerate(formulas))
    workspace.only_claims(tables + "".join(claims))
    return [claim.computed for claim in balance.load().edit(PINNED).check("c*").claims]


def test_each_word(workspace):
    expected = {
        "[out.reach, out.reach_cost, out.supplied_radius, out.extended_radius]": (8, 32, 4, 6),
        "[out.isolated_tiles, out.isolated_turns, out.survives]": (3, 3, True),
        "out.loss": Fraction(3, 10),
        "[front.supplied_area, front.extended_area, front.isolated_area]": (19, 5, 6),
        "[front.linked_depots, front.zone(1, 20)]": (1, "extended"),
        "[front.route_tiles, front.turns, front.isolated_turns, 100 * front.loss]": (27, 14, 2, 15),
        "[attrition_after(0), attrition_after(99), turns_to_cross(0)]": (0, 1, 0),
        '[depot_chain(3, "tiles"), depot_chain(8, "cost")]': (30, 16),
    }
    assert computed(workspace, *expected) == list(expected.values())


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("attrition_after(1.5)", "not a whole number"),
        ("attrition_after(true)", "not a whole number"),
        ('turns_to_cross("far")', "not a whole number"),
        ('depot_chain(10^9, "tiles")', "from 1 to 100"),
        ("depot_chain(2, [1])", "no reading"),
        ("front.zone(2, 1)", 'no row "2"'),
        ("front.zone(1, null)", "no column"),
        ("still.loss", "no distance"),
    ],
)
def test_a_wrong_argument_is_named(workspace, formula, words):
    with pytest.raises(balance.BadInput, match=f"claim.c0.*{words}"):
        computed(workspace, formula)


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ('[reach.x]\nsource = "twon"\n', 'reach.x: no source "twon". Did you mean "town"'),
        ('[reach.x]\nsource = "depot"\nrailhead = true\n', "only a city"),
        ('[map.x]\nterrain = "T.q"\n', "map.x, terrain, row 1, column 3"),
    ],
)
def test_a_wrong_table_is_named(workspace, table, words):
    with pytest.raises(balance.BadInput, match=words):
        computed(workspace, "1", tables=table)


def test_the_manuals_example_holds(workspace):
    page = (PROJECT / "docs/games/supply.md").read_text(encoding="utf-8")
    workspace.only_claims(re.search(r"(?s)```toml\n(.*?)```", page)[1])
    assert balance.load().edit(PINNED).check("woods-*").counts["holds"] == 1


def test_the_decision_holds_and_says_what_was_fitted():
    check = pinned().check("Supply")
    assert (check.passed, check.warnings) == (True, ())
    assert check.counts["holds"] > 40
    assert check["supply-marsh-radius"].circular == ("terrain.marsh.cost",)
    assert check["supply-town-extended-as-cost"].circular == ()


def test_the_rejected_reading_breaks_the_design_and_leaves_its_own_figures():
    check = pinned().edit({"supply.reading": "cost"}).check("Supply")
    failed = {claim.id for claim in check.claims if claim.verdict == "fails"}
    assert {"supply-reach-is-tiles", "supply-next-city-in-reach", "supply-depot-chain"} <= failed
    assert not any(name.endswith("as-cost") for name in failed)
