"""The commands, the cards and the widget."""

import json

import pytest
from metagame_game import priced

from balance.apps.widgets.metagame import metagame_panel


def test_the_command_covers_every_level_and_unit_exactly(cli, game):
    told = json.loads(cli("metagame", "--json").stdout)
    where = [(one["industry"], one["theatre"]) for one in told["contests"]]
    assert where == [(level, theatre) for level in (1, 2, 3, 4) for theatre in ("land", "sea")]
    assert (told["methods"], told["solver"]) == (["exact"], "float linear program")
    assert "no map" in told["leaves_out"]
    assert "transport" not in told["never_built"]
    named = set()
    for contest in told["contests"]:
        low, high = (sum(unit[end] for unit in contest["units"]) for end in ("low", "high"))
        assert low - 1e-6 < 1 < high + 1e-6
        named |= {*contest["unarmed"], *(unit["id"] for unit in contest["units"])}
    assert named == set(game.units)


def test_the_overview_says_what_it_leaves_out_and_draws_its_prices(game):
    result = game.metagame(theatre="sea", size=1)
    for words in ("no map", "Not judged", "float linear program", "assumed value"):
        assert words in repr(result)
    assert "Destroyer" in [label.get_text() for label in result.plot().get_yticklabels()]
    assert set(result.table().industry) == {1, 2, 3, 4}


@pytest.mark.parametrize(
    ("words", "says"),
    [
        (["metagame", "--industry", 9], 'industry: this game has no level "9". Use 1 to 4.'),
        (["metagame", "--theatre", "lnd"], 'theatre: no theatre "lnd". Did you mean "land"?'),
        (["metagame", "--theatre", "air"], "aircraft fight in the other theatres"),
        (["metagame", "--ban", "armor"], 'ban: no unit "armor". Did you mean "armour"?'),
        (["metagame", "--size", 0], "size: 0 is out of range. Use a whole number from 1 to 30."),
        (["approaches", "infantry", "scout", "scout supported by gnu"], "way 2, support: no unit"),
        (["approaches", "infantri", "scout"], 'defenders: no unit "infantri"'),
    ],
)
def test_bad_input_is_placed(cli, words, says):
    done = cli(*words)
    assert done.exit_code == 2
    assert says in done.stderr


def test_a_theatre_with_nothing_armed_has_no_answer(cli):
    done = cli("metagame", "--industry", 1, "--theatre", "sea", "--ban", "corvette")
    assert (done.exit_code, "No unit on offer" in done.stderr) == (1, True)


def test_more_infantry_take_the_city_more_often_than_guns_but_lose_more(cli):
    ways = ["infantry", "3 infantry", "infantry supported by 2 field_gun"]
    done = cli("approaches", "infantry", *ways, "--when", "city,entrenched", "--json")
    _, infantry, guns = json.loads(done.stdout)["approaches"]
    assert (infantry["extra"], round(infantry["win"], 3)) == (120, 0.728)
    assert (guns["extra"], round(guns["win"], 3)) == (156, 0.480)
    assert guns["name"] == "Infantry supported by 2 × Field Gun"
    assert guns["lost"] < 60 < infantry["lost"]


def test_each_attacker_is_lost_at_its_own_price():
    game = priced(red__worksCost=100, dart__worksCost=10)
    damaged, mixed = game.approaches("red@1", "red@1", "dart, red").approaches
    assert damaged.lost == pytest.approx(50 / 2)
    # The dart is always spent. If it misses twice, Red loses a hit with each miss of its own.
    assert mixed.lost == pytest.approx(10 + 1 / 4 * (1 / 2 + 1 / 4) * 50)


def test_names_stay_text():
    game = priced("red", "blue", red__name="<b>$x_$")
    for result in (game.metagame(), game.approaches("red", "red")):
        assert "<b>$" not in result._repr_html_()
        assert "&lt;b&gt;$x_$" in result._repr_html_()
    game.metagame().plot().figure.canvas.draw()


def test_the_panel_follows_the_theatre_and_a_dragged_price():
    game = priced("red", "blue", "hunter", "eel")
    panel = metagame_panel(game.design)
    (_, _, theatre), (_, unit, _, slider, reset) = (row.children for row in panel.children[:2])
    theatre.value = "sea"
    assert [one for _, one in unit.options] == ["hunter", "eel"]
    before = panel.output.value
    assert before == game.metagame(theatre="sea")._repr_html_()
    unit.value = "eel"
    assert slider.value == game["eel.worksCost"]
    slider.value = slider.min
    edited = game.edit({"eel.worksCost": slider.min})
    assert panel.output.value == edited.metagame(theatre="sea")._repr_html_() != before
    reset.click()
    assert panel.output.value == before
