"""Every unit against every other under a written rule, in floats."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from math import inf
from typing import Any

from balance.combat.fight import Fight, Fighter, starting_hits
from balance.combat.scripted.arena import OPENING, ROUND, ROUNDS, read_script
from balance.combat.scripted.counters import has_counter
from balance.combat.scripted.fights import WORK, ScriptedFight
from balance.combat.system import Clashes
from balance.design.design import Design
from balance.design.errors import BadInput, TooLarge
from balance.design.script.values import ScriptSide, State
from balance.engine.budget import Budget

# Arrays take this many duels at a time, and are not worth setting up for fewer than the least.
_MOST_AT_ONCE, _LEAST_AT_ONCE = 2_500, 8
_MOST_COUNTED = _QUEUES_AT_ONCE = 500


def round_robin(design: Design, units: Sequence[str], terms: Fight) -> list[list[float | None]]:
    """Each unit's chance to beat each, with the conditions and turns of `terms`."""
    wins: list[float | None] = [*duel_wins(design, list(product(units, units)), terms)]
    return [wins[row * len(units) : (row + 1) * len(units)] for row in range(len(units))]


def duel_wins(
    design: Design, pairs: Sequence[tuple[str, str]], terms: Fight, budget: Budget | None = None
) -> list[float]:
    """The win chance of each pair of an attacker and a defender, both on full hits."""
    from balance.combat.scripted.arrays.rows import Unsuited

    budget = budget or Budget(inf)
    runs_out = has_counter(design) and not (terms.turns or design.get(ROUNDS))
    wins: list[float] = []
    size = _MOST_COUNTED if runs_out else _MOST_AT_ONCE
    while some := pairs[len(wins) : len(wins) + size]:
        found: list[float | None] = [None] * len(some)
        # One over, so that a batch which uses up what is left also ends the whole question.
        allowed = min(2 * WORK.floats, budget.left + 1)
        own = Budget(allowed)
        try:
            if len(some) >= _LEAST_AT_ONCE:
                found = _at_once(design, some, terms, own, runs_out=runs_out)
        except TooLarge:
            size = len(some) // 4 + 1  # The rest are likely to be as large.
            continue
        except (Unsuited, BadInput):
            pass  # One at a time, a fault names its own two units.
        finally:
            budget.charge(allowed - own.left)
        for pair, win in zip(some, found, strict=True):
            wins.append(_win(design, _duel(terms, *pair), budget) if win is None else win)
    return wins


def _win(design: Design, duel: Fight, budget: Budget) -> float:
    played = ScriptedFight(design, duel)
    try:
        return float(played.outcome(played.in_floats(WORK.floats)).results["win"])
    except TooLarge:
        cause = f"{duel.title(design)} can only be sampled, which is too slow for so many duels"
        advice = "Name a few units with --units, or cap the rounds."
        if has_counter(design):
            cause = f"{duel.title(design)} has too many states, as a state variable keeps growing"
            advice = "Hold it down with min, or cap the rounds."
        raise TooLarge(f"{cause}. {advice}") from None
    finally:
        budget.charge(played.work)


def _duel(terms: Fight, attacker: str, defender: str) -> Fight:
    return replace(terms, attackers=(Fighter(attacker),), defenders=(Fighter(defender),))


def _at_once(
    design: Design,
    pairs: Sequence[tuple[str, str]],
    terms: Fight,
    budget: Budget,
    *,
    runs_out: bool,
) -> list[float | None]:
    """None for a duel that was to run out, and has not."""
    from balance.combat.scripted.arrays.fights import ArrayFights

    played, sides, starts = _lined_up(design, pairs, terms)
    fights = ArrayFights(played.arena, sides, budget)
    if runs_out:
        endings, going_on = fights.run_out(starts)
    else:
        endings, going_on = fights.endings(starts, played.cap), set()
    wins = fights.wins(endings).tolist()
    return [None if number in going_on else win for number, win in enumerate(wins)]


def _lined_up(
    design: Design, pairs: Sequence[tuple[str, str]], terms: Fight
) -> tuple[ScriptedFight, list[tuple[ScriptSide, ScriptSide]], list[State]]:
    played = ScriptedFight(design, _duel(terms, *pairs[0]))
    arena, units = played.arena, dict.fromkeys(unit for pair in pairs for unit in pair)
    hits = {unit: starting_hits(design, Fighter(unit)) for unit in units}
    attackers, defenders = (
        {u: ScriptSide([arena.unit(u, side)]) for u in units} for side in (0, 1)
    )
    sides = [(attackers[attacker], defenders[defender]) for attacker, defender in pairs]
    starts = [arena.start((hits[attacker], hits[defender])) for attacker, defender in pairs]
    return played, sides, starts


def clashes(design: Design, units: Sequence[str], when: tuple[str, ...]) -> Clashes:
    """Nothing, unless the rule sees only the two units in front and goes on to the end."""
    script = read_script(design, ROUND)
    if not script or read_script(design, OPENING) or design.get(ROUNDS):
        return {}
    if has_counter(design):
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
