"""What claims can ask of a d20 game. Each word reads only what it needs."""

from fractions import Fraction
from functools import partial
from typing import Any

from balance.combat.fight import Fight, starting_hits
from balance.combat.outcome import SIDES, Side
from balance.combat.system import Quantity
from balance.design.arithmetic import Arithmetic
from balance.design.design import Design
from balance.design.errors import NoAnswer, whole
from balance.systems.d20 import buildings, costs
from balance.systems.d20.battle import D20Stack, Shooter
from balance.systems.d20.build import OTHER, Battlefield, initiative_rules, stack_morale
from balance.systems.d20.units import MOST

_LONGEST_ORDER = 1_000


def _shots(side: Side, design: Design, fight: Fight) -> int:
    ground = Battlefield(design, fight)
    return sum(starting_hits(design, one) * ground.rate(one.unit, side) for one in fight.side(side))


def _chance(which: str, side: Side, design: Design, fight: Fight) -> Fraction:
    ground, pair = Battlefield(design, fight), (fight.side(side)[0], fight.side(OTHER[side])[0])
    unit, target = (fighter.unit for fighter in pair)
    if which == "hit":
        faces = ground.faces_under(ground.to_hit(unit, target, side)) * ground.reaches(unit)
    else:
        kills, passes = ground.wound(unit, target, side)
        faces = passes if which == "pass" else design["combat.die"] - kills
    return Fraction(faces, design["combat.die"])


def _target_chance(design: Design, strength: Any, others: Any) -> Fraction:
    return Fraction(_count(strength, 10**9), strength + _count(others, 10**9, least=0))


def _targeted(design: Design, fight: Fight, unit: Any) -> Fraction:
    wanted = design.unit(str(unit))
    men = [(fighter.unit, starting_hits(design, fighter)) for fighter in fight.defenders]
    targets = sum(strength for name, strength in men if name == wanted)
    return Fraction(targets, sum(strength for _, strength in men))


def _first_shot(design: Design, fight: Fight) -> Fraction:
    from balance.systems.d20.order import first_shot

    ground, bonuses = Battlefield(design, fight), []
    for side in SIDES:
        own = [ground.initiative(unit, side) for unit in ground.kinds(side)]
        best = len(own) == 1 or design["rulings.stackInitiative"] == "best"
        bonuses.append(max(own) if best else min(own))
    return first_shot(initiative_rules(design), *bonuses)


def _of_side(side: Side) -> dict[str, Quantity]:
    pair = f"the first {side} shooting at the first {OTHER[side]}"
    rolls = {"hit": "of a hit", "save": "that a hit is saved", "pass": "that a kill passes through"}
    return {
        f"{side}_shots": Quantity(f"the {side}s' shots in a turn", partial(_shots, side)),
        f"{side}_morale": Quantity(f"the {side}s' morale", partial(stack_morale, side=side)),
        **{
            f"{side}_{roll}_chance": Quantity(
                f"the chance {says}, for {pair}", partial(_chance, roll, side)
            )
            for roll, says in rolls.items()
        },
    }


FIGURES = {
    **_of_side("attacker"),
    **_of_side("defender"),
    "first_shot": Quantity("the chance that the attackers shoot first", _first_shot),
    "targeted": Quantity(
        "the chance that the first shot at the defenders is aimed at this type",
        _targeted,
        ("unit",),
    ),
}

UNIT_WORDS = {
    "shots": Quantity(
        "its strength times its rate of fire",
        lambda design, unit: design[f"{unit}.strength"] * design[f"{unit}.rateOfFire"],
    ),
    "research_cost": Quantity("the research points that design it", costs.research),
    "production_cost": Quantity("the capital that builds one", costs.production),
    "repair_cost": Quantity("the capital that restores lost strength", costs.repair, ("lost",)),
}


def _count(value: Any, most: int, least: int = 1) -> int:
    return whole("", value, least, most)


def _shots_in_turn(design: Design, strength: Any, rate: Any) -> int:
    kind = Shooter(_count(rate, MOST, least=0), 0, 0, ())
    return D20Stack((kind,), (0,), (_count(strength, MOST, least=0),)).most_shots


def _firing_order(design: Design, attack: Any, defence: Any, shots: Any) -> str:
    from balance.systems.d20.order import firing_order

    rules, rolls = initiative_rules(design), (_count(attack, 10**6), _count(defence, 10**6))
    if attack == defence and rules.tie == "reroll":
        raise NoAnswer("A tie is rolled again, so it has no firing order.")
    return firing_order(rules, *rolls, _count(shots, _LONGEST_ORDER))


def _extra_shot_every(design: Design, attack: Any, defence: Any) -> Fraction:
    low, high = sorted((_count(attack, 10**6), _count(defence, 10**6)))
    if not high % low:
        raise NoAnswer("One roll is a multiple of the other, so there is no extra shot.")
    return Fraction(low, high % low)


def _yield(design: Design, name: Any) -> buildings.Yield:
    return buildings.yield_of(design, {buildings.building(design, name): 1})


FUNCTIONS = {
    "shots_in_turn": Quantity(
        "the shots that a unit has in a turn", _shots_in_turn, ("strength", "rate")
    ),
    "target_chance": Quantity(
        "the chance that a shot picks a unit, given the strength of the rest of its stack",
        _target_chance,
        ("strength", "others"),
    ),
    "firing_order": Quantity(
        'the first shots after these initiative rolls, as in "AADAAAD"',
        _firing_order,
        ("attack", "defence", "shots"),
    ),
    "extra_shot_every": Quantity(
        "the lower roll's shots for each extra shot of the higher, on average",
        _extra_shot_every,
        ("attack", "defence"),
    ),
    "mean_income": Quantity(
        "a building's mean income in a turn", lambda d, name: _yield(d, name).mean, ("building",)
    ),
    "income_chance": Quantity(
        "the chance that it yields at least so much in a turn",
        lambda design, name, amount: _yield(design, name).at_least(Arithmetic().number(amount)),
        ("building", "amount"),
    ),
    "refund": Quantity(
        "what demolishing it gives back",
        lambda design, name: buildings.refund(design, buildings.building(design, name)),
        ("building",),
    ),
}
