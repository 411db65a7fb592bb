"""A whole battle as a Markov chain whose steps are bombardments and duels."""

from collections.abc import Callable
from functools import cache, partial
from itertools import compress, count
from typing import Any, NamedTuple, TypeVar

from balance.combat.outcome import Ending
from balance.engine.budget import Budget
from balance.engine.chain import Branches, absorb
from balance.systems.race import rounds
from balance.systems.race.battle import Duel, RaceBattle, Round, Shellfire
from balance.systems.race.duel import BrokenOff, DuelEnd, Hits, race

GUNS = -1
NOBODY = -1

T = TypeVar("T")


class Survivors(NamedTuple):
    """Each unit's hits, and the attackers that are used up. As a state, the battle is over."""

    attackers: tuple[int, ...]
    defenders: tuple[int, ...]
    spent: tuple[int, ...] = ()

    def ending(self) -> Ending:
        return Ending(self.attackers, self.defenders, self.spent)


class Moment(NamedTuple):
    """A point in the battle. `waiting` lists who has yet to act this turn; the first acts next.

    The attack begins in turn 1. In any turn before it, only the guns fire.
    """

    turn: int
    waiting: tuple[int, ...]
    standing: Survivors
    suppressed: int = NOBODY
    revealed: bool = False


State = Moment | Survivors
# The chance of each way that a bombardment or duel can go, and the state that one leads to.
Action = tuple[dict[Any, Any], Callable[[Any], State]]
RaceSolver = Callable[[Any, Hits, Hits, int | None], dict[Hits, Any]]
# How a live duel ends, from the hits that flak has left.
LiveSolver = Callable[[Duel, Hits], dict[DuelEnd, Any]]


def endings(
    battle: RaceBattle,
    share: Callable[[Round], Any],
    one: Any,
    budget: Budget,
    live: LiveSolver | None = None,
) -> dict[Ending, Any]:
    """`share` gives each round's chance in the same kind of number as `one`."""
    steps = Steps(battle, share, budget, live)
    finals = absorb(steps.start, steps.step, one, budget)
    return {end.ending(): chance for end, chance in finals.items() if isinstance(end, Survivors)}


def _with(hits: tuple[int, ...], index: int, left: int) -> tuple[int, ...]:
    changed = list(hits)
    changed[index] = left
    return tuple(changed)


