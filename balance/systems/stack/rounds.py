"""The steps of a round: from any point in a battle, the next thing that happens."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from balance.systems.stack import fire
from balance.systems.stack.battle import Army, Kind, Kinds, StackBattle
from balance.systems.stack.forces import ArmyStates, Force, Look

NONE: Kinds = frozenset()


class RoundStep(IntEnum):
    """A round's wreckage is cleared as the next begins."""

    CLEAR = 0
    HELPLESS_AGAIN = 1
    START = 2
    ANTI_AIR = 3
    BOMBARD = 4
    SUBMERGE = 5
    HELPLESS = 6
    FIRST_STRIKE = 7
    FIRST_SUICIDES = 8
    FIRE = 9


class RoundPoint(NamedTuple):
    """A point in a round. `sneaks` tells whether each side's first strike goes unanswered."""

    round: int
    step: RoundStep
    sneaks: tuple[bool, bool] = (False, False)


@dataclass(frozen=True, eq=False, slots=True)
class PlannedStep:
    """A step that does something, the kinds on each side that it concerns, and what follows."""

    step: RoundStep
    kinds: tuple[Kinds, Kinds]
    then: RoundPoint

    def later(self, rounds: int) -> "PlannedStep":
        number, step, sneaks = self.then
        return PlannedStep(self.step, self.kinds, RoundPoint(number + rounds, step, sneaks))

    def answered(self, side: int) -> bool:
        """Whether this is a first strike whose victims still fire."""
        return self.step == RoundStep.FIRST_STRIKE and not self.then.sneaks[side]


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


def _those(army: Army, among: Kinds, test: Callable[[Kind], object]) -> Kinds:
    return frozenset(index for index in among if test(army.kinds[index]))


def holding(army: Army, among: Kinds) -> Kinds:
    return _those(army, among, lambda kind: kind.holds)


