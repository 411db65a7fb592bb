"""The first whole number along a way that passes a test: by probes, and then by bisection."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator


def first_passing(
    way: range, passes: Callable[[int], bool], probes: Iterable[int] = ()
) -> int | None:
    """A number that passes where the one before it does not; None if no number tried passes.

    `probes` are numbers of the way to try first, in its order, and its last is tried after them.
    The stretch before the first that passes is bisected, so a narrow window can be missed.

    >>> first_passing(range(7, 40), lambda hits: hits >= 14, probes=[7, 18])
    14
    >>> first_passing(range(100, 0, -1), lambda price: price < 58)
    57
    """
    start = 0
    for probe in (*probes, *way[-1:]):
        if probe not in way[start:]:
            continue
        place = way.index(probe)
        if passes(probe):
            return way[bisect_left(way, True, start, place, key=passes)]
        start = place + 1
    return None


def widening(start: int, end: int, factor: float) -> Iterator[int]:
    """Probes from `start` towards `end`, for where distant numbers are slow to try.

    >>> list(widening(2, 20, 1.5)), list(widening(20, 5, 1.5))
    ([2, 4, 7, 11, 17], [20, 13, 8])
    """
    rising = end > start
    while start < end if rising else start > end:
        yield start
        start = int(start * factor) + 1 if rising else int(start / factor)