class Steps:
    """What can happen at each moment, and where it leads."""

    def __init__(
        self,
        battle: RaceBattle,
        share: Callable[[Round], Any],
        budget: Budget,
        live: LiveSolver | None = None,
    ) -> None:
        self.battle, self.share, self.budget, self.live = battle, cache(share), budget, live
        self._tabled = cache(self.fought)
        self.barrage = cache(self._barrage)
        fresh = Survivors(battle.attackers, battle.defenders)
        self.start = self.settle(Moment(1 - battle.bombard, (), fresh))

    def step(self, state: State) -> Branches[State]:
        if not isinstance(state, Moment):
            return []
        chances, after = self.act(state)
        return [(after(event), chance) for event, chance in chances.items()]

    def act(self, moment: Moment) -> Action:
        target = self.target(moment.waiting[0], moment.standing)
        assert target is not None
        if moment.turn < 1:
            return self.shell(moment, self.worth_shelling(moment.standing, target))
        return (self.shell if moment.waiting[0] == GUNS else self.engage)(moment, target)

    def target(self, actor: int, standing: Survivors) -> int | None:
        """The first living defender that the actor can fire on, if it can still act."""
        if actor != GUNS and (not standing.attackers[actor] or actor in standing.spent):
            return None
        able = self.battle.salvos if actor == GUNS else self.battle.duels[actor]
        for index in compress(count(), standing.defenders):
            if able[index]:
                return index
        return None

    def worth_shelling(self, standing: Survivors, first: int) -> int:
        """Until the assault, suppression is no use, so the guns pass over a unit on 1 hit."""
        able = (
            d for d, hits in enumerate(standing.defenders) if hits > 1 and self.battle.salvos[d]
        )
        return next(able, first)

    def settle(self, moment: Moment) -> State:
        """Skip whoever cannot act, start the next turn if need be, or end the battle."""
        standing = moment.standing
        if not any(standing.defenders):
            return standing
        for place, actor in enumerate(moment.waiting):
            if self.target(actor, standing) is not None:
                return moment._replace(waiting=moment.waiting[place:]) if place else moment
        if moment.turn == self.battle.turns:
            return standing
        able = [a for a in range(len(standing.attackers)) if self.target(a, standing) is not None]
        if self.battle.run_order != "given":
            healthiest = self.battle.run_order == "healthiest"
            able.sort(key=standing.attackers.__getitem__, reverse=healthiest)
        guns = [] if self.target(GUNS, standing) is None else [GUNS]
        if guns and moment.turn < 0:
            return Moment(moment.turn + 1, (GUNS,), standing)
        return Moment(max(moment.turn, 0) + 1, (*guns, *able), standing) if able else standing

    def shell(self, moment: Moment, target: int) -> Action:
        standing = moment.standing

        def after(event: tuple[int, bool]) -> State:
            left, hit = event
            shelled = standing._replace(defenders=_with(standing.defenders, target, left))
            suppressed = target if hit else NOBODY
            return self.settle(Moment(moment.turn, moment.waiting[1:], shelled, suppressed))

        return self.barrage(target, standing.defenders[target]), after

    def engage(self, moment: Moment, target: int) -> Action:
        turn, waiting, (attackers, defenders, spent), suppressed, revealed = moment
        actor = waiting[0]
        duel = self.battle.duels[actor][target]
        assert duel
        duel = self.as_met(duel, suppressed == target, revealed)
        if actor in self.battle.expendable:
            spent = tuple(sorted((*spent, actor)))
        rest, last = waiting[1:], turn == self.battle.turns and len(waiting) == 1
        # While the target stands, whoever could act next before this duel still can.
        next_acts = bool(rest) and self.target(rest[0], moment.standing) is not None

        def after(end: DuelEnd) -> State:
            own, other = end[0], end[1]
            left = Survivors(_with(attackers, actor, own), _with(defenders, target, other), spent)
            if other and last:
                return left
            if other:
                following = Moment(turn, rest, left, suppressed)
                return following if next_acts else self.settle(following)
            may_stay = duel.limit is None and not isinstance(end, BrokenOff)
            fights_on = may_stay and self.target(actor, left) is not None
            pinned = NOBODY if suppressed == target else suppressed
            seen = fights_on and self.battle.ambush_once
            return self.settle(Moment(turn, waiting if fights_on else rest, left, pinned, seen))

        return self.duel(duel, (attackers[actor], defenders[target])), after

    @staticmethod
    def as_met(duel: Duel, suppressed: bool, revealed: bool) -> Duel:
        if suppressed and duel.suppressed:
            duel = duel._replace(race=duel.suppressed)
        return duel._replace(ambush=False) if revealed else duel

    def duel(self, duel: Duel, hits: Hits) -> dict[Any, Any]:
        return self._tabled(duel, hits)

    def _pay(self, mass: Any, chances: dict[T, Any]) -> None:
        self.budget.count(len(chances))
        self.budget.surcharge(len(chances), mass, list(chances.values())[len(chances) // 2])

    def _then(self, before: dict[T, Any], follow: Callable[[T], dict[T, Any]]) -> dict[T, Any]:
        after: dict[T, Any] = {}
        for state, mass in before.items():
            chances = follow(state)
            self._pay(mass, chances)
            for end, chance in chances.items():
                after[end] = after[end] + mass * chance if end in after else mass * chance
        return after

    def fought(self, duel: Duel, hits: Hits, race: RaceSolver = race) -> dict[Any, Any]:
        """Flak, then the free round of an ambush, then the race."""
        if duel.race.live:
            assert self.live
            return self.fought_live(duel, hits, self.live, race)
        p, limit = self.share(duel.race), duel.limit
        damage = duel.race.dealt, duel.race.taken
        if not (duel.flak or duel.ambush):
            ends = race(p, hits, damage, limit)
            self._pay(p, ends)
            return ends
        ends = {hits: p**0}
        if duel.flak:
            ends = race(1 - self.share(duel.flak), hits, (0, duel.flak.dealt), 1)
        if duel.ambush:
            ends = self._then(ends, lambda left: race(p, left, (duel.race.dealt, 0), 1))
            limit = limit and limit - 1
        return self._then(ends, lambda left: race(p, left, damage, limit))

    def fought_live(
        self, duel: Duel, hits: Hits, live: LiveSolver, race: RaceSolver = race
    ) -> dict[Any, Any]:
        if not duel.flak:
            return live(duel, hits)
        own, other = hits
        flak = rounds.now(duel.flak, (other,), (own,))
        p = self.share(flak)
        arriving: dict[Any, Any] = race(1 - p, hits, (0, flak.dealt), 1)
        return self._then(arriving, lambda left: live(duel, left) if left[0] else {left: p**0})

    def _barrage(self, target: int, hits: int) -> dict[tuple[int, bool], Any]:
        """The target's hits left, never below 1 (US-610), and whether any shell hit."""
        salvos = self.battle.salvos[target]
        ends = {(hits, False): self.share(salvos[0].shell) ** 0}
        for salvo in salvos:
            for _ in range(salvo.shots):
                ends = self._then(ends, partial(self._one_shell, salvo))
        return ends

    def _one_shell(self, salvo: Shellfire, state: tuple[int, bool]) -> dict[tuple[int, bool], Any]:
        shell = salvo.suppressed if state[1] else salvo.shell
        if shell.live:
            shell = rounds.now(shell, shell.live.meeting.attack.now, (state[0],))
        p, struck = self.share(shell), (max(1, state[0] - shell.dealt), True)
        return {state: p**0} if struck == state else {struck: p, state: 1 - p}
