"""A city passing from hand to hand, and what each holder is left with (US-900 to US-1080)."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from balance.design.design import Design
from balance.design.errors import at, bad_input, quote, whole
from balance.design.names import named, split
from balance.design.provenance import Basis
from balance.design.schema import Record
from balance.design.sections import need
from balance.mechanics.production import ladder
from balance.mechanics.production.items import MAX_ITEMS
from balance.mechanics.production.plant import Plant
from balance.result import Result


class CaptureTable(Record):
    """`holders` starts with the one who built it up. `same_turn` ends no round between them."""

    holders: Any
    industry: int | None = None
    cap: int | None = None
    city: str | None = None
    same_turn: bool = False


class Holding(NamedTuple):
    """`memory` is the holder's as they walk in, and `rebuild` the price of the levels lost."""

    holder: str
    memory: int | None
    industry: int
    output: int
    builds_up_to: int
    rebuild: int


@dataclass(frozen=True, eq=False, repr=False)
class Capture(Result):
    design: Design
    city: str
    cap: int | None
    same_turn: bool
    holdings: tuple[Holding, ...]
    basis: Basis

    @property
    def industry(self) -> int:
        """What the last holder has."""
        return self.holdings[-1].industry

    def as_json(self) -> dict[str, Any]:
        holdings = [one._asdict() for one in self.holdings]
        return {"holdings": holdings, "assumes": list(self.basis.assumed)}


def capture(design: Design, table: CaptureTable) -> Capture:
    """`cap` is that of every holder but the first. The city starts at the top by default."""
    reading, levels = design.recording(), ladder.levels(design)
    need(design, "conquest.levelsLost", "rules for capture")
    top = len(levels)
    start = top if table.industry is None else whole("industry", table.industry, 1, top)
    cap = None if table.cap is None else whole("cap", table.cap, 1, top)
    city = reading["economy.referenceCity"] if table.city is None else table.city
    city = named("city class", city, design.tables("cities"), "city")
    with at("holders"):
        holders = _holders(table.holders)
    plant, holdings = Plant(reading, start, holders[0]), list[Holding]()
    for holder in holders:
        memory, own_cap = plant.memory.get(holder), None if holder == holders[0] else cap
        if holdings:
            plant.change_hands(holder, own_cap)
        if not table.same_turn:
            plant.end_round()
        now = plant.industry
        rebuild = sum(reading[f"ladder.{name}.price"] for name in levels[now:start])
        output = ladder.output(reading, now, city)
        holdings.append(Holding(holder, memory, now, output, min(now, own_cap or now), rebuild))
    return Capture(design, city, cap, table.same_turn, tuple(holdings), reading.basis())


def _holders(words: object) -> list[str]:
    spellings: dict[str, str] = {}
    holders = [spellings.setdefault(name.casefold(), name) for name in split(words)]
    if not 2 <= len(holders) <= MAX_ITEMS:
        example = f'Name 2 to {MAX_ITEMS:,} in turn, as in "Blue, Red, Blue".'
        raise bad_input("", f"there are {len(holders)}", example)
    for before, after in pairwise(holders):
        if before == after:
            raise bad_input("", f"{quote(after)} already holds the city", "Name another player.")
    return holders
