"""Which methods a battle is small enough for, and what each may spend."""

from collections import Counter
from functools import lru_cache, partial
from typing import Any

from balance.combat.outcome import Ending, Outcome
from balance.design.numbers import quick
from balance.engine.budget import Budget, exact_price
from balance.engine.chain import absorb
from balance.engine.luck import EveryWay
from balance.engine.policy import Solution, best_method
from balance.systems.stack.battle import Army, StackBattle
from balance.systems.stack.dice import Die
from balance.systems.stack.outcomes import Endings, Outcomes
from balance.systems.stack.rounds import Rounds

# Each size is the attackers' hits times the defenders'. One round keeps fractions short.
EXACT_SIZE, EXACT_SIZE_OF_ONE_ROUND, FLOAT_SIZE = 200, 2_500, 250_000
EXACT_DICE, FLOAT_DICE = 200, 20_000
# Work is counted, not timed, in units of about a microsecond.
EXACT_WORK, FLOAT_WORK = 150_000, 5_000_000
_CACHED_UNITS = 60


def solve(battle: StackBattle) -> Outcome:
    small = battle.attacker.size + battle.defender.size <= _CACHED_UNITS
    return _remembered(battle) if small else _solve(battle)


def _solve(battle: StackBattle) -> Outcome:
    size = sum(battle.attacker.hits) * sum(battle.defender.hits)
    dice = max(map(_dice, (battle.attacker, battle.defender)))
    dice += sum(one.ships * one.dice for one in battle.shelling)
    exact_size = EXACT_SIZE_OF_ONE_ROUND if battle.rounds == 1 else EXACT_SIZE
    solved = best_method(
        exact=partial(exactly, battle) if size <= exact_size and dice <= EXACT_DICE else None,
        floats=partial(in_floats, battle) if size <= FLOAT_SIZE and dice <= FLOAT_DICE else None,
        sampled=partial(_sampled, battle),
    )
    return Outcome.of(Endings(battle).start, solved)


_remembered = lru_cache(maxsize=4096)(_solve)


def _dice(army: Army) -> int:
    """At least as many dice as the army can roll at once."""
    extra = sum(abs(rule.bonus) for rule in army.helps if rule.effects & {"roll", "aaRoll"})
    kinds = (army.kinds[kind] for kind in army.order)
    return sum(max(kind.dice, kind.gun.shots if kind.gun else 0) + extra for kind in kinds)


def exact_chance(die: Die) -> Any:
    return die.chance(quick(die.strength) / die.sides)


def weighed(battle: StackBattle, luck: EveryWay, budget: Budget) -> dict[Ending, Any]:
    """The weight of each ending, in whatever numbers `luck` has."""
    outcomes = Outcomes(Rounds(battle, budget.charge), luck)
    return Endings(battle).gathered(absorb(outcomes.start, outcomes.step, luck.one, budget))


def exactly(battle: StackBattle, work: float = EXACT_WORK) -> dict[Ending, Any]:
    return weighed(battle, EveryWay(quick(1), exact_chance), Budget(work, exact_price))


def in_floats(battle: StackBattle, work: float = FLOAT_WORK) -> Solution[Ending]:
    from balance.systems.stack.matrix import Flow  # Small battles do without numpy.

    flow = Flow(Rounds(battle, Budget(work).charge))
    return Solution(Endings(battle).gathered(flow.run()), "float", trimmed=flow.trimmed)


def _sampled(battle: StackBattle) -> Counter[Ending]:
    from balance.systems.stack.sampling import sampled

    return sampled(battle)
