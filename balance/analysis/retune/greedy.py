"""A quick repair with no proof, for when the search is stopped before it has found any."""

from collections.abc import Iterator, Sequence

from balance.analysis.retune.bounds import last_missed
from balance.analysis.retune.demands import Demand
from balance.analysis.retune.limits import Limits, Point

MOST_STEPS = 30


def descend(limits: Limits, demands: Sequence[Demand], start: Point) -> Iterator[Point]:
    """Ever better points: mend one demand at a time, then take back what is not needed."""

    def badness(point: Point) -> tuple[int, int]:
        return sum(1 for demand in demands if demand.at(point)), limits.total(point)

    point = best = start
    seen = [start]
    for _ in range(MOST_STEPS):
        missed = (demand for demand in demands if demand.at(point))
        fixes = ([m for m in _moves(limits, one, point) if m not in seen] for one in missed)
        if not (moves := next(filter(None, fixes), None)):
            break
        seen.append(point := min(moves, key=badness))
        if badness(point) < badness(best):
            yield (best := point)
    for path in list(best):
        origin = limits.spans[path].start
        step = 1 if best[path] > origin else -1
        for value in _spaced(range(origin, best[path], step)):
            if badness(nearer := limits.tidy(best | {path: value})) < badness(best):
                yield (best := nearer)
                break


def _spaced(way: range) -> range:
    return way[:: max(1, len(way) // 8)]


def _moves(limits: Limits, demand: Demand, point: Point) -> Iterator[Point]:
    """For each path and direction, the nearest value that mends the demand, or else most helps."""
    shortfall = demand.at(point)
    assert shortfall
    for path in list(demand.reads):
        span, value = limits.spans[path], limits.value(point, path)

        def missed(other: int, path: str = path) -> bool:
            return shortfall.is_like(demand.at(point | {path: other}))

        for way in (range(value - 1, span.least - 1, -1), range(value + 1, span.most + 1)):
            if not way:
                continue
            last = last_missed(way, missed)
            to = way[0] if last is None else last if last == way[-1] else last + way.step
            after = demand.at(moved := limits.tidy(point | {path: to}))
            if after is None or (shortfall.is_like(after) and after.by < shortfall.by):
                yield moved
