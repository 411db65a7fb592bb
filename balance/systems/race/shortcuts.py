"""Win and loss without the joint distribution, for two shapes of battle that searches meet."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from balance.combat.outcome import RESULTS
from balance.design.numbers import Chance, ceil_div, public, quick, total
from balance.systems.race.battle import Duel, RaceBattle
from balance.systems.race.duel import closed_form
from balance.systems.race.solve import solve

_MOST_HITS = 2_000


@lru_cache(maxsize=4096)
def shortcut(battle: RaceBattle) -> dict[str, Chance] | None:
    """The exact chance of each result, or None if the battle has neither shape."""
    duels = {duel for row in battle.duels for duel in row}
    small = sum(battle.attackers) + sum(battle.defenders) <= _MOST_HITS
    if not small or any(battle.salvos) or any(one.rounded for one in battle.rounds()):
        return None
    if len(battle.defenders) == 1 < len(battle.attackers) and all(d and d.limit for d in duels):
        return _raid(battle)
    (duel, *others) = duels
    if duel and not others and not battle.expendable:
        return _one_long_race(battle, duel)
    return None


def _results(win: Any, loss: Any) -> dict[str, Chance]:
    chances = (win, loss, quick(0), 1 - win - loss)
    return dict(zip(RESULTS, map(public, chances), strict=True))


def _one_long_race(battle: RaceBattle, duel: Duel) -> dict[str, Chance] | None:
    """When every pairing is the same plain race, only each side's total of rounds matters."""
    fought = duel.race
    plain = not (duel.flak or duel.ambush or duel.limit) and fought.dealt and fought.taken
    if not plain or not 0 < fought.share < 1 or fought.share.denominator > 10**6:
        return None
    replies = sum(ceil_div(hits, fought.taken) for hits in battle.attackers)
    scores = sum(ceil_div(hits, fought.dealt) for hits in battle.defenders)
    ends = closed_form(quick(fought.share), (replies, scores), (1, 1), None)
    win = total(chance for (_, left), chance in ends.items() if not left)
    return _results(win, 1 - win)


def _raid(battle: RaceBattle) -> dict[str, Chance] | None:
    """Runs on one target are independent until it sinks, so their damage simply adds up."""
    (hits,) = battle.defenders
    dealt, all_dead = {0: quick(1)}, {0: quick(1)}
    for index, (own, row) in enumerate(zip(battle.attackers, battle.duels, strict=True)):
        spent = frozenset([0] if index in battle.expendable else [])
        alone = solve(replace(battle, attackers=(own,), duels=(row,), expendable=spent))
        if alone.method != "exact" or hits * len(battle.attackers) > _MOST_HITS:
            return None
        ends = [(hits - e.defenders[0], e.attackers[0], c) for e, c in alone.weights.items()]
        dealt = _added(dealt, [(damage, c) for damage, _, c in ends], hits)
        all_dead = _added(all_dead, [(damage, c) for damage, left, c in ends if not left], hits)
    return _results(1 - total(dealt.values()), total(all_dead.values()))


def _added(so_far: dict[int, Any], more: list[tuple[int, Any]], hits: int) -> dict[int, Any]:
    """The chance of each total of damage that leaves the target afloat."""
    summed: dict[int, Any] = {}
    for before, mass in so_far.items():
        for damage, chance in more:
            if before + damage < hits:
                summed[before + damage] = summed.get(before + damage, 0) + mass * chance
    return summed
