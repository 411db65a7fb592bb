"""A whole fight under a written rule: the opening, then rounds until it is judged over."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from math import inf
from random import Random
from typing import Any, Protocol

from balance.combat.casualties import shares_lost
from balance.combat.fight import Fight, starting_hits
from balance.combat.outcome import SIDES, Ending, Method, Outcome
from balance.combat.scripted.arena import (
    OPENING,
    ROUND,
    ROUNDS,
    Arena,
    Names,
    read_script,
    stat_names,
)
from balance.combat.scripted.counters import has_counter
from balance.combat.scripted.players import Player, player
from balance.combat.system import Estimate
from balance.design.design import Design
from balance.design.errors import Faults, TooLarge, at, bad_input
from balance.design.numbers import Chance, public, total
from balance.design.script import FIGHT_NAMES, check
from balance.design.script.source import line_fault
from balance.design.script.values import Read, State
from balance.engine import policy
from balance.engine.budget import NANOSECONDS, Budget
from balance.engine.chain import Transition, absorb
from balance.engine.luck import Luck, in_floats
from balance.engine.policy import Allowance, Solution
from balance.engine.sampling import SEED, sample

# The round to be played, and the state. Without a cap every round is round 1.
Position = tuple[int, State]
AT_OPENING, OVER = 0, -1

WORK = Allowance(exact=700_000, floats=2_500_000, sampled=4_000_000)
_EXACT_RESULTS = 80_000
# Up to this much work, arrays are not worth setting up. With many units their rows are too long.
_SMALL, _MOST_UNITS_IN_ARRAYS = 30_000, 8
# A round with this many exits is wide, and this many such rounds tell what one costs.
_WIDE, _LEAST_PLAYED = 50, 4
# The work of starting a fight.
_SETTING_UP = 100
TOO_LONG = (
    "This fight is too large or too long to solve, even by sampling. If a state variable grows for"
    " ever, hold it down with min. Otherwise try fewer units or hits, or a cap on the rounds."
)


def vet(design: Design, names: Sequence[str] = FIGHT_NAMES) -> None:
    """Raise BadInput for all that the scripts name and the game lacks."""
    faults, stats = Faults(), stat_names(tuple(design.schema.fields), design.system.hits_stat)
    for path in (OPENING, ROUND):
        with faults.at():
            if script := read_script(design, path):
                with at(path):
                    check(script, design.rule_paths, stats, names)
    faults.raise_any()


class _Forecast:
    """Gives up on a wide fight as soon as the states in sight would use up the budget."""

    def __init__(self, budget: Budget) -> None:
        self._budget, self._least_work = budget, inf
        self._played: set[Position] = set()
        self._in_sight: set[Position] = set()

    def note(self, position: Position, following: Iterable[Position], work: float) -> None:
        self._played.add(position)
        self._in_sight.update(after for after in following if after[0] != OVER)
        self._least_work = min(self._least_work, work)
        waiting = len(self._in_sight) - len(self._played)
        if len(self._played) >= _LEAST_PLAYED and waiting * self._least_work > self._budget.left:
            self._budget.refuse()


class Played(Protocol):
    """A fight as the working follows it: a written game's, or one duel of a hit race."""

    arena: Arena
    start: Position

    def names(self, turn: int, state: State) -> Names:
        """What a script is given as it starts."""

    def steps(
        self, player_of: Callable[[str], Player | None], budget: Budget
    ) -> Transition[Position]: ...

    def ending(self, position: Position) -> Ending: ...


