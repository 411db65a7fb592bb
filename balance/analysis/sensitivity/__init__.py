"""How much a verdict depends on each value."""

PERCENT = 20
