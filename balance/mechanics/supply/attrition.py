"""A walk along a route, turn by turn, and what isolation takes from it (EC-1740)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from balance.mechanics.supply.fill import Zone

DESTROYED_PERCENT = 100


@dataclass(frozen=True)
class TurnEnd:
    """The end of a turn: `tiles` from the start, after `isolated_turns` of them in a row."""

    tiles: int
    isolated_turns: int
    loss_percent: int


@dataclass(frozen=True)
class Walk:
    """The whole way to the goal, with the turns that a destroyed unit would not live to make."""

    halts: tuple[TurnEnd, ...]
    isolated_tiles: int

    @property
    def isolated_turns(self) -> int:
        return sum(halt.isolated_turns > 0 for halt in self.halts)

    @property
    def loss_percent(self) -> int:
        return self.halts[-1].loss_percent if self.halts else 0

    @property
    def survives(self) -> bool:
        return self.loss_percent < DESTROYED_PERCENT


def lost_after(schedule: Sequence[int], isolated_turns: int) -> int:
    """The percent lost in all after some isolated turns in a row. The last entry holds on.

    >>> [lost_after((5, 15, 30), turns) for turns in range(5)]
    [0, 5, 15, 30, 30]
    """
    return schedule[min(isolated_turns, len(schedule)) - 1] if isolated_turns else 0


@lru_cache(maxsize=256)
def walk(costs: tuple[int, ...], zones: bytes, pace_cost: int, schedule: tuple[int, ...]) -> Walk:
    """March over tiles with these entry costs and zones. The start is not among them."""
    halts: list[TurnEnd] = []
    tiles = spell = loss = 0
    while tiles < len(costs):
        furthest = _furthest(costs, tiles, pace_cost)
        in_supply = [t for t in range(tiles + 1, furthest + 1) if zones[t - 1] != Zone.ISOLATED]
        # With the goal in range and no spell to end, halting short would only lose a turn.
        arrives = furthest == len(costs) and not spell
        tiles = in_supply[-1] if in_supply and not arrives else furthest
        if zones[tiles - 1] == Zone.ISOLATED:
            spell += 1
            loss += lost_after(schedule, spell) - lost_after(schedule, spell - 1)
        else:
            spell = 0
        halts.append(TurnEnd(tiles, spell, min(loss, DESTROYED_PERCENT)))
    return Walk(tuple(halts), zones.count(Zone.ISOLATED))


def _furthest(costs: tuple[int, ...], tiles: int, pace_cost: int) -> int:
    """The first step is always allowed, or dear ground would stop a slow unit for good."""
    spent, tiles = costs[tiles], tiles + 1
    while tiles < len(costs) and spent + costs[tiles] <= pace_cost:
        spent, tiles = spent + costs[tiles], tiles + 1
    return tiles
