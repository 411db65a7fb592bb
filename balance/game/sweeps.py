"""A quantity over a grid of values."""

from balance.game.base import GameBase


class Sweeps(GameBase):
    pass
