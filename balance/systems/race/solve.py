"""What each method may spend on a battle, and the closed form for a single race."""

from collections import Counter
from functools import lru_cache
from typing import Any

from balance.combat.outcome import Ending, Outcome
from balance.design.numbers import quick
from balance.engine.budget import Budget, long_exact_price
from balance.engine.luck import Luck, in_floats, in_fractions
from balance.engine.policy import Solution, best_method
from balance.systems.race.battle import RaceBattle, Round
from balance.systems.race.duel import race
from balance.systems.race.formulas import has_counter
from balance.systems.race.raid import is_raid, raid_endings
from balance.systems.race.sequence import LiveSolver, Steps, endings

# Work is counted in transitions of the chain; a long Fraction or a long side costs more.
WORK = 400_000
SAMPLING_ALLOWANCE = 1
# A live duel has no closed form, and often more endings, so it gets this many times the work.
_LIVE_ALLOWANCE = 3
MAX_EXACT_BITS = 100_000
_CACHED_HITS = 250


def solve(battle: RaceBattle) -> Outcome:
    small = sum(battle.attackers) + sum(battle.defenders) <= _CACHED_HITS
    return _remembered(battle) if small and not battle.is_live else _solve(battle)


def live_solver(battle: RaceBattle, luck: Luck, budget: Budget) -> LiveSolver | None:
    if not battle.is_live:
        return None
    from balance.systems.race.live_duel import listing  # Most games need no script's solver.

    return listing(luck, budget)


def _may_run_out(battle: RaceBattle) -> bool:
    return any(fought.live and has_counter(fought.live.design) for fought in battle.rounds())


def _solve(battle: RaceBattle) -> Outcome:
    more = _LIVE_ALLOWANCE if battle.is_live else 1
    work = more * WORK / (1 + (len(battle.attackers) + len(battle.defenders)) / 100)
    exact = Budget(work, long_exact_price)

    def exact_share(fought: Round) -> Any:
        return exact.refuse() if fought.rounded else quick(fought.share)

    def exactly() -> dict[Ending, Any]:
        duels = live_solver(battle, in_fractions(exact), exact)
        if is_raid(battle):
            return raid_endings(Steps(battle, exact_share, exact, duels))
        return endings(battle, exact_share, quick(1), exact, duels)

    def nearly() -> Solution[Ending]:
        # Floats are no help if it was the number of transitions that used up the budget.
        if exact.transitions > 0.99 * work:
            exact.refuse()
        budget = Budget(work)
        duels = live_solver(battle, in_floats(budget), budget)
        found = endings(battle, lambda fought: float(fought.share), 1.0, budget, duels)
        return Solution(found, "float", trimmed=_may_run_out(battle))

    def by_sampling() -> Counter[Ending]:
        from balance.systems.race.sampling import sampled  # numpy is slow to import

        return sampled(battle, Budget(WORK * SAMPLING_ALLOWANCE * more))

    fits = _fits_fractions(battle, battle.rounds())
    solved = best_method(exact=exactly if fits else None, floats=nearly, sampled=by_sampling)
    return Outcome.of(Ending(battle.attackers, battle.defenders), solved)


@lru_cache(maxsize=4096)
def _remembered(battle: RaceBattle) -> Outcome:
    duel = battle.lone_duel()
    if not duel or not _fits_fractions(battle, [duel.race]):
        return _solve(battle)
    # One race is the chain's only step, so it needs no chain.
    fought, hits = duel.race, (battle.attackers[0], battle.defenders[0])
    ends = race(quick(fought.share), hits, (fought.dealt, fought.taken), duel.limit)
    spent = tuple(battle.expendable)
    weights = {Ending((own,), (other,), spent): chance for (own, other), chance in ends.items()}
    return Outcome(Ending(battle.attackers, battle.defenders), weights, "exact")


def _fits_fractions(battle: RaceBattle, fought: list[Round]) -> bool:
    bits = max(one.share.denominator.bit_length() for one in fought)
    longest = max(battle.attackers) + max(battle.defenders)
    return bits * longest <= MAX_EXACT_BITS and not any(one.rounded for one in fought)
