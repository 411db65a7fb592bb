"""Supply values pinned for the solver tests, so that a re-tune of the game cannot break them."""

from functools import cache

import balance

COSTS = {".": 4, "f": 8, "h": 12, "s": 16}
PINNED = {
    "supply.reading": "tiles",
    "supply.openGroundStep": 4,
    "supply.extended": 1500,
    "supply.depot": 10,
    "supply.railhead": 8,
    "supply.attrition": [5, 15, 30, 50, 75, 100],
    "supply.reach.town": 8,
    "supply.reach.city": 12,
    "supply.reach.metropolis": 18,
    "terrain.plains.cost": 4,
    "terrain.forest.cost": 8,
    "terrain.hills.cost": 12,
    "terrain.marsh.cost": 16,
    "infantry.move": 2,
}


@cache
def pinned():
    return balance.load("every-last-city").edit(PINNED)


def with_rule(workspace, key, value):
    """The workspace's game with one key of [supply] set, whether or not the file has it."""
    kept = workspace.rules.read_text(encoding="utf-8").splitlines()
    text = "\n".join(line for line in kept if not line.startswith(f"{key} ="))
    text = text.replace("[supply]", f"[supply]\n{key} = {value}")
    workspace.rules.write_text(text, encoding="utf-8")
    return balance.load().edit(PINNED)
