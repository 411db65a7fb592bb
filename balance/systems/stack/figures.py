"""The figures of a battle's first round, for claims."""

from functools import partial

from balance.core.design import Design
from balance.core.fight import Fight
from balance.core.system import Quantity
from balance.systems.stack import fire
from balance.systems.stack.battle import Battle
from balance.systems.stack.dice import aa_dice
from balance.systems.stack.forces import Side
from balance.systems.stack.lineup import line_up
from balance.systems.stack.muster import bombarding, muster


def opening(battle: Battle) -> tuple[fire.Facing, fire.Facing]:
    """Each side as the battle starts."""
    attacker, defender = (
        (army, Side(army, lambda work: None).start) for army in (battle.attacker, battle.defender)
    )
    return fire.Facing(*attacker, *defender), fire.Facing(*defender, *attacker)


def first_barrages(facing: fire.Facing) -> list[fire.Barrage]:
    kinds = enumerate(facing.army.kinds)
    firing = frozenset(index for index, kind in kinds if kind.gun and kind.gun.fires_in(1))
    return list(fire.anti_air(facing, firing))


def _power(side: int, design: Design, fight: Fight) -> int:
    battle = muster(design, fight, line_up(design, fight))
    facing = opening(battle)[side]
    return fire.power(facing.army, facing.force.counts, facing.supplies(), battle.sides)


def _aa_dice(side: int, design: Design, fight: Fight) -> int:
    facing = opening(muster(design, fight, line_up(design, fight)))[side]
    return sum(
        count
        for one in first_barrages(facing)
        for _, count in aa_dice(one.guns, sum(facing.enemy_force.counts[k] for k in one.targets))
    )


def _bombarding(design: Design, fight: Fight) -> int:
    return sum(one.units for one in bombarding(design, fight, line_up(design, fight)).values())


FIGURES = {
    "attacker_power": Quantity("the attackers' strength times dice in round 1", partial(_power, 0)),
    "defender_power": Quantity("the defenders' strength times dice in round 1", partial(_power, 1)),
    "attacker_aa_dice": Quantity("the attackers' anti-air dice in round 1", partial(_aa_dice, 0)),
    "aa_dice": Quantity("the defenders' anti-air dice in round 1", partial(_aa_dice, 1)),
    "bombarding": Quantity("the ships that bombard", _bombarding),
}
