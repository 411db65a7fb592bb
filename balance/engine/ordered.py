"""The general Markov chain solver.

It uses only + - * /, so Fractions, floats and polynomials all pass through it.
"""

import heapq
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from balance.design.errors import TooLarge

State = TypeVar("State", bound=Hashable)
Branches = Sequence[tuple[State, Any]]


@dataclass(frozen=True)
class Chain(Generic[State]):
    """A process that only moves forward, or stays where it is.

    `step` lists the states that can follow, with their chances. `progress` is a sortable key that
    grows with every move, and is None for a final state.
    """

    start: State
    step: Callable[[State], Branches[State]]
    progress: Callable[[State], Any]


class Budget:
    """Counts work, not seconds, so that a fight gets the same method on every machine."""

    def __init__(self, work: float, price: Callable[[Any, Any], float] = lambda a, b: 1) -> None:
        self.left, self.price, self.transitions = work, price, 0

    def spend(self, mass: Any, branches: Branches[Any]) -> None:
        self.transitions += len(branches)
        self.charge(len(branches) * self.price(mass, branches[len(branches) // 2][1]))

    def charge(self, work: float) -> None:
        self.left -= work
        if self.left < 0:
            raise TooLarge("This fight is too large to solve. Try fewer units, hits or turns.")


def exact_price(mass: Any, chance: Any) -> float:
    """A transition in exact arithmetic costs more as its numbers grow."""
    return float(1 + (mass.denominator.bit_length() + chance.denominator.bit_length()) / 1500)


def absorb(chain: Chain[State], one: Any, budget: Budget | None = None) -> dict[State, Any]:
    """The chance of each final state. A state that can never be left counts as final.

    >>> from fractions import Fraction
    >>> third = Fraction(1, 3)
    >>> flips = Chain("spin", lambda _: [("spin", third), ("heads", third), ("tails", third)],
    ...               lambda state: 0 if state == "spin" else None)
    >>> absorb(flips, Fraction(1))
    {'heads': Fraction(1, 2), 'tails': Fraction(1, 2)}
    """
    # Mass is pushed forward in order of progress, so that each state is expanded once.
    masses: dict[State, Any] = {}
    waiting: dict[Any, list[State]] = {None: []}
    order: list[Any] = []

    def queue(state: State, progress: Any) -> None:
        if progress not in waiting:
            waiting[progress] = []
            heapq.heappush(order, progress)
        waiting[progress].append(state)

    masses[chain.start] = one
    queue(chain.start, chain.progress(chain.start))
    while order:
        for state in waiting.pop(heapq.heappop(order)):
            branches = [branch for branch in chain.step(state) if branch[1]]
            moves = [branch for branch in branches if branch[0] != state]
            if not moves:
                continue
            held = masses.pop(state)
            if budget:
                budget.spend(held, moves)
            if len(moves) < len(branches):
                leaving = sum(chance for _, chance in moves)
                moves = [(after, chance / leaving) for after, chance in moves]
            for after, chance in moves:
                share = held * chance
                if (before := masses.get(after)) is None:
                    masses[after] = share
                    queue(after, chain.progress(after))
                else:
                    masses[after] = before + share
    return masses
