"""The order in which a side gives up its units."""

from collections import Counter, deque
from collections.abc import Sequence

from balance.core.design import Design
from balance.core.numbers import Number
from balance.systems.stack.battle import Army, Battle
from balance.systems.stack.fire import power
from balance.systems.stack.lineup import ROLES
from balance.systems.stack.roster import price
from balance.systems.stack.supports import Supply

# Past this many units times types, the order is worked out several units at a time.
_MOST_TRIES = 2_000


def in_order_of_loss(
    design: Design, battle: Battle, units: Sequence[str], side: int, *, given: bool
) -> Army:
    """The army with its units in order. Defenceless transports go last even in a given order."""
    army = (battle.attacker, battle.defender)[side]
    order = list(range(len(army.order)))
    if not given:
        # Of one type, the most damaged go first.
        order.sort(key=lambda at: army.hits[at])
        queues = [deque(at for at in order if army.order[at] == k) for k in range(len(units))]
        if len(units) > 1:
            order = [queues[kind].popleft() for kind in _weakest_first(design, battle, units, side)]
    order.sort(key=lambda at: army.kinds[army.order[at]].defenceless)
    kinds, hits, places = (tuple(row[at] for at in order) for row in army[1:4])
    return army._replace(order=kinds, hits=hits, places=places)


def _counts(army: Army) -> list[int]:
    counted = Counter(army.order)
    return [counted[kind] for kind in range(len(army.kinds))]


def _weakest_first(design: Design, battle: Battle, units: Sequence[str], side: int) -> list[int]:
    """Again and again, give up the unit whose loss costs least power, its supports included."""
    armies = battle.attacker, battle.defender
    army, enemy = armies[side], armies[1 - side]
    counts, theirs = _counts(army), _counts(enemy)

    def lead(own: Sequence[int]) -> int:
        supplies = Supply(army.helps, own), Supply(enemy.hinders, theirs)
        ours = power(army, own, supplies, battle.sides)
        if not army.hinders:
            return ours
        supplies = Supply(enemy.helps, theirs), Supply(army.hinders, own)
        return ours - power(enemy, theirs, supplies, battle.sides)

    def left_without(kind: int) -> int:
        return lead([count - (index == kind) for index, count in enumerate(counts)])

    def tie_break(kind: int) -> tuple[Number, int, bool, bool, bool]:
        one, unit = army.kinds[kind], units[kind]
        special = one.first_strike or one.destroyer
        other_role = design[f"{unit}.{ROLES[1 - side]}"]
        return price(design, unit), other_role, special, design[f"{unit}.hits"] > 1, one.air

    order: list[int] = []
    supported = army.helps or army.hinders or enemy.hinders
    stride = 1 + len(army.order) * len(units) ** 2 // (10 * _MOST_TRIES)
    # Infrastructure is no casualty, so its support lasts.
    while choices := [k for k, kind in enumerate(army.kinds) if counts[k] and kind.holds]:
        leads = {kind: left_without(kind) for kind in choices}
        best = [kind for kind in choices if leads[kind] == max(leads.values())]
        weakest = min(best, key=tie_break) if len(best) > 1 else best[0]
        taken = min(counts[weakest], stride) if supported else counts[weakest]
        order += [weakest] * taken
        counts[weakest] -= taken
    return order + [kind for kind, count in enumerate(counts) for _ in range(count)]
