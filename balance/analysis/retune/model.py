"""The cheapest point outside every known box, by CP-SAT.

A cheapest point only ever sits at its starting value or just outside a box, so each path needs one
Boolean for each such edge, meaning "at least this far from the start". That keeps the model small.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from balance.analysis.retune.bounds import Bound
from balance.analysis.retune.limits import Limits, Point
from balance.design.errors import NoAnswer

# "The path is at or above the value", or its negation.
Literal = tuple[str, int, bool]
Clause = tuple[Literal, ...]


class OutOfTime(NoAnswer):
    """The time limit passed."""


def outside(bound: Bound) -> Clause:
    """The ways to be outside a box."""
    spans, ways = bound.demand.limits.spans, []
    for path, (low, high) in sorted(bound.ends.items()):
        if low > spans[path].least:
            ways.append((path, low, False))
        if high < spans[path].most:
            ways.append((path, high + 1, True))
    return tuple(ways)


def unchanged(limits: Limits, path: str) -> list[Clause]:
    start = limits.spans[path].start
    return [((path, start, True),), ((path, start + 1, False),)]


def components(clauses: Iterable[Clause]) -> list[list[Clause]]:
    """Groups of clauses that share no path, and so can be solved apart."""
    groups: list[tuple[set[str], list[Clause]]] = []
    for clause in dict.fromkeys(clauses):
        paths = {path for path, _, _ in clause}
        touching = [group for group in groups if group[0] & paths]
        if len(touching) == 1:
            touching[0][0].update(paths)
            touching[0][1].append(clause)
            continue
        groups = [group for group in groups if not group[0] & paths]
        merged = [one for _, members in touching for one in members]
        groups.append((paths.union(*(group[0] for group in touching)), [*merged, clause]))
    return [members for _, members in groups]


def run(model: Any, seconds: float) -> Any | None:
    """A solver that holds a proven optimum, or None if the model has no solution."""
    from ortools.sat.python import cp_model

    solver = cp_model.CpSolver()
    # One worker, so that the same input gives the same answer.
    solver.parameters.num_workers = 1
    solver.parameters.max_time_in_seconds = max(seconds, 0.01)
    solver.parameters.catch_sigint_signal = False
    solver.parameters.cp_model_presolve = False
    solver.parameters.cp_model_probing_level = 0
    solver.parameters.linearization_level = 0
    solver.parameters.symmetry_level = 0
    status = solver.solve(model)
    if status == cp_model.UNKNOWN or status == cp_model.FEASIBLE:
        raise OutOfTime("The time limit passed.")
    assert status in (cp_model.OPTIMAL, cp_model.INFEASIBLE), solver.solution_info()
    return solver if status == cp_model.OPTIMAL else None


def cheapest(limits: Limits, clauses: Sequence[Clause], seconds: float) -> Point | None:
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    edges: dict[str, set[int]] = {}
    for path, value, _ in (literal for clause in clauses for literal in clause):
        edges.setdefault(path, set()).add(value)
    at_or_above: dict[tuple[str, int], Any] = {}
    moves: list[tuple[str, int, Any]] = []
    costs = []
    for path, values in edges.items():
        start = limits.spans[path].start
        up = sorted(value for value in values if value > start)
        down = sorted((value - 1 for value in values if value <= start), reverse=True)
        first_steps = []
        for way in (up, down):
            before, paid = None, 0
            for value in way:
                reached = model.new_bool_var("")
                if value > start:
                    at_or_above[path, value] = reached
                else:
                    at_or_above[path, value + 1] = ~reached
                if before is None:
                    first_steps.append(reached)
                else:
                    model.add_bool_or(~reached, before)
                moves.append((path, value, reached))
                costs.append(limits.cost(path, value) - paid)
                before, paid = reached, paid + costs[-1]
        model.add_at_most_one(first_steps)
    for clause in clauses:
        model.add_bool_or([at_or_above[p, v] if up else ~at_or_above[p, v] for p, v, up in clause])
    model.minimize(cp_model.LinearExpr.weighted_sum([move[2] for move in moves], costs))
    solver = run(model, seconds)
    return solver and {path: value for path, value, reached in moves if solver.value(reached)}
