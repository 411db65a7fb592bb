"""Solves a battle exactly if the budget allows, else in floats, else by sampling."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

from balance.core.chain import Budget, absorb, exact_price, sample
from balance.core.errors import TooLarge
from balance.core.numbers import quick
from balance.core.outcome import Ending, Method, Outcome
from balance.systems.race.battle import Battle, Round
from balance.systems.race.sequence import sequence

# Work is counted in transitions of the chain; a long Fraction or a long side costs more.
WORK = 400_000
SAMPLING_ALLOWANCE = 3
TRIALS = 10_000
SEED = 1
MAX_EXACT_BITS = 100_000
_CACHED_HITS = 250


def solve(battle: Battle) -> Outcome:
    small = sum(battle.attackers) + sum(battle.defenders) <= _CACHED_HITS
    return _remembered(battle) if small else _solve(battle)


def _solve(battle: Battle) -> Outcome:
    work = WORK / (1 + (len(battle.attackers) + len(battle.defenders)) / 100)
    exact = Budget(work, exact_price)
    if _fits_fractions(battle):
        with suppress(TooLarge):
            endings = absorb(sequence(battle, lambda one: quick(one.share), exact), quick(1), exact)
            return _outcome(battle, endings, "exact")
    # Floats help only if it was the length of the numbers that used up the budget.
    if exact.transitions < work / 2:
        with suppress(TooLarge):
            budget = Budget(work)
            return _outcome(battle, absorb(sequence(battle, _float, budget), 1.0, budget), "float")
    return _sampled(battle, Budget(work * SAMPLING_ALLOWANCE))


def _sampled(battle: Battle, budget: Budget) -> Outcome:
    """The largest sample that the budget allows: a wide interval is better than a refusal."""
    chain, trials = sequence(battle, _float, budget), TRIALS // 50
    endings = sample(chain, trials, SEED, budget)
    with suppress(TooLarge):
        for more in (TRIALS // 10, TRIALS):
            endings, trials = sample(chain, more, SEED, budget), more
    return replace(_outcome(battle, endings, "sampled"), trials=trials, seed=SEED)


_remembered = lru_cache(maxsize=4096)(_solve)


def _float(fought: Round) -> float:
    return float(fought.share)


def _fits_fractions(battle: Battle) -> bool:
    fought = battle.rounds()
    bits = max(one.share.denominator.bit_length() for one in fought)
    longest = max(battle.attackers) + max(battle.defenders)
    return bits * longest <= MAX_EXACT_BITS and not any(one.rounded for one in fought)


def _outcome(battle: Battle, endings: dict[Any, Any], method: Method) -> Outcome:
    return Outcome(Ending(battle.attackers, battle.defenders), endings, method)
