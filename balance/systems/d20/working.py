"""The working of a fight: its first turn, and each type's rolls against each enemy type."""

from fractions import Fraction

from balance.combat.fight import Fight
from balance.combat.outcome import SIDES, Side, Stage, Step
from balance.design.design import Design
from balance.design.numbers import number, plural
from balance.systems.d20.battle import D20Battle
from balance.systems.d20.build import (
    INITIATIVE,
    OTHER,
    TACTICS,
    Battlefield,
    opening_initiative,
    stack_morale,
)

_MOST_PAIRS_SHOWN = 16


def working(design: Design, fight: Fight, battle: D20Battle) -> tuple[Stage, ...]:
    from balance.systems.d20.order import first_shot

    ground, bonuses = Battlefield(design, fight), opening_initiative(battle)
    where = "Tiles apart" if ground.distance else "Tiles apart: an assault, with assault stats"
    opening = [Step(where, ground.distance, (ground.path,))]
    for side, stack, bonus in zip(SIDES, battle.stacks, bonuses, strict=True):
        units, name = ground.kinds(side), f"{side.title()}s'"
        rolled = tuple(ground.stat(unit, INITIATIVE[side], side) for unit in units)
        rates = [ground.stat(one, "rateOfFire", side) for one in units if ground.reaches(one)]
        fired = (*(f"{unit}.strength" for unit in units), *rates)
        morale = tuple(f"{unit}.morale" for unit in units)
        opening += [
            Step(f"{name} shots in a turn", stack.most_shots, fired),
            Step(f"{name} morale", stack_morale(design, fight, side), morale),
            Step(f"{name} initiative", bonus, rolled),
        ]
    first = 100 * first_shot(battle.initiative, *bonuses)
    opening.append(Step("Attackers shoot first, %", first, ("rulings.tie",)))
    if fight.losses_given:
        opening.append(Step("Targets are random, so an order of loss changes nothing"))
    if all(stack.harmless for stack in battle.stacks):
        opening.append(Step("Neither side can hurt the other, so the fight is undecided"))
    stages = [Stage("The first turn", tuple(opening))]
    for side in SIDES:
        pairs = [(a, b) for a in ground.kinds(side) for b in ground.kinds(OTHER[side])]
        steps = [_fire(ground, *pair, side) for pair in pairs[:_MOST_PAIRS_SHOWN]]
        if rest := pairs[_MOST_PAIRS_SHOWN:]:
            steps.append(Step(f"{plural(len(rest), 'more pair')} not shown"))
        stages.append(Stage(f"The chance that a shot of the {side}s kills, %", tuple(steps)))
    return tuple(stages)


def _fire(ground: Battlefield, unit: str, target: str, side: Side) -> Step:
    design = ground.design
    pair, die = f"{design.name(unit)} at {design.name(target)}", design["combat.die"]
    if not ground.reaches(unit):
        return Step(f"{pair}: out of range, so it does not shoot", None, (f"{unit}.range",))
    if not ground.rate(unit, side):
        return Step(f"{pair}: no shots", None, (ground.stat(unit, "rateOfFire", side),))

    def chance(faces: int) -> str:
        return f"{number(Fraction(100 * faces, die), 1)}%"

    aim = ground.stat(unit, "accuracy", side), f"{target}.{TACTICS[OTHER[side]]}"
    hits = ground.faces_under(ground.to_hit(unit, target, side))
    says = (
        f"{pair}: {chance(hits)} hit (accuracy {design[aim[0]]} less tactics {design[aim[1]]} "
        f"and range {ground.penalty()})"
    )
    if not hits:
        return Step(says, 0, aim)
    blow = ground.stat(unit, "pierce", side), f"{target}.toughness"
    kills, passes = ground.wound(unit, target, side)
    says += (
        f", {chance(kills)} of hits kill (pierce {design[blow[0]]}, toughness {design[blow[1]]})"
    )
    if passes:
        says += f", and {chance(passes)} of kills pass through"
    return Step(says, Fraction(100 * hits * kills, die * die), (*aim, *blow))
