"""TripleA's own default order of loss, worked out once from the opening line-up."""

from collections import Counter
from dataclasses import dataclass, field
from math import ceil
from typing import NamedTuple

from balance.design.design import Design
from balance.systems.stack.battle import Army, StackBattle
from balance.systems.stack.dice import Firers
from balance.systems.stack.lineup import ROLES, Lineup
from balance.systems.stack.roster import price
from balance.systems.stack.supports import ORDINARY

_HIDING = {"evades", "firstStrike", "firstStrikeOnAttack", "hiddenFromAir", "destroyer"}


class _Worth(NamedTuple):
    """How the engine tells kinds apart, most telling first. Powers are in eighths, with extras."""

    power: int
    price: int
    other_power: int
    extras: tuple[bool, bool, bool]
    movement: int


@dataclass(eq=False)
class _Unit:
    """`gives` holds the strength and the dice that it adds to each friend."""

    kind: int
    firers: Firers
    gives: dict["_Unit", list[int]] = field(default_factory=dict)


def engine_order(
    design: Design, lineup: Lineup, battle: StackBattle, army: Army, side: int
) -> list[int]:
    """Half the units are picked one by one, for their power with what they give to others.

    The rest follow by their power without support, after any whose supporter has been picked.
    """
    worth = {kind: _worth(design, lineup, battle, army, side, kind) for kind in set(army.order)}
    plain = [Firers(kind.strength, kind.dice, kind.best_die, 1) for kind in army.kinds]
    units = [_Unit(kind, plain[kind]) for kind in army.order]

    def is_chosen(unit: _Unit) -> bool:
        kind = army.kinds[unit.kind]
        return kind.holds and not kind.suicide and not kind.defenceless

    waiting = sorted(filter(is_chosen, units), key=lambda one: worth[one.kind], reverse=True)
    _share_supports(battle, army, side, units, waiting)
    waiting.reverse()
    opening = {unit: unit.firers.power(battle.sides) for unit in waiting}
    picked: list[_Unit] = []

    def weight(unit: _Unit) -> tuple[object, ...]:
        given = sum(
            _gain(friend.firers, strength, dice, battle.sides)
            for friend, (strength, dice) in unit.gives.items()
            if friend in opening
        )
        return opening[unit] + given, *worth[unit.kind][1:]

    while len(picked) < len(waiting):
        first_of_type: dict[str, _Unit] = {}
        for unit in waiting:
            first_of_type.setdefault(lineup.sides[side][unit.kind].unit, unit)
        picked.append(weakest := min(first_of_type.values(), key=weight))
        for friend, (strength, dice) in weakest.gives.items():
            if friend in opening:
                friend.firers = _with(friend.firers, -strength, -dice)
                waiting.remove(friend)
                waiting.insert(0, friend)
        waiting.remove(weakest)
        del opening[weakest]
    others = sorted((one for one in units if not is_chosen(one)), key=lambda one: worth[one.kind])
    return [unit.kind for unit in (*picked, *waiting, *others)]


def _with(firers: Firers, strength: int, dice: int) -> Firers:
    return firers._replace(strength=firers.strength + strength, dice=firers.dice + dice)


def _gain(aided: Firers, strength: int, dice: int, sides: int) -> int:
    """The power that one giver's bonuses are taken to add. For a single die, it is the bonus."""
    fewer = _with(aided, 0, -dice)
    by_dice = aided.power(sides) - fewer.power(sides)
    if fewer.dice == 1:
        return by_dice + strength
    return by_dice + fewer.power(sides) - _with(fewer, -strength, 0).power(sides)


def _share_supports(
    battle: StackBattle, army: Army, side: int, units: list[_Unit], recipients: list[_Unit]
) -> None:
    """Unit by unit, since the ranking asks who helps whom. A giver is used up before the next."""
    enemy = battle.armies[1 - side]
    enemies = [_Unit(kind, Firers(0, 0, False, 1)) for kind in enemy.order]
    for rules, givers in ((army.helps, units), (enemy.hinders, enemies)):
        wanted = tuple(rule for rule in rules if not rule.effects.isdisjoint(ORDINARY))
        left = [{one: rule.number for one in givers if one.kind == rule.giver} for rule in wanted]
        for unit in recipients:
            held = Counter[str]()
            for rule, supply in zip(wanted, left, strict=True):
                room = len(supply) if rule.limit < 0 else rule.limit - held[rule.label]
                bonuses = [rule.bonus if effect in rule.effects else 0 for effect in ORDINARY]
                for giver in list(supply)[: max(0, room)] if unit.kind in rule.to else ():
                    held[rule.label] += 1
                    unit.firers = _with(unit.firers, *bonuses)
                    given = giver.gives.get(unit, [0, 0])
                    giver.gives[unit] = [a + b for a, b in zip(given, bonuses, strict=True)]
                    supply[giver] -= 1
                    if not supply[giver]:
                        del supply[giver]


def _worth(
    design: Design, lineup: Lineup, battle: StackBattle, army: Army, side: int, index: int
) -> _Worth:
    kind, group, other = army.kinds[index], lineup.sides[side][index], ROLES[1 - side]
    unit, flags = group.unit, design[f"{group.unit}.flags"]
    special = bool(_HIDING.intersection(flags) or design[f"{unit}.cannotBeTargetedBy"])
    repaired = design[f"{unit}.hits"] > 1 and design["combat.repairs"]
    carries = kind.air or "carrier" in flags or "defenceless" in flags
    extra = sum(n for n, has in ((4, special), (1, repaired), (1, carries)) if has)
    terrain = sum(design.get(f"terrains.{name}.{other}.{unit}") or 0 for name in lineup.terrains)
    strength = min(design[f"{unit}.{other}"], battle.sides) + terrain
    best_die = "bestDie" in flags or design["combat.bestDie"]
    in_other_role = Firers(strength, design[f"{unit}.{other}Rolls"], best_die, 1)
    return _Worth(
        8 * Firers(kind.strength, kind.dice, kind.best_die, 1).power(battle.sides) + extra,
        ceil(price(design, unit)),
        8 * in_other_role.power(battle.sides) + extra,
        (special, repaired, carries),
        design[f"{unit}.movement"],
    )
