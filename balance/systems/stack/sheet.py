"""How a designer's table becomes stack units, and the rules that a new game starts with."""

from balance.combat.system import Sheet
from balance.design.validation import defaults_of
from balance.systems.stack.units import StackUnit

_SPELLINGS = {
    "cost": ("pus", "pu", "pu cost", "price", "ipc", "ipcs"),
    "hits": ("hitpoints", "hp", "hit points", "health"),
    "attack": ("atk", "att", "offense", "offence", "a"),
    "defense": ("defence", "def", "defend", "d"),
    "seaDefense": ("seadefence", "sea defence"),
    "airDefense": ("airdefence", "air defence"),
    "defenseRolls": ("defencerolls", "defence rolls"),
    "tier": ("level", "factory"),
}

_RULES = """\
# Both sides roll at once. A die hits if it shows its unit's strength or less.
[combat]
sides = 6
# With Low Luck, each whole die's worth of strength is a sure hit, and one die decides the rest.
lowLuck = false

# A quick measure of strength for the price.
[power]
index = "isqrt(10^6 * max(attack * attackRolls, defense * defenseRolls) * hits // max(1, price^2))"
"""

_VARIANTS = {
    "low-luck": """\
says = "Low Luck: each whole die's worth of strength is a sure hit."

[combat]
lowLuck = true
"""
}

SHEET = Sheet(
    blank=defaults_of(StackUnit),
    required=("cost", "attack", "defense"),
    newer=("changesInto", "movement"),
    spellings=_SPELLINGS,
    groups={},
    implied=lambda fields: {},
    placeholders=lambda fields: {},
    notable=("domain",),
    rules=_RULES,
    variants=_VARIANTS,
    army=8,
    asides=("tier", "movement"),
)
