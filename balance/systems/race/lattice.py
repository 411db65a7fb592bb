"""A battle of plain races, in floats: one walk over a grid of rounds lost and rounds won.

The share changes only where a new type of unit steps up, so the grid is crossed in blocks.
"""

from collections.abc import Sequence
from functools import cache
from itertools import groupby
from math import lgamma, log
from typing import Any, NamedTuple

import numpy as np

from balance.design.numbers import ceil_div
from balance.systems.race.battle import Round

# A longer block is cut up, to bound the memory that its table takes.
_LONGEST = 1_000


class Ranks(NamedTuple):
    """One side: each unit's hits, and the hits that a lost round costs it."""

    hits: tuple[int, ...]
    damage: tuple[int, ...]

    @property
    def rounds(self) -> list[int]:
        return list(map(ceil_div, self.hits, self.damage))

    def hits_lost(self, ends: Any, wiped_out: float) -> list[float]:
        """Each unit's mean, from the chance that the side wins after losing so many rounds."""
        rounds = self.rounds
        reached = wiped_out + ends.sum() - ends.cumsum()
        removed, last = np.repeat(self.damage, rounds), np.cumsum(rounds) - 1
        removed[last] -= np.multiply(rounds, self.damage) - self.hits
        lost: list[float] = np.add.reduceat(reached * removed, last + 1 - rounds).tolist()
        return lost


def walk(
    shares: Sequence[tuple[float, ...]], lost: list[int], won: list[int], head_start: Any
) -> tuple[Any, Any]:
    """The chance to win by rounds lost, and the chance to lose by rounds won.

    `shares[a][d]` is for one pair of units, who last `lost[a]` and `won[d]` rounds.
    `head_start` is the chance of starting with 0, 1, ... rounds won already.
    """
    rows, columns = _runs(shares, lost), _runs(list(zip(*shares, strict=True)), won)
    if len(rows) == len(columns) == len(head_start) == 1:
        p, (_, m), (_, n) = shares[0][0], rows[0], columns[0]
        by_lost, by_won = _visits(p, np.arange(m), n - 1), _visits(p, m - 1, np.arange(n))
        return head_start[0] * p * by_lost, head_start[0] * (1 - p) * by_won
    across, wins = np.zeros(sum(won)), []
    across[: len(head_start)] = head_start
    for attacker, m in _cut(rows):
        down, start = np.zeros(m), 0
        for defender, n in _cut(columns):
            p, top = shares[attacker][defender], across[start : start + n]
            table = _visits(p, np.arange(m)[:, None], np.arange(n))
            bottom = np.convolve(top, table[-1])[:n] + down[::-1] @ table
            down = p * (np.convolve(down, table[:, -1])[:m] + table @ top[::-1])
            across[start : start + n] = (1 - p) * bottom
            start += n
        wins.append(down)
    return np.concatenate(wins), across


def is_plain(fought: Round) -> bool:
    return bool(fought.dealt and fought.taken) and 0 < float(fought.share) < 1


def _runs(shares: Sequence[tuple[float, ...]], rounds: list[int]) -> list[tuple[int, int]]:
    """Each run of units that fight alike: its first unit, and the rounds that it lasts."""
    runs = (list(run) for _, run in groupby(range(len(rounds)), shares.__getitem__))
    return [(run[0], sum(rounds[unit] for unit in run)) for run in runs]


def _cut(runs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    return [(unit, min(_LONGEST, left)) for unit, n in runs for left in range(n, 0, -_LONGEST)]


def _visits(p: float, lost: Any, won: Any) -> Any:
    """The chance that a race passes through so many rounds lost and won."""
    logs = _log_factorials(int(np.max(lost) + np.max(won)).bit_length())
    return np.exp(logs[lost + won] + (lost * log(1 - p) - logs[lost]) + (won * log(p) - logs[won]))


@cache
def _log_factorials(bits: int) -> Any:
    return np.array([lgamma(n + 1) for n in range(2**bits)])
