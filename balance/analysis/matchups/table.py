"""Every unit against every other, one on one."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, product
from typing import Any

from balance.combat.fight import Fight, Fighter, Words, read_fight
from balance.combat.outcome import Method
from balance.combat.system import RoundRobin
from balance.combat.trials import ReadsByUnit, Trials
from balance.combat.units import is_fielded
from balance.design.design import Design
from balance.design.errors import TooLarge
from balance.design.numbers import Chance
from balance.design.provenance import Basis
from balance.result import Result

MOST_SHOWN = 46
MOST_UNITS = 1_000
# Past this many units, a system that can do so works out the whole table at once, in floats.
# One whose duels are slow gives a lower `most_exact_matchups(design)`.
MOST_EXACT = 60
MOST_ONE_BY_ONE = 400


@dataclass(frozen=True)
class Matchup:
    """`win` is None where the attack is not allowed, and `refusal` then says why."""

    win: Chance | None
    basis: Basis
    method: Method = "exact"
    refusal: str = ""


class Cells(Mapping[tuple[str, str], Matchup]):
    """Each matchup by attacker and defender, fought on its own when it is first asked for."""

    def __init__(self, design: Design, units: Sequence[str], terms: Fight) -> None:
        self.trials, self._terms = Trials(design), terms
        self._sides = {unit: (Fighter(unit),) for unit in units}
        self._fought: dict[tuple[str, str], Matchup] = {}
        self._table: tuple[dict[tuple[str, str], Chance | None], ReadsByUnit] | None = None

    def take(self, chances: Sequence[Sequence[Chance | None]], reads: ReadsByUnit) -> None:
        """Answer from a whole table of floats, where fighting each again would be slow."""
        self._table = dict(zip(self, chain.from_iterable(chances), strict=True)), reads

    def __getitem__(self, pair: tuple[str, str]) -> Matchup:
        if pair not in self._fought and self._table:
            wins, reads = self._table
            basis = self.trials.design.basis(reads.of(*pair))
            self._fought[pair] = Matchup(wins[pair], basis, "float")
        if pair not in self._fought:
            attackers, defenders = (self._sides[unit] for unit in pair)
            fight = replace(self._terms, attackers=attackers, defenders=defenders)
            self._fought[pair] = matchup(self.trials, fight)
        return self._fought[pair]

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return product(self._sides, self._sides)

    def __len__(self) -> int:
        return len(self._sides) ** 2


@dataclass(frozen=True, eq=False, repr=False)
class Matchups(Result):
    """`chances` has a row for each attacker, got by `methods`. A cell tells its own method."""

    design: Design
    units: tuple[str, ...]
    when: tuple[str, ...]
    turns: int | None
    cells: Mapping[tuple[str, str], Matchup]
    basis: Basis
    chances: Sequence[Sequence[Chance | None]]
    methods: list[Method]

    @cached_property
    def win(self) -> dict[str, dict[str, Chance | None]]:
        """The win chance by attacker and then defender."""
        return self._named(self.chances)

    def _named(self, chances: Iterable[Sequence[Any]]) -> dict[str, dict[str, Any]]:
        rows = zip(self.units, chances, strict=True)
        return {attacker: dict(zip(self.units, row, strict=True)) for attacker, row in rows}

    def as_json(self) -> dict[str, Any]:
        floats = ([None if one is None else float(one) for one in row] for row in self.chances)
        win = self._named(self.chances if self.methods == ["float"] else floats)
        assumes = list(self.basis.assumed)
        return {"when": list(self.when), "methods": self.methods, "win": win, "assumes": assumes}


def unlike(design: Design, units: Sequence[str]) -> list[str]:
    """The first of each set of units with the same numbers, as a map's nations often have."""
    numbers: dict[str, list[tuple[str, int]]] = {unit: [] for unit in units}
    for path in design.rule_paths:
        *table, key = path.split(".")
        if type(value := design.values[path]) is int:
            # A rule may be a unit's line in a table, or a line in a table of the unit's own.
            numbers.get(key, []).append((".".join(table), value))
            for owner in table:
                numbers.get(owner, []).append((key, value))
    telling = {"domain", "flags", *design.schema.own}
    first: dict[tuple[Any, ...], str] = {}
    for unit in units:
        own = ((name, design.values[f"{unit}.{name}"]) for name in design.schema.fields)
        stats = (one for one in own if isinstance(one[1], int) or one[0] in telling)
        first.setdefault((design.system.price(design, unit), *stats, *sorted(numbers[unit])), unit)
    return list(first.values())


