"""Symmetric zero-sum games, by linear programs in floats.

`payoffs[a][b]` is what `a` gains against `b`, and equals `-payoffs[b][a]`. Such a game is worth 0,
so its equilibria are exactly the mixes against which no choice gains.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from balance.design.errors import NoAnswer

# A smaller gain is a tie, and a smaller pick rate is the solver's rounding.
TIE = 1e-9
NEVER = 1e-6

Choice = TypeVar("Choice")


@dataclass(frozen=True)
class ZeroSum(Generic[Choice]):
    """
    >>> game = ZeroSum({"big": {"big": 0, "small": 1}, "small": {"big": -1, "small": 0}})
    >>> game.picked, game.rates("big"), game.ban_cost("big")
    (('big',), (1.0, 1.0), 1.0)
    """

    payoffs: Mapping[Choice, Mapping[Choice, float]]

    def without(self, banned: Choice) -> "ZeroSum[Choice]":
        """The game when neither player has a choice."""
        kept = [one for one in self.payoffs if one != banned]
        return ZeroSum({a: {b: self.payoffs[a][b] for b in kept} for a in kept})

    @cached_property
    def picked(self) -> tuple[Choice, ...]:
        """Every choice that some equilibrium uses."""
        unseen = set(self.payoffs)
        while unseen:
            mix = self._cheapest(dict.fromkeys(unseen, -1.0))
            if not (found := {one for one in unseen if mix[one] > NEVER}):
                break
            unseen -= found
        return tuple(one for one in self.payoffs if one not in unseen)

    @property
    def mix(self) -> dict[Choice, float]:
        """One equilibrium, without the choices that it never makes."""
        return {one: rate for one, rate in self._cheapest({}).items() if rate > NEVER}

    def span(self, amounts: Mapping[Choice, float]) -> tuple[float, float]:
        """The least and the most that any equilibrium has, on average, of some share."""
        low, high = self.worst(amounts), -self.worst({one: -x for one, x in amounts.items()})
        return _snapped(min(low, high)), _snapped(high)

    def rates(self, choice: Choice) -> tuple[float, float]:
        """The least and the most that any equilibrium picks a choice."""
        return self.span({choice: 1.0}) if choice in self.picked else (0.0, 0.0)

    def worst(self, gains: Mapping[Choice, float]) -> float:
        """The least that a newcomer with these gains makes against any equilibrium."""
        if len(self.picked) == 1:
            return gains.get(self.picked[0], 0.0)
        mix = self._cheapest(gains)
        return sum(mix[one] * gain for one, gain in gains.items())

    def ban_cost(self, banned: Choice) -> float:
        """What a player loses by doing without a choice that the opponent keeps."""
        if not self.rates(banned)[0]:
            return 0.0
        kept = [one for one in self.payoffs if one != banned]
        # The last variable is the opponent's best gain against the mix.
        gains = [[*(row[one] for one in kept), -1.0] for row in self.payoffs.values()]
        return _minimise([*[0.0] * len(kept), 1.0], gains, len(kept))[-1]

    def _cheapest(self, costs: Mapping[Choice, float]) -> dict[Choice, float]:
        """The equilibrium that costs least."""
        choices = list(self.payoffs)
        gains = [[row[one] for one in choices] for row in self.payoffs.values()]
        mix = _minimise([costs.get(one, 0.0) for one in choices], gains, len(choices))
        return dict(zip(choices, mix, strict=True))


def _snapped(rate: float) -> float:
    return 0.0 if rate < NEVER else 1.0 if rate > 1 - NEVER else rate


def _minimise(costs: Sequence[float], gains: Sequence[Sequence[float]], mixed: int) -> list[float]:
    """Keep every gain at 0 or less. No variable is negative, and the first `mixed` sum to 1."""
    from scipy.optimize import linprog  # It takes half a second to import.

    answer: Any = linprog(
        costs,
        A_ub=gains,
        b_ub=[0.0] * len(gains),
        A_eq=[[float(index < mixed) for index in range(len(costs))]],
        b_eq=[1.0],
        method="highs-ds",
        options={"primal_feasibility_tolerance": TIE, "dual_feasibility_tolerance": TIE},
    )
    if answer.status != 0:
        raise NoAnswer(f"The equilibrium could not be found. scipy says: {answer.message}")
    return [float(value) for value in answer.x]
