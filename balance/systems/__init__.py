"""The combat systems. Each owns its stats, modifiers and transitions; none imports another."""

from balance.combat.system import System
from balance.systems.d20 import D20
from balance.systems.race import Race
from balance.systems.stack import Stack

SYSTEMS: dict[str, System] = {"race": Race(), "stack": Stack(), "d20": D20()}
