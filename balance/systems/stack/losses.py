"""The order in which a side gives up its units."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import islice

from balance.design.design import Design
from balance.design.numbers import Number
from balance.systems.stack.battle import Army, StackBattle
from balance.systems.stack.fire import power
from balance.systems.stack.lineup import ROLES
from balance.systems.stack.roster import price
from balance.systems.stack.supports import SupportPool

# Past this work, in units of about a microsecond, several units are given up at a time.
_MOST_WORK = 300_000


def in_order_of_loss(
    design: Design, battle: StackBattle, units: Sequence[str], side: int, *, given: bool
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
    kinds, hits, places = (
        tuple(row[at] for at in order) for row in (army.order, army.hits, army.places)
    )
    return army._replace(order=kinds, hits=hits, places=places)


def _counts(army: Army) -> list[int]:
    counted = Counter(army.order)
    return [counted[kind] for kind in range(len(army.kinds))]


def _stride(army: Army, enemy: Army) -> int:
    """How many units to give up before weighing the rest again. Only supports change a weight."""
    if not (army.helps or army.hinders or enemy.hinders):
        return len(army.order)
    weighing = len(army.kinds) * (10 + len(army.helps) + len(enemy.hinders))
    if army.hinders:
        weighing += len(enemy.kinds) * (10 + len(enemy.helps) + len(army.hinders))
    passes = max(1, 3 * _MOST_WORK // (weighing * len(army.kinds)))
    return -(-len(army.order) // passes)


def _weakest_first(
    design: Design, battle: StackBattle, units: Sequence[str], side: int
) -> list[int]:
    """Again and again, give up the unit whose loss costs least power, its supports included."""
    armies = battle.attacker, battle.defender
    army, enemy = armies[side], armies[1 - side]
    counts, theirs = _counts(army), _counts(enemy)

    def lead(own: Sequence[int]) -> int:
        supplies = SupportPool(army.helps, own), SupportPool(enemy.hinders, theirs)
        ours = power(army, own, supplies, battle.sides)
        if not army.hinders:
            return ours
        supplies = SupportPool(enemy.helps, theirs), SupportPool(army.hinders, own)
        return ours - power(enemy, theirs, supplies, battle.sides)

    def left_without(kind: int) -> int:
        return lead([count - 1 if index == kind else count for index, count in enumerate(counts)])

    def tie_break(kind: int) -> tuple[Number, int, bool, bool, bool]:
        one, unit = army.kinds[kind], units[kind]
        special = one.first_strike or one.destroyer
        other_role = design[f"{unit}.{ROLES[1 - side]}"]
        return price(design, unit), other_role, special, design[f"{unit}.hits"] > 1, one.air

    def ranked(choices: Sequence[int]) -> Iterator[int]:
        leads = {kind: left_without(kind) for kind in choices}
        for most in sorted(set(leads.values()), reverse=True):
            tied = [kind for kind in choices if leads[kind] == most]
            yield from sorted(tied, key=tie_break) if len(tied) > 1 else tied

    order: list[int] = []
    stride = _stride(army, enemy)
    # Infrastructure is no casualty, so its support lasts.
    while choices := [k for k, kind in enumerate(army.kinds) if counts[k] and kind.holds]:
        taken = islice((kind for kind in ranked(choices) for _ in range(counts[kind])), stride)
        for kind in list(taken):
            order.append(kind)
            counts[kind] -= 1
    return order + [kind for kind, count in enumerate(counts) for _ in range(count)]
