"""Drift: the root mean square change in the reference fights' figures, in points."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isnan, sqrt
from statistics import fmean
from typing import Any

from balance.analysis.drift.fights import Reference, changed_paths, choose_reference
from balance.analysis.drift.measures import Measurer, ReferenceFight
from balance.claims.book import Book
from balance.design.design import Design


def points(changes: Iterable[float]) -> float:
    """
    >>> points([0.03, -0.03]), points([])
    (3.0, 0.0)
    """
    squares = [(100 * change) ** 2 for change in changes]
    return sqrt(fmean(squares)) if squares else 0.0


@dataclass(frozen=True)
class DriftedFight:
    """A reference fight's figure, from 0 to 1, in the reference, changed and repaired games."""

    of: ReferenceFight
    before: float
    unrepaired: float
    repaired: float

    def as_json(self, design: Design) -> dict[str, Any]:
        figures = {"before": self.before, "unrepaired": self.unrepaired, "repaired": self.repaired}
        return {"fight": self.of.title(design), **figures}


@dataclass(frozen=True, eq=False)
class Drift:
    """`unrepaired` and `repaired` are in points. Both are worked out in floats.

    `left_out` counts the figures that one of the three games cannot work out.
    """

    reference: Reference
    fights: tuple[DriftedFight, ...]

    @property
    def left_out(self) -> int:
        return len(self.reference.fights) - len(self.fights)

    @property
    def says(self) -> str:
        """What it is measured over, in words."""
        lost = f", less {self.left_out:,} that cannot be worked out" if self.left_out else ""
        return self.reference.says + lost

    @property
    def method(self) -> str:
        return (
            f"Drift is the root mean square change in {self.reference.figure}, in points and in "
            f"floats, over {self.says}."
        )

    @cached_property
    def unrepaired(self) -> float:
        return points(one.unrepaired - one.before for one in self.fights)

    @cached_property
    def repaired(self) -> float:
        return points(one.repaired - one.before for one in self.fights)

    def as_json(self) -> dict[str, Any]:
        return {
            "unrepaired": self.unrepaired,
            "repaired": self.repaired,
            "measure": self.reference.figure,
            "fights": len({(one.of.fight, one.of.claim) for one in self.fights}),
            "sampled": self.reference.sampled,
            "over": self.says,
        }


class DriftGauge:
    """Measures any number of repairs of one change against one reference, when first asked."""

    def __init__(self, reference: Design, changed: Design, book: Book) -> None:
        self.original, self.changed, self._book = reference, changed, book
        self._known: dict[frozenset[tuple[str, Any]], Drift] = {}

    @cached_property
    def reference(self) -> Reference:
        return choose_reference(self.original, self.changed, self._book)

    @cached_property
    def _unrepaired(self) -> Sequence[float]:
        return self._figures(self.changed, self.original, self.reference.before)

    def _figures(self, design: Design, like: Design, known: Sequence[float]) -> Sequence[float]:
        if not changed_paths(like, design):
            return known
        measurer = Measurer(self.original, self.reference.typical_work)
        return measurer.figures(design, self.reference.fights)

    def drift(self, repaired: Design) -> Drift:
        edits = frozenset((p, repaired.values[p]) for p in changed_paths(self.changed, repaired))
        if edits not in self._known:
            self._known[edits] = self._drift(repaired)
        return self._known[edits]

    def _drift(self, repaired: Design) -> Drift:
        reference, after = self.reference, self._figures(repaired, self.changed, self._unrepaired)
        fights = map(DriftedFight, reference.fights, reference.before, self._unrepaired, after)
        known = (one for one in fights if not isnan(one.before + one.unrepaired + one.repaired))
        return Drift(reference, tuple(known))
