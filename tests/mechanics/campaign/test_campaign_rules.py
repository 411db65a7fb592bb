"""A campaign keeps the game's rules. The checks read the design, and not the model's copy of it."""

from collections import Counter
from math import sqrt

import pytest
from campaign_game import SHORT, playing, two_cities, world_of

from balance.mechanics.campaign import battles
from balance.mechanics.campaign.world import SEATS
from balance.mechanics.production.items import read_item

GAMES = [
    ("continent", None, "rush", "tech"),
    ("archipelago", "total_war", "balanced", "tech"),
    ("archipelago", "total_war", "random", "turtle"),
    ("continent", "total_war", "tech", "random"),
]


@pytest.mark.parametrize(("board", "preset", "first", "second"), GAMES)
def test_works_manpower_and_units_are_conserved(game, board, preset, first, second):
    world = world_of(game.design, board, preset=preset)
    starting, pool = len(world.all_units), sum(world.manpower)
    levy = sum(city.recruits for city in world.cities.values() if city.held)
    for _ in playing(world, first, second):
        pool += levy
        levy = sum(city.recruits for city in world.cities.values() if city.held)
        for city in world.cities.values():
            assert city.earned == city.spent + city.yard + city.discarded
        placed = [unit for seat in SEATS for unit in world.units(seat)]
        placed += [unit for city in world.cities.values() if not city.held for unit in city.troops]
        assert sorted(u.number for u in placed) == [u.number for u in world.all_units if u.hits]
        assert min(world.manpower) >= 0
    built = [unit.type.id for unit in world.all_units[starting:]]
    assert len(built) > 30
    assert sum(world.manpower) == pool - sum(game[f"{unit}.manpowerCost"] for unit in built)
    for unit, count in Counter(built).items():
        assert world.tally["builds", unit] == count * game[f"{unit}.worksCost"]


def places(board, seen):
    """Each unit's distance in tiles from the cities at either end of where it is."""
    lengths = {frozenset(link.between): link.length for link in board.links}
    found = {unit: {city.name: 0} for city in seen.cities for unit in city.units}
    for column in seen.columns:
        tiles = lengths[frozenset((column.origin, column.target))]
        ends = {column.origin: column.along * tiles, column.target: (1 - column.along) * tiles}
        found |= dict.fromkeys(column.units, ends)
    return found


def tiles_between(board):
    tiles = {(a, b): 0 if a == b else 10**6 for a in board.cities for b in board.cities}
    for link in board.links:
        tiles[*link.between] = tiles[*link.between[::-1]] = link.length
    for via in board.cities:
        for a, b in tiles:
            tiles[a, b] = min(tiles[a, b], tiles[a, via] + tiles[via, b])
    return tiles


@pytest.mark.parametrize(("board", "preset", "first", "second"), GAMES)
def test_no_move_is_illegal(game, board, preset, first, second):
    replay = game.replay([first, second], map=board, preset=preset)
    tiles, verbs = tiles_between(replay.board), Counter(event.verb for event in replay.log)
    assert all(verbs[verb] for verb in ("builds", "leaves", "attacks", "captures"))
    by_sea = {frozenset(link.between) for link in replay.board.links if link.by == "sea"}

    def stat(unit, name):
        return game.design[f"{replay.kinds[unit]}.{name}"]

    for turn, (before, after) in enumerate(zip(replay.turns, replay.turns[1:], strict=False), 1):
        old, new = places(replay.board, before), places(replay.board, after)
        events = [event for event in replay.log if event.turn == turn]
        boarded = [e.units for e in events if frozenset((e.city, e.detail)) in by_sea]
        boarded += [column.units for column in before.columns if column.afloat]
        carried = {u: max(stat(one, "move") for one in units) for units in boarded for u in units}
        for unit in (unit for unit in old.keys() & new.keys() if stat(unit, "domain") != "air"):
            moved = max(
                abs(min(d + tiles[end, city] for end, d in old[unit].items()) - far)
                for city, far in new[unit].items()
                if far < 10**6 and city in old[unit]
            )
            assert moved <= carried.get(unit, stat(unit, "move")) + 1e-9
        for column in after.columns:
            at_sea = frozenset((column.origin, column.target)) in by_sea
            assert at_sea or all(stat(unit, "domain") == "land" for unit in column.units)
            if at_sea and column.along < 1:
                room = sum(stat(unit, "capacity") for unit in column.units)
                assert sum(stat(unit, "slots") for unit in column.units) <= room
        taken = {event.city for event in events if event.verb == "captures"}
        for was, now in zip(before.cities, after.cities, strict=True):
            assert was.owner == now.owner or now.name in taken
        industry = {city.name: city.industry for city in before.cities}
        fired = Counter(e.units[0] for e in events if e.verb in ("shells", "flies"))
        assert max(fired.values(), default=1) == 1
        for _, _, verb, city, units, detail in events:
            if verb == "captures":
                assert "capture" in stat(units[0], "flags")
            elif verb == "builds":
                assert stat(units[0], "minIndustry") <= industry[city]
            elif verb == "attacks":
                assert stat(units[0], "atk" + stat(units[1], "domain").title())
            elif verb == "shells":
                assert stat(units[0], "bombardShots")
                assert stat(units[1], "domain") == "land"
                assert (
                    stat(units[0], "domain") == "sea"
                    or old[units[0]] == new.get(units[0], old[units[0]])
                    or any(e.verb in ("captures", "withdraws") for e in events)
                )
            elif verb == "flies":
                legs = 1 if "expendable" in stat(units[0], "flags") else 2
                assert legs * int(detail) <= stat(units[0], "move") * stat(units[0], "endurance")


