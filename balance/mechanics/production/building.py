"""Whether a city may build something, and at what price (US-190, US-360, US-1190)."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from balance.combat.units import cost_path, tier_of
from balance.design.design import Design
from balance.design.names import title_of
from balance.design.numbers import PER_MILLE, ceil_div, scale
from balance.design.provenance import Basis
from balance.mechanics.production import ladder
from balance.mechanics.production.items import Item, not_in_set
from balance.mechanics.production.site import Site, SiteTable, read_site
from balance.result import Result


def refusal(design: Design, site: Site, item: Item, industry: int) -> str | None:
    """The first clause that fails, in one sentence (US-370); None if the city may build it."""
    if item.level:
        return _upgrade_refusal(design, site, item, industry)
    if design.find_unit(item.id) is None:
        return not_in_set(design, item.id)
    unit, needs = item.id, f"{design.name(item.id)} needs"
    if (tier := tier_of(design, unit)) > site.cap:
        return f"{needs} Industry {tier}, and the player's cap is {site.cap}."
    if tier > industry:
        return f"{needs} Industry {tier}, and the city has Industry {industry}."
    if not site.coastal and design.get(f"{unit}.requiresCoastal"):
        return f"{needs} a coast, and the city is inland."
    if lacking := [t for t in design.get(f"{unit}.requiresTraits") or () if t not in site.traits]:
        return f"{needs} {' and '.join(map(title_of, lacking))}, which the city lacks."
    classes, least = design.tables("cities"), design.get(f"{unit}.minCityClass")
    if least and classes.index(least) > classes.index(site.city):
        return f"{needs} a {title_of(least)} or larger, not a {title_of(site.city)}."
    if (least := design.get(f"{unit}.minIntegration") or 0) > site.integration:
        return f"{needs} Integration {least}, and the city has {site.integration}."
    return None


def _upgrade_refusal(design: Design, site: Site, item: Item, industry: int) -> str | None:
    upgrade = f"The {item.name(design)} upgrade leads to Industry {item.level}"
    if industry >= item.level:
        return f"{upgrade}, and the city already has Industry {industry}."
    if item.level > site.cap and (
        industry <= site.cap or design["production.upgradeStalls"] == "at-or-above"
    ):
        return f"{upgrade}, and the player's cap is {site.cap}."
    if industry < item.level - 1:
        below = title_of(ladder.level(design, item.level - 1))
        return f"{upgrade}, so the city must first have the {below}."
    return None


def prices(design: Design, site: Site, item: Item, held: Iterable[str]) -> tuple[int, int]:
    """Works and Manpower, given the units owned or on order. Unlimited Manpower is not priced."""
    if item.level:
        return scale(design[f"ladder.{item.id}.price"], site.upgrade_cost), 0
    unit, counted = item.id, site.manpower is not None
    works = design[cost_path(design, unit)]
    manpower = design.get(f"{unit}.manpowerCost") or 0 if counted else 0
    if rise := design.get(f"{unit}.costEscalationPerOwnedPerMille"):
        kind = design[f"{unit}.class"]
        escalation = PER_MILLE + rise * sum(design[f"{other}.class"] == kind for other in held)
        works, manpower = scale(works, escalation), scale(manpower, escalation)
    for trait in site.traits:
        # A trait for other classes is no part of this price, so looking leaves no read behind.
        classes = f"traits.{trait}.classes"
        if design.values[classes] and design.get(f"{unit}.class") in design.values[classes]:
            design.get(classes)
            works = scale(works, design[f"traits.{trait}.works"])
            manpower = scale(manpower, design[f"traits.{trait}.manpower"]) if counted else 0
    return works, manpower


@dataclass(frozen=True)
class BuildOption:
    """`turns` is None if the city may not build it, or produces nothing."""

    item: Item
    price: int
    turns: int | None
    refusal: str | None
    basis: Basis


@dataclass(frozen=True, eq=False, repr=False)
class Buildable(Result):
    design: Design
    site: Site
    offers: tuple[BuildOption, ...]
    basis: Basis

    def as_json(self) -> dict[str, Any]:
        offers = [
            {"item": one.item.id, "price": one.price, "turns": one.turns, "refusal": one.refusal}
            for one in self.offers
        ]
        return {"items": offers, "assumes": list(self.basis.assumed)}


def buildable(design: Design, table: SiteTable) -> Buildable:
    """A city's build menu: every unit and its next upgrade, with the reason for each refusal."""
    reading, offers = design.recording(), []
    site = read_site(reading, table)
    above = ladder.levels(design)[site.industry : site.industry + 1]
    for item in (*map(Item, design.units), *(Item(name, site.industry + 1) for name in above)):
        own = reading.recording()
        why, price = refusal(own, site, item, site.industry), prices(own, site, item, site.owned)[0]
        works = 0 if why else site.output(own, site.industry)
        turns = max(1, ceil_div(price, works)) if works else None
        offers.append(BuildOption(item, price, turns, why, own.basis()))
    return Buildable(design, site, tuple(offers), reading.basis())
