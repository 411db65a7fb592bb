"""What games measure. A metric is one total over another, so a run keeps only sums."""

from collections import defaultdict
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

from balance.engine.sampling import Interval, interval_around
from balance.mechanics.campaign.world import SEATS, World

# One game's part of each metric's two totals.
Counts = dict[str, tuple[int, int]]

_PRODUCTS = list(combinations_with_replacement(range(4), 2))
_NOTHING = (0, 0)


class Metric(NamedTuple):
    """`games` is how many games had any part in it."""

    value: float
    interval: Interval
    games: int

    def as_json(self) -> dict[str, Any]:
        return {"value": self.value, "interval": list(self.interval), "games": self.games}


def is_in_turns(name: str) -> bool:
    """Every other metric is a share."""
    return name == "length" or name.startswith("turn_reached.")


def points(seat: int, winner: int | None) -> tuple[int, int]:
    """In halves, since a draw counts half."""
    return 1 if winner is None else 2 if winner == seat else 0, 2


def counts_of(world: World, winner: int | None, early_leader: int | None) -> Counts:
    """The metrics that do not depend on who played."""
    tally, cities, model = world.tally, world.cities.values(), world.model
    built = sum(tally["builds", unit] for unit in model.types)
    dealt = sum(tally["damage", unit] for unit in model.types)
    counts = {
        "length": (world.turn, 1),
        "draws": (int(winner is None), 1),
        "first_seat": points(0, winner),
        "leader_wins": _NOTHING if early_leader is None else points(early_leader, winner),
        "prepared_assaults": (tally["prepared", ""], tally["assaults", ""]),
        "degraded_captures": (tally["degraded", ""], tally["captures", ""]),
        "works_discarded": (sum(c.discarded for c in cities), sum(c.earned for c in cities)),
        "supply_losses": (tally["supply", ""], tally["losses", ""]),
    }
    for level in range(2, len(model.upgrades) + 1):
        turns = [world.reached[seat][level] for seat in SEATS if level in world.reached[seat]]
        counts[f"reached.{level}"] = len(turns), len(SEATS)
        counts[f"turn_reached.{level}"] = sum(turns), len(turns)
    for unit in model.types:
        counts[f"builds.{unit}"] = tally["builds", unit], built
        counts[f"damage.{unit}"] = tally["damage", unit], dealt
    return counts


class Totals:
    """Sums of whole numbers, so that the order in which games finish cannot change a figure.

    A game may come with its twin: the same seed, played on the design that it is compared with.
    Intervals treat a game as one trial, and take a ratio's variance by the delta method.
    """

    def __init__(self, turns: int) -> None:
        self._turns = turns
        self._sums: dict[str, list[int]] = defaultdict(lambda: [0] * (6 + len(_PRODUCTS)))

    def add(self, counts: Counts, twin: Counts) -> None:
        for name in counts | twin:
            parts = (*counts.get(name, _NOTHING), *twin.get(name, _NOTHING))
            games = int(parts[1] > 0), int(parts[3] > 0)
            terms = (*parts, *games, *(parts[i] * parts[j] for i, j in _PRODUCTS))
            self._sums[name] = [a + b for a, b in zip(self._sums[name], terms, strict=True)]

    def metric(self, name: str, *, twin: bool = False) -> Metric | None:
        """None if no game had a part in it."""
        sums, side = self._sums[name], int(twin)
        if not (games := sums[4 + side]):
            return None
        value, weights = self._ratio(name, side)
        variance = self._variance(name, weights, games)
        return Metric(value, interval_around(value, variance, games, (0, self._most(name))), games)

    def difference(self, name: str) -> Metric | None:
        """The metric less its twin's. Luck that the two share cancels."""
        if not (games := min(self._sums[name][4:6])):
            return None
        (ours, plus), (theirs, minus) = self._ratio(name, 0), self._ratio(name, 1)
        weights = [a - b for a, b in zip(plus, minus, strict=True)]
        # The twin's figure is as uncertain as ours, so an unseen game may differ by any amount.
        limits = -self._most(name), self._most(name)
        variance = self._variance(name, weights, games)
        return Metric(ours - theirs, interval_around(ours - theirs, variance, games, limits), games)

    def _most(self, name: str) -> int:
        return self._turns if is_in_turns(name) else 1

    def _ratio(self, name: str, side: int) -> tuple[float, list[float]]:
        """A ratio, and how much each of a game's four parts moves it."""
        top, bottom = self._sums[name][2 * side : 2 * side + 2]
        weights = [0.0] * 4
        weights[2 * side : 2 * side + 2] = 1 / bottom, -top / bottom**2
        return top / bottom, weights

    def _variance(self, name: str, weights: list[float], games: int) -> float:
        products = zip(_PRODUCTS, self._sums[name][6:], strict=True)
        squares = sum(weights[i] * weights[j] * n * (1 if i == j else 2) for (i, j), n in products)
        return max(0.0, squares) * games / max(games - 1, 1)
