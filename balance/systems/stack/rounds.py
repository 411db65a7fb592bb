"""From any point in a battle, the next thing that happens."""

from collections.abc import Callable
from typing import NamedTuple

from balance.systems.stack import fire
from balance.systems.stack.battle import StackBattle
from balance.systems.stack.forces import ArmyStates, Force
from balance.systems.stack.steps import PlannedStep, Planner, RoundPoint, RoundStep, holding

State = tuple[RoundPoint, Force, Force]


class Exchange(NamedTuple):
    """Both sides fire at once."""

    attack: fire.Salvo
    defence: fire.Salvo
    then: RoundPoint


class Change(NamedTuple):
    """Something that needs no dice."""

    attacker: Force
    defender: Force
    then: RoundPoint


OPENING = RoundPoint(1, RoundStep.START)
_ROLLED = frozenset((RoundStep.ANTI_AIR, RoundStep.BOMBARD, RoundStep.FIRST_STRIKE, RoundStep.FIRE))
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
        self._planner = Planner(battle)
        self._plans: dict[tuple[RoundPoint, int, int], PlannedStep | None] = {}
        self._salvos: dict[tuple[object, ...], fire.Salvo] = {}
        self._alike = [
            len({targets for kind in army.kinds for targets in (kind.targets, kind.targets_found)})
            == 1
            for army in self.armies
        ]

    def move(self, stage: RoundPoint, attacker: Force, defender: Force) -> Exchange | Change | None:
        """None when the battle is over."""
        move, may_retreat = self.fighting_on(stage, attacker, defender)
        if may_retreat and self._withdraws((stage, attacker, defender)):
            return self.retreat(stage, attacker, defender)
        return move

    def retreat(self, stage: RoundPoint, attacker: Force, defender: Force) -> Change:
        return Change(attacker, defender, stage._replace(step=RoundStep.RETREATED))

    def _withdraws(self, state: State) -> bool:
        _, attacker, _ = state
        left = holding(self.battle.attacker, attacker.look.standing)
        few = sum(attacker.counts[kind] for kind in left) <= self.battle.retreat_at
        return few or state in self.withdrawals

    def fighting_on(
        self, stage: RoundPoint, attacker: Force, defender: Force
    ) -> tuple[Exchange | Change | None, bool]:
        """The next move if the attackers stay, and whether they may withdraw before it."""
        may_retreat, silent_rounds = False, 0
        # A battle is over too when a whole round passes with nothing to roll.
        while silent_rounds < 2 and (plan := self.plan(stage, attacker, defender)):
            if plan.step in _ROLLED:
                attack = self.salvo(plan, 0, attacker, defender)
                defence = self.salvo(plan, 1, defender, attacker)
                if attack.shots or defence.shots:
                    return Exchange(attack, defence, plan.then), may_retreat
                if plan.step == RoundStep.FIRE:
                    silent_rounds += 1
            elif plan.step == RoundStep.RETREAT:
                may_retreat = True
            elif plan.step != RoundStep.STALEMATE:
                return Change(*self._changed(plan, (attacker, defender)), plan.then), may_retreat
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

    def _second_wave(self, stage: RoundPoint, attacker: Force, defender: Force) -> Change | None:
        if stage.wave or not self.battle.attacker.reserve:
            return None
        forces = attacker, defender
        attacking, defending = map(holding, self.armies, (one.look.standing for one in forces))
        if attacking and not defending:
            return None
        attacker, defender = map(ArmyStates.in_second_wave, self.sides, forces)
        return Change(attacker, defender, OPENING._replace(wave=1))

    def plan(self, stage: RoundPoint, attacker: Force, defender: Force) -> PlannedStep | None:
        """The next step that concerns anyone. It depends only on how the two sides look."""
        if (key := (stage, attacker.sight, defender.sight)) not in self._plans:
            steady, looks = self._planner.steady_round, (attacker.look, defender.look)
            if steady < stage.round < self._planner.last_round:
                self.charge(5)
                plan = self.plan(stage._replace(round=steady), attacker, defender)
                self._plans[key] = plan and plan.later(stage.round - steady)
            else:
                self.charge(50 + 2 * sum(len(look.firing) for look in looks))
                self._plans[key] = self._planner.plan(stage, looks)
        return self._plans[key]

    def salvo(self, plan: PlannedStep, side: int, own: Force, enemy: Force) -> fire.Salvo:
        if plan.step == RoundStep.BOMBARD and not side and self.battle.shelling_supports[1]:
            # The ships' penalties depend on more of the enemy than its look.
            return self._new_salvo(plan, side, own, enemy)
        if salvo := own.salvos.get(plan):
            return salvo
        # Where everyone may hit the same units, it does not matter which of them are left.
        blind = self._alike[side] and plan.step == RoundStep.FIRE
        targets, standing = self.armies[side].kinds[0].targets, enemy.look.standing
        seen = targets.isdisjoint(standing) if blind else standing
        key = plan.step, plan.kinds[side], seen, enemy.look.hindering, plan.answered(side)
        if key not in own.salvos:
            own.salvos[key] = self._new_salvo(plan, side, own, enemy)
        return own.salvos.setdefault(plan, own.salvos[key])

    def _new_salvo(self, plan: PlannedStep, side: int, own: Force, enemy: Force) -> fire.Salvo:
        army = self.armies[side]
        kinds, rules = len(own.look.firing), len(army.helps) + len(self.armies[1 - side].hinders)
        self.charge(10 + 6 * len(army.kinds) + rules * (2 + kinds / 3))
        facing = self._facing(side, own, enemy)
        shots: tuple[fire.Volley | fire.Barrage, ...]
        if plan.step == RoundStep.ANTI_AIR:
            shots = tuple(fire.anti_air(self.battle, facing, plan.kinds[side]))
        elif plan.step == RoundStep.BOMBARD:
            shots = () if side else tuple(fire.bombardment(self.battle, facing))
        else:
            firing, answer = plan.kinds[side], plan.answered(side)
            shots = tuple(fire.ordinary(self.battle, facing, firing, answer=answer))
        plain = all(isinstance(one, fire.Volley) and one.spends is None for one in shots)
        return self._salvos.setdefault((side, shots), fire.Salvo(shots, plain))

    def _changed(self, plan: PlannedStep, forces: tuple[Force, Force]) -> tuple[Force, Force]:
        def one(side: int) -> Force:
            states, force = self.sides[side], forces[side]
            if plan.step == RoundStep.CHANGE_FORM:
                return states.transformed(force) if plan.clears[side] else force
            if plan.step in _LEAVING:
                return states.submerged(force, plan.kinds[side])
            return states.without(
                states.buried(force) if plan.clears[side] else force, plan.kinds[side]
            )

        return one(0), one(1)
