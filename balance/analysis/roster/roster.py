"""A game's values at a glance, each with where it comes from."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

from balance.design.design import Design
from balance.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class Roster(Result):
    """The stats that a designer tunes, for every unit."""

    design: Design

    @property
    def paths(self) -> list[str]:
        return [f"{unit}.{stat}" for unit in self.design.units for stat in self.design.shown_stats]

    @property
    def counts(self) -> Counter[str]:
        """How many of those stats have each provenance."""
        return Counter(self.design.source(path).provenance for path in self.paths)

    @property
    def unmodelled(self) -> tuple[str, ...]:
        return self.design.unmodelled(self.design.units)

    def as_json(self) -> dict[str, Any]:
        paths = (f"{unit}.{stat}" for unit in self.design.units for stat in self.design.stats)
        return Sources(self.design, tuple(paths)).as_json()


@dataclass(frozen=True, eq=False, repr=False)
class Sources(Result):
    """Some paths with their values, provenance and references."""

    design: Design
    paths: tuple[str, ...]

    @property
    def unmodelled(self) -> tuple[str, ...]:
        return self.design.basis(self.paths).unmodelled

    def as_json(self) -> dict[str, Any]:
        values = [
            {"path": path, "value": self.design.values[path], **asdict(self.design.source(path))}
            for path in self.paths
        ]
        return {"values": values}