def test_a_lone_city_follows_its_plan_turn_for_turn(game):
    orders = ["scout", "workshop", "infantry", "infantry", "infantry", "armour", "infantry"]
    terms = {"campaign.manpower": 30, "campaign.levy.city": 4}
    plan = game.plan(orders, manpower=30, levy=4, turns=45)
    world = world_of(game.edit(terms).design, two_cities())
    city, waiting = world.cities["Home"], [read_item(game.design, name) for name in orders]
    assert "awaiting levy" in {turn.doing for turn in plan.turns}
    world.log = []
    for turn in plan.turns:
        world.turn += 1
        world.produce(0, lambda city: waiting and city.enqueue(waiting.pop(0)))
        assert (city.yard, world.manpower[0]) == (turn.yard, turn.manpower)
    assert [event.turn for event in world.log] == [done.turn for done in plan.completed]


@pytest.mark.parametrize("variant", [None, "squared", "simultaneous-fire"])
def test_played_assaults_agree_with_the_exact_odds(game, variant):
    game = game.variant(variant) if variant else game
    world = world_of(game.edit({"campaign.army": ["infantry", "field_gun"]}).design, two_cities())
    (soldier, gun), city, trials = world.cities["Home"].troops, world.cities["Away"], 4000
    defender, wins = city.troops[0], 0
    for world.turn in range(trials):
        soldier.hits = defender.hits = game["infantry.hits"]
        city.troops[:] = [defender]
        battles.shell(world, [gun, gun], battles.garrison(city))
        battles.attack(world, soldier, [soldier], battles.garrison(city))
        wins += bool(soldier.hits and not defender.hits)
    exact = game.fight("infantry", "infantry", when="city, entrenched", support="2 field_gun").win
    assert wins / trials == pytest.approx(float(exact), abs=3.3 * sqrt(0.25 / trials))


def test_cargo_sinks_with_its_transport(game):
    world = world_of(game.design, two_cities(30, by="sea"))
    home, away = world.cities.values()
    ferry = world.commission(home, world.model.types["transport"])
    hunter = world.commission(away, world.model.types["submarine"])
    aboard, ashore = home.troops
    aboard.carrier, ferry.hits = ferry, 1
    column = world.march(home.routes[0], [aboard], [ferry])
    battles.attack(world, hunter, away.ships, battles.at_sea(column))
    assert (ferry.hits, aboard.hits, list(world.units(0))) == (0, 0, [ashore])


def test_a_march_past_supply_dies_when_the_supply_rules_say(game):
    world = world_of(game.design, two_cities(60))
    home = world.cities["Home"]
    column, hits = world.march(home.routes[0], home.troops[:1], []), []
    (unit,) = column.troops
    while unit.hits:
        world.starve(0)
        hits.append(unit.hits)
        if unit.hits:
            world.advance(column)
    # A City extends to 18 tiles, or 9 turns. Then 6 hits lose 5, 15, 30, 50, 75 and 100 percent.
    assert hits == [6] * 9 + [6, 6, 5, 3, 2, 0]


def test_capture_costs_a_level_but_not_to_one_who_remembers_it(game):
    world = world_of(
        game.edit({"campaign.army": ["infantry"]}).design, two_cities(2), 1, "total_war"
    )
    home, away = world.cities.values()

    def take(origin, target):
        target.accrue()
        target.troops.clear()
        soldier = world.commission(origin, world.model.types["infantry"])
        world.capture(world.march(origin.routes[0], [soldier], []), soldier)

    take(home, away)
    assert (away.plant.industry, away.integration, away.yard) == (2, game["campaign.taken"], 0)
    away.troops.clear()
    soldier = world.commission(home, world.model.types["infantry"])
    column = world.march(home.routes[0], [soldier], [])
    column.owner, column.troops = 1, [soldier]
    world.capture(column, soldier)
    assert (away.owner, away.plant.industry, away.integration) == (1, 2, 100)


@pytest.mark.parametrize("cities", range(12, 25, 2))
@pytest.mark.parametrize("board", ["continent", "archipelago"])
def test_generated_maps_are_sound_and_mirrored(game, board, cities):
    design = game.edit(SHORT | {"campaign.cities": cities}).design
    written = world_of(design, board, cities).board.model_dump(by_alias=True, exclude_none=True)
    assert len(world_of(design, written).cities) == cities
    twin = str.maketrans("WE", "EW")
    links = {(frozenset(k["between"]), k["length"], k.get("terrain")) for k in written["links"]}
    assert links == {(frozenset(n.translate(twin) for n in ends), *rest) for ends, *rest in links}
    assert len({tuple(city["at"]) for city in written["cities"].values()}) == cities
    for name, city in written["cities"].items():
        assert written["cities"][name.translate(twin)]["class"] == city["class"]
