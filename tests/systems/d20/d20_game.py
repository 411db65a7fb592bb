"""Made-up units under the shipped rules, so that no re-tune of the roster can break a test."""

from functools import cache

import balance
from balance.systems.d20.units import STATS

PLAIN = dict.fromkeys(STATS, 0) | {
    "strength": 1, "rateOfFire": 1, "accuracy": 11, "range": 1, "morale": 5,
}  # fmt: skip


@cache
def shipped():
    return balance.load("grid-wargame")


def unit(name, **stats):
    return {"id": name} | PLAIN | stats


def game_of(*units, **rulings):
    edits = {f"{one['id']}.{stat}": value for one in units for stat, value in one.items()}
    edits |= {f"{one['id']}.name": one["id"] for one in units}
    return shipped().edit(edits | {f"rulings.{name}": value for name, value in rulings.items()})


def duel(first=(), second=(), *, when=(), turns=None, **rulings):
    game = game_of(unit("red", **dict(first)), unit("blue", **dict(second)), **rulings)
    return game.fight("red", "blue", when=when, turns=turns)
