"""What an import read, and what it did to the game."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from balance.analysis.roster.roster import Roster
from balance.claims.check import Check
from balance.claims.verdict import Verdict
from balance.combat.system import rule_warnings
from balance.design.design import Design
from balance.result import Result

G = TypeVar("G")


class ColumnReading(NamedTuple):
    """`fields` is ("",) for a column that was left out."""

    header: str
    fields: tuple[str, ...]


class StarterOffer(NamedTuple):
    """A starter rule that fits a table, the columns that it `reads`, and how to import with it."""

    name: str
    reads: str
    command: str


class Remark(NamedTuple):
    """One thing to tell of several units. It has a `kind` if the odds leave it out.

    Those that differ only in their details share a `gist`.
    """

    kind: str
    what: str
    about: tuple[str, ...]
    gist: str = ""

    def __str__(self) -> str:
        about = ", ".join(self.about)
        if self.kind:
            return f"Not modelled for {about}: {self.what}."
        return f"{self.what}: {about}." if about else f"{self.what}."


@dataclass(frozen=True)
class Reading:
    """`remarks` and `player` come from a map. A new game's `rule` says how its fights go."""

    file: str
    units: int
    columns: tuple[ColumnReading, ...]
    warnings: tuple[str, ...]
    added: tuple[str, ...]
    remarks: tuple[Remark, ...] = ()
    player: str = ""
    rule: str = ""
    starters: tuple[StarterOffer, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Imported(Result, Generic[G]):
    """`before` is None for a new game. `saved` is its folder, or the variant if one was written."""

    game: G
    reading: Reading
    after: Check
    before: Check | None = None
    saved: Path | None = None
    next_step: str = ""

    @property
    def design(self) -> Design:
        return self.after.design

    @property
    def warnings(self) -> tuple[str, ...]:
        return (
            *self.reading.warnings,
            *map(str, self.reading.remarks),
            *rule_warnings(self.design),
        )

    @property
    def changed(self) -> list[tuple[str, Any, Any]]:
        """Each path of an existing unit whose value moved, with its old and new values."""
        old, new = self.before.design.values if self.before else {}, self.design.values
        return [(path, value, new[path]) for path, value in old.items() if new[path] != value]

    @property
    def confirmed(self) -> list[str]:
        """Values that were assumed, and that the table shows to be right."""
        if self.before is None:
            return []
        old = self.before.design
        same = (p for p in old.basis(old.values).assumed if old.values[p] == self.design.values[p])
        return [path for path in same if self.design.source(path).provenance == "stated"]

    @property
    def still_assumed(self) -> tuple[str, ...]:
        """The combat stats and costs that are not yet the designer's own."""
        return self.design.basis(Roster(self.design).paths).assumed

    @property
    def assumed_by_stat(self) -> Counter[str]:
        return Counter(path.partition(".")[2] for path in self.still_assumed)

    @property
    def flipped(self) -> list[tuple[Verdict, Verdict]]:
        old = {one.id: one for one in self.before.claims} if self.before else {}
        pairs = ((old.get(new.id), new) for new in self.after.claims)
        return [(was, now) for was, now in pairs if was and was.verdict != now.verdict]

    def as_json(self) -> dict[str, Any]:
        owners = (path.partition(".")[0] for path in self.design.values)
        return {
            "units": self.reading.units,
            "warnings": list(self.warnings),
            "player": self.reading.player or None,
            "unmodelled": list(self.design.unmodelled(owners)),
            "columns": [
                {"header": header, "fields": list(filter(None, fields))}
                for header, fields in self.reading.columns
            ],
            "system": self.design.schema.system_name,
            "rule": self.reading.rule or None,
            "starters": [offer._asdict() for offer in self.reading.starters],
            "added": list(self.reading.added),
            "changed": [{"path": p, "from": old, "to": new} for p, old, new in self.changed],
            "confirmed": self.confirmed,
            "assumed": list(self.still_assumed),
            "flipped": [{"id": b.id, "from": a.verdict, "to": b.verdict} for a, b in self.flipped],
            "problems": [{"message": problem.message} for problem in self.after.problems],
            "saved": self.saved and str(self.saved),
        }
