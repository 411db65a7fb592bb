"""From one point at which a demand is missed, a whole box of points at which it is."""

import random
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import inf, prod

from balance.analysis.retune.demands import Demand
from balance.analysis.retune.limits import SCALE, Point
from balance.design.bisection import first_passing
from balance.design.numbers import Number

# Growing every side a little before any side a lot rules out more of the cheap repairs.
_STRIDES = (0.1 * SCALE, 0.3 * SCALE, inf)
_ALL_CORNERS_UP_TO = 6
_RANDOM_CORNERS = 40
_RANDOM_POINTS = 6
_POINTS_ON_A_LINE = 3
TABLE_CELLS = 300


@dataclass(eq=False)
class Bound:
    """The demand is missed wherever each path lies between its `ends`.

    It was grown from `seed`, and `best` is the corner that comes nearest to meeting the demand.
    `checked` is "every" once each point has been tried, and "corners" after a sample has.
    """

    demand: Demand
    seed: Point
    ends: dict[str, tuple[int, int]]
    best: Point
    checked: str = ""

    @property
    def cells(self) -> int:
        return prod(high - low + 1 for low, high in self.ends.values())

    def points(self) -> Iterator[Point]:
        return _grid(self.seed, {p: range(low, high + 1) for p, (low, high) in self.ends.items()})

    def corners(self) -> Iterator[Point]:
        """If a value only rises or only falls along each path, its extremes are at corners."""
        if len(self.ends) <= _ALL_CORNERS_UP_TO:
            yield from _grid(self.seed, {p: sorted(set(ends)) for p, ends in self.ends.items()})
            return
        rng = random.Random(0)
        for _ in range(_RANDOM_CORNERS):
            yield self.seed | {path: rng.choice(ends) for path, ends in self.ends.items()}

    def lines(self) -> Iterator[list[Point]]:
        """Runs of points along each path, through the best corner and through the seed."""
        for centre in (self.best, self.seed):
            for path, (low, high) in self.ends.items():
                near = range(centre[path] - _POINTS_ON_A_LINE, centre[path] + _POINTS_ON_A_LINE + 1)
                values = sorted({low, high, *(value for value in near if low < value < high)})
                yield [centre | {path: value} for value in values]

    def insides(self) -> Iterator[Point]:
        rng = random.Random(0)
        for _ in range(_RANDOM_POINTS):
            yield self.seed | {path: rng.randint(*ends) for path, ends in self.ends.items()}

    def exclude(self, point: Point) -> None:
        """Shrink past a point, on the path where it lies furthest from the seed."""
        limits = self.demand.limits

        def distance(path: str) -> float:
            here, there = limits.value(point, path), limits.value(self.seed, path)
            return abs(here - there) / max(here, there, 1)

        path = max(self.ends, key=distance)
        (low, high), value = self.ends[path], limits.value(point, path)
        self.ends[path] = (low, value - 1) if value > self.seed[path] else (value + 1, high)
        self.best[path] = min(max(self.best[path], self.ends[path][0]), self.ends[path][1])


def _grid(base: Point, axes: dict[str, Sequence[int]]) -> Iterator[Point]:
    return (base | dict(zip(axes, values, strict=True)) for values in product(*axes.values()))


def pin_new_reads(bound: Bound) -> list[str]:
    """Add, at the seed's value, any path that the demand has newly been seen to read."""
    new = [path for path in bound.demand.reads if path not in bound.ends]
    for path in new:
        value = bound.seed[path] = bound.best[path] = bound.demand.limits.value(bound.seed, path)
        bound.ends[path] = value, value
    return new


def turns_back(demand: Demand, line: Sequence[Point]) -> bool:
    """Whether the demand comes nearer to being met part-way along a line than on both sides."""
    gaps = [found.by if (found := demand.at(point)) else -1 for point in line]
    return any(max(gaps[:n]) > gaps[n] < max(gaps[n + 1 :]) for n in range(1, len(gaps) - 1))


def last_missed(way: range, missed: Callable[[int], bool]) -> int | None:
    """The last value along `way` before the demand stops being missed."""
    met = first_passing(way, lambda value: not missed(value))
    before = way if met is None else way[: way.index(met)]
    return before[-1] if before else None


def monotone(demand: Demand, point: Point, first: int = 0, *, evenly: bool = True) -> Bound:
    """Push each side out while the best corner still misses, starting with path number `first`."""
    bound, shortfall = Bound(demand, dict(point), {}, dict(point)), demand.at(point)
    assert shortfall
    limits = demand.limits

    def gap(path: str, value: int) -> Number:
        """How badly the best corner misses with one value changed; -1 if not in the same way."""
        found = demand.at(bound.best | {path: value})
        return found.by if found and shortfall.is_like(found) else -1

    def push(path: str, stride: float) -> None:
        span, here = limits.spans[path], gap(path, bound.best[path])
        ends = list(bound.ends[path])
        for side, (edge, step) in enumerate(((span.least, -1), (span.most, 1))):
            way = range(ends[side] + step, edge + step, step)
            if way and gap(path, edge) < here:  # This way helps, so it uses up the slack.
                most = limits.cost(path, bound.seed[path]) + stride
                way = way[: bisect_left(way, True, key=lambda v: _beyond(bound, path, v, most))]
            if (reached := last_missed(way, lambda value: gap(path, value) >= 0)) is not None:
                ends[side] = reached
        bound.ends[path] = ends[0], ends[1]
        bound.best[path] = min((bound.best[path], *ends), key=lambda value: gap(path, value))

    paths = pin_new_reads(bound)
    while paths:
        paths = paths[first:] + paths[:first]
        for stride in _STRIDES if evenly else _STRIDES[-1:]:
            for path in paths:
                push(path, stride)
        paths = pin_new_reads(bound)
    return bound


def _beyond(bound: Bound, path: str, value: int, most: float) -> bool:
    return bound.demand.limits.cost(path, value) > most


def tabulated(demand: Demand, point: Point) -> Bound:
    """Grow by the thinnest slab each time, trying every point in it. Nothing is on trust."""
    bound, limits = Bound(demand, dict(point), {}, dict(point), "every"), demand.limits
    open_sides = [(path, side) for path in pin_new_reads(bound) for side in (0, 1)]

    def next_value(path: str, side: int) -> int:
        return bound.ends[path][side] + (1 if side else -1)

    def stretch(entry: tuple[str, int]) -> float:
        seed = bound.seed[entry[0]]
        return abs(next_value(*entry) - seed) / max(abs(seed), 1)

    while open_sides and bound.cells < TABLE_CELLS:
        open_sides.remove(nearest := min(open_sides, key=stretch))
        path, side = nearest
        value, span = next_value(path, side), limits.spans[path]
        slab = Bound(demand, bound.seed, bound.ends | {path: (value, value)}, {})
        if span.least <= value <= span.most and all(map(demand.at, slab.points())):
            low, high = bound.ends[path]
            bound.ends[path] = min(low, value), max(high, value)
            open_sides.append((path, side))
        open_sides += [(new, side) for new in pin_new_reads(bound) for side in (0, 1)]
    return bound
