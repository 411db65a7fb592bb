import pytest
from economy_game import pinned


def test_repair_times():
    turns = {(one.unit, one.mender): one.turns for one in pinned().repair_times().mendings}
    assert (turns["infantry", "engineer"], turns["infantry", None]) == (5, 3)
    assert (turns["fighter", "carrier"], turns["heavy_bomber", "carrier"]) == (3, None)
    later = pinned().repair_times(hits_left=4).mendings
    assert [one.turns for one in later if one.mender == "engineer"][:2] == [0, 2]


@pytest.mark.parametrize(("landing", "tiles"), [("last-turn", 14), ("turn-after", 21)])
def test_radius(landing, tiles):
    found = {one.unit: one for one in pinned({"flight.landing": landing}).radii().aircraft}
    assert found["fighter"].radius == tiles
    assert found["missile"].radius == found["missile"].one_way
    assert "infantry" not in found


@pytest.mark.parametrize(
    ("carrier", "cargo", "edits", "why"),
    [
        ("transport", "2 heavy_armour, scout", None, "has 0 free"),
        ("transport", "fighter", None, "does not carry air"),
        ("carrier", "heavy_bomber", None, "nothing over 2"),
        ("transport", "militia", None, "nothing can carry it"),
        ("transport", "militia", {"militia.slots": 1}, "never leaves its city"),
        ("carrier", "air_transport", {"air_transport.slots": 1}, "do not nest"),
        ("transport", "infantry, forward_depot", None, "emplaced"),
    ],
)
def test_the_last_unit_is_refused(carrier, cargo, edits, why):
    *aboard, last = pinned(edits).loading(carrier, cargo, emplaced=True).cargo
    assert why in last.refusal
    assert not any(one.refusal for one in aboard)


def test_capacities():
    fits = {(one.carrier, one.cargo): one.fits for one in pinned().capacities().berths}
    assert (fits["transport", "armour"], fits["air_transport", "armour"]) == (3, 0)
    assert pinned().loading("transport", "3 forward_depot").fits
