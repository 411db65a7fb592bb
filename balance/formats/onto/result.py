"""What an export onto the designer's own file wrote, and what it could not."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from balance.result import Result


class CarriedValue(NamedTuple):
    """`place` is where it was written. For one that was not, `why_not` is the reason."""

    path: str
    old: Any
    new: Any
    place: str = ""
    why_not: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Exported(Result):
    file: str
    original: str
    units: int
    written: tuple[CarriedValue, ...]
    unwritten: tuple[CarriedValue, ...]
    notes: tuple[str, ...]

    @property
    def warnings(self) -> list[str]:
        left = (f"{one.path} was not written: {one.why_not}." for one in self.unwritten)
        return [*left, *self.notes]

    def as_json(self) -> dict[str, Any]:
        return {
            "file": self.file,
            "onto": self.original,
            "units": self.units,
            "changed": [one.path for one in self.written],
            "written": [
                {"path": one.path, "from": one.old, "to": one.new, "place": one.place}
                for one in self.written
            ],
            "unwritten": [
                {"path": one.path, "to": one.new, "why": one.why_not} for one in self.unwritten
            ],
            "warnings": self.warnings,
        }
