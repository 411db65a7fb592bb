"""A workbench for balancing strategy games.

>>> import balance
>>> game = balance.load("every-last-city")
>>> game.edit({"infantry.atkLand": 5, "infantry.def": 5}).fight("infantry", "infantry").win
Fraction(1, 2)
"""

from balance.design.errors import BadInput, BalanceError, NoAnswer
from balance.game import Game, import_game, load

__all__ = ["BadInput", "BalanceError", "Game", "NoAnswer", "import_game", "load"]
