"""Games whose units are bought stat by stat: what a point buys, and what it should cost."""

TRIES = 1_000
