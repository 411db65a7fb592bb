"""Every unit's worth for its price, terrain by terrain, and what follows from that."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple

from balance.analysis.matchups.table import shortlist
from balance.analysis.purchases.armies import Army, counts, on_offer, purchase_trials, read_army
from balance.analysis.purchases.worth import AddedWorth, Yardstick, guns_charging, yardstick
from balance.combat.fight import Words, read_conditions
from balance.combat.guns import read_bombard
from balance.combat.outcome import Method
from balance.combat.units import tier_of
from balance.design.design import Design
from balance.design.errors import NoAnswer
from balance.design.numbers import Number, plain
from balance.design.provenance import Basis
from balance.result import Result

OPEN = ""
MOST_OFFERS = 120
_TIE = 1e-9


class Seat(NamedTuple):
    terrain: str
    defending: bool


@dataclass(frozen=True)
class Offer:
    """One unit. `gains` leaves out the seats in which it could not be measured."""

    id: str
    tier: int
    price: Number
    gains: Mapping[Seat, AddedWorth]

    def value(self, seat: Seat) -> float:
        """Its worth over its price: 1 is as good as more of the army."""
        return self.gains[seat].worth / float(self.price) if seat in self.gains else 0.0

    @property
    def helps(self) -> bool:
        return any(gain.worth for gain in self.gains.values())

    @property
    def mean_worth(self) -> float:
        return fmean(gain.worth for gain in self.gains.values()) if self.gains else 0.0

    def outclasses(self, other: "Offer") -> bool:
        """Unlocked no later, as good a buy wherever the other serves, and better somewhere."""
        if self.tier > other.tier or any(gain.at_least for gain in other.gains.values()):
            return False
        leads = [self.value(seat) - other.value(seat) for seat in other.gains]
        return bool(leads) and min(leads) > -_TIE and max(leads) > _TIE


@dataclass(frozen=True, eq=False, repr=False)
class Buys(Result):
    """`enemies` tells whom the army met in each seat. Terrain that changes nothing is left out."""

    design: Design
    army: Army
    enemies: Mapping[Seat, Army]
    offers: tuple[Offer, ...]
    method: Method
    basis: Basis
    left_out: tuple[str, ...] = ()
    bombard: int | None = None
    warnings: tuple[str, ...] = ()

    def __getitem__(self, unit: str) -> Offer:
        wanted = self.design.unit(unit)
        if found := next((one for one in self.offers if one.id == wanted), None):
            return found
        raise NoAnswer(f"{self.design.name(wanted)} is not on offer to this army.")

    @property
    def tiers(self) -> list[int]:
        return sorted({one.tier for one in self.offers})

    def ranked(self, seat: Seat, tier: int) -> list[Offer]:
        """The units unlocked by a level that help in a seat, best buy first."""
        unlocked = (one for one in self.offers if one.tier <= tier and one.value(seat))
        return sorted(unlocked, key=lambda one: -one.value(seat))

    def by_level(self) -> "BestByLevel":
        return BestByLevel(self, self.basis)

    def outclassed(self) -> "Outclassed":
        helping = [one for one in self.offers if one.helps]
        # The most telling rival first: one that serves in every seat, and is the best buy.
        rivals = sorted(helping, key=lambda one: (-len(one.gains), -one.mean_worth / one.price))
        betters = {one.id: tuple(o.id for o in rivals if o.outclasses(one)) for one in helping}
        beaten = {unit: by for unit, by in betters.items() if by}
        reading = self.design.recording()
        special = {
            unit: min((_special(reading, unit, rival) for rival in by), key=len)
            for unit, by in beaten.items()
        }
        basis = self.design.basis([*self.basis.reads, *reading.read()])
        return Outclassed(self, beaten, special, basis)

    def prices(self) -> "FightingPrices":
        return FightingPrices(self, self.basis)

    def as_json(self) -> dict[str, Any]:
        worths = [
            {"unit": one.id, "tier": one.tier, "price": plain(one.price), **_seat_json(seat)}
            | {"worth": gain.worth, "value": one.value(seat), "at_least": gain.at_least}
            | {"enemy": counts(gain.enemy)}
            for one in self.offers
            for seat, gain in one.gains.items()
        ]
        fights = [_seat_json(seat) | {"enemy": counts(foe)} for seat, foe in self.enemies.items()]
        about = {"army": counts(self.army), "fights": fights, "method": self.method}
        about["left_out"] = list(self.left_out)
        guns = {"bombard": self.bombard, "warnings": list(self.warnings)}
        return {"worths": worths, **about, **guns, "assumes": list(self.basis.assumed)}


def _special(design: Design, unit: str, rival: str) -> tuple[str, ...]:
    """A unit's rules, and the supports that it gives or takes, that a rival does not share."""
    plain_fields = {"id", "name", "role", design.system.tier_stat, *design.stats}
    own = [
        f"{unit}.{field}"
        for field in design.schema.fields
        if field not in plain_fields
        and (value := design.values[f"{unit}.{field}"])
        and value != design.schema.defaults.get(field)
        and design[f"{unit}.{field}"] != design[f"{rival}.{field}"]
    ]
    for giver in design.tables("supports"):
        for path in (f"supports.{giver}.{name}" for name in design.tables(f"supports.{giver}")):
            helped = design[f"{path}.to"] if design[f"{path}.bonus"] > 0 else ()
            if giver == unit or (unit in helped and rival not in helped):
                own.append(path)
    return tuple(own)


