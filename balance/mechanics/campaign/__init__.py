"""Played campaigns: two players on a graph of cities, under the game's own rules."""

GAMES = 200
GENERATORS = ("continent", "archipelago")
RANDOM = "random"
