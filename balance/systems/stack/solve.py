"""Which methods a battle is small enough for, and what each may spend."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

from balance.combat.outcome import Ending, Outcome, RetreatChart
from balance.design.errors import TooLarge
from balance.design.numbers import public, quick, total
from balance.engine.budget import NANOSECONDS, Budget, exact_price
from balance.engine.chain import absorb
from balance.engine.luck import EveryWay
from balance.engine.policy import Solution, best_method
from balance.systems.stack.battle import Army, StackBattle
from balance.systems.stack.dice import Die
from balance.systems.stack.endings import Endings, Finish, opening
from balance.systems.stack.outcomes import Outcomes
from balance.systems.stack.retreat import best_choices, chart
from balance.systems.stack.rounds import Rounds

# Each size is the attackers' hits times the defenders'. One round keeps fractions short.
EXACT_SIZE, EXACT_SIZE_OF_ONE_ROUND, FLOAT_SIZE = 200, 2_500, 250_000
EXACT_DICE, FLOAT_DICE = 200, 20_000
# Work is counted, not timed, in units of about a microsecond.
EXACT_WORK, FLOAT_WORK, SAMPLING_WORK = 150_000, 5_000_000, 4_000_000
_CACHED_UNITS = 60
_NO_BEST_RETREAT = (
    "This battle is too large to find the best retreat. Try fewer units, or retreat at a number."
)


class Solved(NamedTuple):
    """`dropped` is all the mass that was left out as negligible, and `work` what it took."""

    weights: dict[Finish, Any]
    policy: RetreatChart | None = None
    dropped: float = 0.0
    work: float = 0.0


def solve(battle: StackBattle) -> Outcome:
    small = battle.attacker.size + battle.defender.size <= _CACHED_UNITS
    return _remembered(battle) if small else _solve(battle)


def _solve(battle: StackBattle) -> Outcome:
    size = sum(battle.attacker.hits) * sum(battle.defender.hits)
    dice = max(map(_dice, (battle.attacker, battle.defender)))
    dice += sum(one.ships * one.dice for one in battle.shelling)
    exact_size = EXACT_SIZE_OF_ONE_ROUND if battle.rounds == 1 else EXACT_SIZE
    is_short = size <= exact_size and dice <= EXACT_DICE
    fits = size <= FLOAT_SIZE and dice <= FLOAT_DICE
    found: list[Solved] = []

    def by(method: Callable[[StackBattle], Solved]) -> dict[Finish, Any]:
        found.append(method(battle))
        return found[-1].weights

    solved = best_method(
        exact=partial(by, exactly) if is_short else None,
        floats=partial(by, in_floats) if fits else None,
        sampled=partial(_sampled, battle),
    )
    sample = Solved({}, work=SAMPLING_WORK + (FLOAT_WORK if fits else 0))
    _, policy, dropped, work = found[-1] if found else sample
    outcome = replace(outcome_of(battle, solved), policy=policy, work=work * NANOSECONDS)
    return replace(outcome, dropped=dropped, trimmed=dropped > 0)


def outcome_of(battle: StackBattle, solved: Solution[Finish]) -> Outcome:
    finishes, weights = solved.weights, defaultdict[Ending, Any](int)
    for finish, weight in finishes.items():
        weights[finish.ending] += weight
    nothing = 0 * next(iter(finishes.values()))
    retreats = total([nothing, *(w for one, w in finishes.items() if one.retreated)])
    takes = total([nothing, *(w for one, w in finishes.items() if one.taken)])
    return Outcome(
        opening(battle),
        dict(weights),
        solved.method,
        solved.trials,
        solved.seed,
        retreats=public(retreats),
        takes=public(takes),
    )


_remembered = lru_cache(maxsize=4096)(_solve)


def _dice(army: Army) -> int:
    """At least as many dice as the army can roll at once."""
    extra = sum(abs(rule.bonus) for rule in army.helps if rule.effects & {"roll", "aaRoll"})
    kinds = (army.kinds[kind] for kind in army.order)
    return sum(max(kind.dice, kind.gun.shots if kind.gun else 0) + extra for kind in kinds)


def exact_chance(die: Die) -> Any:
    return die.chance(quick(die.strength) / die.sides)


def weighed(battle: StackBattle, luck: EveryWay, budget: Budget) -> Solved:
    """The weight of each ending, in whatever numbers `luck` has."""
    rounds, policy = Rounds(battle, budget.charge), None
    outcomes = Outcomes(rounds, luck)
    if battle.prices:
        choices = best_choices(outcomes)
        rounds.withdrawals = {state for state, withdraws in choices.items() if withdraws}
        policy = chart(rounds, choices.items())
    finals = absorb(outcomes.start, outcomes.step, luck.one, budget)
    return Solved(Endings(battle).gathered(finals), policy)


def exactly(battle: StackBattle, work: float = EXACT_WORK) -> Solved:
    # The best retreat goes over the chain twice.
    budget = Budget(2 * work if battle.prices else work, exact_price)
    return weighed(battle, EveryWay(quick(1), exact_chance), budget)


def in_floats(battle: StackBattle, work: float = FLOAT_WORK) -> Solved:
    from balance.systems.stack.matrix import Flow  # Small battles do without numpy.
    from balance.systems.stack.strikes import InArrays

    budget = Budget(work)
    rounds, policy = Rounds(battle, budget.charge), None
    if battle.prices:
        choices = best_choices(Outcomes(rounds, InArrays(1.0, float)))
        rounds.withdrawals = {state for state, withdraws in choices.items() if withdraws}
        policy = chart(rounds, choices.items())
    flow = Flow(rounds)
    weights = Endings(battle).gathered(flow.run())
    return Solved(weights, policy, flow.dropped, work - budget.left)


def _sampled(battle: StackBattle) -> Counter[Finish]:
    if battle.prices:
        raise TooLarge(_NO_BEST_RETREAT)
    from balance.systems.stack.sampling import sampled

    return sampled(battle, SAMPLING_WORK)
