"""Figures as a document prints them, against what the game now gives."""

from dataclasses import dataclass
from typing import Any

from balance.claims.verdict import Verdict
from balance.result import Result


@dataclass(frozen=True)
class Printed:
    """`now` is what it should read, in the same format; None if the claim has no number."""

    file: str
    line: int
    verdict: Verdict
    printed: str
    now: str | None

    @property
    def stale(self) -> bool:
        return self.now != self.printed

    def as_json(self) -> dict[str, Any]:
        where = {"file": self.file, "line": self.line, "claim": self.verdict.id}
        return where | {"printed": self.printed, "now": self.now, "stale": self.stale}


@dataclass(frozen=True, eq=False, repr=False)
class PrintedFigures(Result):
    """With `fixed`, the stale figures that have a number have been reprinted in their files."""

    files: tuple[str, ...]
    figures: tuple[Printed, ...]
    fixed: bool

    @property
    def stale(self) -> list[Printed]:
        return [figure for figure in self.figures if figure.stale]

    @property
    def passed(self) -> bool:
        return all(self.fixed and figure.now is not None for figure in self.stale)

    def as_json(self) -> dict[str, Any]:
        tagged = {figure.verdict.id: figure.verdict for figure in self.figures}
        problems = [
            {"message": f"{one.file}, line {one.line}: {one.printed} is now {one.now or 'gone'}."}
            for one in self.stale
            if not self.fixed or one.now is None
        ]
        return {
            "passed": self.passed,
            "figures": [figure.as_json() for figure in self.figures],
            "stale": [figure.as_json() for figure in self.stale],
            "fixed": self.fixed,
            "claims": [verdict.as_json() for verdict in tagged.values()],
            "problems": problems,
            "warnings": [] if self.figures else [{"message": "No figure is tagged with a claim."}],
        }
