"""Names the oddities of TripleA's engine that can change one battle, for its working."""

from collections.abc import Callable, Iterator
from itertools import combinations

from balance.combat.outcome import Step
from balance.systems.stack import fire
from balance.systems.stack.battle import Kind, StackBattle

Test = Callable[[StackBattle, fire.Facing, bool], object]


def _strike_put_off(battle: StackBattle, facing: fire.Facing, attacking: bool) -> bool:
    foiled = any(kind.destroyer for kind in facing.enemy.kinds)
    late = foiled or not (attacking or battle.defender_strikes_first)
    suicides = any(kind.first_strike and kind.suicide for kind in facing.army.kinds)
    return suicides and late and not battle.always_strike_first


def _played_out(battle: StackBattle, facing: fire.Facing, attacking: bool) -> bool:
    def ends_early(kind: Kind) -> bool:
        return bool(kind.gun or kind.first_strike or kind.submerges or kind.dives)

    everyone = (*facing.army.kinds, *facing.enemy.kinds)
    early = battle.shelling or battle.helpless_are_lost or any(map(ends_early, everyone))
    acts = any(k.suicide or (not k.holds and k.dice and k.armed) for k in facing.army.kinds)
    return bool(early) and acts


def _own_step(battle: StackBattle, facing: fire.Facing, attacking: bool) -> bool:
    steps = {kind.first_strike for kind in facing.army.kinds if kind.destroyer}
    blind = (kind for kind in facing.army.kinds if kind.targets != kind.targets_found)
    return bool(steps) and any(kind.first_strike not in steps for kind in blind)


def _several_supplies(battle: StackBattle, facing: fire.Facing, attacking: bool) -> bool:
    def group(kind: Kind) -> tuple[object, ...]:
        volley = kind.gun and kind.gun.volley
        return kind.first_strike, kind.targets, kind.targets_found, kind.suicide_on_hit, volley

    rules = (*facing.army.helps, *facing.enemy.hinders)
    return any(len({group(facing.army.kinds[kind]) for kind in rule.to}) > 1 for rule in rules)


def _rival_supports(battle: StackBattle, facing: fire.Facing, attacking: bool) -> bool:
    def name(label: str) -> str:
        return label.rpartition(" ")[0]

    return any(
        name(one.label) == name(other.label) and one.to & other.to and one.limit >= 0
        for rules in (facing.army.helps, facing.army.hinders)
        for one, other in combinations(rules, 2)
    )


def _aircraft_first(battle: StackBattle, facing: fire.Facing, attacking: bool) -> bool:
    kinds = [kind for kind in facing.army.kinds if kind.dice and not kind.first_strike]
    return any(
        plane.air and not other.air and not plane.targets <= other.targets
        for plane in kinds
        for other in kinds
        if other.targets
    )


def _idle_supporter(battle: StackBattle, facing: fire.Facing, attacking: bool) -> bool:
    unarmed = any(kind.armed and kind.strength <= 0 for kind in facing.army.kinds)
    return unarmed and battle.helpless_are_lost


def _picks_hit_points(battle: StackBattle, facing: fire.Facing, attacking: bool) -> bool:
    units = zip(facing.enemy.order, facing.enemy.hits, strict=True)
    sturdy = {kind for kind, hits in units if hits > 1}
    guns = (kind.gun for kind in facing.army.kinds if kind.gun and kind.gun.damages)
    return not battle.choose_aa_victims and any(gun.targets & sturdy for gun in guns)


_QUIRKS: dict[str, Test] = {
    "A first-strike suicide unit whose strike is put off dies without firing": _strike_put_off,
    "A round is always played out, so suicide units die and armed infrastructure fires even "
    "after a side is gone": _played_out,
    "Bombardment gets terrain and support, and may hit any unit but infrastructure": (
        lambda battle, facing, attacking: battle.shelling
    ),
    "A destroyer reveals hidden units only to those that fire in its own step": _own_step,
    "Each firing group gets a full supply of support": _several_supplies,
    "A sneak attack also clears away bombardment's victims, who then do not fire back": (
        lambda battle, facing, attacking: (
            battle.shelled_answer and any(kind.first_strike for kind in facing.army.kinds)
        )
    ),
    "A unit that has any support to give never counts as helpless": _idle_supporter,
    "A stalemate is called when no ordinary fire can score, whatever anti-air could do": (
        lambda battle, facing, attacking: any(k.gun and k.gun.repeats for k in facing.army.kinds)
    ),
    "Damaging anti-air picks among hit points, and so may hit one unit twice": _picks_hit_points,
    "Submarines leave an enemy of aircraft even if one of those is a destroyer": (
        lambda battle, facing, attacking: (
            any(kind.submerges for kind in facing.army.kinds)
            and any(kind.air and kind.destroyer for kind in facing.enemy.kinds)
        )
    ),
    "Supports of one label are limited apart for dice and for strength, and of equal ones the "
    "strongest giver's is used first": _rival_supports,
    "Aircraft that cannot hit a submarine choose their victims before other units do": (
        _aircraft_first
    ),
}


def quirks(battle: StackBattle, facings: tuple[fire.Facing, fire.Facing]) -> Iterator[Step]:
    attackers, defenders = facings
    for says, bears in _QUIRKS.items() if battle.quirks else ():
        if bears(battle, attackers, True) or bears(battle, defenders, False):
            yield Step(says, None, ("combat.engineQuirks",))
