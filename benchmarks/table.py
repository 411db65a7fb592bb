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
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def memory(megabytes):
    return f"{megabytes:,.0f} MB"


def verdict(met):
    return "yes" if met else "**no**"
