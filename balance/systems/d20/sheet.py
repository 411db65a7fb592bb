"""How a designer's table becomes d20 units, and the rules that a new game starts with."""

from balance.combat.system import Sheet
from balance.design.validation import defaults_of
from balance.systems.d20.units import D20Unit

_SPELLINGS = {
    "strength": ("str", "manpower", "hits", "men", "hp"),
    "rateOfFire": ("rof", "rate of fire", "rate"),
    "accuracy": ("acc",),
    "range": ("rng",),
    "offensiveInitiative": ("offensive initiative", "off init", "attack initiative"),
    "defensiveInitiative": ("defensive initiative", "def init", "defence initiative"),
    "offensiveTactics": ("offensive tactics", "off tactics", "attack tactics"),
    "defensiveTactics": ("defensive tactics", "def tactics", "defence tactics"),
    "initiative": ("init",),
    "tactics": ("tac",),
    "toughness": ("tough", "armour", "armor"),
    "pierce": ("piercing", "ap"),
    "moves": ("move", "movement"),
    "tier": ("level",),
}

_RULES = """\
# Sides take turns to shoot, in the ratio of their initiative rolls. A shot hits on a roll under
# its accuracy, less the target's tactics and the tiles in between.
[combat]
die = 20
initiativeDie = 20
distance = 1  # adjacent tiles

[conditions.assault]
says = "Close quarters: the assault stats replace the ranged ones"
distance = 0

[conditions.range_2]
says = "The sides are two tiles apart"
distance = 2

[conditions.range_3]
says = "The sides are three tiles apart"
distance = 3

# What one point of a stat costs. Any stat left out costs 1.
[prices]
strength = 1
rateOfFire = 1
accuracy = 1

# A quick measure of strength for the price.
[power]
index = "isqrt(10^4 * strength^2 * rateOfFire * accuracy // max(1, price^2))"
"""

_VARIANTS = {
    "or-equal": """\
says = "A roll equal to the number needed succeeds too."

[rulings]
under = "or-equal"
"""
}


SHEET = Sheet(
    blank=defaults_of(D20Unit),
    required=("strength", "accuracy"),
    spellings=_SPELLINGS,
    groups={
        "initiative": ("offensiveInitiative", "defensiveInitiative"),
        "tactics": ("offensiveTactics", "defensiveTactics"),
    },
    implied=lambda fields: {},
    placeholders=lambda fields: {},
    notable=("rateOfFire", "morale"),
    rules=_RULES,
    variants=_VARIANTS,
    asides=("tier", "moves"),
)
