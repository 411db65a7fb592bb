"""When to withdraw for the best mean swing: backward induction over the battle's own chain."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from balance.combat.outcome import RetreatChart
from balance.design.numbers import quick
from balance.systems.stack.endings import lost
from balance.systems.stack.forces import Force
from balance.systems.stack.outcomes import Outcomes
from balance.systems.stack.rounds import Rounds, State

# In floats, a gain this small is rounding, and the attackers fight on as they do in a tie.
TIE = 1e-10


class Swings:
    """The swing of a battle that ends with two forces, in the numbers of `one`."""

    def __init__(self, rounds: Rounds, one: Any) -> None:
        self._battle, self._one = rounds.battle, one
        self._known: dict[Force, Any] = {}

    def price_lost(self, side: int, force: Force) -> Any:
        if force not in self._known:
            army, prices = self._battle.armies[side], self._battle.prices[side]
            total = sum(
                (quick(one) for at, one in enumerate(prices) if lost(army, force, at)), quick(0)
            )
            self._known[force] = float(total) if isinstance(self._one, float) else total
        return self._known[force]

    def of(self, attacker: Force, defender: Force) -> Any:
        return self.price_lost(1, defender) - self.price_lost(0, attacker)


class _Node(NamedTuple):
    """`changes` are the branches in which a force changes. `unchanged` is the one other, if any."""

    changes: list[tuple[State, Any]]
    unchanged: tuple[State, Any] | None
    retreat: State | None


class _Values:
    """Forces never recover, so the only cycle is a round in which nothing happens."""

    def __init__(self, outcomes: Outcomes) -> None:
        self._outcomes, self._rounds, self._one = outcomes, outcomes.rounds, outcomes.luck.one
        self._swings = Swings(self._rounds, self._one)
        self._tie = TIE if isinstance(self._one, float) else 0
        self.values: dict[State, Any] = {}
        self.choices: dict[State, bool] = {}

    def solve(self, start: State) -> None:
        path = [self._open(start)]
        while path:
            _, needed = path[-1]
            if unknown := next((one for one in needed if one not in self.values), None):
                path.append(self._open(unknown))
            else:
                self._close(path.pop()[0])

    def _open(self, state: State) -> tuple[dict[State, _Node], Iterator[State]]:
        """The states that follow while no force changes, and the states that they lead to."""
        run: dict[State, _Node] = {}
        while state not in run and state not in self.values:
            run[state] = node = self._node(state)
            if not node.unchanged:
                break
            state = node.unchanged[0]
        needed = [after for node in run.values() for after, _ in node.changes]
        return run, iter(needed + [node.retreat for node in run.values() if node.retreat])

    def _node(self, state: State) -> _Node:
        _, attacker, defender = state
        move, may_retreat = self._rounds.fighting_on(*state)
        changes, unchanged = [], None
        for left, struck, chance in self._outcomes.of(move, attacker, defender) if move else ():
            after = move.then, left, struck  # type: ignore[union-attr]
            if left is attacker and struck is defender:
                unchanged = after, chance + (unchanged[1] if unchanged else 0)
            else:
                changes.append((after, chance))
        self._rounds.charge(5 + len(changes))
        retreat = (self._rounds.retreat(*state).then, attacker, defender) if may_retreat else None
        return _Node(changes, unchanged, retreat)

    def _close(self, run: dict[State, _Node]) -> None:
        gains = {
            state: sum(chance * self.values[after] for after, chance in node.changes)
            for state, node in run.items()
        }
        last = run[next(reversed(run))].unchanged
        later = self._looped(run, gains, last[0]) if last and last[0] in run else None
        if last and later is None:
            later = self.values[last[0]]
        for state, node in reversed(run.items()):
            if node.unchanged:
                value = gains[state] + node.unchanged[1] * later
            else:
                value = gains[state] if node.changes else self._swings.of(*state[1:])
            if node.retreat:
                self.choices[state] = self.values[node.retreat] > value + self._tie
                value = max(value, self.values[node.retreat])
            self.values[state] = later = value

    def _looped(self, run: Mapping[State, _Node], gains: Mapping[State, Any], head: State) -> Any:
        """The value at the head of a cycle: of going round to the end, or of leaving at once."""
        states = list(run)
        gained, staying, options = 0, self._one, []
        for state in states[states.index(head) :]:
            node = run[state]
            assert node.unchanged
            if node.retreat:
                options.append(gained + staying * self.values[node.retreat])
            gained += staying * gains[state]
            staying *= node.unchanged[1]
        endless = staying >= 1
        return max([self._swings.of(*head[1:]) if endless else gained / (1 - staying), *options])


def best_choices(outcomes: Outcomes) -> dict[State, bool]:
    """Whether to withdraw, in each state where the attackers may."""
    values = _Values(outcomes)
    values.solve(outcomes.start)
    return values.choices


def chart(rounds: Rounds, choices: Iterable[tuple[State, bool]]) -> RetreatChart:
    """The choices of the first wave, by the hits that each side has left in the fight."""
    left: dict[Force, int] = {}

    def hits(side: int, force: Force) -> int:
        if force not in left:
            kinds = rounds.armies[side].kinds
            present = (at for at in range(len(force.hits)) if at not in force.gone)
            left[force] = sum(force.hits[at] for at in present if kinds[force.order[at]].holds)
        return left[force]

    seen: dict[tuple[int, int], set[bool]] = defaultdict(set)
    for (stage, attacker, defender), withdraws in choices:
        if not stage.wave:
            seen[hits(0, attacker), hits(1, defender)].add(withdraws)
    return {
        cell: "depends" if len(its) > 1 else "withdraw" if True in its else "fight"
        for cell, its in sorted(seen.items())
    }
