"""Solves a battle exactly if the budget allows, else in floats, else by sampling."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

from balance.combat.outcome import Ending, Method, Outcome
from balance.design.errors import TooLarge
from balance.design.numbers import quick
from balance.engine.ordered import Budget, absorb, exact_price
from balance.systems.race.battle import Battle, Round
from balance.systems.race.duel import race
from balance.systems.race.sequence import sequence

# Work is counted in transitions of the chain; a long Fraction or a long side costs more.
WORK = 400_000
SAMPLING_ALLOWANCE = 1
TRIALS = 10_000
SEED = 1
MAX_EXACT_BITS = 100_000
_CACHED_HITS = 250


def solve(battle: Battle) -> Outcome:
    small = sum(battle.attackers) + sum(battle.defenders) <= _CACHED_HITS
    return _remembered(battle) if small else _solve(battle)


def _solve(battle: Battle) -> Outcome:
    work = WORK / (1 + (len(battle.attackers) + len(battle.defenders)) / 100)
    exact = Budget(work, _price)
    if _fits_fractions(battle, battle.rounds()):
        with suppress(TooLarge):
            endings = absorb(sequence(battle, lambda one: quick(one.share), exact), quick(1), exact)
            return _outcome(battle, endings, "exact")
    # Floats help only if it was the length of the numbers that used up the budget.
    if exact.transitions < work / 2:
        with suppress(TooLarge):
            budget = Budget(work)
            return _outcome(battle, absorb(sequence(battle, _float, budget), 1.0, budget), "float")
    return _sampled(battle, Budget(WORK * SAMPLING_ALLOWANCE))


def _sampled(battle: Battle, budget: Budget) -> Outcome:
    """The largest sample that the budget allows: a wide interval is better than a refusal."""
    from balance.systems.race.sampling import Trials  # numpy is slow to import

    trials, played = Trials(battle, SEED, budget), TRIALS // 50
    # A few trials show whether even the least sample is out of reach, and then this refuses.
    few = played // 20
    trials.play(few)
    Budget(budget.left).charge(trials.acting / few * (played - few))
    each, seen = trials.play(played), trials.seen.copy()
    # Each size is settled first, since stopping when the budget runs out favours short fights.
    with suppress(TooLarge):
        for more in (TRIALS // 20, TRIALS // 10, TRIALS // 4, TRIALS):
            if (more - played) * each <= budget.left:
                each = trials.play(more)
                played, seen = more, trials.seen.copy()
    endings = {ending: times / played for ending, times in seen.items()}
    return replace(_outcome(battle, endings, "sampled"), trials=played, seed=SEED)


@lru_cache(maxsize=4096)
def _remembered(battle: Battle) -> Outcome:
    duel = battle.lone_duel()
    if not duel or not _fits_fractions(battle, [duel.race]):
        return _solve(battle)
    # One race is the chain's only step, so it needs no chain.
    fought, hits = duel.race, (battle.attackers[0], battle.defenders[0])
    ends = race(quick(fought.share), hits, (fought.dealt, fought.taken), duel.limit)
    spent = tuple(battle.expendable)
    endings = {Ending((own,), (other,), spent): chance for (own, other), chance in ends.items()}
    return _outcome(battle, endings, "exact")


def _price(mass: Any, chance: Any) -> float:
    """Reducing the product of two long fractions costs far more than their lengths added."""
    both = mass.denominator.bit_length() * chance.denominator.bit_length()
    return exact_price(mass, chance) + float(both) / 1_000_000


def _float(fought: Round) -> float:
    return float(fought.share)


def _fits_fractions(battle: Battle, fought: list[Round]) -> bool:
    bits = max(one.share.denominator.bit_length() for one in fought)
    longest = max(battle.attackers) + max(battle.defenders)
    return bits * longest <= MAX_EXACT_BITS and not any(one.rounded for one in fought)


def _outcome(battle: Battle, endings: dict[Any, Any], method: Method) -> Outcome:
    return Outcome(Ending(battle.attackers, battle.defenders), endings, method)
