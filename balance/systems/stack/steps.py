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


def holding(army: Army, among: Kinds) -> Kinds:
    return frozenset([index for index in among if army.kinds[index].holds])


class _Traits:
    """The kinds of one army that have each trait."""

    def __init__(self, army: Army) -> None:
        def those(test: Callable[[Kind], object]) -> Kinds:
            return frozenset(index for index, kind in enumerate(army.kinds) if test(kind))

        self.everyone = frozenset(range(len(army.kinds)))
        self.holders = those(lambda kind: kind.holds)
        self.aircraft = those(lambda kind: kind.air)
        self.armed = those(lambda kind: kind.armed)
        self.taking_part = those(lambda kind: kind.holds or kind.armed or kind.dice)
        self.guns = those(lambda kind: kind.gun)
        self.sinkers = those(lambda kind: kind.strength > 0 or kind.gun)
        self.strikers = those(lambda kind: kind.first_strike)
        self.destroyers = those(lambda kind: kind.destroyer)
        self.submerging = those(lambda kind: kind.submerges)
        self.divers = those(lambda kind: kind.dives)
        self.transports = those(lambda kind: kind.defenceless)
        self.suicides = those(lambda kind: kind.suicide)


_END_CHECKS = frozenset((RoundStep.STALEMATE, RoundStep.START))
_CLEARING = frozenset((RoundStep.FIRST_SUICIDES, RoundStep.CLEAR))


class Planner:
    """Finds the next step that concerns anyone."""

    def __init__(self, battle: StackBattle) -> None:
        self.battle, self.armies = battle, battle.armies
        self._traits = _Traits(battle.attacker), _Traits(battle.defender)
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
        self._cleared: dict[RoundPoint, tuple[bool, bool]] = {}
        self._next = dict(pairwise(step for step in RoundStep if possible.get(step, True)))

    def plan(self, stage: RoundPoint, looks: Looks) -> PlannedStep | None:
        """None when the battle is over."""
        fighting = all(self._traits[side].holders & looks[side].firing for side in (0, 1))
        while stage.step != RoundStep.RETREATED:
            number, step, sneaks, wave = stage
            if (clears := self._cleared.get(stage)) is None:
                clears = self._cleared[stage] = self._clears(stage)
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
        own = self._traits[side].strikers & looks[side].firing
        sneaks = self.battle.defender_strikes_first or not side
        return sneaks and bool(own) and not self._faces_destroyer(side, looks)

    def _faces_destroyer(self, side: int, looks: Looks) -> bool:
        return bool(self._traits[1 - side].destroyers & looks[1 - side].firing)

    def _early(self, stage: RoundPoint, side: int, looks: Looks) -> Kinds:
        """The kinds that fire in the first strike."""
        # If every victim answers and no firer is used up, firing early changes nothing.
        matters = any(stage.sneaks) or self._strikers_die
        if stage.sneaks[side] or (self.battle.always_strike_first and matters):
            return self._traits[side].strikers & looks[side].firing
        return NONE

    def _concerned(self, stage: RoundPoint, side: int, looks: Looks) -> Kinds:
        battle, traits = self.battle, self._traits[side]
        standing, firing = looks[side].standing, looks[side].firing
        match stage.step:
            case RoundStep.CLEAR:
                return traits.suicides & standing
            case RoundStep.HELPLESS | RoundStep.HELPLESS_AGAIN if side and battle.helpless_are_lost:
                return traits.holders & standing if self._are_helpless(looks) else NONE
            case RoundStep.STALEMATE if (
                battle.quirks and not side and self._may_stall(stage, looks)
            ):
                return standing
            case RoundStep.RETREAT if battle.retreat_at or battle.prices:
                return standing
            case RoundStep.DIVE if not battle.dive_before_fire:
                return self._diving(side, looks)
            case RoundStep.ANTI_AIR:
                return self._guns(side, firing, stage.round)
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
                return spent & traits.suicides & traits.strikers
            case RoundStep.FIRE:
                return traits.everyone - self._early(stage, side, looks)
        return NONE

    def _guns(self, side: int, among: Kinds, number: int) -> Kinds:
        guns = (
            (kind, self.armies[side].kinds[kind].gun) for kind in among & self._traits[side].guns
        )
        return frozenset(kind for kind, gun in guns if gun and gun.fires_in(number))

    def _may_stall(self, stage: RoundPoint, looks: Looks) -> bool:
        """False where ordinary fire goes on, or where the battle ends by itself if it does not."""
        sides = [(army.kinds, look.standing) for army, look in zip(self.armies, looks, strict=True)]
        if any(self._guns(side, looks[side].standing, stage.round) for side in (0, 1)):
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
        if not side and looks[1].standing <= self._traits[1].transports:
            return NONE
        return self._traits[side].divers & looks[side].standing

    def _submerging(self, side: int, looks: Looks) -> Kinds:
        """Evaders leave an enemy that has only aircraft, and no destroyer to find them."""
        enemy, present = self._traits[1 - side], looks[1 - side].firing
        if present & enemy.destroyers or not present & enemy.holders <= enemy.aircraft:
            return NONE
        return self._traits[side].submerging & looks[side].standing

    def _submerging_in_engine(self, side: int, looks: Looks) -> Kinds:
        """A flying destroyer makes no difference. If both sides could leave, the defenders do."""
        enemy = self._traits[1 - side]
        enemies = enemy.taking_part & looks[1 - side].standing
        if (
            not enemies
            or enemies - enemy.aircraft
            or (not side and self._submerging_in_engine(1, looks))
        ):
            return NONE
        return self._traits[side].submerging & looks[side].standing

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
        (ours, theirs), attackers = self._traits, looks[0].standing
        threatened = bool(ours.armed & attackers)
        if not self.battle.quirks:
            return threatened and not (theirs.armed - theirs.transports) & looks[1].firing
        if ours.sinkers & attackers and looks[1].standing <= theirs.transports:
            return True
        return threatened and not theirs.armed & looks[1].standing
