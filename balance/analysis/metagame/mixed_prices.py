"""What each unit is worth to the mixed armies that are built."""

from collections.abc import Mapping
from itertools import count
from math import fsum

from balance.analysis.metagame.mixed import MixedArmies
from balance.analysis.metagame.prices import REACH
from balance.analysis.purchases.armies import Army, in_proportion
from balance.combat.fight import Fighter


def fair_price(armies: MixedArmies, mix: Mapping[Army, float], unit: str) -> float | None:
    """The price at which one more of a unit gains as much as that price in more of the army.

    Both are added to each army of the equilibrium, and fight the equilibrium. None if it is over
    REACH times today's price.
    """
    order, price = list(armies.prices), float(armies.prices[unit])

    def lined_up(army: Army) -> Army:
        return tuple(sorted(army, key=lambda one: order.index(one.unit)))

    def gain(grown: Mapping[Army, float]) -> float:
        shares = (rate * armies.against(mix, army) for army, rate in grown.items())
        return fsum(shares) * float(armies.budget)

    joined = {lined_up((*army, Fighter(unit))): rate for army, rate in mix.items()}
    at_risk = fsum(
        rate * weight * armies.losses(army, other).own.get(unit, 0) / army.count(Fighter(unit))
        for army, rate in joined.items()
        for other, weight in mix.items()
    )
    # A dearer unit is also more to lose, so its lead over more of the army falls with its price.
    if (if_free := gain(joined) + at_risk * price) <= 0:
        return 0.0
    spent, lead = 0.0, if_free
    for more in count(1):
        grown, extra = dict[Army, float](), 0.0
        for army, rate in mix.items():
            larger = lined_up(in_proportion(army, len(army) + more))
            grown[larger] = grown.get(larger, 0) + rate
            extra += rate * float(armies.price_of(larger) - armies.price_of(army))
        if (now := if_free - at_risk * extra - gain(grown)) <= 0:
            return spent + (extra - spent) * lead / (lead - now)
        if extra > REACH * price:
            break
        spent, lead = extra, now
    return None
