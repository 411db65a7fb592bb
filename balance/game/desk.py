"""The designer's desk."""

from balance.game.base import GameBase


class Desk(GameBase):
    pass
