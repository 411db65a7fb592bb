"""The strongest unit that a budget buys: proven where every design can be tried."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, permutations
from math import ceil
from typing import Any, Literal

from balance.combat.fight import Words
from balance.design.design import Design, as_id
from balance.design.errors import NoAnswer, TooLarge, unknown, whole, within
from balance.design.numbers import amount, plain
from balance.design.provenance import Basis
from balance.mechanics.point_buy import TRIES
from balance.mechanics.point_buy.field import WORK, Build, Field, named_units
from balance.mechanics.point_buy.immunity import immunity
from balance.result import Result

MOST_TRIES = 100_000
MOST_BUDGET = 100_000
# A design whose fights each take more work than this is passed over.
_QUICK = 200_000_000
_MOST_SOLD = 3
_MOST_BOUGHT = 4

Trade = tuple[str, list[str]]


@dataclass(frozen=True, eq=False, repr=False)
class Strongest(Result):
    """`stats` is the design, of which the budget bought those in `varied`.

    `wins` has its chance against each opponent, attacking and defending. `rival` is the best of
    the game's own units by the same measure, with its score and what it spends on those stats.
    """

    design: Design
    stats: Build
    varied: tuple[str, ...]
    costs: Mapping[str, Fraction]
    budget: Fraction
    score: float
    status: Literal["proven", "best_found"]
    tried: int
    passed_over: int
    wins: Mapping[str, tuple[float, float]]
    rival: tuple[str, float, Fraction]
    base: str | None
    when: tuple[str, ...]
    basis: Basis

    @property
    def spent(self) -> Fraction:
        return sum(self.costs.values(), Fraction(0))

    def as_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "stats": dict(self.stats),
            "varied": list(self.varied),
            "budget": plain(self.budget),
            "spent": plain(self.spent),
            "score": self.score,
            "tried": self.tried,
            "passed_over": self.passed_over,
            "wins": [
                {"against": u, "attacking": a, "defending": d} for u, (a, d) in self.wins.items()
            ],
            "when": list(self.when),
            "method": "float",
            "assumes": list(self.basis.assumed),
        }


class _Spent(Exception):
    """The search has used all of its tries."""


class _Search:
    """A design here holds only the stats that are bought; `held` supplies the rest."""

    def __init__(
        self, field: Field, held: Build, stats: list[str], budget: Fraction, tries: int
    ) -> None:
        self.field, self.held, self.budget, self.tries = field, held, budget, tries
        self.prices = {stat: field.price(stat) for stat in stats}
        self.floor = {stat: field.stats[stat].start for stat in stats}
        self.scores: dict[tuple[int, ...], float] = {}

    def spare(self, build: Build) -> Fraction:
        return self.budget - sum(price * build[stat] for stat, price in self.prices.items())

    def score(self, build: Build) -> float:
        """-1 for a design whose fights are too large."""
        key = tuple(build[stat] for stat in self.prices)
        if key not in self.scores:
            if len(self.scores) >= self.tries or self.field.trials.work > WORK - 20 * _QUICK:
                raise _Spent
            try:
                self.scores[key] = self.field.score({**self.held, **build}, _QUICK)
            except TooLarge:
                self.scores[key] = -1
            if self.scores[key] == 1 and self.spare(build) >= 0:
                raise _Spent
        return self.scores[key]

    def moved(self, build: Build, stat: str, points: int) -> dict[str, int]:
        useful = self.field.stats[stat]
        return {**build, stat: min(max(build[stat] + points, useful.start), useful[-1])}

    def every(self, build: Build, stats: list[str]) -> Iterator[Build]:
        """Every affordable design, so that the proof need not assume that more never hurts."""
        if not stats:
            yield build
            return
        stat, room = stats[0], self.spare(build) // self.prices[stats[0]]
        for value in self.field.stats[stat][: room + 1]:
            yield from self.every({**build, stat: value}, stats[1:])

    def scaled(self, shape: Build, share: Fraction, build: Build) -> Build:
        """Spend a share of what is spare in the proportions of another design."""
        extra = {stat: max(0, shape[stat] - least) for stat, least in self.floor.items()}
        factor = share * self.spare(build) / (self.field.spent(extra) or 1)
        for stat, points in extra.items():
            build = self.moved(build, stat, int(points * factor))
        return build

    def starts(self, shapes: list[Build]) -> list[Build]:
        """Copies of known designs, and designs that bet on immunity, which no climb would find."""
        share, found = Fraction(1), []
        for shape in shapes:
            while self.score(start := self.scaled(shape, share, self.floor)) < 0 and share > 1e-6:
                share /= 4
            found.append(start)
        bare = {**self.held, **self.floor}
        walls = {stat: immunity(self.field, bare, stat) for stat in self.prices}
        bets = [{stat: one.value} for stat, one in walls.items() if one]
        halves = {stat: one.value for stat, one in walls.items() if one and len(one.seats) == 1}
        for bet in ({**self.floor, **one} for one in (*bets, halves) if one):
            if (spare := self.spare(bet)) >= 0:
                rest = (self.moved(bet, s, spare // price) for s, price in self.prices.items())
                found.append(max(rest, key=self.score))
        return sorted(found, key=self.score, reverse=True)

    def traded(self, build: Build, sold: str, bought: Sequence[str], purse: Fraction) -> Build:
        """Sell enough of one stat to free a purse, and share it out among some others."""
        wanted = max(purse, self.prices[bought[0]]) - self.spare(build)
        build = self.moved(build, sold, -max(0, ceil(wanted / self.prices[sold])))
        dearest_first = sorted(bought, key=lambda stat: -self.prices[stat])
        for left, stat in zip(range(len(bought), 0, -1), dearest_first, strict=True):
            share, price = self.spare(build) / left, self.prices[stat]
            build = self.moved(build, stat, min(round(share / price), self.spare(build) // price))
        return build

    def promising(self, build: Build, purse: Fraction) -> list[Trade]:
        """Sales of the stats that a purse less would hurt least, for those that it helps most."""
        here = self.score(build)

        def ranked(way: int) -> list[str]:
            slopes = {}
            for stat, price in self.prices.items():
                there = self.moved(build, stat, way * max(1, purse // price))
                if paid := float(price * abs(there[stat] - build[stat])):
                    # The larger design is over budget, so it is only a guide.
                    slopes[stat] = (here - self.score(there)) / paid
            return sorted(slopes, key=slopes.__getitem__)

        wanted, trades = ranked(1), []
        for sold in ranked(-1)[:_MOST_SOLD]:
            others = [stat for stat in wanted if stat != sold]
            trades += [
                (sold, others[:count]) for count in range(1, min(len(others), _MOST_BOUGHT) + 1)
            ]
        return trades

    def climb(self, build: Build) -> None:
        """Trade ever smaller purses between stats while that helps, then try every single trade."""
        smallest = min(self.prices.values())
        purses = [max(self.budget / share, smallest) for share in (4, 8, 16, 32)]
        every: list[Trade] = [(sold, [bought]) for sold, bought in permutations(self.prices, 2)]
        for purse in [*dict.fromkeys(purses), None]:
            while True:
                trades = self.promising(build, purse) if purse else every
                trials = (self.traded(build, *trade, purse or smallest) for trade in trades)
                if (best := max([build, *trials], key=self.score)) == build:
                    break
                build = best

    def run(self, shapes: list[Build]) -> tuple[Build, bool]:
        """The best design, and whether it is proven."""
        designs = list(islice(self.every(self.floor, list(self.prices)), self.tries + 1))
        complete = False
        with suppress(_Spent):
            if len(designs) <= self.tries:
                complete = min(map(self.score, designs)) >= 0
            else:
                self.score(self.floor)
                for start in self.starts(shapes):
                    self.climb(start)
        found = [
            (score, dict(zip(self.prices, key, strict=True))) for key, score in self.scores.items()
        ]
        fitting = [one for one in found if self.spare(one[1]) >= 0 and one[0] >= 0]
        if not fitting:
            raise TooLarge("The fights are too large to search. Try smaller opponents.")
        # Of equals, the cheapest.
        score, best = max(fitting, key=lambda one: (one[0], self.spare(one[1])))
        return best, complete or score == 1


def _varied(field: Field, words: Words) -> list[str]:
    stats = field.design.stats
    known = {as_id(name): stat for stat in field.stats for name in (stat, stats[stat].label)}
    text = words if isinstance(words, str) else ",".join(map(str, words))
    named = [name for name in map(str.strip, text.split(",")) if name]
    for name in named:
        if as_id(name) not in known:
            raise unknown("stat in these fights", name, field.stats, "vary")
    return [stat for stat in field.stats if not named or stat in {known[as_id(n)] for n in named}]


def _budget(budget: Any) -> Fraction:
    within("budget", budget, 0, MOST_BUDGET, above=True)
    return Fraction(str(budget))


def strongest(
    design: Design,
    budget: float | Fraction | None = None,
    *,
    base: str | None = None,
    vary: Words = (),
    against: Words = (),
    when: Words = (),
    tries: int = TRIES,
) -> Strongest:
    whole("tries", tries, 1, MOST_TRIES)
    field, base = Field(design, when, against), design.unit(base) if base else None
    varied, shapes = _varied(field, vary), {u: field.build_of(u) for u in named_units(design, ())}
    held = field.build_of(base) if base else {s: r.start for s, r in field.stats.items()}

    def spent(build: Build) -> Fraction:
        return field.spent({stat: build[stat] for stat in varied})

    usual = spent(held) if base else field.usual_budget()
    funds = usual if budget is None else _budget(budget)
    # A free stat has no best value, so it gets the most that any unit has.
    free = {
        s: max(held[s], *(one[s] for one in shapes.values())) for s in varied if not field.price(s)
    }
    search = _Search(field, held | free, [s for s in varied if s not in free], funds, tries)
    if (short := search.spare(search.floor)) < 0:
        raise NoAnswer(f"A unit that can fight here costs {amount(funds - short)} points or more.")
    bought, proven = search.run([held, *shapes.values(), dict.fromkeys(field.stats, 1_000)])
    best, field.trials.work = {**held, **free, **bought}, 0
    score = field.score(best)
    attacking, defending = ([win for win, _ in field.duels(best, seat)] for seat in (True, False))
    rival = base or max(shapes, key=lambda unit: field.score(shapes[unit]))
    return Strongest(
        design=design,
        stats=best,
        varied=tuple(varied),
        costs={stat: field.price(stat) * best[stat] for stat in varied},
        budget=funds,
        score=score,
        status="proven" if score == 1 or (proven and not free) else "best_found",
        tried=len(search.scores),
        passed_over=sum(one < 0 for one in search.scores.values()),
        wins=dict(zip(field.opponents, zip(attacking, defending, strict=True), strict=True)),
        rival=(rival, field.score(field.build_of(rival)), spent(field.build_of(rival))),
        base=base,
        when=field.when,
        basis=field.basis,
    )
