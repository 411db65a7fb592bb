"""The prices at which a unit's place in the equilibrium changes, all others staying put."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import ceil, floor

from balance.analysis.metagame.armies import Arena
from balance.analysis.metagame.zero_sum import TIE, ZeroSum
from balance.combat.system import MOST_PRICE
from balance.design.numbers import Number

# Further than this, the price is not what is wrong with a unit.
REACH = 3
_STRIDE = 1.25


def span(price: Number) -> tuple[int, int]:
    """The lowest and the highest price tried for a unit."""
    return ceil(Fraction(price) / REACH), min(floor(price * REACH), MOST_PRICE)


def dearest_picked(arena: Arena, unit: str, rest: ZeroSum) -> int | None:
    """The last price at which some equilibrium picks the unit.

    It is picked exactly when it loses to no equilibrium of the game without it, so only the
    units of those equilibria need be fought.
    """

    def picked(price: int) -> bool:
        return rest.worst({one: arena.payoff(unit, one, price) for one in rest.picked}) >= -TIE

    return _last(picked, arena, unit)


def dearest_unbeaten(arena: Arena, unit: str, others: Iterable[str]) -> int | None:
    """The last price at which no army beats it."""
    rivals = sorted(others, key=lambda one: arena.payoff(unit, one))
    return _last(lambda at: all(arena.payoff(unit, one, at) >= -TIE for one in rivals), arena, unit)


def _last(holds: Callable[[int], bool], arena: Arena, unit: str) -> int | None:
    """A price at which something holds, and one more at which it does not; None if out of reach.

    It steps out from today's price, since distant prices make large and slow armies.
    """
    near = ceil(arena.price(unit))
    least, most = span(near)
    rising = holds(near)
    while True:
        if near == (most if rising else least):
            return None
        far = min(most, int(near * _STRIDE) + 1) if rising else max(least, int(near / _STRIDE))
        if holds(far) != rising:
            break
        near = far
    low, high = sorted((near, far))
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low