class ScriptedFight:
    """`rule` is the fight as the engine takes it, from `start`. `cap` is 0 if there is none."""

    def __init__(self, design: Design, fight: Fight, read: Read | None = None) -> None:
        sides = ([one.unit for one in side] for side in (fight.attackers, fight.defenders))
        attackers, defenders = sides
        self.arena = Arena(design, attackers, defenders, fight.when, read=read)
        self.cap: int = fight.turns or design.get(ROUNDS) or 0
        scripts = {path: read_script(design, path) for path in (OPENING, ROUND)}
        for path, script in scripts.items():
            if script and "turn" in script.names and not self.cap:
                advice = f"Set {ROUNDS}, or put what happens only once in {OPENING}."
                with at(path):
                    raise line_fault(script.names["turn"], "turn needs a cap on the rounds", advice)
        if not (rounds := scripts[ROUND]):
            raise bad_input(ROUND, "the rule is blank", "Write what happens in one round.")
        self.work = 0.0
        self.reads_turn = "turn" in rounds.names
        hits = [starting_hits(design, one) for one in (*fight.attackers, *fight.defenders)]
        self.start: Position = AT_OPENING if scripts[OPENING] else 1, self.arena.start(hits)

    def rule(self, luck: Luck, budget: Budget) -> Transition[Position]:
        # With real dice the weight is a plain 1, and no round may be remembered.
        remembers = type(luck.one) is not int
        return self.steps(lambda path: player(self.arena, path, luck, budget), budget, remembers)

    def steps(
        self, player_of: Callable[[str], Player | None], budget: Budget, remembers: bool = False
    ) -> Transition[Position]:
        opening, each_round, arena = player_of(OPENING), player_of(ROUND), self.arena
        remembers = remembers and self.cap > 1 and not self.reads_turn
        known: dict[State, list[tuple[bool, State, Any]]] = {}

        forecast = _Forecast(budget)

        def judged(turn: int, state: State) -> list[tuple[bool, State, Any]]:
            script = opening if turn == AT_OPENING else each_round
            assert script
            return [
                (True, after, weight)
                if stopped or arena.is_decided(after)
                else (False, arena.without_the_dead(after), weight)
                for (after, stopped), weight in script(state, {"turn": turn})
            ]

        def step(position: Position) -> list[tuple[Position, Any]]:
            turn, state = position
            if turn == OVER:
                return []
            before = budget.left
            if not remembers or turn == AT_OPENING:
                exits = judged(turn, state)
            else:
                exits = known.get(state) or known.setdefault(state, judged(turn, state))
            budget.charge(8 + len(exits) * (1 + len(state) / 20))
            onward = self.following(turn)
            moves = [((OVER if over else onward, after), weight) for over, after, weight in exits]
            if len(moves) >= _WIDE:
                forecast.note(position, (after for after, _ in moves), before - budget.left)
            return moves

        return step

    def names(self, turn: int, state: State) -> Names:
        return {"turn": turn}

    def following(self, turn: int) -> int:
        if not self.cap:
            return 1
        return OVER if turn == self.cap else turn + 1

    def ending(self, position: Position) -> Ending:
        return Ending(*self.arena.hits(position[1]))

    def outcome(self, solution: Solution[Position]) -> Outcome:
        outcome = Outcome.of(self.ending(self.start), _merged(solution, self.ending))
        return replace(outcome, work=(self.work + _SETTING_UP) * NANOSECONDS)

    def solved(self, exact_work: float) -> Solution[Position]:
        def exact() -> Solution[Position]:
            return policy.solve(self.start, self.rule, Allowance(exact_work, 0, 0))

        try:
            return policy.best_method(
                exact=exact if exact_work else None,
                floats=lambda: self.in_floats(WORK.floats, may_be_small=not exact_work),
                sampled=self._sampled,
            )
        except TooLarge:
            raise TooLarge(TOO_LONG) from None

    @contextmanager
    def _spending(self, work: float) -> Iterator[Budget]:
        budget = Budget(work)
        try:
            yield budget
        finally:
            self.work += work - max(0, budget.left)

    def in_floats(self, most: float, *, may_be_small: bool = True) -> Solution[Position]:
        def state_by_state(work: float) -> Solution[Position]:
            with self._spending(work) as budget:
                step = self.rule(in_floats(budget), budget)
                return Solution(absorb(self.start, step, 1.0, budget), "float")

        if len(self.arena.units) > _MOST_UNITS_IN_ARRAYS:
            return state_by_state(most)
        if may_be_small:
            with suppress(TooLarge):
                return state_by_state(min(most, _SMALL))
        from balance.combat.scripted.arrays.rows import Unsuited

        if not self.cap and has_counter(self.arena.design):
            with suppress(TooLarge, Unsuited):
                return self.in_arrays(most, runs_out=True)
        try:
            return self.in_arrays(most)
        except Unsuited:
            return state_by_state(most)

    def in_arrays(self, most: float, *, runs_out: bool = False) -> Solution[Position]:
        from balance.combat.scripted.arrays.fights import ArrayFights

        sides = self.arena.attackers, self.arena.defenders
        with self._spending(most) as budget:
            fights = ArrayFights(self.arena, [sides], budget)
            if runs_out:
                (cells, weights), going_on = fights.run_out([self.start[1]])
                if going_on:
                    budget.refuse()
            else:
                cells, weights = fights.endings([self.start[1]], self.cap)
        ends: dict[Position, float] = defaultdict(float)
        for (_, *state), weight in zip(cells.tolist(), weights.tolist(), strict=True):
            ends[OVER, tuple(state)] += weight
        return Solution(dict(ends), "float", trimmed=bool(fights.trimmed[0]))

    def _sampled(self) -> Counter[Position]:
        with self._spending(WORK.sampled) as budget:
            walker = policy.walker(self.rule, Random(SEED), budget)
            return sample(lambda: walker.play(self.start), budget)


