"""From any point in a battle, the next thing that happens."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from balance.systems.stack import fire
from balance.systems.stack.battle import Kinds, StackBattle
from balance.systems.stack.dice import Roll
from balance.systems.stack.forces import Aim, Alteration, ArmyStates, Force
from balance.systems.stack.steps import PlannedStep, Planner, RoundPoint, RoundStep, holding

State = tuple[RoundPoint, Force, Force]


class Exchange(NamedTuple):
    """Both sides fire at once."""

    attack: fire.Salvo
    defence: fire.Salvo
    then: RoundPoint


class SureStep(NamedTuple):
    """Something that needs no dice."""

    attacker: Force
    defender: Force
    then: RoundPoint


@dataclass(frozen=True, eq=False, slots=True)
class Pattern:
    """Who fires at whom in a step of ordinary fire. The counts of a force do the rest."""

    groups: tuple[fire.FiringGroup, ...]
    answered: bool
    hindering: tuple[int, ...]


OPENING = RoundPoint(1, RoundStep.START)
ORDINARY_FIRE = frozenset((RoundStep.FIRST_STRIKE, RoundStep.FIRE))
ROLLED = ORDINARY_FIRE | {RoundStep.ANTI_AIR, RoundStep.BOMBARD}
_LEAVING = frozenset((RoundStep.DIVE, RoundStep.SUBMERGE, RoundStep.SUBMERGE_LATE))


class Rounds:
    """One battle's states and moves, each worked out once. `charge` is told the work done.

    For the best retreat, `withdrawals` is filled with the states from which the attackers leave.
    """

    def __init__(self, battle: StackBattle, charge: Callable[[float], None]) -> None:
        self.battle, self.charge, self.armies = battle, charge, battle.armies
        self.sides = ArmyStates(battle.attacker, charge), ArmyStates(battle.defender, charge)
        self.start: State = OPENING, self.sides[0].start, self.sides[1].start
        self.withdrawals: set[State] = set()
        self.planner = Planner(battle)
        self._plans: dict[tuple[RoundPoint, int, int], PlannedStep | None] = {}
        self._salvos: dict[tuple[object, ...], fire.Salvo] = {}
        self._groups: dict[tuple[int, Kinds, Kinds], list[fire.FiringGroup]] = {}
        self._patterns: dict[tuple[object, ...], Pattern] = {}
        self._rolls: dict[tuple[object, ...], Roll] = {}

    def move(
        self, stage: RoundPoint, attacker: Force, defender: Force
    ) -> Exchange | SureStep | None:
        """None when the battle is over."""
        move, may_retreat = self.fighting_on(stage, attacker, defender)
        if may_retreat and self._withdraws((stage, attacker, defender)):
            return self.retreat(stage, attacker, defender)
        return move

    def retreat(self, stage: RoundPoint, attacker: Force, defender: Force) -> SureStep:
        return SureStep(attacker, defender, stage._replace(step=RoundStep.RETREATED))

    def _withdraws(self, state: State) -> bool:
        _, attacker, _ = state
        left = holding(self.battle.attacker, attacker.look.standing)
        few = sum(attacker.counts[kind] for kind in left) <= self.battle.retreat_at
        return few or state in self.withdrawals

    def fighting_on(
        self, stage: RoundPoint, attacker: Force, defender: Force
    ) -> tuple[Exchange | SureStep | None, bool]:
        """The next move if the attackers stay, and whether they may withdraw before it."""
        may_retreat, silent_rounds = False, 0
        # A battle is over too when a whole round passes with nothing to roll.
        while silent_rounds < 2 and (plan := self.plan(stage, attacker, defender)):
            if plan.step in ROLLED:
                attack = self.salvo(plan, 0, attacker, defender)
                defence = self.salvo(plan, 1, defender, attacker)
                if attack.shots or defence.shots:
                    return Exchange(attack, defence, plan.then), may_retreat
                if plan.step == RoundStep.FIRE:
                    silent_rounds += 1
            elif plan.step == RoundStep.RETREAT:
                may_retreat = True
            elif plan.step != RoundStep.STALEMATE:
                left = self.sides[0].altered(attacker, alteration(plan, 0))
                struck = self.sides[1].altered(defender, alteration(plan, 1))
                return SureStep(left, struck, plan.then), may_retreat
            elif self._is_stalemate(attacker, defender):
                break
            stage = plan.then
        return self._second_wave(stage, attacker, defender), False

    def _is_stalemate(self, attacker: Force, defender: Force) -> bool:
        self.charge(30)
        facings = self._facing(0, attacker, defender), self._facing(1, defender, attacker)
        return fire.is_stalemate(self.battle, facings)

    def _facing(self, side: int, own: Force, enemy: Force) -> fire.Facing:
        return fire.Facing(self.armies[side], own, self.armies[1 - side], enemy)

    def _second_wave(self, stage: RoundPoint, attacker: Force, defender: Force) -> SureStep | None:
        if stage.wave or not self.battle.attacker.reserve:
            return None
        forces = attacker, defender
        attacking, defending = map(holding, self.armies, (one.look.standing for one in forces))
        if attacking and not defending:
            return None
        attacker, defender = map(ArmyStates.in_second_wave, self.sides, forces)
        return SureStep(attacker, defender, OPENING._replace(wave=1))

    def plan(self, stage: RoundPoint, attacker: Force, defender: Force) -> PlannedStep | None:
        """The next step that concerns anyone. It depends only on how the two sides look."""
        if (key := (stage, attacker.sight, defender.sight)) not in self._plans:
            steady, looks = self.planner.steady_round, (attacker.look, defender.look)
            if steady < stage.round < self.planner.last_round:
                self.charge(5)
                plan = self.plan(stage._replace(round=steady), attacker, defender)
                self._plans[key] = plan and plan.later(stage.round - steady)
            else:
                self.charge(50 + 2 * sum(len(look.firing) for look in looks))
                self._plans[key] = self.planner.plan(stage, looks)
        return self._plans[key]

    def pattern(self, plan: PlannedStep, side: int, own: Force, enemy: Force) -> Pattern:
        """It is the same for all forces that have this plan."""
        if known := self._patterns.get((plan, side)):
            return known
        if (looks := (side, own.look.firing, enemy.look.standing)) not in self._groups:
            self.charge(10 + 3 * len(own.look.firing))
            self._groups[looks] = fire.groups_of(self.battle, self._facing(side, own, enemy))
        groups = tuple(one for one in self._groups[looks] if one.kinds <= plan.kinds[side])
        parts = groups, plan.answered(side), enemy.look.hindering
        found = self._patterns.setdefault((side, *parts), Pattern(*parts))
        return self._patterns.setdefault((plan, side), found)

    def salvo(self, plan: PlannedStep, side: int, own: Force, enemy: Force) -> fire.Salvo:
        if salvo := own.salvos.get(plan):
            return salvo
        if plan.step in ORDINARY_FIRE:
            salvo = self.volleys(self.pattern(plan, side, own, enemy), side, own, enemy)
            return own.salvos.setdefault(plan, salvo)
        self.charge(20 + 6 * len(self.armies[side].kinds))
        facing = self._facing(side, own, enemy)
        if plan.step == RoundStep.BOMBARD:
            # The ships' penalties depend on more of the enemy than its look, so this is not kept.
            return self._salvo(() if side else tuple(fire.bombardment(self.battle, facing)))
        guns = tuple(fire.anti_air(self.battle, facing, plan.kinds[side]))
        return own.salvos.setdefault(plan, self._salvo(guns))

    def volleys(self, pattern: Pattern, side: int, own: Force, enemy: Force) -> fire.Salvo:
        if salvo := own.salvos.get(pattern):
            return salvo
        army, shots = self.armies[side], []
        rules = len(army.helps) + len(self.armies[1 - side].hinders)
        for kinds, targets, spends in pattern.groups:
            counts = own.counts if rules else tuple([own.counts[kind] for kind in kinds])
            if (roll := self._rolls.get(key := (side, kinds, counts, pattern.hindering))) is None:
                self.charge(15 + 3 * len(army.kinds) + rules * (2 + len(own.look.firing) / 3))
                roll = fire.roll_by(self.battle, self._facing(side, own, enemy), kinds)
                self._rolls[key] = roll
            if roll.sure or roll.dice:
                shots.append(fire.Volley(Aim(targets, False, pattern.answered), roll, spends))
        self.charge(5)
        return own.salvos.setdefault(pattern, self._salvo(tuple(shots)))

    def _salvo(self, shots: tuple[fire.Volley | fire.Barrage, ...]) -> fire.Salvo:
        if (salvo := self._salvos.get(shots)) is None:
            plain = all(isinstance(one, fire.Volley) and one.spends is None for one in shots)
            salvo = self._salvos[shots] = fire.Salvo(shots, plain)
        return salvo


def alteration(plan: PlannedStep, side: int) -> Alteration:
    """What a step that needs no dice does to a side."""
    if plan.step == RoundStep.CHANGE_FORM:
        return Alteration(transforms=plan.clears[side])
    if plan.step in _LEAVING:
        return Alteration(leaving=plan.kinds[side])
    return Alteration(buries=plan.clears[side], dying=plan.kinds[side])
