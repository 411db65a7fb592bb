"""What a reviewer needs to know first."""

from dataclasses import dataclass
from typing import Any

from balance.analysis.diff.diff import Diff
from balance.analysis.diff.review import Review
from balance.analysis.roster.roster import Roster, Sources
from balance.claims.check import Check
from balance.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class Summary(Result):
    """`review` is against the game's own files, if variants or edits have changed anything."""

    title: str
    notice: str
    variants: tuple[str, ...]
    roster: Roster
    check: Check
    review: Review | None = None

    @property
    def diff(self) -> Diff | None:
        return self.review.overall if self.review else None

    @property
    def edits(self) -> Sources:
        """The values that variants, edits or another roster changed."""
        design = self.roster.design
        return Sources(design, design.basis(design.values).edited)

    @property
    def unmodelled(self) -> tuple[str, ...]:
        return self.roster.design.unmodelled(("combat", *self.roster.design.units))

    def as_json(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "variants": list(self.variants),
            "passed": self.check.passed,
            "claims": self.check.counts,
            "stats": dict(self.roster.counts),
            "edited": list(self.edits.paths),
            "diff": self.diff.as_json() if self.diff else None,
        }
