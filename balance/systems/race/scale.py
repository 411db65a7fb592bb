"""A share formula on the wrong scale, which leaves every fight to the clamp."""

from contextlib import suppress
from itertools import product
from math import inf

from balance.design.design import Design
from balance.design.errors import BadInput, quote
from balance.design.formula import parse
from balance.design.numbers import number
from balance.systems.race import rounds

_UNITS_TRIED = 40


def share_warnings(design: Design) -> tuple[str, ...]:
    low, high, text = (design[f"combat.{key}"] for key in ("low", "high", "share"))
    units = design.units[:: 1 + len(design.units) // _UNITS_TRIED]
    formula, least, most = parse(text), inf, -inf
    for attacker, defender in product(units, units):
        meeting = rounds.race(design, attacker, defender, ())
        attack, defence = meeting.attack.value, meeting.defence.value
        if not attack:
            continue
        with suppress(BadInput):  # The fight itself reports a formula with no value.
            share = formula.value(rounds.share_names(design, meeting, attack, defence))
            if isinstance(share, str | tuple):
                return ()
            least, most = min(least, share), max(most, share)
            if most > max(low, 100) and least < high:
                return ()
    if least > most:
        return ()
    gives = f"The share is per mille, but {quote(text)} gives {number(least)} to {number(most)}"
    if most <= low or least >= high:
        gives += f", so every fight tried is clamped to {number(min(max(most, low), high) / 10)}%"
    factor = 1000 if most <= 1 else 10
    return (f"{gives}. Multiply it by {factor}?" if 0 < most <= 100 else f"{gives}.",)
