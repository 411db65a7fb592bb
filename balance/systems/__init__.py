"""The combat systems. Each owns its stats, modifiers and transitions; none imports another."""

from balance.core.system import System
from balance.systems.race import Race

SYSTEMS: dict[str, System] = {"race": Race()}
