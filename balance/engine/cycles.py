"""A cycle as a linear system: how often each of its states is visited before it is left."""

import heapq
from math import fsum, isclose
from typing import Any

from balance.engine.budget import Budget

# A state's moves: the number of each next state, and its chance.
Moves = list[tuple[int, Any]]

# Below this many states, elimination takes less time than importing scipy.
_SPARSE_STATES = 200
# The multiplications that the sparse solver does for one unit of work.
_SPARSE_SPEED = 5_000


def visits(moves: list[Moves], leaks: list[Any], entering: list[Any], budget: Budget) -> list[Any]:
    """The mean visits to each state. `leaks` has each state's chance to leave the cycle."""
    if isinstance(entering[0], float) and len(moves) >= _SPARSE_STATES:
        times = _factorised(moves, entering, budget)
        # Rounding ruins the factors of a cycle that is very seldom left, and then mass goes astray.
        if times and all(0 <= visited < 1e300 for visited in times):
            left = fsum(visited * leak for visited, leak in zip(times, leaks, strict=True))
            if isclose(left, fsum(entering), rel_tol=1e-11):
                return times
    return _eliminated(moves, list(leaks), list(entering), budget)


def _eliminated(moves: list[Moves], leaks: list[Any], mass: list[Any], budget: Budget) -> list[Any]:
    """Takes out one state at a time, the least connected first, and reroutes the moves into it.

    As in the method of Grassmann, Taksar and Heyman, nothing is subtracted, so floats stay true.
    """
    rows: list[dict[int, Any]] = [{} for _ in moves]
    sources: list[set[int]] = [set() for _ in moves]
    for state, row in enumerate(rows):
        for after, chance in moves[state]:
            row[after] = row[after] + chance if after in row else chance
            sources[after].add(state)

    def links(state: int) -> int:
        return len(rows[state]) * len(sources[state])

    queue = sorted((links(state), state) for state in range(len(rows)))
    removed: list[tuple[int, Moves]] = []
    while queue:
        queued, state = heapq.heappop(queue)
        if links(state) > queued:
            heapq.heappush(queue, (links(state), state))
            continue
        row = rows[state]
        leaving = sum(row.values(), leaks[state])
        if not leaving:
            # Its chance to leave has underflowed, so floats cannot tell where it leads.
            budget.refuse()
        products = (len(row) + 1) * (len(sources[state]) + 1)
        budget.charge(products / 4)
        budget.surcharge(products, leaving, leaving)
        mass[state] /= leaving
        for after, chance in row.items():
            mass[after] += mass[state] * chance
            sources[after].remove(state)
        feeders = [(source, rows[source].pop(state) / leaving) for source in sorted(sources[state])]
        for source, share in feeders:
            leaks[source] += share * leaks[state]
            onward = rows[source]
            for after, chance in row.items():
                if after in onward:
                    onward[after] += share * chance
                elif after != source:
                    onward[after] = share * chance
                    sources[after].add(source)
        removed.append((state, feeders))
    for state, feeders in reversed(removed):
        mass[state] = sum((mass[source] * share for source, share in feeders), mass[state])
    if isinstance(mass[0], float) and not all(visited < 1e300 for visited in mass):
        budget.refuse()
    return mass


def _factorised(moves: list[Moves], entering: list[float], budget: Budget) -> list[float] | None:
    import numpy as np
    from scipy.sparse import csr_array, eye_array
    from scipy.sparse.csgraph import reverse_cuthill_mckee
    from scipy.sparse.linalg import splu

    size = len(moves)
    before = np.repeat(np.arange(size, dtype=np.int32), [len(row) for row in moves])
    after = np.array([state for row in moves for state, _ in row], dtype=np.int32)
    chances = [chance for row in moves for _, chance in row]
    system = eye_array(size, format="csr") - csr_array((chances, (after, before)), (size, size))
    # The factors fit in the matrix's envelope, whose size is known before the work is done.
    place = np.argsort(reverse_cuthill_mckee(system))
    widths = np.zeros(size)
    ends = place[before], place[after]
    np.maximum.at(widths, np.maximum(*ends), np.abs(ends[0] - ends[1]))
    budget.charge(float(widths @ widths) / _SPARSE_SPEED)
    try:
        factors = splu(system.tocsc(), permc_spec="MMD_AT_PLUS_A", diag_pivot_thresh=0)
    except RuntimeError:
        return None
    times: list[float] = factors.solve(np.array(entering)).tolist()
    return times
