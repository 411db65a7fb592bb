"""A strike on a city's works: the exact distribution of works hits (US-1090 to US-1140)."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Protocol, runtime_checkable

from balance.combat.outcome import Stage, Step
from balance.design.design import Design
from balance.design.errors import Lacking, NoAnswer, at
from balance.design.numbers import PER_MILLE, plural, ratio
from balance.design.provenance import Basis
from balance.design.schema import Record
from balance.design.sections import need, need_stat
from balance.mechanics.production.items import read_unit, read_units
from balance.mechanics.production.plant import strike_effect
from balance.result import Result


class Sortie(Protocol):
    @property
    def endings(self) -> Mapping[tuple[int, int], Fraction]:
        """Each chance, by works hits scored and the striker's hits left."""

    @property
    def rounds(self) -> int: ...

    @property
    def working(self) -> tuple[Stage, ...]: ...

    @property
    def exact(self) -> bool: ...


@runtime_checkable
class StrikesWorks(Protocol):
    """A combat system in which a unit can strike a city's works."""

    def strike_works(
        self,
        design: Design,
        striker: str,
        defence: tuple[int, tuple[Step, ...]],
        garrison: tuple[str, ...],
        *,
        answered: bool,
    ) -> Sortie:
        """`defence` is per mille, with its working. If `answered`, a miss costs a hit."""


class StrikeTable(Record):
    striker: str
    garrison: Any = ()
    fort: bool = False


@dataclass(frozen=True)
class WorksRaid:
    """A strike with every name resolved."""

    striker: str
    garrison: tuple[str, ...]
    fort: bool


def read_raid(design: Design, table: StrikeTable) -> WorksRaid:
    need(design, "strikes.defence", "works strikes")
    need_stat(design, "cityStrike", "works strikes")
    with at("striker"):
        striker = read_unit(design, table.striker)
    with at("garrison"):
        return WorksRaid(striker, read_units(design, table.garrison), table.fort)


def works_defence(design: Design, raid: WorksRaid) -> tuple[int, tuple[Step, ...]]:
    """The strength that the rounds are fought against (US-1100), and its working."""
    defence = design["strikes.defence"]
    steps = [Step("the works' defence", defence, ("strikes.defence",))]
    if guns := sum(design[f"{unit}.flak"] > 0 for unit in raid.garrison):
        defence += guns * design["strikes.perFlakUnit"]
        steps.append(Step(f"with {plural(guns, 'flak unit')}", defence, ("strikes.perFlakUnit",)))
    if raid.fort:
        defence += design["strikes.fort"]
        steps.append(Step("with a fort", defence, ("strikes.fort",)))
    return defence, tuple(steps)


def fly(design: Design, raid: WorksRaid) -> Sortie:
    if not isinstance(system := design.system, StrikesWorks):
        raise Lacking("This game's combat system has no strikes on a city's works.")
    if not design[f"{raid.striker}.cityStrike"]:
        why = f"{raid.striker}.cityStrike is 0"
        raise NoAnswer(f"{design.name(raid.striker)} cannot strike a city's works: {why}.")
    guns = tuple(unit for unit in raid.garrison if design[f"{unit}.flak"])
    if len(guns) > 1 and design["strikes.firing"] == "strongest":
        guns = (max(guns, key=lambda unit: design[f"{unit}.flak"]),)
    defence, answered = works_defence(design, raid), design["strikes.misses"] == "costly"
    return system.strike_works(design, raid.striker, defence, guns, answered=answered)


def works_hits(sortie: Sortie) -> dict[int, Fraction]:
    """The chance of each number of works hits, from none to one a round."""
    chances = dict.fromkeys(range(sortie.rounds + 1), Fraction(0))
    for (hits, _), chance in sortie.endings.items():
        chances[hits] += chance
    return chances


def shot_down(sortie: Sortie) -> Fraction:
    return sum((chance for (_, left), chance in sortie.endings.items() if not left), Fraction(0))


def harm(design: Design, striker: str, hits: Mapping[int, Fraction]) -> tuple[Fraction, Fraction]:
    """The mean share of the Yard destroyed, and the chance of an effect that drops Industry."""
    yard = drop = Fraction(0)
    for count, chance in hits.items():
        if effect := strike_effect(design, striker, count):
            yard += chance * Fraction(design[f"strikeEffects.{effect}.yardLost"], PER_MILLE)
            drop += chance * design[f"strikeEffects.{effect}.dropsIndustry"]
    return yard, drop


@dataclass(frozen=True, eq=False, repr=False)
class Strike(Result):
    """`hits` and `effects` are by number of works hits. `hits_basis` leaves out the effects."""

    design: Design
    raid: WorksRaid
    hits: Mapping[int, Fraction]
    effects: Mapping[int, str | None]
    shot_down: Fraction
    yard_lost: Fraction
    drops_industry: Fraction
    exact: bool
    working: tuple[Stage, ...]
    hits_basis: Basis
    basis: Basis

    @property
    def mean_hits(self) -> Fraction:
        return sum((count * chance for count, chance in self.hits.items()), Fraction(0))

    def as_json(self) -> dict[str, Any]:
        hits = [
            {"hits": count, "chance": float(chance), "effect": self.effects[count]}
            | ({"exact": ratio(chance)} if self.exact else {})
            for count, chance in self.hits.items()
        ]
        means = ("mean_hits", "shot_down", "yard_lost", "drops_industry")
        return {
            "hits": hits,
            **{key: float(getattr(self, key)) for key in means},
            "method": "exact" if self.exact else "float",
            "assumes": list(self.basis.assumed),
        }


def strike(design: Design, table: StrikeTable) -> Strike:
    reading = design.recording()
    raid = read_raid(reading, table)
    sortie = fly(reading, raid)
    hits, hits_basis = works_hits(sortie), reading.basis()
    effects = {count: strike_effect(reading, raid.striker, count) for count in hits}
    yard, drop = harm(reading, raid.striker, hits)
    return Strike(
        design=design,
        raid=raid,
        hits=hits,
        effects=effects,
        shot_down=shot_down(sortie),
        yard_lost=yard,
        drops_industry=drop,
        exact=sortie.exact,
        working=sortie.working,
        hits_basis=hits_basis,
        basis=reading.basis(),
    )
