"""A law of balance, which a mechanic lays down, as small tests that each read only a few values."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from balance.claims.words import words_of
from balance.design.design import Design
from balance.design.errors import NoAnswer
from balance.design.numbers import Number
from balance.design.provenance import Basis, cite_rules


class Miss(NamedTuple):
    """What is wrong, by how much, and whether the value is too high or too low."""

    says: str
    by: Number = 1
    too_high: bool = False


@dataclass(frozen=True)
class Law:
    """One law applied to one thing. `test` returns None if it is obeyed."""

    id: str
    rule: str
    says: str
    test: Callable[[Design], Miss | None]

    def breach(self, design: Design) -> "Breach | None":
        reading = design.recording()
        try:
            miss = self.test(reading)
        except NoAnswer as error:
            miss = Miss(str(error).rstrip("."))
        if miss is None:
            return None
        rule = cited(design, self.rule)
        says = f"{miss.says} ({rule})." if rule else f"{miss.says}."
        return Breach(self.id, rule, says, reading.basis())


@dataclass(frozen=True)
class Breach:
    id: str
    rule: str
    message: str
    basis: Basis


def cited(design: Design, rule: str) -> str:
    """A rule's number, unless it is another game's."""
    return rule if cite_rules(design.sources.values()) or not rule.startswith("US-") else ""


def laws(design: Design) -> Iterator[Law]:
    """The laws that this game has."""
    for laid_down in words_of(design.schema.features).laws:
        yield from laid_down(design)


def breaches(design: Design) -> tuple[Breach, ...]:
    return tuple(filter(None, (law.breach(design) for law in laws(design))))


def unchecked_laws(design: Design) -> Iterator[Breach]:
    """A warning for each law that this game cannot be held to."""
    for skipped in words_of(design.schema.features).unchecked_laws:
        yield from skipped(design)
