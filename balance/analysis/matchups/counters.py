"""The counter web: what the documents say counters what, and what the odds show."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from balance.analysis.matchups.table import buyable, spotlight
from balance.analysis.matchups.trades import Trade, trades
from balance.claims.book import Book
from balance.claims.check import vet_subjects
from balance.claims.verdict import Verdict, judge
from balance.design.design import Design
from balance.design.provenance import Basis
from balance.result import Result

BY_THE_ODDS = (
    "By the odds, a unit counters another if, attacking it alone in the open, it wins more often "
    "than not and on average destroys more than it loses, counted in price."
)


@dataclass(frozen=True)
class Counter:
    """`unit` counters `target`. `claims` are the documents' statements of it, if any."""

    unit: str
    target: str
    claims: tuple[Verdict, ...]
    trade: Trade | None

    @property
    def stated(self) -> bool:
        return bool(self.claims)

    @property
    def wins_alone(self) -> bool:
        return self.trade is not None and self.trade.win * 2 > 1

    @property
    def shown_by_odds(self) -> bool:
        return self.trade is not None and self.wins_alone and self.trade.gain > 0

    @property
    def refuted(self) -> bool:
        """Whether the fight that the documents describe goes the other way."""
        return any(claim.verdict in ("fails", "erratum") for claim in self.claims)

    def as_json(self) -> dict[str, Any]:
        trade = self.trade
        return {
            "unit": self.unit,
            "target": self.target,
            "stated": self.stated,
            "refuted": self.refuted,
            "shown_by_odds": self.shown_by_odds,
            "win": trade and float(trade.win),
            "gain": trade and float(trade.gain),
            "claims": [claim.id for claim in self.claims],
            "assumes": list(trade.basis.assumed) if trade else [],
        }


@dataclass(frozen=True, eq=False, repr=False)
class CounterWeb(Result):
    """Stated counters come first, then those that only the odds show, best trade first."""

    design: Design
    units: tuple[str, ...]
    counters: tuple[Counter, ...]
    basis: Basis

    def by(self, unit: str) -> list[Counter]:
        return [counter for counter in self.counters if counter.unit == unit]

    def against(self, unit: str) -> list[Counter]:
        return [counter for counter in self.counters if counter.target == unit]

    def as_json(self) -> dict[str, Any]:
        return {"counters": [counter.as_json() for counter in self.counters]}


def counter_web(design: Design, book: Book, also: Sequence[str] = ()) -> CounterWeb:
    """It takes the units with a price or a spread of them, those of stated counters, and `also`."""
    vet_subjects(design, book)
    reading = design.recording()
    stated: dict[tuple[str, str], list[Verdict]] = {}
    for name, claim in book.claims.items():
        unit, target = map(design.find_unit, claim.counter or ("", ""))
        if unit and target:
            stated.setdefault((unit, target), []).append(judge(reading, book, name))
    shown = spotlight(design, among=buyable(design))
    units = tuple(dict.fromkeys((*shown, *also, *(u for pair in stated for u in pair))))
    duels = trades(reading, units) if design.has_prices or stated else {}
    counters = [Counter(*pair, tuple(claims), duels.get(pair)) for pair, claims in stated.items()]
    others = sorted(
        (p for p in duels if p not in stated and p[0] != p[1]), key=lambda p: -duels[p].gain
    )
    counters += [one for pair in others if (one := Counter(*pair, (), duels[pair])).shown_by_odds]
    return CounterWeb(design, units, tuple(counters), reading.basis())
