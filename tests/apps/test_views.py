"""Results draw themselves, and users' text stays text."""

import base64
from fractions import Fraction
from itertools import combinations
from xml.etree import ElementTree

import matplotlib as mpl
import matplotlib.pyplot as plt
import pytest
from bs4 import BeautifulSoup

import balance

mpl.use("agg")

NAMES = ["<script>x</script>", "a$b$_c", r"[bold]$\oops$", "歩兵"]
RESULTS = {
    "odds": lambda game: game.fight("infantry", "infantry", support="field_gun"),
    "formula": lambda game: game.fight("infantry", "infantry").formula(),
    "needed": lambda game: game.fight("infantry", "infantry").needed(0.5),
    "matchups": lambda game: game.matchups(units="infantry, scout, transport"),
    "build_times": lambda game: game.multipliers().build_times(),
    "multipliers": lambda game: game.edit({"infantry.worksCost": 900}).multipliers(),
    "counters": lambda game: game.counters(),
    "fighting_value": lambda game: game.fighting_value(),
    "power": lambda game: game.power(),
    "check": lambda game: game.edit({"infantry.worksCost": 900}).check(),
}


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("kind", RESULTS)
def test_a_name_stays_text(game, kind, name):
    result = RESULTS[kind](game.edit({"infantry.name": name}))
    page = BeautifulSoup(result._repr_html_(), "html.parser")
    assert not page.select("script")
    text = page.select_one(".mathjax_ignore").get_text()
    for image in page.select("img"):
        text += "".join(ElementTree.fromstring(base64.b64decode(image["src"][26:])).itertext())
    assert name in text
    assert kind == "build_times" or name in repr(result)


@pytest.mark.parametrize("kind", RESULTS)
def test_results_have_a_table_and_a_plot(game, kind):
    result = RESULTS[kind](game.edit({"infantry.name": r"$\oops$"}))
    _, ax = plt.subplots()
    before = dict(mpl.rcParams)
    assert result.plot(ax) is ax
    ax.figure.canvas.draw()
    assert ax.has_data()
    assert dict(mpl.rcParams) == before
    assert len(result.table()) > 0


@pytest.mark.parametrize("edits", [{}, {"cruiser.hits": 30, "scout.name": "Long " * 20}])
def test_no_labels_overlap_on_the_power_plot(game, edits):
    ax = game.edit(edits).power().plot()
    ax.figure.canvas.draw()
    boxes = [text.get_window_extent() for text in (*ax.texts, *ax.get_yticklabels())]
    assert len(boxes) > 30
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))


def test_assumed_figures_are_marked_and_stated_ones_are_not(game):
    assert "†" in repr(game.fight("armour", "infantry"))
    assert "†" not in repr(game.fight("infantry", "infantry"))


def test_near_certainty_is_never_printed_as_certainty(game):
    text = repr(game.fight("cruiser", "transport"))
    assert ">99.9%" in text
    assert "<0.1%" in text
    assert "100%" not in text


def test_a_widget_redraws_in_place_and_resets(game):
    panel = game.controls.fight("infantry", "infantry", when=["city", "entrenched"])
    assert "7.71%" in panel._repr_mimebundle_()["text/html"]
    panel.stats.slider.value = 10
    assert "54.32%" in panel.output.value
    panel.stats.stat.value = "hits"
    assert (panel.stats.slider.value, panel.stats.edits) == (6, {"infantry.atkLand": 10})
    panel.stats.reset.click()
    assert "7.71%" in panel.output.value


@pytest.mark.parametrize("name", ["every-last-city", "another-world", "grid-wargame"])
def test_the_fight_widget_starts_on_the_whole_example_and_takes_typed_units(name):
    game = balance.load(name)
    panel = game.controls.fight()
    assert panel.compute().fight == game.example().fight
    count, _, _, others = panel.children[0].children[1:]
    count.value, others.value = 0, f"2 {game.units[2]}@1"
    assert [(one.unit, one.hits) for one in panel.compute().fight.attackers] == [
        (game.units[2], 1)
    ] * 2
    others.value = "dragon"
    assert "no unit &quot;dragon&quot;" in panel.output.value


def test_a_long_ratio_is_broken_into_lines_and_has_curves():
    game = balance.load("grid-wargame")
    odds = game.fight("riflemen@2", "militia@2")
    formula = odds.formula()
    assert formula.curve("q", [formula.letters[1].value, Fraction(0)]) == [odds.win, 1]
    page = formula._repr_html_()
    assert 'aria-label="win = N/D"' in page
    assert "<img" in page


def test_a_widget_shows_a_refusal_in_place(game):
    panel = game.controls.fight("infantry", "infantry")
    panel.stats.slider.value = 0
    assert "cannot attack" in panel.output.value
