"""Made-up games for these tests, so that re-tuning a shipped one cannot break them."""

from dataclasses import replace
from fractions import Fraction
from typing import ClassVar

from balance.combat.outcome import Ending, Outcome
from balance.combat.system import Stat
from balance.design.design import Design
from balance.design.errors import NoAnswer
from balance.design.validation import schema_of
from balance.game.features import FEATURES
from systems.race.race_game import UNITS, proving

# Uneven prices, so that every budget leaves a remainder.
PRICES = {unit: 23 + 7 * index % 31 for index, unit in enumerate(UNITS)}


def priced(*units, **edits):
    """The proving ground with only some of its units."""
    prices = {f"{unit}.worksCost": price for unit, price in PRICES.items()}
    game = proving(prices | {path.replace("__", "."): value for path, value in edits.items()})
    return replace(game, design=replace(game.design, units=units or game.units))


class Brawl:
    """Another combat system, with no domains or tiers: each side fells its total of punch."""

    cost_stat, tier_stat, free_repair = "cost", "tier", False
    hits_stat = "hits"
    stats: ClassVar = {"cost": Stat("cost", 1, 1000)}

    def __init__(self, method):
        self.method = method

    def conditions(self, design):
        return {}

    def price(self, design, unit):
        return design[f"{unit}.cost"]

    def solve(self, design, fight):
        sides = fight.attackers, fight.defenders
        punches = [sum(design[f"{one.unit}.punch"] for one in side) for side in sides]
        if not punches[0]:
            raise NoAnswer("It has no punch.")
        left = [
            tuple(int(index >= punch) for index in range(len(side)))
            for side, punch in zip(sides, reversed(punches), strict=True)
        ]
        start = Ending(*((1,) * len(side) for side in sides))
        return Outcome(start, {Ending(*left): Fraction(1)}, self.method), ()


def brawl(method="exact", **units):
    """Each unit is (cost, punch)."""
    values = {}
    for unit, (cost, punch) in units.items():
        values |= {f"{unit}.id": unit, f"{unit}.name": unit.title()}
        values |= {f"{unit}.cost": cost, f"{unit}.punch": punch}
    schema = schema_of(FEATURES, "stack")
    return Design(Brawl(method), schema, "brawl", tuple(units), (), values, {})
