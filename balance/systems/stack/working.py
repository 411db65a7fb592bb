"""The working of a battle: each unit's dice in the first round, and the rules in force."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from balance.combat.fight import Fight
from balance.combat.outcome import SIDES, Stage, Step
from balance.design.design import Design
from balance.design.numbers import plural
from balance.systems.stack import fire
from balance.systems.stack.battle import StackBattle
from balance.systems.stack.build import bombarding
from balance.systems.stack.dice import Firers, aa_dice, limited
from balance.systems.stack.forces import ArmyStates
from balance.systems.stack.lineup import ROLES, Group, Lineup, adjustments, strength_path
from balance.systems.stack.quirks import quirks
from balance.systems.stack.support_rules import support_tables
from balance.systems.stack.supports import ORDINARY

_WHO = ("attackers", "defenders")
_WHERE = {"land": "on land", "sea": "at sea", "air": "in the air"}
_MOST_RUNS = 24


def working(design: Design, fight: Fight, lineup: Lineup, battle: StackBattle) -> tuple[Stage, ...]:
    facings, stages = _opening(battle), []
    for side, facing in enumerate(facings):
        title = f"The {_WHO[side]}' strength in round 1, on a d{battle.sides}"
        stages.append(Stage(title, tuple(_strengths(design, lineup, battle, side, facing))))
    guns = (step for side in (0, 1) for step in _guns(design, lineup, battle, side, facings[side]))
    stages += [
        Stage("Anti-air and depth charges, before other fire", tuple(guns)),
        Stage(
            "Bombardment, in round 1", tuple(_shelling(design, fight, lineup, battle, facings[0]))
        ),
        Stage("Order of loss", tuple(_losses(design, fight, lineup, battle))),
        Stage("Rules in force", tuple(_rules(design, fight, lineup, battle))),
        Stage("What the players choose", tuple(_choices(design, fight, lineup, battle))),
        Stage("Quirks of TripleA's engine that bear on this", tuple(quirks(battle, facings))),
    ]
    return tuple(stage for stage in stages if stage.steps)


def _opening(battle: StackBattle) -> tuple[fire.Facing, fire.Facing]:
    attacker, defender = (
        (army, ArmyStates(army, lambda work: None).start)
        for army in (battle.attacker, battle.defender)
    )
    return fire.Facing(*attacker, *defender), fire.Facing(*defender, *attacker)


def _rolling(firers: Firers) -> str:
    if firers.dice == 1:
        return ""
    dice = plural(max(0, firers.dice), "die", "dice")
    return f", best of {dice}" if firers.best_die and firers.dice > 0 else f", {dice} each"


def _strengths(
    design: Design, lineup: Lineup, battle: StackBattle, side: int, facing: fire.Facing
) -> Iterator[Step]:
    role, army = ROLES[side], facing.army
    groups = [kinds for kinds, *_ in fire.groups_of(battle, facing)]
    groups.append(facing.force.look.firing.difference(*groups))
    ranks = sorted(rank for its in fire.ranks_by_group(battle, facing, groups) for rank in its)
    for rank in ranks:
        group, kind = lineup.sides[side][rank.kind], army.kinds[rank.kind]
        unit = group.unit
        base = strength_path(design, unit, role, lineup.place)
        changes = adjustments(design, lineup, group, role)
        added = [f"{design.values[p]:+} {says}" for p, says in changes.items() if design.values[p]]
        paths = [base, *changes]
        if (rank.strength, rank.dice) != (kind.strength, kind.dice):
            if rank.strength != kind.strength:
                added.append(f"{rank.strength - kind.strength:+} support")
            paths += _support_paths(design, lineup, side, unit)
        sum_up = f": {' '.join([str(design.values[base]), *added])}" if added else ""
        says = f"{rank.units} × {design.name(unit)}{sum_up}{_rolling(fire.firers(army, rank))}"
        says += "" if kind.holds else " (infrastructure: no target, and never a survivor)"
        yield Step(says, limited(rank.strength, battle.sides), tuple(paths))
    total = sum(fire.firers(army, rank).power(battle.sides) * rank.units for rank in ranks)
    yield Step("Power, the sum of strength times dice", total)


def _support_paths(design: Design, lineup: Lineup, side: int, unit: str) -> Iterator[str]:
    for source, faction in ((side, "allied"), (1 - side, "enemy")):
        for giver in dict.fromkeys(lineup.units(source)):
            for table in support_tables(design, giver, [unit], ROLES[source], faction, ORDINARY):
                yield from (f"{table}.bonus", f"{table}.number")


def _guns(
    design: Design, lineup: Lineup, battle: StackBattle, side: int, facing: fire.Facing
) -> Iterator[Step]:
    enemies, counts = lineup.units(1 - side), facing.enemy_force.counts
    kinds = zip(lineup.units(side), facing.army.kinds, strict=True)
    guns = {unit: kind.gun for unit, kind in kinds if kind.gun}
    ready = (k for k, kind in enumerate(facing.army.kinds) if kind.gun and kind.gun.fires_in(1))
    for barrage in fire.anti_air(battle, facing, frozenset(ready)):
        volley, last = barrage.guns[0][0].volley, [gun.rounds for gun, _ in barrage.guns]
        firing = [
            u for u, gun in guns.items() if gun.volley == volley and gun.targets & barrage.targets
        ]
        paths = tuple(f"{u}.{s}" for u in firing for s in (f"aa{ROLES[side].title()}", "aaShots"))
        names = ", ".join(map(design.name, firing))
        targets = ", ".join(design.name(enemies[kind]) for kind in sorted(barrage.targets))
        for die, count in aa_dice(barrage.guns, sum(counts[kind] for kind in barrage.targets)):
            says = f"{names} at {targets}: dice that hit on {die.strength} in {die.sides}"
            yield Step(says, count, paths)
        victims = (
            "The owner chooses the victims" if battle.choose_aa_victims else "Victims are random"
        )
        effect = "kills outright" if barrage.outright else "costs one hit point"
        when = "every round" if min(last) < 0 else f"for {plural(max(last), 'round')}"
        paths = ("combat.chooseAACasualties", *(f"{unit}.aaRounds" for unit in firing))
        yield Step(f"{victims}, and a hit {effect}. They fire {when}", None, paths)


def _shelling(
    design: Design, fight: Fight, lineup: Lineup, battle: StackBattle, facing: fire.Facing
) -> Iterator[Step]:
    ships = bombarding(design, fight, lineup)
    for rank in sorted(fire.shelling_ranks(battle, facing)):
        unit, firers = list(ships.items())[rank.kind]
        added = f": {more:+} support" if (more := rank.strength - firers.strength) else ""
        says = (
            f"{rank.units} × {design.name(unit)}{added}{_rolling(firers._replace(dice=rank.dice))}"
        )
        paths = (f"{unit}.bombard", f"{unit}.attack")
        yield Step(says, limited(rank.strength, battle.sides), paths)
    if idle := len(fight.support) - sum(firers.units for firers in ships.values()):
        says = "Ships that hold their fire, as only one may bombard for each land unit"
        yield Step(says, idle, ("combat.bombardCap",))
    if ships:
        answer = "still fire this round" if battle.shelled_answer else "do not fire back"
        yield Step(f"Their victims {answer}", None, ("combat.bombardReturnFire",))


def _name(design: Design, groups: Sequence[Group], kind: int) -> str:
    unit, landed, _ = groups[kind]
    partly = landed and any(one.unit == unit and not one.landed for one in groups)
    return f"{design.name(unit)} from sea" if partly else design.name(unit)


def _losses(design: Design, fight: Fight, lineup: Lineup, battle: StackBattle) -> Iterator[Step]:
    armies, shown = (battle.attacker, battle.defender), False
    for who, groups, army in zip(_WHO, lineup.sides, armies, strict=True):
        exposed = {k for k, kind in enumerate(army.kinds) if kind.holds and not kind.suicide}
        order = groupby(kind for kind in army.order if kind in exposed)
        runs = [f"{len(list(run))} × {_name(design, groups, kind)}" for kind, run in order]
        if len(runs) > 1:
            more = f", and {len(runs) - _MOST_RUNS} more runs" if len(runs) > _MOST_RUNS else ""
            yield Step(f"The {who}: {', '.join(runs[:_MOST_RUNS])}{more}")
            shown = True
    if shown:
        rule = "as typed" if fight.losses_given else "the unit whose loss costs least power is next"
        rule = "TripleA's default, from the opening line-up" if fight.losses_engine else rule
        yield Step(f"Order: {rule}. A hit skips units that it may not strike")
    if any(hits > 1 for army in armies for hits in army.hits):
        changes = any(kind.forms for army in armies for kind in army.kinds)
        free = "" if changes else ", and damage costs no strength"
        yield Step(f"Every spare hit point goes before any unit dies{free}")


def _rules(design: Design, fight: Fight, lineup: Lineup, battle: StackBattle) -> Iterator[Step]:
    length = f"for at most {plural(battle.rounds, 'round')}" if battle.rounds else "to the end"
    if fight.retreat and not battle.rounds:
        length += " or a withdrawal"
    says = f"Fought {_WHERE[lineup.place]} {length}"
    says += "" if fight.retreat else ", with no retreat"
    yield Step(says, None, (f"combat.{lineup.place}Rounds",))
    if lineup.idle:
        yield Step(f"Taking no part: {', '.join(map(design.name, lineup.idle))}")
    for unit in dict.fromkeys(group.unit for group in lineup.sides[0]):
        if "immobile" in design.values[f"{unit}.flags"]:
            says = f"{design.name(unit)} cannot move in combat, so no player could attack with it"
            yield Step(says, None, (f"{unit}.flags",))
    if battle.low_luck or battle.low_luck_aa:
        path, what = ("lowLuck", "") if battle.low_luck else ("lowLuckAA", " for anti-air")
        says = (
            f"Low Luck{what}: each {battle.sides} power is a sure hit, and one die decides the rest"
        )
        yield Step(says, None, (f"combat.{path}",))
    for side, army in enumerate((battle.attacker, battle.defender)):
        kinds = dict(zip(map(design.name, lineup.units(side)), army.kinds, strict=True))
        sneaks = battle.defender_strikes_first or not side
        notes = {
            "strike first in a round that starts with no enemy destroyer": (
                [name for name, kind in kinds.items() if kind.first_strike and sneaks]
            ),
            "submerge if only aircraft face them": [n for n, k in kinds.items() if k.submerges],
            "are lost last": [name for name, kind in kinds.items() if kind.defenceless],
            "are used up once they fire": [name for name, kind in kinds.items() if kind.suicide],
            "are used up, one for each hit": [n for n, k in kinds.items() if k.suicide_on_hit],
        }
        for unit, kind in dict(zip(lineup.units(side), army.kinds, strict=True)).items():
            for form in kind.forms:
                new = design.name(lineup.sides[side][form.kind].unit)
                left, then = plural(form.at_hits, "hit"), plural(form.hits, "hit")
                says = f"With {left} left, {design.name(unit)} becomes {new}, with {then}"
                yield Step(says, None, (f"{unit}.changesInto",))
        for what, names in notes.items():
            if names:
                yield Step(f"The {_WHO[side]}' {', '.join(names)} units {what}")
    if battle.defender_strikes_first:
        yield Step("Defenders may strike first too", None, ("combat.defendersStrikeFirst",))
    if battle.always_strike_first:
        says = "A destroyer does not delay a first strike, but lets its victims fire back"
        yield Step(says, None, ("combat.strikeFirstAlways",))
    if battle.helpless_are_lost:
        says = "Defenders that cannot fight are destroyed once they are alone"
        yield Step(says, None, ("combat.transportsLast",))


def _choices(design: Design, fight: Fight, lineup: Lineup, battle: StackBattle) -> Iterator[Step]:
    if fight.retreat:
        when = "whenever that is best for the mean swing"
        if battle.retreat_at:
            when = f"if {battle.retreat_at} or fewer of their units are left"
        yield Step(f"After any round, the attackers withdraw {when}")
        if any(group.landed for group in lineup.sides[0]):
            yield Step("Those from the sea withdraw too, which TripleA would not let them do")
    if fight.keep_land:
        yield Step("The attackers lose their last land unit after their aircraft")
    when = "before any round's fire" if battle.dive_before_fire else "after any round"
    for side, who in enumerate(_WHO):
        units = zip(lineup.units(side), battle.armies[side].kinds, strict=True)
        if names := ", ".join(design.name(unit) for unit, kind in units if kind.dives):
            says = f"The {who}' {names} units submerge {when}, once no destroyer faces them"
            yield Step(says, None, ("combat.submergeBeforeFire",))
        elif SIDES[side] in fight.submerge:
            yield Step(f"The {who} have no unit that can submerge")
    if battle.attacker.reserve:
        yield Step(
            "Unless the first wave wins, the second attacks alone. The defenders keep their "
            "damage, their anti-air fires again, and no ship bombards"
        )
