"""The shipped game with the values that these tests rely on pinned, so a re-tune leaves them."""

from functools import cache

import balance

PINNED = {
    "scout.worksCost": 36,
    "infantry.worksCost": 60,
    "infantry.manpowerCost": 40,
    "armour.worksCost": 156,
    "destroyer.worksCost": 192,
    "cruiser.worksCost": 423,
    "cruiser.manpowerCost": 50,
    "administrative_cadre.worksCost": 451,
    "administrative_cadre.manpowerCost": 41,
    "bomber.atkLand": 9,
    "bomber.def": 3,
    "bomber.hits": 6,
    "heavy_bomber.atkLand": 14,
    "destroyer.flak": 6,
    "corvette.flak": 1,
    "fighter.hits": 6,
    "fighter.move": 14,
}


@cache
def _loaded():
    return balance.load("every-last-city").edit(PINNED)


def pinned(edits=None):
    return _loaded().edit(edits) if edits else _loaded()


def done(plan):
    return [(one.item.id, one.turn) for one in plan.completed]
