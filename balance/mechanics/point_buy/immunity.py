"""Stats that are worth little point by point, until enough of them makes a unit unbeatable."""

from dataclasses import dataclass
from functools import cache

from balance.design.bisection import first_passing
from balance.design.errors import TooLarge
from balance.mechanics.point_buy.field import Build, Field

_HIGHEST_TRIED = 100
_QUICK = 20_000_000


@dataclass(frozen=True)
class Immunity:
    """At `value`, more than half of the opponents can never beat the unit in these `seats`.

    `foiled` counts them. At `complete`, if there is such a value, none can.
    """

    value: int
    seats: tuple[str, ...]
    foiled: int
    complete: int | None


def immunity(field: Field, build: Build, stat: str) -> Immunity | None:
    """Found by bisection: an opponent that cannot win stays so against more of the stat."""

    @cache
    def foiled(value: int, seat: str) -> int:
        try:
            duels = field.duels({**build, stat: value}, seat == "attack", _QUICK)
        except TooLarge:
            return 0
        return sum(not loss for _, loss in duels)

    useful, everyone = field.stats[stat], len(field.opponents)
    values = range(useful.start, min(useful.stop, _HIGHEST_TRIED + 1))

    def least(seat: str, count: int) -> int | None:
        if not values or foiled(values[0], seat) >= count:
            return None
        return first_passing(values, lambda value: foiled(value, seat) >= count)

    found = {}
    for seat in ("attack", "defence"):
        # Opponents that could never win anyway, such as those out of range, are no part of it.
        idle = foiled(values[0], seat) if values else everyone
        if (value := least(seat, idle + (everyone - idle) // 2 + 1)) is not None:
            found[seat] = value
    if not found:
        return None
    value = min(found.values())
    seats = tuple(seat for seat in found if found[seat] == value)
    return Immunity(value, seats, foiled(value, seats[0]), least(seats[0], everyone))
