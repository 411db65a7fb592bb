"""The structures' sections of rules.toml. A game may leave them all out."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Literal

from pydantic import Field, model_validator

from balance.combat.system import MOST_PRICE
from balance.design.design import Design
from balance.design.errors import Lacking, bad_input, quote, unknown
from balance.design.numbers import PER_MILLE
from balance.design.schema import Distinct, Identifier, Line, Record, Sections, bad_value

Amount = Annotated[int, Field(ge=0, le=MOST_PRICE)]
Damage = Annotated[int, Field(ge=1, le=1_000)]
Names = Annotated[list[Identifier], Distinct]
Nations = Annotated[list[Line], Distinct]


class Structure(Record):
    """`says` is its name. One that is also a unit leaves `cost` to the roster.

    It uses up the structure that it `upgrades`, stands beside those that it `needs`, and builds
    what it `unlocks` as well as all that the levels below it do.
    """

    says: Line
    cost: Amount | None = None
    population: Amount = 0
    upgrades: Identifier | None = None
    needs: Names = Field(default_factory=list)
    territoryValue: Amount = 0
    places: Amount = 0
    unlocks: Names = Field(default_factory=list)
    repairs: Names = Field(default_factory=list)
    income: Amount = 0
    growth: Amount = 0
    maxDamage: Damage
    operationalDamage: Damage | None = None
    captured: Literal["kept", "reduced", "destroyed"] = "kept"


class Workforce(Record):
    """Population: the `unit` that it is, what one sells for, and the share that a capture frees."""

    unit: Identifier
    sale: Amount = 0
    refund: int = Field(default=0, ge=0, le=PER_MILLE)


class Phases(Record):
    count: int = Field(ge=1, le=100)
    cost: Amount


class Bombs(Record):
    """One bomber's damage: a die, plus `bonus`."""

    sides: int = Field(ge=1, le=100)
    bonus: int = Field(default=0, ge=0, le=1_000)


class Bombing(Record):
    """docs/games/another-world.md explains each."""

    aa: int = Field(ge=0, le=1_000)
    aaSides: int = Field(ge=1, le=1_000)
    aaShots: int = Field(default=-1, ge=-1, le=1_000)
    aaHit: Literal["kills", "damages"] = "kills"
    disabled: Literal["at", "above"] = "at"
    hullMargin: int = Field(default=1, ge=0, le=1_000)
    hullsFire: bool = False
    bombers: dict[Identifier, Bombs]
    units: dict[Identifier, Damage] = Field(default_factory=dict)
    unmodelled: list[Line] = Field(default_factory=list)


class Merchants(Record):
    """The nations in the list that `favoured` names earn `favouredIncome` from each sea zone."""

    unit: Identifier
    income: Amount
    favouredIncome: Amount = 0
    favoured: Identifier | None = None
    nations: Nations = Field(default_factory=list)
    lists: dict[Identifier, Nations] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _names_are_known(self) -> "Merchants":
        if self.favoured is not None and self.favoured not in self.lists:
            raise unknown("list", self.favoured, self.lists, "favoured")
        for name, nations in self.lists.items():
            for nation in nations:
                if nation not in self.nations:
                    raise unknown("nation", nation, self.nations, f"lists.{name}")
        return self


class StructureRules(Record):
    structures: dict[Identifier, Structure] = Field(default_factory=dict, max_length=500)
    workforce: Workforce | None = None
    phases: dict[Identifier, Phases] = Field(default_factory=dict)
    bombing: Bombing | None = None
    merchants: Merchants | None = None

    @model_validator(mode="after")
    def _structures_can_be_built(self) -> "StructureRules":
        before = {}
        for name, one in self.structures.items():
            below = [one.upgrades] if one.upgrades else []
            for key, others in (("upgrades", below), ("needs", one.needs)):
                for other in others:
                    if other not in self.structures:
                        place = f"structures.{name}.{key}"
                        raise unknown("structure", other, self.structures, place)
            if one.captured == "reduced" and not below:
                cause = f"structures.{name} is reduced on capture, but upgrades nothing"
                raise bad_value(cause, 'Set `upgrades`, or write captured = "destroyed".')
            before[name] = [*below, *one.needs]
        try:
            TopologicalSorter(before).prepare()
        except CycleError as error:
            loop = " before ".join(error.args[1])
            raise bad_value(f"the structures form a loop, {loop}", "Break the chain.") from None
        return self


def vet(design: Design) -> None:
    """Every unit that these sections name is one, and every structure has one cost."""
    faults, known = design.unknown_units(_mentions(design)), {*design.units, *design.absent}
    for name in design.tables("structures"):
        with faults.at(path := f"structures.{name}.cost"):
            if path in design and name in known:
                cause = f"{quote(name)} is a unit, so the roster holds its cost"
                raise bad_input("", cause, "Leave this one out.")
            if path not in design and name not in known:
                raise bad_input("", "it is missing", "Add it.")
    faults.raise_any()


def _mentions(design: Design) -> Iterator[tuple[str, str]]:
    for path in design.rule_paths:
        match path.split("."):
            case ["structures", _, "unlocks" | "repairs"]:
                yield from ((path, unit) for unit in design.values[path])
            case ["workforce" | "merchants", "unit"]:
                yield path, design.values[path]
            case ["phases", unit, "count"] | ["bombing", "bombers", unit, "sides"]:
                yield path.rpartition(".")[0], unit
            case ["bombing", "units", unit]:
                yield path, unit


def need(design: Design, section: str, what: str) -> None:
    """Refuse a game without a section, and one whose edits have broken these sections."""
    if not any(path.startswith(f"{section}.") for path in design.rule_paths):
        raise Lacking(f"This game has no {what}: its rules lack [{section}].")
    vet(design)


SECTIONS = Sections(StructureRules, vet=vet)
