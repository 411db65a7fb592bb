"""Played campaigns: two players on a graph of cities, under the game's own rules."""

GAMES, STUDY_GAMES, SEED = 200, 40, 1
GENERATORS = ("continent", "archipelago")
RANDOM = "random"