def _merged(solution: Solution[Position], key: Callable[[Position], Any]) -> Solution[Any]:
    groups = defaultdict(list)
    for position, weight in solution.weights.items():
        groups[key(position)].append(weight)
    weights = {end: group[0] if len(group) == 1 else total(group) for end, group in groups.items()}
    return replace(solution, weights=weights)


def solve(design: Design, fight: Fight, *, quick: bool = False) -> Outcome:
    """Exact, else in floats, else sampled. `quick` is for searches, and leaves out exact."""
    played = ScriptedFight(design, fight)
    return played.outcome(played.solved(0 if quick else WORK.exact))


def estimate(design: Design, fight: Fight, allowance: float, *, losses: bool) -> Estimate | None:
    """For searches: in floats, or None if it would have to be sampled."""
    played = ScriptedFight(design, fight)
    try:
        outcome = played.outcome(played.in_floats(min(WORK.floats, allowance / NANOSECONDS)))
    except TooLarge:
        return None
    lost = {side: shares_lost(design, fight, outcome, side) for side in SIDES if losses}
    win, loss = (float(outcome.results[result]) for result in ("win", "loss"))
    return Estimate(win, loss, outcome.work, lost)


def results(
    design: Design, fight: Fight, *, quick: bool = False
) -> tuple[Mapping[str, Chance], Method]:
    """Tables and claims ask many of these, so it gives up on exact fractions sooner."""
    played = ScriptedFight(design, fight)
    outcome = played.outcome(played.solved(0 if quick else _EXACT_RESULTS))
    return outcome.results, outcome.method


def final_states(design: Design, fight: Fight) -> list[tuple[list[dict[str, Any]], Chance]]:
    """Each way that the fight ends: every unit's hp and state variables, attackers first."""
    played = ScriptedFight(design, fight)
    arena, states = played.arena, _merged(played.solved(WORK.exact), lambda position: position[1])

    def fields(state: State) -> list[dict[str, Any]]:
        return [
            {name: state[unit.place + offset] for name, offset in arena.offsets.items()}
            for unit in arena.units
        ]

    return [(fields(state), public(weight)) for state, weight in states.weights.items()]


def play(design: Design, fight: Fight, random: Random) -> Ending:
    """One fight, with the generator given."""
    played = ScriptedFight(design, fight)
    walker = policy.walker(played.rule, random, Budget(WORK.sampled, refusal=TOO_LONG))
    return played.ending(walker.play(played.start))
