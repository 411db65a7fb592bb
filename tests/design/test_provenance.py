"""Nobody may mistake an invented number for the designer's."""

import numpy as np
import pytest

import balance
from balance.design.provenance import UNRECORDED


def source(game, path):
    return game.design.source(path)


def test_every_shipped_value_has_a_source_that_vouches_for_it(game):
    for path in game.design.values:
        if not path.endswith((".says", ".symbol")):
            assert source(game, path) is not UNRECORDED, path
            assert source(game, path).provenance != "edited", path


def test_assumed_values_are_within_the_bounds_that_the_documents_allow(game):
    bounded = {p: s for p, s in game.design.sources.items() if s.least or s.most}
    assert len(bounded) > 30
    for path, bounds in bounded.items():
        assert (bounds.least or 0) <= game[path] <= (bounds.most or game[path]), path


@pytest.mark.parametrize(
    ("path", "provenance"),
    [
        ("infantry.hits", "stated"),
        ("infantry.worksCost", "derived"),
        ("armour.hits", "assumed"),
        ("ladder.arsenal.ceiling", "assumed"),
        ("conditions.fort.defence", "assumed"),
    ],
)
def test_provenance(game, path, provenance):
    assert source(game, path).provenance == provenance


def test_an_edit_is_a_marked_copy(game):
    draft = game.edit(
        {"Field Gun.ATKLAND": np.int64(9), "armour.buildRequirements.minIndustry": "3"}
    )
    assert (draft["field_gun.atkLand"], draft["armour.minIndustry"]) == (9, 3)
    assert source(draft, "field_gun.atkLand").provenance == "edited"
    assert (game["field_gun.atkLand"], source(game, "field_gun.atkLand").provenance) == (
        7,
        "stated",
    )
    assert draft.fingerprint() != game.fingerprint()


def test_a_value_changed_in_the_file_is_no_longer_stated(workspace):
    workspace.change_roster(lambda _, units: units["infantry"].update(hits=7))
    workspace.replace(workspace.rules, "low = 50 ", "low = 10 ")
    game = balance.load()
    assert game.summary().edits.paths == ("combat.low", "infantry.hits")
    assert source(game, "infantry.hits").note == "was 6, stated: US-1820"


def test_a_fight_assumes_only_what_it_reads(game):
    assert game.fight("infantry", "infantry", when="fort").assumes == ("conditions.fort.defence",)
    assert set(game.fight("armour", "infantry").assumes) == {"armour.atkLand", "armour.hits"}


def test_the_fingerprint_ignores_layout(game, workspace):
    workspace.change_roster(lambda document, units: None)
    workspace.replace(workspace.rules, "# Law 1", "# The first law")
    assert balance.load().fingerprint() == game.fingerprint()


def test_lists_of_numbers_and_of_words_can_be_set_from_text_and_listed(game):
    draft = game.edit({"supply.attrition": "7, 20, 100", "corvette.flags": "[sonar]"})
    assert (draft["supply.attrition"], draft["corvette.flags"]) == ((7, 20, 100), ("sonar",))
    assert "7, 20, 100" in repr(draft.sources("supply"))
    assert len(draft.sources("*").table()) == len(game.design.values)
