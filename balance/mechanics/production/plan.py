"""Build orders as results: one played out, or several side by side (US-1840)."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from balance.design.design import Design
from balance.design.errors import TooLarge, at, bad_input, unknown
from balance.design.names import split, texts
from balance.design.provenance import Basis
from balance.mechanics.production.schedule import (
    Completion,
    PlanTable,
    ResolvedPlan,
    Schedule,
    Turn,
    Waiting,
    read_script,
)
from balance.result import Result

MAX_PLANS = 6


@dataclass(frozen=True, eq=False, repr=False)
class Plan(Result):
    """Totals are at the last turn played. `refusals` tell what no number of turns would build."""

    design: Design
    script: ResolvedPlan
    turns: tuple[Turn, ...]
    completed: tuple[Completion, ...]
    waiting: tuple[Waiting, ...]
    notes: tuple[tuple[int, str], ...]
    refusals: tuple[str, ...]
    earned: int
    spent: int
    yard: int
    discarded: int
    destroyed: int
    value: int
    industry: int
    manpower: int | None
    break_even: int | None
    basis: Basis

    def as_json(self) -> dict[str, Any]:
        totals = ("yard", "discarded", "destroyed", "earned", "spent", "value", "industry")
        return {
            "completed": [_record(done) for done in self.completed],
            **{key: getattr(self, key) for key in (*totals, "manpower", "break_even")},
            "turns": len(self.turns),
            "waiting": [_record(order) for order in self.waiting],
            "refusals": list(self.refusals),
            "notes": [{"turn": turn, "message": text} for turn, text in self.notes],
            "timeline": [_record(turn) for turn in self.turns],
            "assumes": list(self.basis.assumed),
        }


def _record(row: Completion | Waiting | Turn) -> dict[str, Any]:
    return row._asdict() | {"item": row.item.id if row.item else None}


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Result):
    """Plans played for the same turns. Each is measured against the first."""

    names: tuple[str, ...]
    plans: tuple[Plan, ...]
    basis: Basis

    def __getitem__(self, name: str) -> Plan:
        if name not in self.names:
            raise unknown("plan", name, self.names)
        return self.plans[self.names.index(name)]

    def overtakes(self, name: str) -> int | None:
        """The turn from which a plan's value stays above the first plan's, in the turns played."""
        pairs = zip(self[name].turns, self.plans[0].turns, strict=True)
        behind = max((own.turn for own, first in pairs if own.value <= first.value), default=0)
        return behind + 1 if behind < len(self.plans[0].turns) else None

    def as_json(self) -> dict[str, Any]:
        plans = [
            {"name": name, "overtakes": self.overtakes(name), **self[name].as_json()}
            for name in self.names
        ]
        return {"plans": plans, "assumes": list(self.basis.assumed)}


def plan(design: Design, table: PlanTable) -> Plan:
    reading = design.recording()
    return _played(design, reading, read_script(reading, table))


def compare(design: Design, tables: Sequence[PlanTable], names: Sequence[str] = ()) -> Comparison:
    """Unless the tables give the turns, every plan runs for as long as the longest takes."""
    if not 1 <= len(tables) <= MAX_PLANS:
        raise bad_input("orders", f"there are {len(tables)} plans", f"Give 1 to {MAX_PLANS}.")
    with at("names"):
        given = split(names) if isinstance(names, str) else texts(names)
    names = tuple(given) or tuple("ABCDEF"[: len(tables)])
    if not len(names) == len(set(names)) == len(tables):
        raise bad_input("names", "they do not match the plans", "Give each plan its own name.")
    whole, scripts = design.recording(), []
    for name, table in zip(names, tables, strict=True):
        reading = whole.recording()
        with at(f"plan {name}"):
            scripts.append((reading, read_script(reading, table)))
    turns = max(script.turns or len(Schedule(whole, script).turns) for _, script in scripts)
    plans = [_played(design, own, replace(script, turns=turns or 1)) for own, script in scripts]
    return Comparison(names, tuple(plans), whole.basis())


def _played(design: Design, reading: Design, script: ResolvedPlan) -> Plan:
    played = Schedule(reading, script)
    city, waiting, break_even = played.city, played.waiting(), played.break_even()
    basis, left = reading.basis(), waiting
    if script.turns and waiting:
        # An order that waits now may be freed later, so play on to learn which never are.
        left = []
        with suppress(TooLarge):
            left = Schedule(design, replace(script, turns=None)).waiting()
    return Plan(
        design=design,
        script=script,
        turns=tuple(played.turns),
        completed=tuple(played.completed),
        waiting=tuple(waiting),
        notes=tuple(played.notes),
        refusals=tuple(dict.fromkeys(order.reason for order in left if order.reason)),
        earned=city.earned,
        spent=city.spent,
        yard=city.yard,
        discarded=city.discarded,
        destroyed=city.destroyed,
        value=played.value,
        industry=city.plant.industry,
        manpower=city.manpower,
        break_even=break_even,
        basis=basis,
    )
