"""How long a damaged unit takes to mend (US-1940 to US-1990)."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from balance.design.design import Design
from balance.design.errors import Lacking, whole
from balance.design.numbers import ceil_div
from balance.design.provenance import Basis
from balance.design.sections import need, need_stat
from balance.mechanics.production import loading
from balance.result import Result

_RATES = ("repairAdjacent", "repairEmbarked")


def rate(design: Design, unit: str, mender: str | None) -> int:
    """The hits a turn that another unit restores, or a city if `mender` is None."""
    if mender is None:
        need(design, "repair.city", "repair in cities")
        return int(design["repair.city"])
    need_stat(design, "repairAdjacent", "repair in the field")
    aboard = design[f"{mender}.repairEmbarked"]
    if aboard and loading.refusal(design, mender, unit):
        aboard = 0
    return int(max(aboard, design[f"{mender}.repairAdjacent"]))


def repair_turns(design: Design, unit: str, mender: str | None, hits_left: int = 1) -> int | None:
    """Turns back to full, or None. The worst case is 1 hit, since at 0 a unit is gone (US-430)."""
    hits = rate(design, unit, mender)
    return ceil_div(max(0, design[f"{unit}.hits"] - hits_left), hits) if hits else None


class Mending(NamedTuple):
    unit: str
    mender: str | None
    turns: int | None
    basis: Basis


@dataclass(frozen=True, eq=False, repr=False)
class RepairTimes(Result):
    design: Design
    hits_left: int
    mendings: tuple[Mending, ...]
    basis: Basis

    def as_json(self) -> dict[str, Any]:
        repairs = [
            {"unit": one.unit, "by": one.mender or "city", "turns": one.turns}
            for one in self.mendings
        ]
        return {"repairs": repairs, "assumes": list(self.basis.assumed)}


def repair_times(design: Design, hits_left: int = 1) -> RepairTimes:
    whole("hits_left", hits_left, 1, 1_000)
    menders: list[str | None] = [None] if "repair.city" in design else []
    menders += [u for u in design.units if any(design.values.get(f"{u}.{r}") for r in _RATES)]
    if not menders:
        raise Lacking("Nothing in this game repairs a unit.")
    reading, mendings = design.recording(), []
    for unit in design.units:
        for mender in menders:
            own = reading.recording()
            turns = repair_turns(own, unit, mender, hits_left)
            mendings.append(Mending(unit, mender, turns, own.basis()))
    return RepairTimes(design, hits_left, tuple(mendings), reading.basis())
