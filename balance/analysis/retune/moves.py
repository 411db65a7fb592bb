"""A repair as a designer would tell it: its moves, and what they could not do."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

Value = int | float
MoveKind = Literal["column", "modifier", "limit", "single"]
# A fight that is this far from what it was is a different fight.
FAR = 0.05


class Need(NamedTuple):
    """A relationship, law or limit."""

    id: str
    says: str


def all_of(needs: tuple[Need, ...], most: int = 2) -> str:
    rest = f"; and {len(needs) - most} more" if len(needs) > most else ""
    return "; ".join(need.says.rstrip(".") for need in needs[:most]) + rest


@dataclass(frozen=True)
class Move:
    """One sentence of a repair. `changes` has each path's value before and after this move.

    Without it, `mends` would stay broken, `keeps` would newly break, and drift would be `saves`
    points higher. `because` is any reason beyond those.
    """

    kind: MoveKind
    sentence: str
    changes: Mapping[str, tuple[Value, Value]]
    mends: tuple[Need, ...] = ()
    keeps: tuple[Need, ...] = ()
    saves: float = 0
    because: str = ""

    @property
    def paths(self) -> tuple[str, ...]:
        return tuple(self.changes)

    @property
    def reason(self) -> str:
        parts = [self.because] if self.because else []
        if self.saves >= 0.05:
            parts.append(f"Without it, drift is {self.saves:.1f} higher.")
        if self.mends:
            parts.append(f"Mends: {all_of(self.mends)}.")
        if self.keeps:
            parts.append(f"Keeps: {all_of(self.keeps)}.")
        return " ".join(parts)

    def as_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "sentence": self.sentence,
            "reason": self.reason,
            "paths": list(self.paths),
            "mends": [need.id for need in self.mends],
            "keeps": [need.id for need in self.keeps],
            "saves": self.saves,
        }


@dataclass(frozen=True)
class Blocker:
    """A relationship without which a repair would have drift `drift`, which is `costs` less.

    Its `threshold` is "assumed" if the documents give no number for it.
    """

    need: Need
    drift: float
    costs: float
    threshold: Literal["stated", "assumed"]

    def as_json(self) -> dict[str, Any]:
        figures = {"drift_without": self.drift, "costs": self.costs}
        return {"id": self.need.id, "says": self.need.says, "threshold": self.threshold} | figures
