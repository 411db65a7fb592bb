"""Which armies are worth building."""

from balance.game.base import GameBase


class Metagame(GameBase):
    pass
