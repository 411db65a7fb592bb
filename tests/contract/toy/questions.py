from .bill import Bill, upkeep_of


def upkeep(game, unit):
    return Bill(upkeep_of(game.design, game.design.unit(unit)))
