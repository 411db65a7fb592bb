"""The order in which a side gives up its units."""

from collections import deque
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice

from balance.combat.fight import Fight
from balance.design.design import Design
from balance.design.errors import NoAnswer
from balance.design.numbers import Number
from balance.systems.stack.battle import Army, StackBattle
from balance.systems.stack.dice import aa_dice
from balance.systems.stack.engine_order import engine_order
from balance.systems.stack.fire import barrages, power
from balance.systems.stack.lineup import ROLES, Lineup
from balance.systems.stack.roster import price
from balance.systems.stack.supports import SupportPool

# Past this work, in units of about a microsecond, several units are given up at a time.
_MOST_WORK = 300_000


def in_order_of_loss(
    design: Design, fight: Fight, lineup: Lineup, battle: StackBattle, side: int
) -> Army:
    """The army with its units in order. Defenceless transports go last even in a given order."""
    army, order = battle.armies[side], list[int]()
    first = len(army.order) - army.reserve
    for units in filter(None, (range(first), range(first, len(army.order)))):
        wave, ranked = _rearranged(army, units)._replace(reserve=0), list(units)
        if not fight.losses_given:
            # Of one type, the most damaged go first.
            ranked.sort(key=lambda at: army.hits[at])
        if not fight.losses_given and len(set(wave.order)) > 1:
            queues = {k: deque(at for at in ranked if army.order[at] == k) for k in {*wave.order}}
            rank = engine_order if fight.losses_engine else _weakest_first
            ranked = [queues[k].popleft() for k in rank(design, lineup, battle, wave, side)]
        ranked.sort(key=lambda at: army.kinds[army.order[at]].defenceless)
        order += _keeping_land(army, ranked) if fight.keep_land and not side else ranked
    return _rearranged(army, order)


def _rearranged(army: Army, order: Sequence[int]) -> Army:
    kinds, hits, places = (
        tuple(row[at] for at in order) for row in (army.order, army.hits, army.places)
    )
    return army._replace(order=kinds, hits=hits, places=places)


def _keeping_land(army: Army, ranked: list[int]) -> list[int]:
    """The land unit that would be lost last outlasts the aircraft too."""

    def can_take(at: int) -> bool:
        kind = army.kinds[army.order[at]]
        return kind.holds and not kind.air and not kind.suicide

    if not any(map(can_take, range(len(army.order)))):
        raise NoAnswer("The attackers have no land unit to keep.")
    kept = list(filter(can_take, ranked))[-1:]
    return [at for at in ranked if at not in kept] + kept


def _stride(army: Army, enemy: Army) -> int:
    """How many units to give up before weighing again. Supports and guns change weights."""
    repeating = any(kind.gun and kind.gun.repeats for kind in army.kinds)
    if not (army.helps or army.hinders or enemy.hinders or repeating):
        return len(army.order)
    weighing = len(army.kinds) * (10 + len(army.helps) + len(enemy.hinders))
    if army.hinders:
        weighing += len(enemy.kinds) * (10 + len(enemy.helps) + len(army.hinders))
    passes = max(1, 3 * _MOST_WORK // (weighing * len(army.kinds)))
    return -(-len(army.order) // passes)


def _weakest_first(
    design: Design, lineup: Lineup, battle: StackBattle, army: Army, side: int
) -> list[int]:
    """Again and again, give up the unit whose loss costs least power.

    That includes its supports, and anti-air that it fires after the first round.
    """
    units, enemy = lineup.units(side), battle.armies[1 - side]
    counts, theirs = army.opening_counts(), enemy.opening_counts()
    guns = {k: kind.gun for k, kind in enumerate(army.kinds) if kind.gun and kind.gun.repeats}
    present = frozenset(kind for kind, count in enumerate(theirs) if count)

    def lead(own: Sequence[int]) -> Number:
        supplies = SupportPool(army.helps, own), SupportPool(enemy.hinders, theirs)
        ours: Number = power(army, own, supplies, battle.sides)
        for one in barrages(guns, own, supplies, present, quirks=battle.quirks) if guns else ():
            for die, count in aa_dice(one.guns, sum(theirs[kind] for kind in one.targets)):
                ours += Fraction(count * die.strength * battle.sides, die.sides)
        if not army.hinders:
            return ours
        supplies = SupportPool(enemy.helps, theirs), SupportPool(army.hinders, own)
        return ours - power(enemy, theirs, supplies, battle.sides)

    def left_without(kind: int) -> Number:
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
