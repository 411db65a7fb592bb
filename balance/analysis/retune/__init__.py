"""Finding the least change to a game's numbers that restores every relationship and law.

It knows a game only through paths and claims. `search` explains the method.
"""

FACTOR = 2
CHARGE = 0.05
SECONDS = 60
ALTERNATIVES = 2
# Keeping matchups ends by counting its work. This is for a rule whose count is far too low.
KEEPING_SECONDS = 300
