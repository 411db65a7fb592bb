"""A duel's odds by counting rounds, with no chain."""

from math import comb


def binomial_tail(p, trials, least):
    return sum(comb(trials, k) * p**k * (1 - p) ** (trials - k) for k in range(least, trials + 1))


def race_win(p, attacker_hits, defender_hits):
    """Play on past the end to a + d - 1 rounds: exactly one side has then won enough of them."""
    return binomial_tail(p, attacker_hits + defender_hits - 1, defender_hits)


def run_win(p, attacker_hits, defender_hits, rounds):
    """The same, when the attacker breaks off after some rounds."""
    return binomial_tail(p, min(rounds, attacker_hits + defender_hits - 1), defender_hits)
