"""How far the means of a sampled fight can be trusted: a 95% interval for each."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import compress
from math import fsum

from balance.combat.fight import Fight
from balance.combat.outcome import Ending, Outcome, Side
from balance.design.design import Design
from balance.engine.sampling import Interval, mean_interval


@dataclass(frozen=True)
class SideIntervals:
    """The intervals of the means in `Losses` and `Toll`, under the same names."""

    hits_lost: Interval
    units_lost: Interval
    price_lost: Interval
    survivors: Mapping[str, Interval]
    survivors_if_won: Mapping[str, Interval]


@dataclass(frozen=True)
class Intervals:
    attacker: SideIntervals
    defender: SideIntervals
    swing: Interval

    def of(self, side: Side) -> SideIntervals:
        return self.attacker if side == "attacker" else self.defender


def intervals(design: Design, fight: Fight, outcome: Outcome) -> Intervals | None:
    """None unless the fight was sampled."""
    if not outcome.trials:
        return None
    attacker = _SideTrials(design, fight, outcome, "attacker")
    defender = _SideTrials(design, fight, outcome, "defender")
    # The two sides' losses depend on each other, so the swing is measured trial by trial.
    swing = _interval(
        outcome,
        lambda end: defender.price_lost(end) - attacker.price_lost(end),
        (-attacker.price, defender.price),
    )
    return Intervals(attacker.intervals("win"), defender.intervals("loss"), swing)


def _interval(outcome: Outcome, measure: Callable[[Ending], float], limits: Interval) -> Interval:
    shares = {value: float(share) for value, share in outcome.by(measure).items()}
    return mean_interval(shares, outcome.trials or 0, limits)


class _SideTrials:
    """What each ending of a sample comes to for one side. `price` is all that it has to lose."""

    def __init__(self, design: Design, fight: Fight, outcome: Outcome, side: Side) -> None:
        self.outcome, self.side, system = outcome, side, design.system
        self.start, self.free_repair = outcome.start.hits(side), system.free_repair
        self.units = [fighter.unit for fighter in fight.side(side)]
        self.prices = {unit: float(system.price(design, unit)) for unit in set(self.units)}
        self.full = {unit: design.values[f"{unit}.{system.hits_stat}"] for unit in self.prices}
        self._price_lost = cache(self._priced)
        self.price = self._priced(self.start, tuple(range(len(self.start))))

    def intervals(self, victory: str) -> SideIntervals:
        outcome, side, hits = self.outcome, self.side, sum(self.start)
        return SideIntervals(
            _interval(outcome, lambda end: hits - end.hits_left(side), (0, hits)),
            _interval(outcome, lambda end: outcome.units_lost(end, side), (0, len(self.start))),
            _interval(outcome, self.price_lost, (0, self.price)),
            self._survivors(None),
            self._survivors(victory),
        )

    def price_lost(self, ending: Ending) -> float:
        return self._price_lost(ending.hits(self.side), ending.written_off(self.side))

    def _priced(self, hits: tuple[int, ...], written_off: tuple[int, ...]) -> float:
        """As `shares_lost` counts it, for one ending."""
        lost, gone = [], set(written_off)
        for index, (unit, start, left) in enumerate(zip(self.units, self.start, hits, strict=True)):
            if start and not self.free_repair:
                damage = start if index in gone else start - left
                lost.append(self.prices[unit] * damage / self.full[unit])
            elif index in gone or (start and not left):
                lost.append(self.prices[unit])
        return fsum(lost)

    def _survivors(self, given: str | None) -> dict[str, Interval]:
        """Over all the trials, or only those with the result `given`, which may be few."""
        sent = Counter(unit for unit, start in zip(self.units, self.start, strict=True) if start)
        seen: dict[str, dict[float, float]] = {unit: defaultdict(float) for unit in sent}
        mass = 0.0
        for ending, share in self.outcome.weights.items():
            if given in (None, ending.result):
                mass += share
                hits = ending.hits(self.side)
                alive = Counter(compress(self.units, hits))
                alive.subtract(self.units[at] for at in ending.written_off(self.side) if hits[at])
                for unit in sent:
                    seen[unit][alive[unit]] += share
        trials = round(mass * (self.outcome.trials or 0))
        return {
            unit: mean_interval({n: p / mass for n, p in seen[unit].items()}, trials, (0, count))
            for unit, count in sent.items()
            if trials
        }
