"""How much room the laws leave, and which units fight best for their price."""

from collections.abc import Iterator
from math import inf

from balance.design.numbers import fixed, number, plural
from balance.mechanics.laws.build_time import BuildTimes, Multipliers
from balance.mechanics.laws.fighting_value import FightingValue
from balance.mechanics.laws.power import Power
from balance.render.blocks import Finding, findings
from balance.render.common import joined, listing

# A breach is a fault of the check of every law, so here it only answers the chapter's question.


@findings.register
def _(result: Multipliers) -> Iterator[Finding]:
    tiers, mark = result.tiers, result.basis.mark
    allowed = [
        f"{one.low}{' or more' if one.high is None else f'–{one.high}'} for the {one.name}"
        for one in tiers
        if one.low in one.law
    ]
    outside = [
        f"the {one.name}'s {one.multiplier}" for one in tiers if one.multiplier not in one.law
    ]
    if outside:
        yield Finding(f"The law does not allow {joined(outside)}.", size=0.8, mark=mark)
    if allowed:
        inside = "" if outside else " Every multiplier in force is inside."
        yield Finding(f"The law allows {joined(allowed)}, per mille.{inside}", mark=mark)


@findings.register
def _(times: BuildTimes) -> Iterator[Finding]:
    result = times.multipliers
    builds = [(tier.turns(one) or 0, one) for tier in result.tiers for one in tier.builds]
    off = [one.name for turns, one in builds if not one.least <= turns <= one.most]
    says = f"{len(builds) - len(off)} of {len(builds)} builds take the turns that the law asks"
    says += f", but not {listing(off, 4)}." if off else "."
    yield Finding(says, mark=result.basis.mark)


@findings.register
def _(power: Power) -> Iterator[Finding]:
    armed = [one for one in power.units if one.index]
    if capped := [one for one in armed if one.ceiling is not None]:
        over = sum(one.over for one in capped)
        tightest = min(capped, key=lambda one: one.headroom or 0)
        says = f"{plural(over, 'unit is', 'units are')} over" if over else "No unit is over"
        says += f" the ceiling. The {'furthest' if over else 'nearest'} is {tightest.name}, with "
        says += f"an index of {number(tightest.index, 1)} against {tightest.ceiling}."
        yield Finding(says, mark=tightest.basis.mark or tightest.ceiling_basis.mark)
    elif len(armed) > 1:
        least, *_, most = sorted(armed, key=lambda one: one.index)
        says = (
            f"The power index, a rule of thumb for strength for the price, runs from {least.name}"
        )
        says += f" at {number(least.index, 1)} to {most.name} at {number(most.index, 1)}."
        yield Finding(says, size=0.4, mark=power.basis.mark)


@findings.register
def _(value: FightingValue) -> Iterator[Finding]:
    rates = [(one.attacking, one.name) for one in value.units if one.attacking not in (None, inf)]
    if len(rates) > 1:
        (least, worst), *_, (most, best) = sorted(rates)
        says = f"Attacking alone, {best} trades best, destroying {fixed(most or 0, 2)} in price "
        says += f"for each 1 that it loses, and {worst} worst, at {fixed(least or 0, 2)}."
        yield Finding(says, size=0.7, mark=value.basis.mark)
