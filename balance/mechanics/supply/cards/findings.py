"""Whether a march arrives, and which sources leave it short."""

from collections.abc import Iterator

from balance.design.numbers import plural
from balance.mechanics.supply.cards.zones import READINGS, source_name
from balance.mechanics.supply.march import March
from balance.mechanics.supply.reach import Reach
from balance.render.blocks import Finding, findings


@findings.register
def _(march: March) -> Iterator[Finding]:
    last = march.turns[-1]
    ends = f"arrives on turn {last.turn} with {100 - last.loss_percent}% of its strength"
    if not march.survives:
        ends = f"is destroyed on turn {last.turn}"
    says = f"With {READINGS[march.map.reading]}, {march.name} marching "
    yield Finding(f"{says}{plural(march.route_tiles, 'tile')} {ends}.", mark=march.basis.mark)


@findings.register
def _(reach: Reach) -> Iterator[Finding]:
    sources = [one for one in reach.sources if one.reading == reach.in_force]
    if not sources or not reach.distance_tiles:
        return
    worst = max(sources, key=lambda one: one.loss_percent or 0)
    says = (
        f"{reach.marcher} marching {plural(reach.distance_tiles, 'tile')} over open ground loses "
    )
    if worst.loss_percent:
        says += f"{worst.loss_percent}% of its strength at worst, from a "
        says += f"{source_name(worst.source, worst.railhead)}."
    else:
        says += f"nothing, from any of the {len(sources)} kinds of source."
    yield Finding(says, size=0.6, mark=worst.march_basis.mark)
