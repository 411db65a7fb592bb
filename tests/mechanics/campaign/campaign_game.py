"""Small campaigns for tests."""

from random import Random

from balance.mechanics.campaign.maps import GENERATE
from balance.mechanics.campaign.model import CampaignModel
from balance.mechanics.campaign.play import turns_of
from balance.mechanics.campaign.tournament import read_maps, read_player
from balance.mechanics.campaign.world import World

SHORT = {"campaign.cities": 12, "campaign.turns": 50, "campaign.spacing": 6}


def two_cities(length=10, **link):
    return {
        "capitals": ["Home", "Away"],
        "cities": {"Home": {"class": "city"}, "Away": {"class": "city"}},
        "links": [{"between": ["Home", "Away"], "length": length, **link}],
    }


def world_of(design, board, seed=1, preset=None):
    random = Random(seed)
    board = GENERATE[board](design, random) if isinstance(board, str) else read_maps(design, board)
    return World(CampaignModel(design, preset), board, random)


def playing(world, *players):
    return turns_of(world, [read_player(world.model.design, name).settings for name in players])
