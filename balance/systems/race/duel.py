"""One race between two hit counts: round by round, and in closed form."""

import sys
from math import comb, exp, lgamma, log
from typing import Any, NamedTuple

from gmpy2 import mpq

from balance.design.numbers import ceil_div
from balance.engine.budget import Budget
from balance.engine.chain import Branches, absorb

Hits = tuple[int, int]


class BrokenOff(NamedTuple):
    """The hits left when a script took the attacker out of the turn. It equals no plain pair."""

    own: int
    other: int
    stopped: bool = True


DuelEnd = Hits | BrokenOff

_BY_ROUNDS_WORK = 600_000


def race(p: Any, hits: Hits, damage: Hits, limit: int | None = None) -> dict[Hits, Any]:
    """The chance of each pair of hits left.

    With chance `p` the first side removes `damage[0]`; otherwise the second removes `damage[1]`.
    `p` is an exact number, a float or a polynomial.

    >>> from fractions import Fraction
    >>> race(Fraction(1, 4), hits=(1, 2), damage=(1, 1))
    {(1, 0): Fraction(1, 16), (0, 2): Fraction(3, 4), (0, 1): Fraction(3, 16)}
    """
    if not all(hits) or limit == 0:
        return {hits: p**0}
    if p != 0 and p != 1:
        if all(damage):
            return closed_form(p, hits, damage, limit)
        if limit is not None:
            return _one_sided(p, hits, damage, limit)
    return by_rounds(p, hits, damage, limit)


def by_rounds(p: Any, hits: Hits, damage: Hits, limit: int | None) -> dict[Hits, Any]:
    """The race as a Markov chain, which also copes with a side that can do no damage."""

    def step(state: tuple[int, int, int]) -> Branches[tuple[int, int, int]]:
        first, second, played = state
        if not first or not second or played == limit:
            return []
        if limit is not None:
            played += 1
        return [
            ((first, max(0, second - damage[0]), played), p),
            ((max(0, first - damage[1]), second, played), 1 - p),
        ]

    ends: dict[Hits, Any] = {}
    finals = absorb((*hits, 0), step, p**0, Budget(_BY_ROUNDS_WORK))
    for (first, second, _), chance in finals.items():
        ends[first, second] = ends.get((first, second), 0) + chance
    return ends


def closed_form(p: Any, hits: Hits, damage: Hits, limit: int | None) -> dict[Hits, Any]:
    """A side wins on its last needed score, so its winning endings are negative binomial."""
    (first, second), (dealt, taken), q = hits, damage, 1 - p
    scores, replies = ceil_div(second, dealt), ceil_div(first, taken)
    rounds = scores + replies - 1 if limit is None else limit
    ends: dict[Hits, Any] = {}
    for lost, chance in enumerate(_finishes(p, q, scores, min(replies, rounds - scores + 1))):
        ends[first - lost * taken, 0] = chance
    for won, chance in enumerate(_finishes(q, p, replies, min(scores, rounds - replies + 1))):
        ends[0, second - won * dealt] = chance
    for won in range(max(0, rounds - replies + 1), min(scores, rounds + 1)):
        lost = rounds - won
        ends[first - lost * taken, second - won * dealt] = _term(p, q, won, lost, rounds)
    return ends


def _one_sided(p: Any, hits: Hits, damage: Hits, limit: int) -> dict[Hits, Any]:
    """When at most one side can be hurt, playing out the whole run changes no ending."""
    ends: dict[Hits, Any] = {}
    for won in range(limit + 1):
        lost = limit - won
        left = max(0, hits[0] - lost * damage[1]), max(0, hits[1] - won * damage[0])
        ends[left] = ends.get(left, 0) + _term(p, 1 - p, won, lost, limit)
    return ends


def _finishes(p: Any, q: Any, needed: int, count: int) -> list[Any]:
    """The chance that the `needed`th success follows 0, 1, ... `count` - 1 failures."""
    if not isinstance(p, mpq):
        return [_term(p, q, needed, lost, needed + lost - 1) for lost in range(count)]
    chances, top, bottom = [p**needed] if count > 0 else [], q.numerator, q.denominator
    for failures in range(1, count):
        # Stepping by a small ratio avoids reducing two long numbers against each other.
        chances.append(chances[-1] * mpq(top * (needed + failures - 1), bottom * failures))
    return chances


def _term(p: Any, q: Any, successes: int, failures: int, places: int) -> Any:
    """C(places, failures) p^successes q^failures."""
    if isinstance(p, float) and places >= 200:
        # In floats the coefficient alone would overflow.
        ways = lgamma(places + 1) - lgamma(failures + 1) - lgamma(places - failures + 1)
        term = exp(ways + successes * log(p) + failures * log(q))
    else:
        term = comb(places, failures) * p**successes * q**failures
    # An ending that underflowed to 0 would be dropped, and so reported as impossible.
    return max(term, sys.float_info.min) if isinstance(p, float) else term
