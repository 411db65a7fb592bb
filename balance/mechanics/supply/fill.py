"""The supply fill, on plain numbers: a cost-limited Dijkstra expansion (EC-1680).

Every rule has been read by the time that these run, so they can be cached.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import product
from typing import Any


class Zone(IntEnum):
    """Worst first, so that the best of several sources is the greatest."""

    IMPASSABLE = 0
    ISOLATED = 1
    EXTENDED = 2
    SUPPLIED = 3

    @property
    def word(self) -> str:
        return self.name.lower()


@dataclass(frozen=True)
class Ground:
    """The cost to enter each tile, row by row; 0 where nothing can."""

    width: int
    costs: tuple[int, ...]
    neighbours: int = 8


@dataclass(frozen=True)
class ReachLimits:
    """The movement cost at which each of a source's zones ends."""

    supplied_cost: int
    extended_cost: int


@dataclass(frozen=True)
class Link:
    """The tile that a depot draws on, and the fewest links between it and a city."""

    source: int
    hops: int


@dataclass(frozen=True)
class Fill:
    """`zones` holds a `Zone` for each tile. A depot that is not in `links` is cut off."""

    zones: bytes
    links: Mapping[int, Link]


Sources = tuple[tuple[int, ReachLimits], ...]


@lru_cache(maxsize=64)
def fill(ground: Ground, cities: Sources, depots: Sources = ()) -> Fill:
    """Spread from the cities, then from each depot that stands on a Supplied tile, and so on.

    >>> list(fill(Ground(6, (4, 4, 4, 4, 4, 0)), ((0, ReachLimits(8, 12)),)).zones)
    [3, 3, 3, 2, 1, 0]
    """
    import numpy as np
    from scipy.sparse.csgraph import dijkstra

    costs = np.array(ground.costs)
    graph = _graph(ground, costs)
    zones = np.where(costs > 0, Zone.ISOLATED, Zone.IMPASSABLE).astype(np.uint8)
    links: dict[int, Link] = {}
    wave, waiting, hops = list(cities), dict(depots), 0
    while wave:
        sources, wave, hops = wave, [], hops + 1
        # Sources with one budget share a pass, since only the nearest of them matters.
        for budget in dict.fromkeys(budget for _, budget in sources):
            spent, _, nearest = dijkstra(
                graph,
                indices=[tile for tile, its in sources if its == budget],
                limit=budget.extended_cost,
                min_only=True,
                return_predecessors=True,
            )
            zones[(spent <= budget.extended_cost) & (zones < Zone.EXTENDED)] = Zone.EXTENDED
            zones[spent <= budget.supplied_cost] = Zone.SUPPLIED
            for tile in [tile for tile in waiting if spent[tile] <= budget.supplied_cost]:
                links[tile] = Link(int(nearest[tile]), hops)
                wave.append((tile, waiting.pop(tile)))
    return Fill(zones.tobytes(), links)


@lru_cache(maxsize=64)
def route(ground: Ground, zones: bytes, starts: tuple[int, ...], goal: int) -> tuple[int, ...]:
    """The cheapest way to the goal from any start, with both ends; empty if there is none.

    Of equally cheap ways it takes the one with the fewest Isolated tiles, then the straightest.
    """
    import numpy as np
    from scipy.sparse.csgraph import dijkstra

    tiles = len(zones)
    graph = _graph(ground, np.array(ground.costs))
    isolated = np.frombuffer(zones, np.uint8) == Zone.ISOLATED
    # A second pass breaks ties among the cheapest steps: one blended weight could round.
    spent = dijkstra(graph, indices=starts, min_only=True)
    if np.isinf(spent[goal]):
        return ()
    steps = graph.tocoo()
    best = spent[steps.row] + steps.data == spent[steps.col]
    tails, heads = steps.row[best], steps.col[best]
    diagonal = (tails % ground.width != heads % ground.width) & (
        tails // ground.width != heads // ground.width
    )
    weights = isolated[heads] * 3.0 * tiles + 1 + diagonal
    _, before, _ = dijkstra(
        _matrix(weights, tails, heads, tiles),
        indices=starts,
        min_only=True,
        return_predecessors=True,
    )
    way = [goal]
    while before[way[-1]] >= 0:
        way.append(int(before[way[-1]]))
    return tuple(reversed(way))


def _graph(ground: Ground, costs: Any) -> Any:
    """An edge for each step between passable neighbours, weighing the tile that it enters."""
    import numpy as np

    tiles = np.arange(len(costs), dtype=np.int32).reshape(-1, ground.width)
    leaving = {-1: slice(1, None), 0: slice(None), 1: slice(None, -1)}
    steps = [
        (down, right)
        for down, right in product((-1, 0, 1), repeat=2)
        if (down or right) and (ground.neighbours == 8 or not (down and right))
    ]
    tails = np.concatenate([tiles[leaving[d], leaving[r]].ravel() for d, r in steps])
    heads = np.concatenate([tiles[leaving[-d], leaving[-r]].ravel() for d, r in steps])
    passable = (costs[tails] > 0) & (costs[heads] > 0)
    tails, heads = tails[passable], heads[passable]
    return _matrix(costs[heads], tails, heads, len(costs))


def _matrix(weights: Any, tails: Any, heads: Any, tiles: int) -> Any:
    from scipy.sparse import csr_matrix

    return csr_matrix((weights.astype(float), (tails, heads)), shape=(tiles, tiles))
