"""The result of a re-tune."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from balance.claims.book import Book
from balance.claims.reprint import Reprint
from balance.design.design import Design
from balance.design.errors import NoAnswer
from balance.design.provenance import Basis
from balance.result import Result

Status = Literal["minimal", "best_found", "impossible"]
G = TypeVar("G")


class Need(NamedTuple):
    """A relationship, law or limit."""

    id: str
    says: str


@dataclass(frozen=True)
class Edit:
    """Without this one edit, `mends` would stay broken and `keeps` would newly break."""

    path: str
    before: int
    after: int
    mends: tuple[Need, ...]
    keeps: tuple[Need, ...]

    def as_json(self) -> dict[str, Any]:
        reasons = {"mends": [n.id for n in self.mends], "keeps": [n.id for n in self.keeps]}
        return {"path": self.path, "from": self.before, "to": self.after, **reasons}


@dataclass(frozen=True, eq=False, repr=False)
class Repair(Result, Generic[G]):
    """`cost` is the sum of |log(new/old)| plus a charge for each edit; no repair is below `bound`.

    `monotone` lists the claims and laws that the proof takes to rise or fall steadily along each
    value. It is empty when every case was tried. `unmended` is what still fails: everything broken
    if there is no repair, and possibly something if the search was `stopped` very early.
    """

    status: Status
    before: Design
    design: Design
    book: Book
    as_game: Callable[[Design, Book], G]
    limits: str
    broken: tuple[Need, ...]
    basis: Basis
    edits: tuple[Edit, ...] = ()
    cost: float = 0
    bound: float = 0
    monotone: tuple[str, ...] = ()
    verified: Literal["exact", "float"] = "exact"
    reprints: tuple[Reprint, ...] = ()
    alternatives: tuple["Repair[G]", ...] = ()
    unmended: tuple[Need, ...] = ()
    conflict: tuple[str, ...] = ()
    conflict_is_smallest: bool = True
    obstacles: tuple[str, ...] = ()
    stopped: str = ""

    @property
    def changes(self) -> dict[str, int]:
        """The edits as `game.edit` takes them."""
        return {edit.path: edit.after for edit in self.edits}

    @cached_property
    def game(self) -> G:
        """The mended game, with its figures reprinted."""
        if self.unmended:
            raise NoAnswer(f"There is no mended game: {self.unmended[0].id} still fails.")
        return self.as_game(self.design, self.book)

    def as_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "edits": [edit.as_json() for edit in self.edits],
            "conflict": list(self.conflict),
            "conflict_is_smallest": self.conflict_is_smallest,
            "obstacles": list(self.obstacles),
            "cost": self.cost,
            "bound": self.bound,
            "monotone": list(self.monotone),
            "verified": self.verified,
            "stopped": self.stopped or None,
            "broken": [need.id for need in self.broken],
            "unmended": [need.id for need in self.unmended],
            "reprinted": [reprint.as_json() for reprint in self.reprints],
            "alternatives": [
                {"cost": other.cost, "edits": [edit.as_json() for edit in other.edits]}
                for other in self.alternatives
            ],
            "assumes": list(self.basis.assumed),
        }
