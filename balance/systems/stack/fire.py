"""Who fires what at whom, given the units that are left on both sides."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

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
    """All that a side fires in one step, in order. It is `plain` if it only deals hits."""

    shots: tuple[Volley | Barrage, ...]
    plain: bool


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


class FiringGroup(NamedTuple):
    """Kinds that roll together. Each hit uses up a unit of the kind that it `spends`."""

    kinds: Kinds
    targets: Kinds
    spends: int | None


def firing_groups(
    army: Army, firing: Kinds, enemy: Army, standing: Kinds, *, quirks: bool
) -> list[FiringGroup]:
    """First-strike units go first, and then the groups with the fewest types to choose from."""
    destroyers = {army.kinds[kind].first_strike for kind in firing if army.kinds[kind].destroyer}
    groups: dict[tuple[bool, tuple[int, ...], int], list[int]] = defaultdict(list)
    aims = {}
    for index in sorted(firing):
        kind = army.kinds[index]
        # In the engine a destroyer finds targets only for those that fire in its own step.
        found = kind.first_strike in destroyers if quirks else bool(destroyers)
        targets = kind.targets_found if found else kind.targets
        if present := tuple(sorted(targets & standing)):
            key = not kind.first_strike, present, index if kind.suicide_on_hit else -1
            groups[key].append(index)
            aims[key] = targets

    def place(key: tuple[bool, tuple[int, ...], int]) -> tuple[object, ...]:
        late, present, spends = key
        # The engine lets aircraft that have no submarine to choose go before the rest.
        aircraft = quirks and all(army.kinds[kind].air for kind in groups[key])
        ahead = aircraft and not any(enemy.kinds[kind].hidden for kind in present)
        return late, not ahead, len(present), present, spends

    return [
        FiringGroup(frozenset(groups[key]), aims[key], None if key[-1] < 0 else key[-1])
        for key in (sorted(groups, key=place) if len(groups) > 1 else groups)
    ]


def ranks_by_group(
    battle: StackBattle, facing: Facing, groups: Sequence[Kinds]
) -> list[list[Rank]]:
    """The engine gives each firing group a full supply of support."""
    army, counts, supplies = facing.army, facing.force.counts, facing.supplies()
    if battle.quirks or not (army.helps or facing.enemy.hinders):
        members = ([n if k in kinds else 0 for k, n in enumerate(counts)] for kinds in groups)
        return [ranks(army, own, supplies) for own in members]
    shared = ranks(army, counts, supplies)
    return [[rank for rank in shared if rank.kind in kinds] for kinds in groups]


def groups_of(battle: StackBattle, facing: Facing) -> list[FiringGroup]:
    firing, standing = facing.force.look.firing, facing.enemy_force.look.standing
    return firing_groups(facing.army, firing, facing.enemy, standing, quirks=battle.quirks)


def roll_by(battle: StackBattle, facing: Facing, kinds: Kinds) -> Roll:
    (members,) = ranks_by_group(battle, facing, [kinds])
    dice = [firers(facing.army, rank) for rank in members]
    return roll_of(dice, battle.sides, low_luck=battle.low_luck)


def is_stalemate(battle: StackBattle, facings: tuple[Facing, Facing]) -> bool:
    """The engine's test: no power on either side, among the units that have a target."""
    engaged = []
    for facing in facings:
        able = {kind for kinds, *_ in groups_of(battle, facing) for kind in kinds}
        engaged.append([n if k in able else 0 for k, n in enumerate(facing.force.counts)])
    for facing, own, theirs in zip(facings, engaged, reversed(engaged), strict=True):
        supplies = SupportPool(facing.army.helps, own), SupportPool(facing.enemy.hinders, theirs)
        if power(facing.army, own, supplies, battle.sides):
            return False
    return True


def shelling_ranks(battle: StackBattle, facing: Facing) -> list[Rank]:
    """A rank's kind is its place in `battle.shelling`."""
    ships = [Rank(at, one.strength, one.dice, one.ships) for at, one in enumerate(battle.shelling)]
    givers = facing.force.counts, facing.enemy_force.counts
    supplies = list(map(SupportPool, battle.shelling_supports, givers))
    return supported([rank for rank in ships if rank.units], supplies, ORDINARY)


def bombardment(battle: StackBattle, facing: Facing) -> Iterator[Volley]:
    groups: dict[tuple[int, ...], list[Firers]] = defaultdict(list)
    for rank in shelling_ranks(battle, facing):
        ships = battle.shelling[rank.kind]
        if present := tuple(sorted(ships.targets & facing.enemy_force.look.standing)):
            groups[present].append(Firers(rank.strength, rank.dice, ships.best_die, rank.units))
    for present in sorted(groups, key=lambda targets: (len(targets), targets)):
        if (roll := roll_of(groups[present], battle.sides, low_luck=battle.low_luck)).most:
            yield Volley(Aim(frozenset(present), answer=battle.shelled_answer), roll)


def anti_air(battle: StackBattle, facing: Facing, firing: Kinds) -> Iterator[Barrage]:
    guns = {index: gun for index in sorted(firing) if (gun := facing.army.kinds[index].gun)}
    counts, standing = facing.force.counts, facing.enemy_force.look.standing
    return barrages(guns, counts, facing.supplies(), standing, quirks=battle.quirks)


def barrages(
    guns: Mapping[int, Gun],
    counts: Sequence[int],
    supplies: Sequence[SupportPool],
    standing: Kinds,
    *,
    quirks: bool,
) -> Iterator[Barrage]:
    """One barrage for each type of gun, in alphabetical order."""

    def volley(kind: int) -> tuple[str, int]:
        return guns[kind].volley, kind if guns[kind].suicide_on_hit else -1

    sharing: dict[object, list[Rank]] = defaultdict(list)
    for index, gun in guns.items():
        if counts[index] and gun.targets & standing and not gun.silenced_by & standing:
            # An unlimited gun has no shots to add to or take from.
            rank = Rank(index, gun.strength, 0, counts[index])
            sharing[volley(index) if quirks else None].append(rank)
    groups: dict[tuple[str, int], list[tuple[Gun, int]]] = defaultdict(list)
    for rank in (one for its in sharing.values() for one in supported(its, supplies, ANTI_AIR)):
        gun = guns[rank.kind]
        shots = gun.shots if gun.shots < 0 else max(0, gun.shots + rank.dice)
        if shots and (strength := limited(rank.strength, gun.sides)):
            aided = gun._replace(strength=strength, shots=shots)
            groups[volley(rank.kind)].append((aided, rank.units))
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
