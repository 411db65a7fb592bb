"""The fill and the route, against a naive relaxation that shares no code with them."""

import random
from itertools import pairwise
from math import inf

import pytest
from supply_game import COSTS, pinned, with_rule

import balance

REACHES = {"T": 2, "C": 3, "M": 5, "D": 3}
RAILHEAD, EXTENDED = 2, 1400
SMALL = {
    "supply.reach.town": 2,
    "supply.reach.city": 3,
    "supply.reach.metropolis": 5,
    "supply.depot": 3,
    "supply.railhead": RAILHEAD,
    "supply.extended": EXTENDED,
}


def around(tile, diagonals=True):
    steps = [(r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c]
    return [(tile[0] + r, tile[1] + c) for r, c in steps if diagonals or not (r and c)]


def random_map(seed):
    dice = random.Random(seed)
    height, width = dice.randint(1, 9), dice.randint(6, 14)
    tiles = {(r, c): dice.choice(".......ffhs^~") for r in range(height) for c in range(width)}
    letters = ["B", *dice.choices("TCM", k=dice.randint(1, 2)), *"D" * dice.randint(0, 12)]
    places = dice.sample(sorted(tiles), min(len(letters), len(tiles)))
    tiles |= dict(zip(places, letters, strict=False))
    free = [tile for tile in around(places[1]) if tile in tiles and tile not in places]
    if free and dice.random() < 0.4:
        tiles[dice.choice(free)] = "R"
    return tiles, "\n".join("".join(tiles[r, c] for c in range(width)) for r in range(height))


def relax(tiles, starts, diagonals=True, isolated=()):
    """The least (cost, Isolated tiles) to each tile, by sweeping until nothing improves."""
    best, moved = dict.fromkeys(starts, (0, 0)), True
    while moved:
        moved = False
        for tile, (cost, count) in list(best.items()):
            for step in around(tile, diagonals):
                if tiles.get(step, "~") not in "^~":
                    offer = (cost + COSTS.get(tiles[step], 4), count + (step in isolated))
                    if offer < best.get(step, (inf, 0)):
                        best[step], moved = offer, True
    return best


def naive_zones(tiles, per_reach, diagonals=True):
    zones = {tile: "impassable" if c in "^~" else "isolated" for tile, c in tiles.items()}
    done = set()
    while live := [
        tile
        for tile, c in tiles.items()
        if tile not in done and (c in "TCM" or (c == "D" and zones[tile] == "supplied"))
    ]:
        for source in live:
            done.add(source)
            rails = tiles[source] != "D" and any(tiles.get(t) == "R" for t in around(source))
            budget = (REACHES[tiles[source]] + RAILHEAD * rails) * per_reach
            for tile, (cost, _) in relax(tiles, [source], diagonals).items():
                if cost <= budget:
                    zones[tile] = "supplied"
                elif cost * 1000 <= budget * EXTENDED and zones[tile] == "isolated":
                    zones[tile] = "extended"
    return zones


def zones_of(result, tiles):
    return {(r, c): result.zone(r + 1, c + 1) for r, c in tiles}


@pytest.fixture(scope="module")
def small():
    return pinned().edit(SMALL)


@pytest.mark.parametrize(("reading", "per_reach"), [("tiles", 4), ("cost", 1)])
def test_zones_match_a_naive_relaxation(small, reading, per_reach):
    hops = set()
    for seed in range(80):
        tiles, text = random_map(seed)
        result, expected = small.supply(text, reading=reading), naive_zones(tiles, per_reach)
        assert zones_of(result, tiles) == expected, text
        for depot in result.depots:
            assert depot.linked == (expected[depot.row - 1, depot.column - 1] == "supplied"), text
            hops.add(depot.hops)
    assert hops >= ({None, 1, 2, 3} if reading == "tiles" else {None, 1})


def test_four_neighbours_match_it_too(workspace):
    game = with_rule(workspace, "neighbours", 4).edit(SMALL)
    for seed in range(25):
        tiles, text = random_map(seed)
        assert zones_of(game.supply(text), tiles) == naive_zones(tiles, 4, diagonals=False), text


def test_the_route_is_the_cheapest_and_then_the_least_isolated(small):
    blocked = 0
    for seed in range(120):
        tiles, text = random_map(seed)
        isolated = {tile for tile, zone in naive_zones(tiles, 4).items() if zone == "isolated"}
        cities = [tile for tile, c in tiles.items() if c in "TCM"]
        goal = next(tile for tile, c in tiles.items() if c == "B")
        best = relax(tiles, cities, isolated=isolated).get(goal)
        if best is None:
            blocked += 1
            with pytest.raises(balance.NoAnswer, match="No land route"):
                small.march(text)
            continue
        march = small.march(text)
        way = [(r - 1, c - 1) for r, c in march.route]
        assert (way[0] in cities, way[-1]) == (True, goal), text
        assert all(b in around(a) and tiles[b] not in "^~" for a, b in pairwise(way)), text
        assert (sum(COSTS.get(tiles[t], 4) for t in way[1:]), march.isolated_tiles) == best, text
    assert 0 < blocked < 40


@pytest.mark.parametrize(("neighbours", "areas"), [(8, (25, 24)), (4, (13, 12))])
def test_the_area_of_a_town_with_reach_as_cost(workspace, neighbours, areas):
    text = "\n".join(["." * 9] * 4 + ["....T...."] + ["." * 9] * 4)
    tiles = with_rule(workspace, "neighbours", neighbours).supply(text, reading="cost").tiles
    assert (tiles["supplied"], tiles["extended"]) == areas


def test_a_depot_links_on_supplied_ground_but_not_on_extended():
    linked, cut_off = (pinned().supply("T" + "." * gap + "D" + "." * 20) for gap in (7, 8))
    assert (linked.tiles["supplied"], linked.depots[0].draws_on) == (19, (1, 1))
    assert (cut_off.tiles["supplied"], cut_off.depots[0].linked) == (9, False)


def test_depots_cannot_keep_each_other_alive():
    hop = "." * 9 + "D"
    assert [d.hops for d in pinned().supply("TD" + hop * 3).depots] == [1, 2, 3, 4]
    assert [d.hops for d in pinned().supply("TD." + hop * 3).depots] == [1, None, None, None]


def test_a_result_rests_only_on_the_terrain_that_its_map_has(game):
    assert "terrain.forest.cost" not in game.supply("T..s~B").basis.reads
    assert "terrain.forest.cost" in game.supply("T..f.B").assumes
    assert not any(path.endswith(".symbol") for path in game.march("T..f.B").basis.reads)
