"""An Industry level that adds Works, in place of multiplying them."""

import pytest

from balance.design.errors import BadInput
from balance.design.numbers import ceil_div


@pytest.fixture(scope="module")
def flat(game):
    return game.variant("flat-works")


def test_every_class_of_city_pays_back_alike(flat):
    turns = {(one.upgrade, one.turns) for one in flat.payback().returns}
    assert turns == {("workshop", 23), ("foundry", 36), ("arsenal", 60)}


@pytest.mark.parametrize(("integration", "works"), [(100, 6 + 9), (50, 3 + 4)])
def test_integration_scales_flat_works_too(flat, integration, works):
    menu = flat.buildable(city="town", industry=3, integration=integration)
    assert menu.site.output(flat.design, 3) == works


def test_the_build_time_law_allows_for_them(flat):
    law = flat.multipliers()
    for tier, added in zip(law.tiers, (0, 4, 9, 15), strict=True):
        for m in range(1, 6000, 7):
            works = 12 * m // 1000 + added
            fits = works and all(b.least <= ceil_div(b.price, works) <= b.most for b in tier.builds)
            assert (m in tier.law) == bool(fits)
    assert "F" in str(law.solved().low)


def test_a_misspelt_key_adds_nothing(game):
    with pytest.raises(BadInput, match="no path"):
        game.edit({"ladder.foundry.flatt": 3})
