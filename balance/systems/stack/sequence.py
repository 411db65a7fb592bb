"""A battle as a Markov chain, for exact numbers and for symbols."""

from typing import Any

from balance.core.chain import Branches, Chain
from balance.systems.stack.forces import Force
from balance.systems.stack.outcomes import Outcomes
from balance.systems.stack.rounds import OPENING, Stage

# The stage is None once the battle is over.
State = tuple[Stage | None, Force, Force]


def sequence(outcomes: Outcomes) -> Chain[State]:
    """Each move costs somebody a hit or starts a new round. Steps that all miss are summed out."""
    rounds = outcomes.rounds

    def step(state: State) -> Branches[State]:
        stage, attacker, defender = state
        assert stage is not None
        branches: list[tuple[State, Any]] = []
        passed: dict[Stage, tuple[int, Any]] = {}
        unhurt = outcomes.luck.one
        while unhurt and stage not in passed:
            passed[stage] = len(branches), unhurt
            if (move := rounds.move(stage, attacker, defender)) is None:
                return [*branches, ((None, attacker, defender), unhurt)]
            arriving, unhurt = unhurt, 0
            for left, struck, chance in outcomes.of(move, attacker, defender):
                rounds.charge(1)
                if (left, struck, move.then.round) == (attacker, defender, stage.round):
                    unhurt += arriving * chance
                else:
                    branches.append(((move.then, left, struck), arriving * chance))
            stage = move.then
        if not unhurt:
            return branches
        first, entering = passed[stage]
        laps = entering / (entering - unhurt)
        return [*branches[:first], *((after, laps * chance) for after, chance in branches[first:])]

    def progress(state: State) -> Any:
        stage, attacker, defender = state
        return stage and (stage.round, attacker.progress, defender.progress)

    attacker, defender = (side.start for side in rounds.sides)
    return Chain((OPENING, attacker, defender), step, progress)
