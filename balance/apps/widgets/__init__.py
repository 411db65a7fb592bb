"""Notebook widgets, each around a plain question of the game."""
