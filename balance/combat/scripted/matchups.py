"""Every unit against every other under a written rule, in floats."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from balance.combat.fight import Fight, Fighter, starting_hits
from balance.combat.scripted.arena import OPENING, ROUND, ROUNDS, read_script
from balance.combat.scripted.fights import WORK, ScriptedFight
from balance.combat.system import Clashes
from balance.design.design import Design
from balance.design.errors import BadInput, TooLarge
from balance.design.script.values import Army, State
from balance.engine.budget import Budget

# Arrays take this many duels at a time, and are not worth setting up for fewer than the least.
_MOST_AT_ONCE, _LEAST_AT_ONCE = 2_500, 30
_QUEUES_AT_ONCE = 500


def round_robin(design: Design, units: Sequence[str], terms: Fight) -> list[list[float | None]]:
    """Each unit's chance to beat each, with the conditions and turns of `terms`."""
    wins: list[float | None] = [*duel_wins(design, list(product(units, units)), terms)]
    return [wins[row * len(units) : (row + 1) * len(units)] for row in range(len(units))]


def duel_wins(design: Design, pairs: Sequence[tuple[str, str]], terms: Fight) -> list[float]:
    """The win chance of each pair of an attacker and a defender, both on full hits."""
    wins: list[float] = []
    for first in range(0, len(pairs), _MOST_AT_ONCE):
        wins += _some_wins(design, pairs[first : first + _MOST_AT_ONCE], terms)
    return wins


def _some_wins(design: Design, pairs: Sequence[tuple[str, str]], terms: Fight) -> list[float]:
    if len(pairs) >= _LEAST_AT_ONCE:
        from balance.combat.scripted.arrays.rows import Unsuited

        try:
            return _at_once(design, pairs, terms)
        except TooLarge:
            parts = (pairs[len(pairs) * n // 8 : len(pairs) * (n + 1) // 8] for n in range(8))
            return [win for part in parts for win in _some_wins(design, part, terms)]
        except (Unsuited, BadInput):
            pass  # One at a time, a fault names its own two units.
    return [_win(design, _duel(terms, *pair)) for pair in pairs]


def _win(design: Design, duel: Fight) -> float:
    played = ScriptedFight(design, duel)
    try:
        return float(played.outcome(played.in_floats(WORK.floats)).results["win"])
    except TooLarge:
        cause = f"{duel.title(design)} can only be sampled, which is too slow for so many duels"
        raise TooLarge(f"{cause}. Name a few units with --units, or cap the rounds.") from None


def _duel(terms: Fight, attacker: str, defender: str) -> Fight:
    return replace(terms, attackers=(Fighter(attacker),), defenders=(Fighter(defender),))


def _at_once(design: Design, pairs: Sequence[tuple[str, str]], terms: Fight) -> list[float]:
    from balance.combat.scripted.arrays.fights import ArrayFights

    played, sides, starts = _lined_up(design, pairs, terms)
    fights = ArrayFights(played.arena, sides, Budget(4 * WORK.floats))
    wins: list[float] = fights.wins(fights.endings(starts, played.cap)).tolist()
    return wins


def _lined_up(
    design: Design, pairs: Sequence[tuple[str, str]], terms: Fight
) -> tuple[ScriptedFight, list[tuple[Army, Army]], list[State]]:
    played = ScriptedFight(design, _duel(terms, *pairs[0]))
    arena, units = played.arena, dict.fromkeys(unit for pair in pairs for unit in pair)
    hits = {unit: starting_hits(design, Fighter(unit)) for unit in units}
    attackers, defenders = ({u: Army([arena.unit(u, side)]) for u in units} for side in (0, 1))
    sides = [(attackers[attacker], defenders[defender]) for attacker, defender in pairs]
    starts = [arena.start((hits[attacker], hits[defender])) for attacker, defender in pairs]
    return played, sides, starts


def clashes(design: Design, units: Sequence[str], when: tuple[str, ...]) -> Clashes:
    """Nothing, unless the rule sees only the two units in front and goes on to the end."""
    script = read_script(design, ROUND)
    if not script or read_script(design, OPENING) or design.get(ROUNDS):
        return {}
    if script.names.keys() & {"attackers", "defenders"} or re.search(r"\bstop\b", script.text):
        return {}
    return _some_clashes(design, list(product(units, units)), Fight((), (), when))


def _some_clashes(design: Design, pairs: Sequence[tuple[str, str]], terms: Fight) -> Clashes:
    from balance.combat.scripted.arrays.queues import ArrayQueues
    from balance.combat.scripted.arrays.rows import Unsuited

    found: dict[tuple[str, str], Any] = {}
    for first in range(0, len(pairs), _QUEUES_AT_ONCE):
        some = pairs[first : first + _QUEUES_AT_ONCE]
        played, sides, starts = _lined_up(design, some, terms)
        try:
            queues = ArrayQueues(played.arena, sides, Budget(4 * WORK.floats)).queues(starts)
        except (TooLarge, Unsuited, BadInput):
            break  # Fought one at a time, each is answered or refused in its own words.
        found |= {pair: queue.clash for pair, queue in zip(some, queues, strict=True)}
    return found
