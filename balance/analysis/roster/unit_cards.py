"""The encyclopedia, generated from the loaded set (US-930, US-950, US-2110)."""

from dataclasses import dataclass
from typing import Any

from balance.analysis.matchups.counters import CounterWeb, counter_web
from balance.analysis.matchups.table import spotlight
from balance.claims.book import Book
from balance.design.design import Design
from balance.result import Result


@dataclass(frozen=True, eq=False, repr=False)
class UnitCards(Result):
    design: Design
    units: tuple[str, ...]
    web: CounterWeb

    @property
    def unmodelled(self) -> tuple[str, ...]:
        return self.design.unmodelled(self.units)

    def as_json(self) -> dict[str, Any]:
        design = self.design
        units = [
            design.record(unit)
            | {
                "provenance": {
                    f: design.source(f"{unit}.{f}").provenance for f in design.schema.fields
                },
                "counters": [counter.as_json() for counter in self.web.by(unit)],
                "countered_by": [counter.as_json() for counter in self.web.against(unit)],
            }
            for unit in self.units
        ]
        return {"set_id": design.set_id, "content_hash": design.content_hash(), "units": units}


def unit_cards(design: Design, book: Book, *units: str) -> UnitCards:
    chosen = tuple(dict.fromkeys(map(design.unit, units))) or spotlight(design)
    return UnitCards(design, chosen, counter_web(design, book, chosen))
