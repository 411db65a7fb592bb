"""Plays a battle out many times, for when its chain has too many states to follow them all."""

from bisect import bisect
from collections import Counter
from contextlib import suppress
from itertools import accumulate
from random import Random
from typing import Any

from numpy.random import default_rng

from balance.combat.outcome import Ending
from balance.design.errors import TooLarge
from balance.design.numbers import ceil_div
from balance.engine.budget import Budget
from balance.engine.luck import in_floats
from balance.engine.sampling import SEED, TRIALS
from balance.systems.race.battle import Duel, RaceBattle
from balance.systems.race.duel import Hits
from balance.systems.race.live_duel import listing, rolling
from balance.systems.race.sequence import Moment, Steps, Survivors

# In transitions of the chain: what each unit adds to an action, and to an ending that is kept.
_ACTING, _KEPT = 1 / 500, 1 / 5
# Past this many hits, rolling a duel is quicker than listing every way that it can end.
_TABLED_HITS = 60


def sampled(battle: RaceBattle, budget: Budget) -> Counter[Ending]:
    """The largest sample that the budget allows: a wide interval is better than a refusal."""
    trials, played = _RolledSteps(battle, budget), TRIALS // 50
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
    return Counter({end.ending(): times for end, times in seen.items()})


class _RolledSteps(Steps):
    """Seeded trials of one battle. `seen` counts their endings.

    `acting` is the part of their work that further trials must repeat.
    """

    def __init__(self, battle: RaceBattle, budget: Budget) -> None:
        # Listing live duels has a budget of its own; when that is spent they are rolled.
        tables, random = Budget(budget.left / 4), Random(SEED)
        live = listing(in_floats(tables), tables)
        super().__init__(battle, lambda fought: float(fought.share), budget, live)
        self.random, self.dice = random.random, default_rng(SEED)
        self._listing, self._rolled = tables, rolling(random, budget)
        units = len(battle.attackers) + len(battle.defenders)
        self._action, self._ending = 1 + units * _ACTING, units * _KEPT
        self.acting = 0.0
        self.seen: Counter[Survivors] = Counter()
        self._tables: dict[int, tuple[list[Any], list[float]]] = {}

    def play(self, trials: int) -> float:
        """Play on until there are this many, and tell the mean work of the new ones."""
        before, new = self.budget.left, trials - self.seen.total()
        for _ in range(new):
            state = self.start
            while isinstance(state, Moment):
                chances, after = self.act(state)
                state = after(self._draw(chances))
                self.acting += self._action
                self.budget.charge(self._action)
            self.budget.charge(0 if state in self.seen else self._ending)
            self.seen[state] += 1
        return (before - self.budget.left) / new

    def duel(self, duel: Duel, hits: Hits) -> dict[Any, float]:
        if duel.race.live:
            if sum(hits) <= _TABLED_HITS and self._listing.left > 0:
                with suppress(TooLarge):
                    return super().duel(duel, hits)
            return self.fought_live(duel, hits, self._rolled, self._roll)
        if sum(hits) <= _TABLED_HITS:
            return super().duel(duel, hits)
        return self.fought(duel, hits, self._roll)

    def _roll(self, p: float, hits: Hits, damage: Hits, limit: int | None) -> dict[Hits, float]:
        """One race, in batches of rounds so short that only a batch's last can end it."""
        (own, other), (dealt, taken) = hits, damage
        if limit is None and all(hits) and not all(damage):
            # With no limit, a side that alone can hurt is sure to win.
            return {(0 if taken and p < 1 else own, 0 if dealt and p > 0 else other): 1.0}
        left = own + other if limit is None else limit
        while own and other and left:
            rounds = min(left, ceil_div(other, dealt or 1), ceil_div(own, taken or 1))
            won = int(self.dice.binomial(rounds, p))
            own, other = max(0, own - (rounds - won) * taken), max(0, other - won * dealt)
            left -= rounds
            self.budget.charge(0.5)
        return {(own, other): 1.0}

    def _draw(self, chances: dict[Any, float]) -> Any:
        if len(chances) == 1:
            return next(iter(chances))
        # `Steps` keeps every longer table alive, so its identity is a safe key.
        if (table := self._tables.get(id(chances))) is None:
            table = self._tables[id(chances)] = list(chances), list(accumulate(chances.values()))
        events, bounds = table
        return events[bisect(bounds, self.random() * bounds[-1], hi=len(events) - 1)]
