"""The supply picture, cards and widget."""

from itertools import pairwise

import ipywidgets as widgets
import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from supply_game import pinned

from balance.mechanics.supply.cards.picture import FILLS
from balance.mechanics.supply.fill import Zone


def controls(box, kind):
    found = [box] if isinstance(box, kind) else []
    return found + [one for child in getattr(box, "children", ()) for one in controls(child, kind)]


def test_the_picture_paints_and_outlines_each_zone():
    ax = pinned().supply("T....~", reading="cost").plot(Figure().subplots())
    zones = [*[Zone.SUPPLIED] * 3, Zone.EXTENDED, Zone.ISOLATED, Zone.IMPASSABLE]
    assert np.allclose(ax.images[0].get_array()[0], [to_rgb(FILLS[zone]) for zone in zones])
    assert [line.get_xdata()[0] for line in ax.lines[:2]] == [3.5, 4.5]


def test_the_zones_differ_in_grey():
    greys = sorted(np.dot(to_rgb(fill), (0.2126, 0.7152, 0.0722)) for fill in FILLS.values())
    assert min(b - a for a, b in pairwise(greys)) > 0.09


def test_a_terminal_shows_the_zones_and_the_model():
    text = repr(pinned().supply("T.....D\n~......", reading="cost"))
    assert "T # # + . . d\nx # # + . . ." in text
    for words in ("eight neighbours", "no water discounts", "Extended is not enough"):
        assert words in text


def test_users_text_stays_text():
    game = pinned().edit({"infantry.name": "<b>$x$</b>", "terrain.forest.symbol": "<"})
    for result in (game.march("T<.B"), game.reach(distance=3)):
        html = result._repr_html_()
        assert "&lt;b&gt;$x$" in html
        assert "<b>$x$" not in html


def test_tables_hold_plain_numbers():
    assert list(pinned().supply("T..f", reading="cost").table().zone)[2:] == [
        "supplied",
        "isolated",
    ]
    assert list(pinned().march("T...B").table().tiles) == [2, 4]
    assert pinned().reach().table().supplied_tiles.max() == 26


def test_the_widget_follows_the_map_the_reading_and_the_slider():
    panel = pinned().controls.supply("\n    T.............B\n    ...............\n")
    (area,), (slider,) = controls(panel, widgets.Textarea), controls(panel, widgets.IntSlider)
    reading, source = controls(panel, widgets.Dropdown)
    assert area.value == "T.............B\n..............."
    assert "95% of its strength" in panel.output.value
    reading.value = "cost"
    assert "destroyed" in panel.output.value
    slider.value = 32
    source.value = "supply.depot"
    assert (slider.value, panel.compute().basis.edited[-1:]) == (10, ("supply.reach.town",))
    assert "95% of its strength" in panel.output.value
    controls(panel, widgets.Button)[0].click()
    assert "destroyed" in panel.output.value
    area.value = "T.?"
    assert "row 1, column 3" in panel.output.value


@pytest.mark.parametrize(("text", "words"), [(None, "on the march"), ("T..", "Supply zones")])
def test_the_widget_marches_only_if_there_is_a_goal(text, words):
    assert words in pinned().controls.supply(text).output.value
