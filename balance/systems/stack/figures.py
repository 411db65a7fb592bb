"""The figures of a battle's first round, for claims. Each reads only what bears on it."""

from functools import partial

from balance.combat.fight import Fight
from balance.combat.system import Quantity
from balance.design.design import Design
from balance.systems.stack.build import bombarding, firers, gun
from balance.systems.stack.dice import Firers, aa_dice
from balance.systems.stack.fire import barrages
from balance.systems.stack.lineup import Lineup, line_up
from balance.systems.stack.support_rules import supports
from balance.systems.stack.supports import ANTI_AIR, ORDINARY, Rank, SupportPool, supported


def _supplies(
    design: Design, lineup: Lineup, side: int, effects: tuple[str, str]
) -> list[SupportPool]:
    return [
        SupportPool(supports(design, lineup, giver, faction, effects), lineup.counts(giver))
        for giver, faction in ((side, "allied"), (1 - side, "enemy"))
    ]


def _power(side: int, design: Design, fight: Fight) -> int:
    lineup, sides = line_up(design, fight), design["combat.sides"]
    kinds = [firers(design, lineup, group, side) for group in lineup.sides[side]]
    ranks = [Rank(index, one.strength, one.dice, one.units) for index, one in enumerate(kinds)]
    return sum(
        Firers(one.strength, one.dice, kinds[one.kind].best_die, 1).power(sides) * one.units
        for one in supported(ranks, _supplies(design, lineup, side, ORDINARY), ORDINARY)
    )


def _aa_dice(side: int, design: Design, fight: Fight) -> int:
    lineup = line_up(design, fight)
    own, enemies = (lineup.counts(one) for one in (side, 1 - side))
    found = (gun(design, lineup, unit, side) for unit in lineup.units(side))
    guns = {index: one for index, one in enumerate(found) if one and one.fires_in(1)}
    supplies = _supplies(design, lineup, side, ANTI_AIR) if guns else []
    present = frozenset(kind for kind, count in enumerate(enemies) if count)
    return sum(
        count
        for one in barrages(guns, own, supplies, present, quirks=design["combat.engineQuirks"])
        for _, count in aa_dice(one.guns, sum(enemies[kind] for kind in one.targets))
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
