"""Solves a battle exactly if it is small, else in floats, else by sampling."""

from contextlib import suppress
from functools import lru_cache

from balance.combat.outcome import Outcome
from balance.design.errors import TooLarge
from balance.design.numbers import quick
from balance.engine.ordered import Budget, absorb, exact_price
from balance.systems.stack.battle import Army, Battle
from balance.systems.stack.outcomes import Endings, EveryWay, Outcomes
from balance.systems.stack.rounds import Rounds
from balance.systems.stack.sampling import sampled
from balance.systems.stack.sequence import sequence

# Each size is the attackers' hits times the defenders'. One round keeps fractions short.
EXACT_SIZE, EXACT_SIZE_OF_ONE_ROUND, FLOAT_SIZE = 200, 2_500, 250_000
EXACT_DICE, FLOAT_DICE = 200, 20_000
# Work is counted, not timed, in units of about a microsecond.
EXACT_WORK, FLOAT_WORK = 150_000, 5_000_000
_CACHED_UNITS = 60


def solve(battle: Battle) -> Outcome:
    small = battle.attacker.size + battle.defender.size <= _CACHED_UNITS
    return _remembered(battle) if small else _solve(battle)


def _solve(battle: Battle) -> Outcome:
    size = sum(battle.attacker.hits) * sum(battle.defender.hits)
    dice = max(map(_dice, (battle.attacker, battle.defender)))
    dice += sum(one.ships * one.dice for one in battle.shelling)
    if size <= (EXACT_SIZE_OF_ONE_ROUND if battle.rounds == 1 else EXACT_SIZE):
        with suppress(TooLarge):
            if dice <= EXACT_DICE:
                return exactly(battle)
    if size <= FLOAT_SIZE and dice <= FLOAT_DICE:
        with suppress(TooLarge):
            return in_floats(battle)
    return sampled(battle)


_remembered = lru_cache(maxsize=4096)(_solve)


def _dice(army: Army) -> int:
    """At least as many dice as the army can roll at once."""
    extra = sum(abs(rule.bonus) for rule in army.helps if rule.effects & {"roll", "aaRoll"})
    kinds = (army.kinds[kind] for kind in army.order)
    return sum(max(kind.dice, kind.gun.shots if kind.gun else 0) + extra for kind in kinds)


def exactly(battle: Battle, work: float = EXACT_WORK) -> Outcome:
    budget = Budget(work, exact_price)
    rounds = Rounds(battle, budget.charge)
    luck = EveryWay(quick(1), lambda die, side: quick(die.strength) / die.sides)
    finals = absorb(sequence(Outcomes(rounds, luck)), luck.one, budget)
    endings = Endings(rounds)
    weights = endings.gathered(((a, d), weight) for (_, a, d), weight in finals.items())
    return Outcome(endings.start, weights, "exact")


def in_floats(battle: Battle, work: float = FLOAT_WORK) -> Outcome:
    from balance.systems.stack.matrix import Flow  # Small battles do without numpy.

    rounds = Rounds(battle, Budget(work).charge)
    flow, endings = Flow(rounds), Endings(rounds)
    weights = endings.gathered(flow.run().items())
    return Outcome(endings.start, weights, "float", trimmed=flow.trimmed)
