"""Markdown tables of figures."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    """Each case gives its row's cells. It is passed whatever the `setting` yields."""

    title: str
    columns: tuple[str, ...]
    cases: dict[str, Callable]
    setting: Callable = lambda: nullcontext(())

    def head(self):
        return f"{line(['Case', *self.columns])}\n|---|{'--:|' * len(self.columns)}"


def line(cells):
    return f"| {' | '.join(cells)} |"


def duration(seconds):
    amount, unit = (seconds * 1000, "ms") if seconds < 0.995 else (seconds, "s")
    return f"{amount:.0f} {unit}" if amount >= 10 else f"{amount:.2g} {unit}"


def memory(megabytes):
    return f"{megabytes:,.0f} MB"


def verdict(met):
    return "yes" if met else "**no**"
