"""The steps of a round, and whom each concerns. All of it depends only on how the sides look."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum, auto
from itertools import pairwise
from typing import NamedTuple

from balance.systems.stack.battle import Army, Kind, Kinds, StackBattle
from balance.systems.stack.forces import Look

NONE: Kinds = frozenset()
Looks = tuple[Look, Look]


class RoundStep(IntEnum):
    """A round's wreckage is cleared as the next begins. The last two are outside the sequence."""

    CLEAR = auto()
    HELPLESS_AGAIN = auto()
    STALEMATE = auto()
    RETREAT = auto()
    DIVE = auto()
    START = auto()
    ANTI_AIR = auto()
    BOMBARD = auto()
    SUBMERGE = auto()
    HELPLESS = auto()
    SUBMERGE_LATE = auto()
    FIRST_STRIKE = auto()
    FIRST_SUICIDES = auto()
    FIRE = auto()
    CHANGE_FORM = auto()
    RETREATED = auto()


class RoundPoint(NamedTuple):
    """A point in a round. `sneaks` tells whether each side's first strike goes unanswered."""

    round: int
    step: RoundStep
    sneaks: tuple[bool, bool] = (False, False)
    wave: int = 0

    @property
    def time(self) -> tuple[int, int]:
        return self.wave, self.round


@dataclass(frozen=True, eq=False, slots=True)
class PlannedStep:
    """A step that does something, the kinds on each side that it concerns, and what follows.

    A side that it `clears` loses the dead who were yet to fire, or has its damaged units changed.
    """

    step: RoundStep
    kinds: tuple[Kinds, Kinds]
    then: RoundPoint
    clears: tuple[bool, bool] = (False, False)

    def later(self, rounds: int) -> "PlannedStep":
        then = self.then._replace(round=self.then.round + rounds)
        return PlannedStep(self.step, self.kinds, then, self.clears)

    def answered(self, side: int) -> bool:
        """Whether this is a first strike whose victims still fire."""
        return self.step == RoundStep.FIRST_STRIKE and not self.then.sneaks[side]


def _those(army: Army, among: Kinds, test: Callable[[Kind], object]) -> Kinds:
    return frozenset([index for index in among if test(army.kinds[index])])


def holding(army: Army, among: Kinds) -> Kinds:
    return _those(army, among, lambda kind: kind.holds)


_END_CHECKS = frozenset((RoundStep.STALEMATE, RoundStep.START))
_CLEARING = frozenset((RoundStep.FIRST_SUICIDES, RoundStep.CLEAR))


