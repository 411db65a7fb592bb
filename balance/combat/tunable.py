"""Which of a game's numbers a search may move, and by what steps."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor
from typing import Protocol, runtime_checkable

from balance.design.design import Design
from balance.design.ranges import legal_range
from balance.design.stats import common_step, exact, finest_place, held, is_number


@runtime_checkable
class Scripted(Protocol):
    """What a system offers if a script decides which numbers matter to a fight."""

    def idle_stats(self, design: Design) -> frozenset[str]:
        """The stats that no fight or price reads."""

    def tables_read(self, design: Design) -> tuple[str, ...]:
        """The names of the tables that its scripts read."""


@dataclass(frozen=True)
class Scale:
    """One path counted in whole steps: its value today, and any ends to its legal range."""

    step: Fraction
    start: int
    least: int | None
    most: int | None

    def value(self, steps: int) -> int | float:
        """What to give `edit` or `trying`."""
        return held(steps * self.step)


def tunable(design: Design) -> list[str]:
    """Every unit's stats that matter, and the entries of any table that a script reads."""
    stats, entries = list(design.stats), []
    if isinstance(design.system, Scripted):
        idle = design.system.idle_stats(design)
        stats = [stat for stat in stats if stat not in idle]
        tables = tuple(f"tables.{name}." for name in design.system.tables_read(design))
        entries = [p for p in design.rule_paths if p.startswith(tables)]
    numbers = (path for path in entries if is_number(design.values[path]))
    return [*(f"{unit}.{stat}" for unit in design.units for stat in stats), *numbers]


def scale_of(design: Design, path: str) -> Scale:
    """For any path that holds a number. Most have a step of 1."""
    value, legal = design.values[path], legal_range(design, path)
    least, most, step = legal.least, legal.most, Fraction(1)
    owner, _, name = path.partition(".")
    if owner == "tables":
        table = f"tables.{name.partition('.')[0]}."
        entries = (design.values[one] for one in design.rule_paths if one.startswith(table))
        numbers = [entry for entry in entries if is_number(entry)]
        least, step = 0 if min(numbers) >= 0 else None, finest_place(numbers)
    elif name in design.schema.own and f"{owner}.id" in design:
        stat = design.stats[name]
        least, most, step = stat.least, stat.most, stat.step
    elif type(value) is float:
        step = finest_place([value])
    # A value that lies between two steps is still where a search starts.
    step = common_step(step, exact(value))
    return Scale(
        step,
        int(exact(value) / step),
        None if least is None else ceil(least / step),
        None if most is None else floor(most / step),
    )