def _seat_json(seat: Seat) -> dict[str, Any]:
    return {"terrain": seat.terrain or None, "defending": seat.defending}


@dataclass(frozen=True, eq=False, repr=False)
class BestByLevel(Result):
    buys: Buys
    basis: Basis

    def as_json(self) -> dict[str, Any]:
        best = [
            {"industry": tier, **_seat_json(seat), "unit": one.id, "value": one.value(seat)}
            | {"best_new": next((new.id for new in ranked if new.tier == tier), None)}
            for tier in self.buys.tiers
            for seat in self.buys.enemies
            if (ranked := self.buys.ranked(seat, tier))
            for one in ranked[:1]
        ]
        return {"best": best, "assumes": list(self.basis.assumed)}


@dataclass(frozen=True, eq=False, repr=False)
class Outclassed(Result):
    """`by` holds the better buys for each unit that has any.

    `special` holds that unit's own battle rules, which other fights may make more of.
    """

    buys: Buys
    by: Mapping[str, tuple[str, ...]]
    special: Mapping[str, tuple[str, ...]]
    basis: Basis

    @property
    def dominated(self) -> list[str]:
        """The outclassed units that bring nothing to a battle that a better buy does not."""
        return [unit for unit in self.by if not self.special[unit]]

    @property
    def unmeasured(self) -> list[str]:
        """Units that these fights give nothing to do, and so pass no verdict on."""
        return [one.id for one in self.buys.offers if not one.helps]

    def as_json(self) -> dict[str, Any]:
        return {
            "outclassed": [
                {"unit": unit, "by": list(by), "special": list(self.special[unit])}
                for unit, by in self.by.items()
            ],
            "dominated": self.dominated,
            "unmeasured": self.unmeasured,
            "assumes": list(self.basis.assumed),
        }


@dataclass(frozen=True, eq=False, repr=False)
class FightingPrices(Result):
    """The price at which each unit is as good a buy as more of the army."""

    buys: Buys
    basis: Basis

    def as_json(self) -> dict[str, Any]:
        prices = [
            {"unit": one.id, "price": plain(one.price), "mean": one.mean_worth}
            | {"least": min(worths), "most": max(worths)}
            for one in self.buys.offers
            if one.helps and (worths := [gain.worth for gain in one.gains.values()])
        ]
        return {"prices": prices, "assumes": list(self.basis.assumed)}


def buys(
    design: Design,
    army: Words,
    *,
    against: Words | None,
    terrains: Words | None,
    industry: int | None,
    ban: Words,
    bombard: int | None,
) -> Buys:
    """Each of `terrains` is tried alone, after open ground. By default they are the game's own."""
    trials = purchase_trials(design)
    reading, bombard = trials.design, read_bombard(design, bombard)
    own = read_army(design, army, "army")
    enemy = None if against is None else read_army(design, against, "against")
    grounds = read_conditions(design, design.tables("terrains") if terrains is None else terrains)
    units = on_offer(reading, own + (enemy or ()), industry, ban)
    if not units:
        raise NoAnswer("No unit that fights beside this army is on offer.")
    units, left_out = shortlist(design, units, MOST_OFFERS)
    sticks, gains = dict[Seat, Yardstick](), dict[Seat, dict[str, AddedWorth | None]]()
    seats = [Seat(one, defending) for defending in (False, True) for one in (OPEN, *grounds)]
    with trials.showing_progress():
        for number, seat in enumerate(seats, 1):
            trials.doing = f"Position {number} of {len(seats)}"
            when = (seat.terrain,) if seat.terrain else ()
            if stick := yardstick(trials, own, enemy, when, seat.defending, bombard):
                sticks[seat], gains[seat] = stick, {unit: stick.gain(unit) for unit in units}
    if not any(any(found.values()) for found in gains.values()):
        raise NoAnswer("No one unit changes these fights. Name a more even enemy.")
    telling = {OPEN} | {s.terrain for s in gains if gains[s] != gains[s._replace(terrain=OPEN)]}
    enemies = {
        seat: one.opposition.enemy for seat, one in sticks.items() if seat.terrain in telling
    }
    offers = [
        Offer(
            unit,
            tier_of(reading, unit),
            design.system.price(reading, unit),
            {seat: gain for seat in enemies if (gain := gains[seat][unit])},
        )
        for unit in units
    ]
    offers.sort(key=lambda one: (one.tier, one.price))
    basis, warnings = reading.basis(), guns_charging(list(sticks.values()), units)
    return Buys(
        design, own, enemies, tuple(offers), trials.method, basis, left_out, bombard, warnings
    )
