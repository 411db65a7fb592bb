"""Positions in which only one move is sensible."""

from campaign_game import two_cities, world_of

from balance.mechanics.campaign.commander import Commander
from balance.mechanics.campaign.tournament import read_player


def position(game, board, owners, armies):
    """The first seat's commander, with every city integrated and every unit ready."""
    world = world_of(game.edit({"campaign.army": [], "campaign.neutrals": []}).design, board)
    for name, seat in owners.items():
        world.cities[name].owner = seat
        world.held[seat].append(world.cities[name])
    for name, units in armies.items():
        for unit in units:
            world.commission(world.cities[name], world.model.types[unit])
    world.turn = 1
    return Commander(world, 0, read_player(game.design, "balanced").settings)


def board_of(classes, *links):
    return {
        "capitals": ["Home", "Away"],
        "cities": {name: {"class": kind} for name, kind in classes.items()},
        "links": [{"between": [a, b], "length": length} for a, b, length in links],
    }


def marches(commander):
    commander.deploy()
    columns = commander.world.columns[0]
    return [(one.route.target.name, {unit.type.id for unit in one.troops}) for one in columns]


def test_an_army_leaves_a_deadlock_for_an_open_flank(game):
    classes = {"Home": "city", "Away": "city", "Wing": "city", "Flank": "town"}
    board = board_of(classes, ("Home", "Away", 6), ("Home", "Wing", 10), ("Wing", "Flank", 10))
    stack = ["armour"] * 10
    armies = {"Home": stack, "Away": stack, "Flank": ["infantry"]}
    commander = position(game, board, {"Wing": 0, "Flank": 1}, armies)
    assert {target for target, _ in marches(commander)} == {"Wing"}
    assert 0 < len(commander.world.cities["Home"].troops) <= 5


def test_an_army_that_is_enough_does_not_wait_for_a_slow_gun(game):
    armies = {"Home": ["armour"] * 4 + ["heavy_artillery"], "Away": ["militia"]}
    assert marches(position(game, two_cities(), {}, armies)) == [("Away", {"armour"})]


def test_the_large_neutral_is_taken_before_a_small_one_a_little_nearer(game):
    classes = {"Home": "city", "Away": "city", "Small": "town", "Large": "metropolis"}
    board = board_of(classes, ("Home", "Small", 9), ("Home", "Large", 11), ("Large", "Away", 11))
    assert marches(position(game, board, {}, {"Home": ["infantry"]})) == [("Large", {"infantry"})]


def test_no_army_marches_to_starve(game):
    assert marches(position(game, two_cities(60), {}, {"Home": ["infantry"] * 5})) == []
