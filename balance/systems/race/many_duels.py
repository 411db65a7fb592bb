"""The win chances of a great many duels at once, in floats, as sums of binomial tails."""

import sys
from typing import Any, NamedTuple

import numpy as np
from scipy.special import betainc, gammaln, xlog1py, xlogy

from balance.engine.budget import Budget

# Counted in terms of a sum; setting one sum up costs as much as many terms.
WORK, _SETTING_UP = 15_000_000, 500
_NEAR = 1e-9
TOO_MANY = "These matchups are too large. Try fewer units or turns."


class Duels(NamedTuple):
    """An array of each figure. The attacker needs `scores` rounds, each won with chance `p`.

    It has `hits`, and loses `taken` in a round or `burst` to flak, which hits with chance `flak`.
    It makes `turns` runs of `limit` rounds, and in an `ambush` the first of each run is free.
    """

    p: Any
    scores: Any
    hits: Any
    taken: Any
    flak: Any
    burst: Any
    limit: Any
    turns: Any
    ambush: Any

    def where(self, chosen: Any) -> "Duels":
        return Duels(*(figure[chosen] for figure in self))


def wins(duels: Duels) -> Any:
    """Each chance to win, which is 0 or 1 only where it truly is."""
    budget = Budget(WORK, refusal=TOO_MANY)
    chances = _summed(duels, budget)
    # Whether the luckiest fight is lost, or the unluckiest won, is free of rounding.
    for edge, ours, theirs, almost in (
        (0, np.ceil, np.floor, sys.float_info.min),
        (1, np.floor, np.ceil, 1 - 2**-53),
    ):
        near = np.flatnonzero(abs(chances - edge) < _NEAR)
        close = duels.where(near)
        extreme = _summed(close._replace(p=ours(close.p), flak=theirs(close.flak)), budget)
        within = (np.minimum if edge else np.maximum)(chances[near], almost)
        chances[near] = np.where(extreme.round() == edge, edge, within)
    return chances


def _summed(duels: Duels, budget: Budget) -> Any:
    """Sum over the turn of the win and the flak hits so far. Damage only grows, so an attacker
    that is alive at its last score was alive all along."""
    chances, places = np.zeros(len(duels.p)), np.arange(len(duels.p))
    turn = 0
    while len(places):
        turn += 1
        living, left = np.arange(len(places)), duels
        for bursts in range(turn + 1):
            if bursts:
                alive = (left.flak > 0) & (left.hits > left.burst)
                living, left = living[alive], left.where(alive)
                left = left._replace(hits=left.hits - left.burst)
            if not len(living):
                break
            weight = _exactly(bursts, turn, left.flak)
            chances[places[living]] += weight * _in_turn(left, turn, budget)
        paid = turn * np.where(duels.ambush, duels.limit - 1, duels.limit)
        going = (duels.turns > turn) & (paid < duels.scores + _replies(duels) - 1)
        places, duels = places[going], duels.where(going)
    return chances


def _replies(duels: Duels) -> Any:
    """The lost rounds that destroy the attacker; more than are played, if they cost nothing."""
    hurt = -(-duels.hits // np.maximum(duels.taken, 1))
    return np.where(duels.taken > 0, hurt, duels.limit * duels.turns + 1)


def _in_turn(duels: Duels, turn: int, budget: Budget) -> Any:
    """The chance that the last score comes in this turn, without flak."""
    chances, replies = np.zeros(len(duels.p)), _replies(duels)
    figures = (duels.p, duels.scores, replies, duels.limit)
    plain = ~duels.ambush
    budget.charge(_SETTING_UP + len(plain))
    p, scores, lives, limit = (figure[plain] for figure in figures)
    chances[plain] = _finishes(p, scores, lives, (turn - 1) * limit, turn * limit)
    if plain.all():
        return chances
    p, scores, lives, limit = (figure[duels.ambush] for figure in figures)
    before, summed = (turn - 1) * (limit - 1), np.zeros(len(p))
    for free in range(min(turn, scores.max()) + 1):
        budget.charge(_SETTING_UP + len(p))
        needed = scores - free
        summed += _exactly(free, turn, p) * _finishes(p, needed, lives, before, before + limit - 1)
        # Or the free round itself is the last score.
        last = p * _exactly(free, turn - 1, p) * _exactly(needed - 1, before, p)
        summed += np.where(before - (needed - 1) < lives, last, 0)
    chances[duels.ambush] = summed
    return chances


def _finishes(p: Any, scores: Any, replies: Any, after: Any, by: Any) -> Any:
    """The chance that the last score beats the last reply, and falls between two rounds."""
    by = np.minimum(by, scores + replies - 1)
    return np.maximum(0, _at_least(scores, by, p) - _at_least(scores, after, p))


def _at_least(scores: Any, rounds: Any, p: Any) -> Any:
    chances, able = np.zeros(len(p)), (scores > 0) & (scores <= rounds)
    chances[able] = betainc(scores[able], (rounds - scores + 1)[able], p[able])
    return chances


def _exactly(scores: Any, rounds: Any, p: Any) -> Any:
    won, lost = np.maximum(scores, 0), np.maximum(rounds - scores, 0)
    ways = gammaln(won + lost + 1) - gammaln(won + 1) - gammaln(lost + 1)
    return np.where(won + lost == rounds, np.exp(ways + xlogy(won, p) + xlog1py(lost, -p)), 0)
