"""The army that a budget should buy to beat, or to hold off, a given enemy."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from balance.analysis.purchases.armies import (
    MOST_UNITS,
    Army,
    Opposition,
    counts,
    on_offer,
    price_of,
    purchase_trials,
    read_army,
    serves,
)
from balance.analysis.purchases.buys import MOST_OFFERS
from balance.analysis.purchases.shop import Shop
from balance.combat.fight import Words, read_conditions
from balance.combat.guns import read_bombard
from balance.combat.outcome import Method
from balance.combat.system import MOST_PRICE
from balance.design.design import Design
from balance.design.errors import NoAnswer, TooLarge, whole
from balance.design.numbers import Chance, Number, amount, plain
from balance.design.provenance import Basis
from balance.result import Result

_SHOWN = 5


class Purchase(NamedTuple):
    army: Army
    price: Number
    chance: Chance


@dataclass(frozen=True, eq=False, repr=False)
class BestBuy(Result):
    """`purchases` are the best tried, best first, and `plain` the best of one type alone.

    It is `proven` if every way to spend the budget in full was tried.
    """

    design: Design
    budget: int
    enemy: Army
    when: tuple[str, ...]
    defending: bool
    industry: int | None
    purchases: tuple[Purchase, ...]
    plain: Purchase
    proven: bool
    tried: int
    method: Method
    basis: Basis
    bombard: int | None = None
    warnings: tuple[str, ...] = ()

    def as_json(self) -> dict[str, Any]:
        def described(one: Purchase) -> dict[str, Any]:
            return {
                "army": counts(one.army),
                "price": plain(one.price),
                "chance": float(one.chance),
            }

        return {
            "purchases": [described(one) for one in self.purchases],
            "one_type": described(self.plain),
            "status": "best" if self.proven else "best_found",
            "tried": self.tried,
            "method": self.method,
            "bombard": self.bombard,
            "warnings": list(self.warnings),
            "assumes": list(self.basis.assumed),
        }


def best_buy(
    design: Design,
    budget: int,
    enemy: Words,
    *,
    when: Words,
    defending: bool,
    industry: int | None,
    ban: Words,
    bombard: int | None,
) -> BestBuy:
    trials = purchase_trials(design)
    reading, bombard = trials.design, read_bombard(design, bombard)
    whole("budget", budget, 1, MOST_PRICE)
    foe, conditions = read_army(design, enemy, "enemy"), read_conditions(design, when)
    offered = (
        (unit, design.system.price(reading, unit))
        for unit in on_offer(reading, foe, industry, ban)
        if serves(reading, unit, foe, defending)
    )
    prices = {unit: p for unit, p in sorted(offered, key=lambda one: one[1]) if p <= budget}
    if not prices:
        raise NoAnswer(f"No unit that could fight this enemy is on offer for {amount(budget)}.")
    if len(prices) > MOST_OFFERS:
        raise TooLarge(f"Up to {MOST_OFFERS} units are compared. Ban some, or lower industry.")
    if budget // min(prices.values()) > MOST_UNITS:
        raise TooLarge(f"This budget buys over {MOST_UNITS} units. Use a smaller one.")
    opposition = Opposition(trials, foe, conditions, defending, bombard)
    shop = Shop(prices, budget, opposition.chance)
    with trials.showing_progress():
        alone = shop.best(shop.of_one_type())
        proven = shop.search()
    refusal = opposition.trial(alone).refusal
    if refusal and all(opposition.trial(army).refusal for army in shop.tried):
        raise refusal
    found = {army: Purchase(army, price_of(reading, army), p) for army, p in shop.tried.items()}
    best = sorted(found.values(), key=lambda one: (-one.chance, one.price))[:_SHOWN]
    return BestBuy(
        design=design,
        budget=budget,
        enemy=foe,
        when=conditions,
        defending=defending,
        industry=industry,
        purchases=tuple(best),
        plain=found[alone],
        proven=proven,
        tried=len(found),
        method=trials.method,
        basis=reading.basis(),
        bombard=bombard,
        warnings=opposition.warnings(*(one.army for one in (*best, found[alone]))),
    )
