"""The stats that break the game, what a player would field, and what new prices would do."""

from collections.abc import Iterator
from typing import Any

from balance.design.numbers import amount, fixed, percent, plural
from balance.mechanics.point_buy.repricing import Repricing
from balance.mechanics.point_buy.strongest import Strongest
from balance.mechanics.point_buy.worth import PointWorth, StatWorth
from balance.render.blocks import Finding, findings
from balance.render.common import joined, where

# A design that wins this often leaves no reason to field the roster's own units.
_CRUSHING = 0.9


@findings.register
def _(result: PointWorth) -> Iterator[Finding]:
    mark, stats = result.basis.mark, result.design.stats
    # The plain fight is the one that most games turn on.
    size = 0.5 if result.when else 0.9

    def times(one: StatWorth) -> str:
        if not (one.price and one.fair_price):
            return f"{stats[one.stat].label} is free"
        return f"{stats[one.stat].label} buys {fixed(one.fair_price / one.price, 1)} times"

    if bargains := [one for one in result.stats if one.verdict == "overpowered"]:
        says = f"Some stats break the game by being too cheap{where(result.when)}: "
        says += f"{joined(map(times, bargains))} what the average point does."
        yield Finding(says, "imbalance", size, mark)
    walls = [
        f"{stats[one.stat].label} {one.immunity.value}"
        for one in result.stats
        if one.immunity and one.immunity_is_affordable
    ]
    if walls:
        says = f"A usual budget of {amount(result.budget)} points buys a unit that most opponents "
        says += f"can never beat{where(result.when)}: it takes {joined(walls, 'or')}."
        # Under a condition, it mostly repeats what the plain fight shows.
        yield Finding(says, "fact" if result.when else "imbalance", size, mark)
    if not bargains and not walls:
        says = f"None of {plural(len(result.stats), 'stat')} breaks the game{where(result.when)}."
        yield Finding(says, mark=mark)


@findings.register
def _(result: Strongest) -> Iterator[Finding]:
    rival, score, _ = result.rival
    found = " found" if result.status == "best_found" else ""
    says = (
        f"The strongest design{found} for {amount(result.budget)} points wins "
        f"{percent(result.score, 1)} of its duels with the roster{where(result.when)}, where "
        f"{result.design.name(rival)} wins {percent(score, 1)}."
    )
    crushes = result.score >= _CRUSHING and not result.base
    yield Finding(says, "imbalance" if crushes else "fact", 0.7, result.basis.mark)


@findings.register(Repricing)
def _(result: Repricing[Any]) -> Iterator[Finding]:
    before, after = (fixed(gap * 100, 1) for gap in result.spread)
    says = (
        f"The best and worst stat to spend {plural(result.purse, 'point')} on differ by {before} "
        f"points of win chance today, and would by {after} at the proposed prices."
    )
    yield Finding(says, size=0.8, mark=result.basis.mark)
