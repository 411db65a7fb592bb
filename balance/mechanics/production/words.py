"""What claims can ask about production, capture, strikes, repair and transport."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

from balance.claims.words import ClaimWords, SubjectKind
from balance.combat.system import Quantity
from balance.design.design import Design
from balance.design.errors import whole
from balance.design.names import named
from balance.mechanics.production import endurance, ladder, loading, payback, repair, strike
from balance.mechanics.production.capture import CaptureTable, capture
from balance.mechanics.production.items import read_unit
from balance.mechanics.production.plan_words import PLAN

_OF_A_CAPTURE = {
    "industry": Quantity("the last holder's Industry", lambda _, found: found.industry),
    "output": Quantity(
        "what the city produces a turn for them", lambda _, found: found.holdings[-1].output
    ),
    "builds_up_to": Quantity(
        "the highest tier that they may build there",
        lambda _, found: found.holdings[-1].builds_up_to,
    ),
    "rebuild_price": Quantity(
        "the price of buying back the levels lost", lambda _, found: found.holdings[-1].rebuild
    ),
}


def _hits(design: Design, raid: strike.WorksRaid) -> dict[int, Any]:
    sortie = strike.fly(design, raid)
    # A float tells the verdict that the share was rounded.
    return {n: p if sortie.exact else float(p) for n, p in strike.works_hits(sortie).items()}


def _at_least(design: Design, raid: strike.WorksRaid, hits: Any) -> Any:
    least = whole("hits", hits, 0, 1_000)
    return sum((p for n, p in _hits(design, raid).items() if n >= least), Fraction(0))


def _harm(part: int, design: Design, raid: strike.WorksRaid) -> Fraction:
    return strike.harm(design, raid.striker, _hits(design, raid))[part]


_OF_A_STRIKE = {
    "defence": Quantity(
        "the works' defence, per mille", lambda design, raid: strike.works_defence(design, raid)[0]
    ),
    "mean_hits": Quantity(
        "the mean number of works hits",
        lambda design, raid: sum(n * p for n, p in _hits(design, raid).items()),
    ),
    "at_least": Quantity("the chance of this many works hits or more", _at_least, ("hits",)),
    "shot_down": Quantity(
        "the chance that the striker is destroyed",
        lambda design, raid: strike.shot_down(strike.fly(design, raid)),
    ),
    "yard_lost": Quantity("the mean share of the Yard destroyed", partial(_harm, 0)),
    "drops_industry": Quantity("the chance of an effect that costs a level", partial(_harm, 1)),
}

KINDS: dict[str, SubjectKind] = {
    "plan": PLAN,
    "capture": SubjectKind("a city changing hands", CaptureTable, capture, lambda _: _OF_A_CAPTURE),
    "strike": SubjectKind(
        "a strike on a city's works",
        strike.StrikeTable,
        strike.read_raid,
        lambda _: _OF_A_STRIKE,
        reading={"yard_lost": "strikeEffects", "drops_industry": "strikeEffects"},
    ),
}


def _of_a_city(says: str, ask: Callable[[Design, str, int], Any], lowest: int) -> Quantity:
    def compute(design: Design, city: Any, industry: Any) -> Any:
        top = len(ladder.levels(design))
        known = named("city class", city, design.tables("cities"))
        return ask(design, known, whole("industry", industry, lowest, top))

    return Quantity(says, compute, ("city", "industry"))


def _of_another(says: str, ask: Callable[[Design, str, str], Any], other: str) -> Quantity:
    return Quantity(
        says, lambda design, unit, it: ask(design, unit, read_unit(design, it)), (other,)
    )


FUNCTIONS: dict[str, Quantity] = {
    "output": _of_a_city(
        "what a class of city produces a turn at an Industry",
        lambda design, city, industry: ladder.output(design, industry, city),
        1,
    ),
    "payback": _of_a_city(
        "the turns in which rising to an Industry earns back its price in a class of city",
        payback.payback_turns,
        2,
    ),
}

OF_A_UNIT: dict[str, Quantity] = {
    "repaired_by": _of_another(
        "the turns that another unit takes to repair it from 1 hit", repair.repair_turns, "unit"
    ),
    "repaired_in_city": Quantity(
        "the turns that a city takes to repair it from 1 hit",
        lambda design, unit: repair.repair_turns(design, unit, None),
    ),
    "radius": Quantity(
        "the tiles to the farthest target that its endurance allows", endurance.radius
    ),
    "one_way": Quantity("the tiles that it can fly from one base to another", endurance.one_way),
    "carries": _of_another("how many of a unit it holds when empty", loading.fits, "cargo"),
    "carries_emplaced": _of_another(
        "the same, once that unit is emplaced", partial(loading.fits, emplaced=True), "cargo"
    ),
    "has_room_for": _of_another(
        "whether its hold could take a unit, other rules aside",
        lambda design, carrier, cargo: not loading.slot_refusal(design, carrier, cargo),
        "cargo",
    ),
}

WORDS = ClaimWords(KINDS, OF_A_UNIT, functions=FUNCTIONS)
