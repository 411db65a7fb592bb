"""What each unit is worth to the mixed armies that are built."""

from collections.abc import Mapping
from math import fsum

from balance.analysis.metagame.mixed import MixedArmies
from balance.analysis.metagame.prices import REACH
from balance.analysis.purchases.armies import Army, in_proportion
from balance.combat.fight import Fighter

_NOTHING = 1e-9


def fair_price(armies: MixedArmies, mix: Mapping[Army, float], unit: str) -> float | None:
    """The price at which it just pays to buy one more of a unit, in place of that much army.

    Each army of the equilibrium makes the swap, and fights the equilibrium. None if the price is
    over REACH times today's.
    """
    order, price = list(armies.prices), float(armies.prices[unit])

    def swap(fewer: int) -> tuple[float, float]:
        """The price given up with so many units, and the gain if the new one costs just that."""
        given_up = gain = 0.0
        for army, rate in mix.items():
            rest = in_proportion(army, max(0, len(army) - fewer))
            cost = float(armies.price_of(army) - armies.price_of(rest))
            new = tuple(sorted((*rest, Fighter(unit)), key=lambda one: order.index(one.unit)))
            # A dearer unit is also more to lose.
            lost = fsum(p * armies.losses(new, foe).own.get(unit, 0) for foe, p in mix.items())
            dearer = (cost - price) * lost / new.count(Fighter(unit))
            gain += rate * (armies.against(mix, new) * float(armies.budget) - dearer)
            given_up += rate * cost
        return given_up, gain

    paid, lead = swap(0)
    if lead <= 0:
        return 0.0
    for fewer in range(1, max(map(len, mix)) + 1):
        more, now = swap(fewer)
        if now <= _NOTHING:
            return paid + (more - paid) * lead / (lead - min(now, 0))
        if more > REACH * price:
            return None
        paid, lead = more, now
    return paid