def buyable(design: Design) -> tuple[str, ...]:
    """The units that have a price, unlike a dragon's damaged form; all, if hardly any has one."""
    fielded = (unit for unit in design.units if is_fielded(design, unit))
    priced = tuple(unit for unit in fielded if design.system.price(design, unit))
    return priced if len(priced) > 1 else design.units


def spotlight(design: Design, most: int = MOST_SHOWN, among: Sequence[str] = ()) -> tuple[str, ...]:
    """The whole roster, or of a large one as many units as fit a page, spread evenly by price."""
    units = tuple(among or design.units)
    if len(units) <= most:
        return units
    varied = unlike(design, units)
    pool = list(dict.fromkeys((*varied, *units)))[: max(most, len(varied))]
    price = {unit: design.system.price(design, unit) for unit in pool}
    prices = sorted(price.values())
    wanted = Counter(prices[index * (len(prices) - 1) // (most - 1)] for index in range(most))
    chosen: set[str] = set()
    # Of one price the first are taken, so that a map shows mostly one nation.
    for cost, count in wanted.items():
        chosen.update([unit for unit in pool if price[unit] == cost][:count])
    return tuple(unit for unit in units if unit in chosen)


def shortlist(design: Design, units: Sequence[str], most: int) -> tuple[list[str], tuple[str, ...]]:
    """The units that a costly question takes, and those that it leaves out, repeats first."""
    kept = units if len(units) <= most else spotlight(design, most, unlike(design, units))
    return list(kept), tuple(unit for unit in units if unit not in kept)


def matchup(trials: Trials, fight: Fight) -> Matchup:
    trial = trials.run_in(trials.design, fight)
    basis = trials.design.basis(trial.reads)
    if trial.refusal:
        return Matchup(None, basis, refusal=str(trial.refusal))
    return Matchup(trial.win, basis, trial.method)


def matchups(
    design: Design, *, when: Words = (), turns: int | None = None, units: Words | None = None
) -> Matchups:
    named = design.units[:1] if units is None else units
    template = read_fight(design, named, design.units[:1], when=when, turns=turns)
    chosen = design.units if units is None else tuple({f.unit: 0 for f in template.attackers})
    reading, system = design.recording(), design.system
    most = MOST_UNITS if isinstance(system, RoundRobin) else MOST_ONE_BY_ONE
    if len(chosen) > most:
        raise TooLarge(f"Matchups take up to {most:,} units. Name some with --units.")
    cells = Cells(reading, chosen, template)
    chances: Sequence[Sequence[Chance | None]]
    methods: list[Method]
    its_limit = getattr(system, "most_exact_matchups", None)
    most_exact = min(MOST_EXACT, its_limit(design)) if its_limit else MOST_EXACT
    if len(chosen) > most_exact and isinstance(system, RoundRobin):
        chances, methods = system.round_robin(reading, chosen, template), ["float"]
        if most_exact < MOST_EXACT:
            cells.take(chances, ReadsByUnit(reading))
    else:
        with cells.trials.showing_progress():
            chances = [[cells[a, d].win for d in chosen] for a in chosen]
        methods = sorted({cell.method for cell in cells.values()})
    return Matchups(design, chosen, template.when, turns, cells, reading.basis(), chances, methods)
