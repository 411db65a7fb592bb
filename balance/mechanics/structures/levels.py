"""What each structure costs, what it builds and earns, and what its capture leaves."""

from dataclasses import asdict, dataclass
from fractions import Fraction
from math import ceil, floor
from typing import Any

from balance.design.design import Design, as_id
from balance.design.errors import unknown
from balance.design.numbers import PER_MILLE, Number, plain
from balance.design.provenance import Basis
from balance.mechanics.structures.rules import need
from balance.result import Result


def name(design: Design, structure: str) -> str:
    return str(design.values[f"structures.{structure}.says"])


def spellings(design: Design) -> dict[str, str]:
    known = design.tables("structures")
    return {as_id(name(design, one)): one for one in known} | {as_id(one): one for one in known}


def read_structure(design: Design, text: object) -> str:
    need(design, "structures", "structures")
    if structure := spellings(design).get(as_id(str(text))):
        return structure
    raise unknown("structure", str(text), design.tables("structures"))


def _of(design: Design, structure: str, key: str) -> Any:
    return design.get(f"structures.{structure}.{key}")


def cost(design: Design, structure: str) -> int:
    """The PUs for this level alone."""
    own = _of(design, structure, "cost")
    if own is None:
        return int(design[f"{design.unit(structure)}.{design.system.cost_stat}"])
    return int(own)


def chain(design: Design, structure: str) -> list[str]:
    """The levels that lead to a structure, lowest first, and then itself."""
    levels = [structure]
    while below := _of(design, levels[0], "upgrades"):
        levels.insert(0, below)
    return levels


def groundwork(design: Design, structure: str) -> set[str]:
    """All that is bought to have a structure on bare ground, itself included."""
    found, waiting = set[str](), [structure]
    while waiting:
        if (one := waiting.pop()) and one not in found:
            found.add(one)
            waiting += [_of(design, one, "upgrades"), *_of(design, one, "needs")]
    return found


def total_cost(design: Design, structure: str) -> int:
    return sum(cost(design, one) for one in sorted(groundwork(design, structure)))


def total_population(design: Design, structure: str) -> int:
    return sum(_of(design, one, "population") for one in sorted(groundwork(design, structure)))


def builds(design: Design, structure: str) -> tuple[str, ...]:
    units = (unit for one in chain(design, structure) for unit in _of(design, one, "unlocks"))
    return tuple(dict.fromkeys(units))


def payback(design: Design, structure: str, population_worth: Number) -> int | None:
    """Whole turns until a level's gain over the one below repays it; None if it gains nothing."""
    below = _of(design, structure, "upgrades")
    income, growth = (
        _of(design, structure, key) - (_of(design, below, key) if below else 0)
        for key in ("income", "growth")
    )
    worth = Fraction(population_worth)
    outlay = cost(design, structure) + worth * _of(design, structure, "population")
    gain = income + worth * growth
    return ceil(outlay / gain) if gain > 0 else None


def after_capture(design: Design, structure: str) -> str | None:
    """The structure that its captor gets, if any."""
    fate = _of(design, structure, "captured")
    if fate == "reduced":
        return str(_of(design, structure, "upgrades"))
    return structure if fate == "kept" else None


def freed(design: Design, structure: str) -> int:
    """The population that a capture gives back, to the nearest one.

    A structure that is a unit dies in the battle, and gives none.
    """
    if _of(design, structure, "captured") == "kept" or f"structures.{structure}.cost" not in design:
        return 0
    spent: int = _of(design, structure, "population")
    return floor(Fraction(design.get("workforce.refund") or 0, PER_MILLE) * spent + Fraction(1, 2))


def population_worths(design: Design) -> dict[str, Number]:
    """The ways to put a price on one population."""
    if "workforce.unit" not in design:
        return {"free": 0}
    worths = {"free": 0, "sold": design["workforce.sale"]}
    if unit := design.find_unit(design["workforce.unit"]):
        worths["bought"] = design.system.price(design, unit)
    return worths


@dataclass(frozen=True)
class StructureLevel:
    """The totals are from bare ground, and `payback` is in turns, by `Structures.worths`."""

    id: str
    name: str
    cost: int
    population: int
    total_cost: int
    total_population: int
    upgrades: str | None
    needs: tuple[str, ...]
    territory_value: int
    places: int
    unlocks: tuple[str, ...]
    repairs: tuple[str, ...]
    income: int
    growth: int
    payback: dict[str, int | None]
    max_damage: int
    after_capture: str | None
    freed: int


@dataclass(frozen=True, eq=False, repr=False)
class Structures(Result):
    design: Design
    levels: tuple[StructureLevel, ...]
    worths: dict[str, Number]
    basis: Basis

    def __getitem__(self, structure: str) -> StructureLevel:
        wanted = read_structure(self.design, structure)
        if wanted in self.design.absent:
            self.design.unit(wanted)
        return next(one for one in self.levels if one.id == wanted)

    def as_json(self) -> dict[str, Any]:
        return {
            "structures": [asdict(one) for one in self.levels],
            "population_worth": {way: plain(worth) for way, worth in self.worths.items()},
            "assumes": list(self.basis.assumed),
        }


def structures(design: Design) -> Structures:
    need(design, "structures", "structures")
    reading = design.recording()
    worths = population_worths(reading)
    levels = tuple(
        _level(reading, one, worths)
        for one in design.tables("structures")
        if not groundwork(design, one) & design.absent
    )
    return Structures(design, levels, worths, reading.basis())


def _level(design: Design, one: str, worths: dict[str, Number]) -> StructureLevel:
    return StructureLevel(
        id=one,
        name=name(design, one),
        cost=cost(design, one),
        population=_of(design, one, "population"),
        total_cost=total_cost(design, one),
        total_population=total_population(design, one),
        upgrades=_of(design, one, "upgrades"),
        needs=_of(design, one, "needs"),
        territory_value=_of(design, one, "territoryValue"),
        places=_of(design, one, "places"),
        unlocks=tuple(filter(design.find_unit, _of(design, one, "unlocks"))),
        repairs=tuple(filter(design.find_unit, _of(design, one, "repairs"))),
        income=_of(design, one, "income"),
        growth=_of(design, one, "growth"),
        payback={way: payback(design, one, worth) for way, worth in worths.items()},
        max_damage=_of(design, one, "maxDamage"),
        after_capture=after_capture(design, one),
        freed=freed(design, one),
    )
