"""The prices at which a unit's place in the equilibrium changes, all others staying put."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import ceil, floor

from balance.analysis.metagame.equal_budgets import EqualBudgets
from balance.analysis.metagame.zero_sum import TIE, ZeroSum
from balance.combat.system import MOST_PRICE
from balance.design.bisection import first_passing, widening
from balance.design.numbers import Number

# Further than this, the price is not what is wrong with a unit.
REACH = 3
_STRIDE = 1.25


def span(price: Number) -> tuple[int, int]:
    """The lowest and the highest price tried for a unit."""
    return ceil(Fraction(price) / REACH), min(floor(price * REACH), MOST_PRICE)


def dearest_picked(arena: EqualBudgets, unit: str, rest: ZeroSum[str]) -> int | None:
    """The last price at which some equilibrium picks the unit.

    It is picked exactly when it loses to no equilibrium of the game without it, so only the
    units of those equilibria need be fought.
    """

    def picked(price: int) -> bool:
        return rest.worst({one: arena.payoff(unit, one, price) for one in rest.picked}) >= -TIE

    return _last(picked, arena, unit)


def dearest_unbeaten(arena: EqualBudgets, unit: str, others: Iterable[str]) -> int | None:
    """The last price at which no army beats it."""
    rivals = sorted(others, key=lambda one: arena.payoff(unit, one))
    return _last(lambda at: all(arena.payoff(unit, one, at) >= -TIE for one in rivals), arena, unit)


def _last(holds: Callable[[int], bool], arena: EqualBudgets, unit: str) -> int | None:
    """A price at which something holds, and one more at which it does not; None if out of reach.

    It steps out from today's price, since distant prices make large and slow armies.
    """
    near = ceil(arena.price(unit))
    least, most = span(near)
    if not holds(near):
        return first_passing(range(near - 1, least - 1, -1), holds, widening(near, least, _STRIDE))
    way = range(near + 1, most + 1)
    too_dear = first_passing(way, lambda price: not holds(price), widening(near, most, _STRIDE))
    return too_dear and too_dear - 1
