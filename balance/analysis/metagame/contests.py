"""Each level and theatre solved as a game, and what that says about each unit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, Literal

from balance.analysis.matchups.table import shortlist
from balance.analysis.metagame import SIZE, prices, theatres
from balance.analysis.metagame.armies import Arena
from balance.analysis.metagame.zero_sum import ZeroSum
from balance.combat.fight import Words, read_conditions, read_fight
from balance.combat.outcome import Method
from balance.design.design import Design
from balance.design.errors import BadInput, NoAnswer, bad_input, quote
from balance.design.numbers import Number, plain
from balance.design.provenance import Basis
from balance.result import Result

MOST_UNITS = 80
MOST_SIZE = 30
SOLVER = "float linear program"
LEAVES_OUT = (
    "There is no map, movement or capability value: carrying, scouting, capturing, building and "
    "bombarding count for nothing, and neither do mixed armies or any cost but the price. A unit "
    "that is never built here may still be worth having for those."
)

Verdict = Literal["dominant", "needed", "optional", "never", "unopposed"]


@dataclass(frozen=True)
class Pick:
    """One unit's place in a contest. `low` and `high` bound its pick rate over all equilibria.

    `fair_price` is where a unit that is never built enters, or a dominant one is first beaten;
    for any other it is today's price. It and `picked_up_to` are None if no price within reach
    makes the change. `instead` is what is built once both players lose a picked unit.
    """

    id: str
    verdict: Verdict
    price: Number
    low: float
    high: float
    ban_cost: float | None = None
    fair_price: Number | None = None
    picked_up_to: int | None = None
    instead: tuple[str, ...] = ()

    def as_json(self) -> dict[str, Any]:
        told = {key: plain(value) for key, value in vars(self).items()}
        return told | {"instead": list(self.instead)}


@dataclass(frozen=True, eq=False)
class Contest:
    """One level and theatre. `payoffs[a][b]` is the share of the budget that `a` gains on `b`.

    `left_out` are the units of a very large roster that there was no room for.
    """

    industry: int | None
    theatre: str
    picks: Mapping[str, Pick]
    unarmed: tuple[str, ...]
    payoffs: Mapping[str, Mapping[str, float]]
    methods: tuple[Method, ...]
    basis: Basis
    level_name: str = "Industry"
    left_out: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        level = f"{self.level_name} {self.industry}" if self.industry else ""
        theatre = "" if self.theatre == theatres.EVERYWHERE else self.theatre
        return ", ".join(filter(None, (level, theatre))).capitalize() or "Every unit"

    def as_json(self) -> dict[str, Any]:
        return {
            "industry": self.industry,
            "theatre": self.theatre,
            "units": [pick.as_json() for pick in self.picks.values()],
            "unarmed": list(self.unarmed),
            "left_out": list(self.left_out),
            "payoffs": {unit: dict(row) for unit, row in self.payoffs.items()},
            "methods": list(self.methods),
            "assumes": list(self.basis.assumed),
        }


@dataclass(frozen=True, eq=False, repr=False)
class Equilibria(Result):
    design: Design
    contests: tuple[Contest, ...]
    when: tuple[str, ...]
    size: int
    banned: tuple[str, ...]
    basis: Basis

    @property
    def methods(self) -> list[Method]:
        return sorted({method for contest in self.contests for method in contest.methods})

    @property
    def never_built(self) -> tuple[str, ...]:
        """The units that contend somewhere and are picked nowhere."""
        picks = [pick for contest in self.contests for pick in contest.picks.values()]
        unpicked = {pick.id for pick in picks} - {pick.id for pick in picks if pick.high}
        return tuple(unit for unit in self.design.units if unit in unpicked)

    def as_json(self) -> dict[str, Any]:
        return {
            "when": list(self.when),
            "size": self.size,
            "banned": list(self.banned),
            "contests": [contest.as_json() for contest in self.contests],
            "never_built": list(self.never_built),
            "methods": self.methods,
            "solver": SOLVER,
            "leaves_out": LEAVES_OUT,
            "assumes": list(self.basis.assumed),
        }


def metagame(
    design: Design,
    *,
    industry: int | None = None,
    theatre: str | None = None,
    when: Words = (),
    ban: Words = (),
    size: int = SIZE,
) -> Equilibria:
    if type(size) is not int or not 1 <= size <= MOST_SIZE:
        raise bad_input("size", f"{quote(size)} is out of range", f"Use 1 to {MOST_SIZE}.")
    shared, banned = Arena(design, read_conditions(design, when), size), _named(design, ban)
    names, contests = theatres.theatres(design, theatre), []
    for level in theatres.levels(design, industry):
        for name in names:
            there = theatres.conditions(design, name, shared.when)
            arena = replace(shared, design=design.recording(), when=there, reads={}, methods=set())
            offered = [u for u in theatres.on_offer(arena.design, level, name) if u not in banned]
            offered, left_out = shortlist(design, offered, MOST_UNITS)
            armed, unarmed = theatres.line_up(arena, offered, name)
            if armed:
                contest = _contest(arena, level, name, armed, unarmed)
                contests.append(replace(contest, left_out=left_out))
    if not contests:
        raise NoAnswer("No unit on offer there can attack. Try another level or theatre.")
    basis = design.basis(path for contest in contests for path in contest.basis.reads)
    return Equilibria(design, tuple(contests), shared.when, size, banned, basis)


def _named(design: Design, words: Words) -> tuple[str, ...]:
    # Support is the one side of a fight that may be empty.
    try:
        side = read_fight(design, design.units[:1], design.units[:1], support=words).support
    except BadInput as error:
        raise BadInput(*(replace(fault, place="ban") for fault in error.faults)) from None
    return tuple(dict.fromkeys(one.unit for one in side))


def _contest(
    arena: Arena, industry: int | None, theatre: str, armed: Sequence[str], unarmed: Sequence[str]
) -> Contest:
    payoffs = {unit: dict.fromkeys(armed, 0.0) for unit in armed}
    for unit, other in combinations(armed, 2):
        if gain := arena.payoff(unit, other):
            payoffs[unit][other], payoffs[other][unit] = gain, -gain
    game = ZeroSum(payoffs)
    picks = {unit: _pick(arena, game, unit) for unit in armed}
    basis = arena.design.basis([*arena.reads, *arena.design.read()])
    methods = tuple(sorted(arena.methods))
    level_name = "Industry" if arena.design.tables("ladder") else "Tier"
    return Contest(industry, theatre, picks, tuple(unarmed), payoffs, methods, basis, level_name)


def _pick(arena: Arena, game: ZeroSum, unit: str) -> Pick:
    price, rest = arena.price(unit), game.without(unit)
    if not rest.payoffs:
        return Pick(unit, "unopposed", price, 1.0, 1.0)
    low, high = game.rates(unit)
    last = prices.dearest_picked(arena, unit, rest)
    if not high:
        return Pick(unit, "never", price, low, high, 0.0, last, last)
    verdict: Verdict = "needed" if low else "optional"
    fair: Number | None = price
    if high == 1:
        unbeaten = prices.dearest_unbeaten(arena, unit, rest.payoffs)
        verdict, fair = "dominant", unbeaten and unbeaten + 1
    return Pick(unit, verdict, price, low, high, game.ban_cost(unit), fair, last, rest.picked)
