"""Who fires what at whom, given the units that are left on both sides."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from balance.systems.stack.battle import Army, Gun, Kinds, StackBattle
from balance.systems.stack.dice import Firers, Roll, limited, roll_of
from balance.systems.stack.forces import Aim, Force
from balance.systems.stack.supports import ANTI_AIR, ORDINARY, Rank, SupportPool, supported


class Volley(NamedTuple):
    """One firing group. Each hit that it scores uses up a unit of the kind that it `spends`."""

    aim: Aim
    roll: Roll
    spends: int | None = None


class Barrage(NamedTuple):
    """The guns of one anti-air type. Their dice depend on the targets that are left."""

    guns: tuple[tuple[Gun, int], ...]
    targets: Kinds
    outright: bool
    spends: int | None = None


@dataclass(eq=False, slots=True)
class Salvo:
    """All that a side fires in one step, in order. It is `plain` if it only deals hits.

    A solver may keep what it has worked out about it in `memo`.
    """

    shots: tuple[Volley | Barrage, ...]
    plain: bool
    memo: Any = field(default=None)


class Facing(NamedTuple):
    """One side as it stands, and its enemy."""

    army: Army
    force: Force
    enemy: Army
    enemy_force: Force

    def supplies(self) -> tuple[SupportPool, SupportPool]:
        return (
            SupportPool(self.army.helps, self.force.counts),
            SupportPool(self.enemy.hinders, self.enemy_force.counts),
        )


def ranks(army: Army, counts: Sequence[int], supplies: Sequence[SupportPool]) -> list[Rank]:
    """Each unit's strength and dice for ordinary fire."""
    present = [
        Rank(index, kind.strength, kind.dice, count)
        for index, (kind, count) in enumerate(zip(army.kinds, counts, strict=True))
        if count
    ]
    return supported(present, supplies, ORDINARY)


def firers(army: Army, rank: Rank) -> Firers:
    return Firers(rank.strength, rank.dice, army.kinds[rank.kind].best_die, rank.units)


def power(army: Army, counts: Sequence[int], supplies: Sequence[SupportPool], sides: int) -> int:
    """The sum of strength times dice."""
    return sum(firers(army, one).power(sides) * one.units for one in ranks(army, counts, supplies))


def ordinary(
    battle: StackBattle, facing: Facing, firing: Kinds, *, answer: bool
) -> Iterator[Volley]:
    """First-strike units go first, and then the groups with the fewest types to choose from."""
    army, standing = facing.army, facing.enemy_force.look.standing
    found = any(army.kinds[kind].destroyer for kind in facing.force.look.firing)
    groups: dict[tuple[bool, int, tuple[int, ...], int], list[Firers]] = defaultdict(list)
    aims = {}
    for rank in ranks(army, facing.force.counts, facing.supplies()):
        kind = army.kinds[rank.kind]
        targets = kind.targets_found if found else kind.targets
        if rank.kind in firing and (present := sorted(targets & standing)):
            spends = rank.kind if kind.suicide_on_hit else -1
            key = (not kind.first_strike, len(present), tuple(present), spends)
            groups[key].append(firers(army, rank))
            aims[key] = Aim(targets, answer=answer)
    for key, group in sorted(groups.items()):
        if (roll := roll_of(group, battle.sides, low_luck=battle.low_luck)).most:
            *_, spends = key
            yield Volley(aims[key], roll, None if spends < 0 else spends)


def bombardment(battle: StackBattle, facing: Facing) -> Iterator[Volley]:
    groups: dict[tuple[int, ...], list[Firers]] = defaultdict(list)
    for ships in battle.shelling:
        if present := tuple(sorted(ships.targets & facing.enemy_force.look.standing)):
            groups[present].append(Firers(ships.strength, ships.dice, ships.best_die, ships.ships))
    for present in sorted(groups, key=lambda targets: (len(targets), targets)):
        if (roll := roll_of(groups[present], battle.sides, low_luck=battle.low_luck)).most:
            yield Volley(Aim(frozenset(present), answer=battle.shelled_answer), roll)


def anti_air(facing: Facing, firing: Kinds) -> Iterator[Barrage]:
    guns = {index: gun for index in sorted(firing) if (gun := facing.army.kinds[index].gun)}
    return barrages(guns, facing.force.counts, facing.supplies(), facing.enemy_force.look.standing)


def barrages(
    guns: Mapping[int, Gun], counts: Sequence[int], supplies: Sequence[SupportPool], standing: Kinds
) -> Iterator[Barrage]:
    """One barrage for each type of gun, in alphabetical order."""
    # An unlimited gun has no shots to add to or take from.
    present = [
        Rank(index, gun.strength, 0, counts[index])
        for index, gun in guns.items()
        if gun.targets & standing and not gun.silenced_by & standing
    ]
    groups: dict[tuple[str, int], list[tuple[Gun, int]]] = defaultdict(list)
    for rank in supported(present, supplies, ANTI_AIR):
        gun = guns[rank.kind]
        shots = gun.shots if gun.shots < 0 else max(0, gun.shots + rank.dice)
        if shots and (strength := limited(rank.strength, gun.sides)):
            key = gun.volley, rank.kind if gun.suicide_on_hit else -1
            groups[key].append((gun._replace(strength=strength, shots=shots), rank.units))
    for (_, spends), group in sorted(groups.items()):
        for targets in _pooled([gun.targets & standing for gun, _ in group]):
            aimed = tuple(one for one in group if one[0].targets & targets)
            outright = not all(gun.damages for gun, _ in aimed)
            yield Barrage(aimed, targets, outright, None if spends < 0 else spends)


def _pooled(lists: Sequence[Kinds]) -> list[Kinds]:
    """Lists that share a target become one, so that no target faces a type's dice twice."""
    pools: list[Kinds] = []
    for targets in lists:
        shared = [pool for pool in pools if pool & targets]
        pools = [*(pool for pool in pools if pool not in shared), targets.union(*shared)]
    return sorted(pools, key=min)
