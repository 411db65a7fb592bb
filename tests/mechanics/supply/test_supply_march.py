"""Radii and attrition, worked out from the Reach decision and not from the code."""

import pytest
from supply_game import pinned, with_rule

import balance


def losses(march):
    return [turn.loss_percent for turn in march.turns]


@pytest.mark.parametrize(
    ("source", "letters", "reading", "figures"),
    [
        ("town", "T", "cost", (2, 3, 11, 6, 100)),
        ("city", "C", "cost", (3, 4, 10, 5, 75)),
        ("metropolis", "RM", "cost", (6, 9, 5, 3, 30)),
        ("town", "T", "tiles", (8, 12, 2, 1, 5)),
        ("metropolis", "M", "tiles", (18, 27, 0, 0, 0)),
        ("metropolis", "RM", "tiles", (26, 39, 0, 0, 0)),
    ],
)
def test_the_decisions_table_on_a_line_and_on_a_map(source, letters, reading, figures):
    row = pinned().reach(distance=14).of(source, reading=reading, railhead="R" in letters)
    lost = (row.isolated_tiles, row.isolated_turns, row.loss_percent)
    assert (row.supplied_tiles, row.extended_tiles, *lost) == figures
    middle = letters + "." * 13 + "B"
    edge = "." * len(middle)
    march = pinned().march("\n".join([edge, edge, middle, edge]), reading=reading)
    assert (march.isolated_tiles, march.isolated_turns, march.loss_percent) == figures[2:]
    assert {row for row, _ in march.route} == {3}


def test_dearer_plains_shorten_a_radius_because_the_step_is_not_looked_up():
    assert pinned().edit({"terrain.plains.cost": 8}).reach().of("town").supplied_tiles == 4


def test_the_rules_can_give_the_distance(workspace):
    assert with_rule(workspace, "nearestCity", 16).reach().of("town").loss_percent == 15


def test_the_turns_stop_at_death_but_the_totals_do_not():
    march = pinned().march("T" + "." * 29 + "B")
    assert losses(march) == [0] * 6 + [5, 15, 30, 50, 75, 100]
    assert (march.survives, march.turns_needed, march.isolated_turns) == (False, 15, 9)
    assert "destroyed on turn 12, 6 tiles short" in repr(march)


def test_it_halts_at_the_edge_of_supply_unless_the_goal_is_in_range():
    assert [t.tiles for t in pinned().march("T....B", reading="cost").turns] == [2, 3, 5]
    assert [t.tiles for t in pinned().march("T...B", reading="cost").turns] == [2, 4]


def test_supply_restarts_the_schedule_and_heals_nothing():
    march = pinned().march("A.....T.......B", reading="cost")
    assert losses(march) == [5, 5, 5, 5, 5, 10, 20, 35]


def test_a_short_schedule_holds_its_last_figure():
    march = pinned().edit({"supply.attrition": [10, 20]}).march("T" + "." * 19 + "B")
    assert losses(march)[-4:] == [10, 20, 20, 20]


def test_rough_ground_slows_a_march_but_never_stops_it():
    assert [turn.tiles for turn in pinned().march("M.fs..B").turns] == [1, 2, 3, 5, 6]


def test_a_faster_unit_loses_less():
    march = pinned().edit({"scout.move": 5}).march("T" + "." * 21 + "B", unit="Scout")
    assert (march.isolated_turns, march.loss_percent) == (2, 15)
    assert "scout.move" in march.basis.reads


@pytest.mark.parametrize(
    ("text", "options", "error", "words"),
    [
        ("T..B", {"unit": "militia"}, balance.NoAnswer, "its move is 0"),
        ("T..B", {"unit": "bomber"}, balance.BadInput, "does not move by land"),
        ("T..B", {"reading": "tile"}, balance.BadInput, 'Did you mean "tiles"'),
        ("T...", {}, balance.BadInput, "no goal"),
        ("TA~B", {}, balance.NoAnswer, "from the start to the goal at row 1, column 4"),
    ],
)
def test_a_march_that_cannot_be_made(text, options, error, words):
    with pytest.raises(error, match=words):
        pinned().march(text, **options)


@pytest.mark.parametrize("distance", [0, -1, 2.5, "14", True, 10**9])
def test_a_distance_is_a_whole_number_of_tiles(distance):
    with pytest.raises(balance.BadInput, match=r"distance: .* Use a whole number from 1 to"):
        pinned().reach(distance=distance)
