"""Words that both kinds of metagame use."""

from collections.abc import Iterable

from balance.analysis.metagame.equilibria import Pick
from balance.design.design import Design
from balance.design.numbers import amount, fixed, percent
from balance.render.blocks import Text
from balance.render.common import listing

# Below this price, a tenth is worth showing.
_SMALL_PRICE = 20


def names(design: Design, units: Iterable[str]) -> str:
    return listing(map(design.name, units), 20)


def not_judged(design: Design, units: Iterable[str]) -> Text | None:
    said = names(design, units)
    says = f"Not judged, as they cannot attack a theatre's own units: {said}."
    return Text(says) if said else None


def rate(pick: Pick) -> str:
    low, high = percent(pick.low, 0), percent(pick.high, 0)
    return high if low == high else f"{low} to {high}"


def price_text(pick: Pick) -> str:
    fair = pick.fair_price
    if isinstance(fair, float):
        return fixed(fair, 1 if pick.price < _SMALL_PRICE else 0)
    return "" if fair is None else amount(fair)