class Rounds:
    """One battle's states and moves, each worked out once. `charge` is told the work done."""

    def __init__(self, battle: StackBattle, charge: Callable[[float], None]) -> None:
        self.battle, self.charge = battle, charge
        self.armies = battle.attacker, battle.defender
        self.sides = ArmyStates(battle.attacker, charge), ArmyStates(battle.defender, charge)
        guns = (kind.gun for army in self.armies for kind in army.kinds if kind.gun)
        # From this round on all are alike, so an uncapped battle stops counting.
        self._steady_round = 1 + max([1, *(gun.rounds for gun in guns)])
        self.last_round = 1 + battle.rounds if battle.rounds else self._steady_round
        self._plans: dict[tuple[RoundPoint, int, int], PlannedStep | None] = {}
        self._salvos: dict[tuple[object, ...], fire.Salvo] = {}
        self._strikers_die = any(
            kind.first_strike and (kind.suicide or kind.suicide_on_hit)
            for army in self.armies
            for kind in army.kinds
        )
        self._alike = [
            len({targets for kind in army.kinds for targets in (kind.targets, kind.targets_found)})
            == 1
            for army in self.armies
        ]

    def move(self, stage: RoundPoint, attacker: Force, defender: Force) -> Exchange | Change | None:
        """None when the battle is over, or when a whole round would pass with nothing to roll."""
        for _ in range(2 * len(_ROLLED)):
            if (plan := self.plan(stage, attacker, defender)) is None:
                break
            if plan.step not in _ROLLED:
                return Change(*self._changed(plan, (attacker, defender)), plan.then)
            attack = self.salvo(plan, 0, attacker, defender)
            defence = self.salvo(plan, 1, defender, attacker)
            if attack.shots or defence.shots:
                return Exchange(attack, defence, plan.then)
            stage = plan.then
        return None

    def plan(self, stage: RoundPoint, attacker: Force, defender: Force) -> PlannedStep | None:
        """The next step that concerns anyone. It depends only on how the two sides look."""
        if (key := (stage, attacker.sight, defender.sight)) not in self._plans:
            if self._steady_round < stage.round < self.last_round:
                self.charge(5)
                plan = self.plan(stage._replace(round=self._steady_round), attacker, defender)
                self._plans[key] = plan and plan.later(stage.round - self._steady_round)
            else:
                self._plans[key] = self._plan(stage, (attacker.look, defender.look))
        return self._plans[key]

    def salvo(self, plan: PlannedStep, side: int, own: Force, enemy: Force) -> fire.Salvo:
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
        facing = fire.Facing(army, own, self.armies[1 - side], enemy)
        shots: tuple[fire.Volley | fire.Barrage, ...]
        if plan.step == RoundStep.ANTI_AIR:
            shots = tuple(fire.anti_air(facing, plan.kinds[side]))
        elif plan.step == RoundStep.BOMBARD:
            shots = () if side else tuple(fire.bombardment(self.battle, facing))
        else:
            firing, answer = plan.kinds[side], plan.answered(side)
            shots = tuple(fire.ordinary(self.battle, facing, firing, answer=answer))
        plain = all(isinstance(one, fire.Volley) and one.spends is None for one in shots)
        return self._salvos.setdefault((side, shots), fire.Salvo(shots, plain))

    def _changed(self, plan: PlannedStep, forces: tuple[Force, Force]) -> tuple[Force, Force]:
        def one(side: ArmyStates, force: Force, kinds: Kinds) -> Force:
            if plan.step == RoundStep.SUBMERGE:
                return side.submerged(force, kinds)
            return side.without(
                side.buried(force) if plan.step == RoundStep.CLEAR else force, kinds
            )

        attacker, defender = map(one, self.sides, forces, plan.kinds)
        return attacker, defender

    def _plan(self, stage: RoundPoint, looks: tuple[Look, Look]) -> PlannedStep | None:
        self.charge(50 + 2 * sum(len(look.firing) for look in looks))
        number, step, sneaks = stage
        fighting = all(map(holding, self.armies, (look.firing for look in looks)))
        while True:
            # Those that fired are cleared away even if the battle is over.
            if not fighting and step not in (RoundStep.FIRST_SUICIDES, RoundStep.CLEAR):
                return None
            if step == RoundStep.START:
                if 0 < self.battle.rounds < number or (number > 1 and self._stand_off(looks)):
                    return None
                sneaks = self._sneaks(0, looks), self._sneaks(1, looks)
            kinds = (
                self._concerned(RoundPoint(number, step, sneaks), 0, looks),
                self._concerned(RoundPoint(number, step, sneaks), 1, looks),
            )
            then = RoundPoint(min(number + 1, self.last_round), RoundStep.CLEAR)
            if step != RoundStep.FIRE:
                then = RoundPoint(number, RoundStep(step + 1), sneaks)
            doomed = step == RoundStep.CLEAR and any(look.has_doomed for look in looks)
            if any(kinds) or doomed or step == RoundStep.FIRE:
                return PlannedStep(step, kinds, then)
            number, step, sneaks = then

    def _sneaks(self, side: int, looks: tuple[Look, Look]) -> bool:
        own = _those(self.armies[side], looks[side].firing, lambda kind: kind.first_strike)
        enemy = self.armies[1 - side], looks[1 - side].firing
        sneaks = self.battle.defender_strikes_first or not side
        return sneaks and bool(own) and not _those(*enemy, lambda kind: kind.destroyer)

    def _fires_early(self, side: int, stage: RoundPoint) -> bool:
        # If every victim answers and no firer is used up, firing early changes nothing.
        matters = any(stage.sneaks) or self._strikers_die
        return stage.sneaks[side] or (self.battle.always_strike_first and matters)

    def _concerned(self, stage: RoundPoint, side: int, looks: tuple[Look, Look]) -> Kinds:
        army, firing, standing = self.armies[side], looks[side].firing, looks[side].standing
        early = NONE
        if self._fires_early(side, stage):
            early = _those(army, firing, lambda kind: kind.first_strike)
        match stage.step:
            case RoundStep.ANTI_AIR:
                return _those(army, firing, lambda one: one.gun and one.gun.fires_in(stage.round))
            case RoundStep.BOMBARD if stage.round == 1 and self.battle.shelling:
                return firing
            case RoundStep.SUBMERGE:
                return self._submerging(side, looks)
            case RoundStep.HELPLESS | RoundStep.HELPLESS_AGAIN if side:
                return self._helpless(looks)
            case RoundStep.FIRST_STRIKE:
                return early
            case RoundStep.FIRST_SUICIDES:
                return _those(army, early & standing, lambda kind: kind.suicide)
            case RoundStep.FIRE:
                return frozenset(range(len(army.kinds))) - early
            case RoundStep.CLEAR:
                return _those(army, standing, lambda kind: kind.suicide)
        return NONE

    def _submerging(self, side: int, looks: tuple[Look, Look]) -> Kinds:
        """Evaders leave an enemy that has only aircraft, and no destroyer to find them."""
        enemy, present = self.armies[1 - side], looks[1 - side].firing
        if _those(enemy, present, lambda kind: kind.destroyer or (kind.holds and not kind.air)):
            return NONE
        return _those(self.armies[side], looks[side].standing, lambda kind: kind.submerges)

    def _stand_off(self, looks: tuple[Look, Look]) -> bool:
        """Submarines and aircraft that are left facing each other draw, and nobody leaves."""
        for side, army in enumerate(self.armies):
            leaving, enemies = self._submerging(side, looks), looks[1 - side].standing
            able = _those(army, leaving, lambda kind: kind.targets & enemies)  # noqa: B023
            if leaving and leaving == holding(army, looks[side].standing) and not able:
                return True
        return False

    def _helpless(self, looks: tuple[Look, Look]) -> Kinds:
        """Defenders that cannot fight are lost. Attackers are spared, as they could retreat."""
        attacker, defender = self.armies
        helpless = (
            self.battle.helpless_are_lost
            and _those(attacker, looks[0].standing, lambda kind: kind.armed)
            and not _those(defender, looks[1].firing, lambda one: one.armed and not one.defenceless)
        )
        return holding(defender, looks[1].standing) if helpless else NONE
