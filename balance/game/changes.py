"""Comparing a game with a changed one, and saving the change."""

from balance.game.base import GameBase


class Changes(GameBase):
    pass
