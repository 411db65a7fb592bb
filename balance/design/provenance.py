"""Where each value comes from, and so what a result rests on."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Literal

Provenance = Literal["stated", "derived", "assumed", "edited"]


@dataclass(frozen=True)
class Source:
    """One value's origin. `least` and `most` are the bounds that the documents put on it.

    `others` lists the only other readings that they allow: values, or items to add to a list or
    take from it.
    """

    provenance: Provenance
    reference: str = ""
    note: str = ""
    least: int | None = None
    most: int | None = None
    others: tuple[int | str, ...] = ()


def cite_rules(sources: Iterable[Source]) -> bool:
    """Whether a game's documents number their rules as Every Last City's do.

    The built-in checks know those numbers, which would mean nothing to the owner of another game.
    """
    return any(source.reference.startswith("US-") for source in sources)


UNRECORDED = Source("assumed", "no source recorded")


@dataclass(frozen=True)
class Basis:
    """The paths that a result read, and those among them that are not the designer's own.

    `unmodelled` tells what the real game does to the units involved that the result leaves out.
    """

    reads: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()
    edited: tuple[str, ...] = ()
    unmodelled: tuple[str, ...] = ()

    @property
    def mark(self) -> Literal["assumed", "edited", ""]:
        """How to flag a figure with this basis. An assumed input outweighs an edited one."""
        return "assumed" if self.assumed else "edited" if self.edited else ""


def merged(bases: Iterable[Basis]) -> Basis:
    """What several results rest on together."""
    kinds = zip(*(vars(basis).values() for basis in dict.fromkeys(bases)), strict=True)
    return Basis(*(tuple(dict.fromkeys(chain.from_iterable(kind))) for kind in kinds))
