"""Where a Markov chain ends. It uses only + * /, so fractions, floats and symbols all pass."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from math import inf
from typing import Any, Generic, TypeVar

from balance.engine.budget import Budget
from balance.engine.cycles import Moves, visits

State = TypeVar("State", bound=Hashable)
# The states that can follow, with their chances, which sum to 1. A final state has none.
Branches = Iterable[tuple[State, Any]]
Transition = Callable[[State], Branches[State]]


def absorb(
    start: State, step: Transition[State], one: Any, budget: Budget | None = None
) -> dict[State, Any]:
    """The chance of ending in each state. `step` is called once for each state that is reached.

    States that lead only to each other are endless, and the chain ends in the first that it enters.

    >>> from fractions import Fraction
    >>> p = Fraction(2, 5)
    >>> absorb(3, lambda n: [(n + 1, p), (n - 1, 1 - p)] if 0 < n < 6 else [], Fraction(1))
    {6: Fraction(8, 35), 0: Fraction(27, 35)}
    """
    budget = budget or Budget(inf)
    graph = _Graph(start, step, budget)
    mass: list[Any] = [None] * len(graph.states)
    mass[0] = one
    for group in graph.groups():
        if len(group) == 1:
            _leave_state(group[0], graph.moves[group[0]], mass, budget)
        elif not graph.is_closed(group):
            _leave_cycle(group, graph.moves, mass, one, budget)
    return {state: held for state, held in zip(graph.states, mass, strict=True) if held is not None}


def dead_ends(start: State, step: Transition[State], budget: Budget) -> set[State]:
    """Every final or endless state that can be reached."""
    graph = _Graph(start, step, budget)
    return {graph.states[n] for group in graph.groups() if graph.is_closed(group) for n in group}


def _leave_state(state: int, moves: Moves, mass: list[Any], budget: Budget) -> None:
    if not moves:
        return
    held, mass[state] = mass[state], None
    budget.surcharge(len(moves), held, moves[len(moves) // 2][1])
    for after, chance in moves:
        before = mass[after]
        mass[after] = held * chance if before is None else before + held * chance


def _leave_cycle(
    group: list[int], moves: list[Moves], mass: list[Any], one: Any, budget: Budget
) -> None:
    place = {state: index for index, state in enumerate(group)}
    inside = [[(place[to], p) for to, p in moves[state] if to in place] for state in group]
    exits = [[(to, p) for to, p in moves[state] if to not in place] for state in group]
    zero = one * 0
    entering = [zero if mass[state] is None else mass[state] for state in group]
    leaks = [sum((chance for _, chance in out), zero) for out in exits]
    times = visits(inside, leaks, entering, budget)
    for state, out, visited in zip(group, exits, times, strict=True):
        mass[state] = visited
        _leave_state(state, out, mass, budget)
        mass[state] = None


class _Graph(Generic[State]):
    """Every state that can be reached, numbered from 0. Staying put is divided out of `moves`."""

    def __init__(self, start: State, step: Transition[State], budget: Budget) -> None:
        self.states = states = [start]
        self.moves: list[Moves] = []
        numbers, known = {start: 0}, 1
        # The list grows as it is read.
        for own, state in enumerate(states):
            moves, stays = [], False
            for after, chance in step(state):
                if not chance:
                    continue
                number = numbers.setdefault(after, known)
                if number == known:
                    states.append(after)
                    known += 1
                if number == own:
                    stays = True
                else:
                    moves.append((number, chance))
            if moves:
                budget.count(len(moves))
                if stays:
                    leaving = sum(chance for _, chance in moves)
                    moves = [(number, chance / leaving) for number, chance in moves]
            self.moves.append(moves)

    def is_closed(self, group: list[int]) -> bool:
        members = set(group)
        return all(after in members for state in group for after, _ in self.moves[state])

    def groups(self) -> Iterator[list[int]]:
        """States that can all reach each other. Each group comes before those that it leads to.

        This is Tarjan's algorithm for strongly connected components, without recursion.
        """
        moves, grouped = self.moves, len(self.moves) + 1
        # The lowest place on `pending` that a state is known to reach, from 1; 0 until it is met.
        lowest = [0] * len(moves)
        lowest[0] = 1
        pending, path, groups = [0], [(0, 1, iter(moves[0]))], []
        while path:
            state, place, onward = path[-1]
            for after, _ in onward:
                if not (reached := lowest[after]):
                    pending.append(after)
                    lowest[after] = len(pending)
                    path.append((after, len(pending), iter(moves[after])))
                    break
                if reached < lowest[state]:
                    lowest[state] = reached
            else:
                path.pop()
                if lowest[state] == place:
                    groups.append(pending[place - 1 :])
                    del pending[place - 1 :]
                    for member in groups[-1]:
                        lowest[member] = grouped
                else:
                    parent = path[-1][0]
                    lowest[parent] = min(lowest[parent], lowest[state])
        return reversed(groups)