class Planner:
    """Finds the next step that concerns anyone."""

    def __init__(self, battle: StackBattle) -> None:
        self.battle, self.armies = battle, battle.armies
        kinds = [kind for army in self.armies for kind in army.kinds]
        # From this round on all are alike, so an uncapped battle stops counting.
        self.steady_round = 1 + max([1, *(kind.gun.rounds for kind in kinds if kind.gun)])
        self.last_round = 1 + battle.rounds if battle.rounds else self.steady_round
        self._strikers_die = any(k.first_strike and (k.suicide or k.suicide_on_hit) for k in kinds)
        self._changes = any(kind.forms for kind in kinds)
        self._dives = any(kind.dives for kind in kinds)
        self._submerges = any(kind.submerges for kind in kinds)
        possible = {
            RoundStep.HELPLESS_AGAIN: battle.helpless_are_lost,
            RoundStep.RETREAT: battle.retreat_at or battle.prices,
            RoundStep.DIVE: self._dives,
            RoundStep.ANTI_AIR: any(kind.gun for kind in kinds),
            RoundStep.BOMBARD: battle.shelling or self._changes,
            RoundStep.SUBMERGE: self._dives or self._submerges or self._changes,
            RoundStep.HELPLESS: battle.helpless_are_lost,
            RoundStep.SUBMERGE_LATE: self._submerges and battle.quirks,
            RoundStep.FIRST_STRIKE: any(kind.first_strike for kind in kinds),
            RoundStep.FIRST_SUICIDES: any(kind.first_strike for kind in kinds),
        }
        self._next = dict(pairwise(step for step in RoundStep if possible.get(step, True)))

    def plan(self, stage: RoundPoint, looks: Looks) -> PlannedStep | None:
        """None when the battle is over."""
        fighting = all(map(holding, self.armies, (look.firing for look in looks)))
        while stage.step != RoundStep.RETREATED:
            number, step, sneaks, wave = stage
            clears = self._clears(stage)
            if self._changes and any(clears[side] and looks[side].has_changing for side in (0, 1)):
                return PlannedStep(RoundStep.CHANGE_FORM, (NONE, NONE), stage, clears)
            # The engine plays every round out. Otherwise only those that fired are cleared away.
            checked = step in _END_CHECKS if self.battle.quirks else step not in _CLEARING
            if (checked and not fighting) or (
                step == RoundStep.STALEMATE and self._ends(stage, looks)
            ):
                break
            if step == RoundStep.START:
                sneaks = self._sneaks(0, looks), self._sneaks(1, looks)
            if step == RoundStep.FIRE:
                then = RoundPoint(min(number + 1, self.last_round), RoundStep.CLEAR, wave=wave)
            else:
                then = RoundPoint(number, self._next[step], sneaks, wave)
            kinds = self._concerned(stage, 0, looks), self._concerned(stage, 1, looks)
            buries = step in _CLEARING and any(clears[s] and looks[s].has_doomed for s in (0, 1))
            if any(kinds) or buries or step == RoundStep.FIRE:
                return PlannedStep(step, kinds, then, clears)
            stage = then
        return None

    def _clears(self, stage: RoundPoint) -> tuple[bool, bool]:
        """The sides whose casualties are settled at this point."""
        battle = self.battle
        match stage.step:
            case RoundStep.CLEAR | RoundStep.STALEMATE | RoundStep.START | RoundStep.BOMBARD:
                return True, True
            case RoundStep.SUBMERGE:
                return False, not battle.shelled_answer
            case RoundStep.FIRST_SUICIDES if battle.quirks and any(stage.sneaks):
                # So a sneak attack also takes away the victims of a bombardment.
                if battle.always_strike_first:
                    return stage.sneaks[1], stage.sneaks[0]
                return True, True
        return False, False

    def _ends(self, stage: RoundPoint, looks: Looks) -> bool:
        if 0 < self.battle.rounds < stage.round:
            return True
        return not self.battle.quirks and self._stand_off(looks)

    def _sneaks(self, side: int, looks: Looks) -> bool:
        own = _those(self.armies[side], looks[side].firing, lambda kind: kind.first_strike)
        sneaks = self.battle.defender_strikes_first or not side
        return sneaks and bool(own) and not self._faces_destroyer(side, looks)

    def _faces_destroyer(self, side: int, looks: Looks) -> bool:
        return any(self.armies[1 - side].kinds[kind].destroyer for kind in looks[1 - side].firing)

    def _early(self, stage: RoundPoint, side: int, looks: Looks) -> Kinds:
        """The kinds that fire in the first strike."""
        # If every victim answers and no firer is used up, firing early changes nothing.
        matters = any(stage.sneaks) or self._strikers_die
        if stage.sneaks[side] or (self.battle.always_strike_first and matters):
            return _those(self.armies[side], looks[side].firing, lambda kind: kind.first_strike)
        return NONE

    def _concerned(self, stage: RoundPoint, side: int, looks: Looks) -> Kinds:
        battle, army, (standing, firing, *_) = self.battle, self.armies[side], looks[side]
        match stage.step:
            case RoundStep.CLEAR:
                return _those(army, standing, lambda kind: kind.suicide)
            case RoundStep.HELPLESS | RoundStep.HELPLESS_AGAIN if side and battle.helpless_are_lost:
                return holding(army, standing) if self._are_helpless(looks) else NONE
            case RoundStep.STALEMATE if (
                battle.quirks and not side and self._may_stall(stage, looks)
            ):
                return standing
            case RoundStep.RETREAT if battle.retreat_at or battle.prices:
                return standing
            case RoundStep.DIVE if not battle.dive_before_fire:
                return self._diving(side, looks)
            case RoundStep.ANTI_AIR:
                return _those(army, firing, lambda one: one.gun and one.gun.fires_in(stage.round))
            case RoundStep.BOMBARD if stage.time == (0, 1) and battle.shelling:
                return firing
            case RoundStep.SUBMERGE:
                chosen = self._diving(side, looks) if battle.dive_before_fire else NONE
                return chosen if battle.quirks else chosen | self._submerging(side, looks)
            case RoundStep.SUBMERGE_LATE if battle.quirks:
                return self._submerging_in_engine(side, looks)
            case RoundStep.FIRST_STRIKE:
                return self._early(stage, side, looks)
            case RoundStep.FIRST_SUICIDES if self._strikers_die:
                # The engine removes them now even if their strike was put off.
                spent = standing if battle.quirks else standing & self._early(stage, side, looks)
                return _those(army, spent, lambda kind: kind.suicide and kind.first_strike)
            case RoundStep.FIRE:
                return frozenset(range(len(army.kinds))) - self._early(stage, side, looks)
        return NONE

    def _may_stall(self, stage: RoundPoint, looks: Looks) -> bool:
        """False where ordinary fire goes on, or where the battle ends by itself if it does not."""
        sides = [(army.kinds, look.standing) for army, look in zip(self.armies, looks, strict=True)]
        guns = (kinds[index].gun for kinds, standing in sides for index in standing)
        if any(gun and gun.fires_in(stage.round) for gun in guns):
            return True
        return not any(
            kinds[index].strength > 0 and kinds[index].dice and kinds[index].targets & enemies
            for (kinds, standing), (_, enemies) in zip(sides, reversed(sides), strict=True)
            for index in standing
        )

    def _diving(self, side: int, looks: Looks) -> Kinds:
        """Attackers stay if only transports are left to sink."""
        if not self._dives or self._faces_destroyer(side, looks):
            return NONE
        if not side and not _those(self.armies[1], looks[1].standing, lambda k: not k.defenceless):
            return NONE
        return _those(self.armies[side], looks[side].standing, lambda kind: kind.dives)

    def _submerging(self, side: int, looks: Looks) -> Kinds:
        """Evaders leave an enemy that has only aircraft, and no destroyer to find them."""
        enemy, present = self.armies[1 - side], looks[1 - side].firing
        if not self._submerges or _those(
            enemy, present, lambda kind: kind.destroyer or (kind.holds and not kind.air)
        ):
            return NONE
        return _those(self.armies[side], looks[side].standing, lambda kind: kind.submerges)

    def _submerging_in_engine(self, side: int, looks: Looks) -> Kinds:
        """A flying destroyer makes no difference, and only one side leaves, by choice defenders."""
        if not self._submerges or (not side and self._submerging_in_engine(1, looks)):
            return NONE
        enemies = [self.armies[1 - side].kinds[kind] for kind in looks[1 - side].standing]
        if {kind.air for kind in enemies if kind.holds or kind.armed or kind.dice} != {True}:
            return NONE
        return _those(self.armies[side], looks[side].standing, lambda kind: kind.submerges)

    def _stand_off(self, looks: Looks) -> bool:
        """Submarines and aircraft that are left facing each other draw, and nobody leaves."""
        for side, army in enumerate(self.armies):
            leaving, enemies = self._submerging(side, looks), looks[1 - side].standing
            able = any(army.kinds[kind].targets & enemies for kind in leaving)
            if leaving and leaving == holding(army, looks[side].standing) and not able:
                return True
        return False

    def _are_helpless(self, looks: Looks) -> bool:
        """Defenders that cannot fight are lost. Attackers are spared, as they could retreat."""
        attackers = [self.armies[0].kinds[kind] for kind in looks[0].standing]
        present = looks[1].standing if self.battle.quirks else looks[1].firing
        defenders = [self.armies[1].kinds[kind] for kind in present]
        threatened = any(kind.armed for kind in attackers)
        if not self.battle.quirks:
            return threatened and not any(k.armed and not k.defenceless for k in defenders)
        can_sink = any(kind.strength > 0 or kind.gun for kind in attackers)
        if can_sink and all(kind.defenceless for kind in defenders):
            return True
        return threatened and not any(kind.armed for kind in defenders)
