"""A battle as a Markov chain, for exact numbers and for symbols."""

from typing import Any

from balance.engine.ordered import Branches, Chain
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
        # For each stage on the way: the chance of reaching it unhurt, and the moves on from it.
        passed: dict[Stage, tuple[Any, list[tuple[State, Any]]]] = {}
        unhurt = outcomes.luck.one
        while unhurt and stage not in passed:
            moves: list[tuple[State, Any]] = []
            passed[stage], missing = (unhurt, moves), 0
            if move := rounds.move(stage, attacker, defender):
                same_round, stage = move.then.round == stage.round, move.then
                for left, struck, chance in outcomes.of(move, attacker, defender):
                    rounds.charge(1)
                    if same_round and left is attacker and struck is defender:
                        missing += chance
                    else:
                        moves.append(((stage, left, struck), chance))
            else:
                moves.append(((None, attacker, defender), outcomes.luck.one))
            unhurt *= missing
        branches, laps = list[tuple[State, Any]](), outcomes.luck.one
        for at, (reaching, moves) in passed.items():
            if unhurt and at == stage:
                laps = reaching / (reaching - unhurt)
            weight = reaching * laps
            branches += [(after, weight * chance) for after, chance in moves]
        return branches

    def progress(state: State) -> Any:
        stage, attacker, defender = state
        return stage and (stage.round, attacker.progress, defender.progress)

    attacker, defender = (side.start for side in rounds.sides)
    return Chain((OPENING, attacker, defender), step, progress)
