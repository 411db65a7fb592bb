"""The units that are always a bargain or never worth buying, and the best ways to spend."""

from collections.abc import Iterator

from balance.analysis.purchases.budget import BestBuy
from balance.analysis.purchases.buys import BestByLevel, FightingPrices, Outclassed
from balance.analysis.purchases.cards.buys import idle_levels, too_cheap, too_dear
from balance.combat.fight import side_name
from balance.combat.units import goes_with_carriers
from balance.design.numbers import amount, fixed, percent, plural
from balance.render.blocks import Finding, findings
from balance.render.common import joined, listing, where


@findings.register
def _(result: FightingPrices) -> Iterator[Finding]:
    buys, name, mark = result.buys, result.buys.design.name, result.basis.mark
    army = side_name(buys.design, buys.army)
    # One that cannot even attack is bought for something else.
    dear = [one for one in too_dear(buys) if any(not seat.defending for seat in one.gains)]
    for found, word, weight in ((too_cheap(buys), "cheap", 1), (dear, "dear", 0.4)):
        # Such a unit's price pays for more than it does beside this one army.
        offers = [one for one in found if not goes_with_carriers(buys.design, one.id)]
        if not offers:
            continue
        gaps = {one.id: sorted((one.mean_worth, float(one.price))) for one in offers}
        worst, *rest = sorted(offers, key=lambda one: gaps[one.id][0] / gaps[one.id][1])
        least = "at least " if any(gain.at_least for gain in worst.gains.values()) else ""
        says = (
            f"{name(worst.id)} is too {word} in every fight beside {army}: it costs "
            f"{amount(worst.price)}, and its fighting is worth {least}{fixed(worst.mean_worth, 1)}."
        )
        if rest:
            says += f" So {'is' if len(rest) == 1 else 'are'} "
            says += f"{listing((name(one.id) for one in rest), 3)}."
        low, high = gaps[worst.id]
        yield Finding(says, "imbalance", weight * (1 - low / high), mark)


@findings.register
def _(result: Outclassed) -> Iterator[Finding]:
    buys, name = result.buys, result.buys.design.name
    if beaten := result.dominated:
        says = f"{len(beaten)} of {plural(len(buys.offers), 'unit')} never beat a rival as a buy "
        says += f"for {side_name(buys.design, buys.army)}: {listing(map(name, beaten), 4)}."
        yield Finding(says, "imbalance", len(beaten) / len(buys.offers), result.basis.mark)


@findings.register
def _(result: BestByLevel) -> Iterator[Finding]:
    buys = result.buys
    if idle := idle_levels(buys):
        levels = f"Level {idle[0]} unlocks"
        if len(idle) > 1:
            levels = f"Levels {joined(map(str, idle))} unlock"
        says = f"{levels} no better buy for {side_name(buys.design, buys.army)} in any of "
        says += f"{plural(len(buys.enemies), 'fight')}."
        yield Finding(says, "imbalance", len(idle) / len(buys.tiers), result.basis.mark)


@findings.register
def _(result: BestBuy) -> Iterator[Finding]:
    design = result.design
    aim, does = ("hold off", "holds") if result.defending else ("beat", "wins")
    for best in result.purchases[:1]:
        says = (
            f"The best buy{'' if result.proven else ' found'} for {amount(result.budget)} to {aim} "
            f"{side_name(design, result.enemy)}{where(result.when)} is "
            f"{side_name(design, best.army)}, which {does} {percent(best.chance, 1)}."
        )
        yield Finding(says, size=0.6, mark=result.basis.mark)
