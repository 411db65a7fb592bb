"""One duel whose rounds differ: a script plays them, or a formula reads the hits left."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from random import Random
from typing import Any

from gmpy2 import mpq

from balance.combat.scripted.arena import Arena, Names
from balance.combat.scripted.counters import has_counter, run_out
from balance.combat.scripted.every_path import Exit
from balance.combat.scripted.fights import AT_OPENING, OVER, Position
from balance.combat.scripted.players import Player, player
from balance.design.errors import TooLarge
from balance.design.numbers import PER_MILLE
from balance.design.script.values import Read, State, exact
from balance.engine.budget import Budget
from balance.engine.chain import Transition, absorb
from balance.engine.luck import Draw, Luck, RealDice
from balance.engine.policy import walker
from balance.engine.sampling import Walker
from balance.systems.race import rounds
from balance.systems.race.battle import Duel, Round
from balance.systems.race.duel import BrokenOff, DuelEnd, Hits
from balance.systems.race.formulas import OPENING, ROUND, has_script
from balance.systems.race.sequence import LiveSolver

# In place of a round's number, once the script has called stop().
STOPPED = OVER - 1
# The work of playing a round from one state, and of working its formulas out there.
_PLAYING, _FORMULAS = 4, 12
# With more transitions than this, a duel's counter is taken to have no bound.
_UNDER_A_COUNTER = 3_000

# Draws whether the attacker wins a round that has no script.
Scores = Callable[[Round], Draw[bool]]


class LiveDuel:
    """The opening and the rounds, as the engine takes them. Flak comes before, and is not here."""

    def __init__(self, duel: Duel, read: Read | None = None) -> None:
        assert duel.race.live
        self.duel, self.live = duel, duel.race.live
        design, (_, attack, defence) = self.live.design, self.live.meeting
        self.arena = Arena(design, [attack.unit], [defence.unit], self.live.when, read=read)
        self._may_be_endless = not duel.limit and has_counter(design)
        self._first = AT_OPENING if has_script(design, OPENING) else 1

    def starting(self, hits: Hits) -> Position:
        return self._first, self.arena.start(hits)

    def round_at(self, state: State) -> Round:
        divide = self.arena.divide
        return rounds.now(self.duel.race, state[:divide], state[divide:])

    def names(self, turn: int, state: State) -> Names:
        """What a script is given. This also shields the attacker, if the defender may not score."""
        self.arena.shielded = self._is_shielded(turn)
        return _script_names(self.round_at(state)) if self.live.varies else self._steady_names

    @cached_property
    def _steady_names(self) -> Names:
        return _script_names(self.duel.race)

    def _is_shielded(self, turn: int) -> bool:
        return not self.live.answered or (self.duel.ambush and turn <= 1)

    def _following(self, turn: int) -> int:
        if self.duel.limit:
            return OVER if turn == self.duel.limit else turn + 1
        # With no limit, only an ambush makes one round differ from the next.
        return min(turn + 1, 2 if self.duel.ambush else 1)

    def rule(self, luck: Luck, budget: Budget) -> Transition[Position]:
        return self.steps(
            lambda path: player(self.arena, path, luck, budget),
            budget,
            lambda fought: luck.chance(mpq(fought.share)),
            remembers=not isinstance(luck, RealDice),
            is_exact=isinstance(luck.one, mpq),
        )

    def steps(
        self,
        player_of: Callable[[str], Player | None],
        budget: Budget,
        scores: Scores,
        *,
        remembers: bool = True,
        is_exact: bool = False,
    ) -> Transition[Position]:
        opening, each_round, divide = player_of(OPENING), player_of(ROUND), self.arena.divide
        known: dict[tuple[bool, bool, State], Sequence[tuple[Exit, Any]]] = {}

        def exits(turn: int, state: State) -> Sequence[tuple[Exit, Any]]:
            budget.charge(_PLAYING + _FORMULAS if self.live.varies else _PLAYING)
            if is_exact and self.round_at(state).rounded:
                budget.refuse()
            if script := opening if turn == AT_OPENING else each_round:
                return script(state, self.names(turn, state))
            return self._plain_round(turn, state, scores)

        def step(position: Position) -> list[tuple[Position, Any]]:
            turn, state = position
            if turn <= OVER:
                return []
            key = turn == AT_OPENING, self._is_shielded(turn), state
            found = known.get(key) or exits(turn, state)
            if remembers:
                known[key] = found
            onward, branches = self._following(turn), []
            for (after, stopped), weight in found:
                goes_on = onward if after[0] and after[divide] else OVER
                branches.append(((STOPPED if stopped else goes_on, after), weight))
            return branches

        return step

    def _plain_round(self, turn: int, state: State, scores: Scores) -> list[tuple[Exit, Any]]:
        fought, exits = self.round_at(state), []
        taken = 0 if self._is_shielded(turn) else fought.taken
        for scored, weight in scores(fought):
            place, lost = (self.arena.divide, fought.dealt) if scored else (0, taken)
            after = (*state[:place], max(0, state[place] - lost), *state[place + 1 :])
            exits.append(((after, False), weight))
        return exits

    def end(self, position: Position) -> DuelEnd:
        """Breaking off matters only to an attacker that could have gone on to another target."""
        turn, state = position
        own, other = state[0], state[self.arena.divide]
        return BrokenOff(own, other) if turn == STOPPED and own and not other else (own, other)

    def ends(
        self, step: Transition[Position], hits: Hits, one: Any, budget: Budget
    ) -> dict[DuelEnd, Any]:
        ends: dict[DuelEnd, Any] = {}
        for position, weight in self._settled(self.starting(hits), step, one, budget).items():
            end = self.end(position)
            ends[end] = ends[end] + weight if end in ends else weight
        return ends

    def _settled(
        self, start: Position, step: Transition[Position], one: Any, budget: Budget
    ) -> dict[Position, Any]:
        if not self._may_be_endless:
            return absorb(start, step, one, budget)
        try:
            return absorb(start, step, one, Budget(_UNDER_A_COUNTER))
        except TooLarge:
            if not isinstance(one, float):
                raise
            return run_out(start, step, budget)


def _script_names(fought: Round) -> Names:
    return {
        "A": fought.attack,
        "D": fought.defence,
        "share": exact(fought.share * PER_MILLE),
        "deals": fought.dealt,
        "takes": fought.taken,
    }


def listing(luck: Luck, budget: Budget) -> LiveSolver:
    """Lists every way that a live duel can end, and remembers its rounds between calls."""
    return listing_by(lambda played: played.rule(luck, budget), luck.one, budget)


def listing_by(
    rule: Callable[[LiveDuel], Transition[Position]], one: Any, budget: Budget
) -> LiveSolver:
    @cache
    def prepared(duel: Duel) -> tuple[LiveDuel, Transition[Position]]:
        played = LiveDuel(duel)
        return played, rule(played)

    def ends(duel: Duel, hits: Hits) -> dict[DuelEnd, Any]:
        played, step = prepared(duel)
        return played.ends(step, hits, one, budget)

    return ends


def rolling(random: Random, budget: Budget) -> LiveSolver:
    """Plays a live duel once, with real dice."""

    @cache
    def prepared(duel: Duel) -> tuple[LiveDuel, Walker[Position]]:
        played = LiveDuel(duel)
        return played, walker(played.rule, random, budget)

    def ends(duel: Duel, hits: Hits) -> dict[DuelEnd, Any]:
        played, dice = prepared(duel)
        return {played.end(dice.play(played.starting(hits))): 1.0}

    return ends
