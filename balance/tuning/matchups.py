"""Every unit against every other, one on one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from balance.core.design import Design
from balance.core.errors import NoAnswer, TooLarge
from balance.core.fight import Fight, Fighter, Words, read_fight
from balance.core.numbers import Chance
from balance.core.outcome import Method
from balance.core.provenance import Basis
from balance.core.result import Result

MOST_SHOWN = 40
MOST_UNITS = 1_000


@dataclass(frozen=True)
class Matchup:
    """`win` is None where the attack is not allowed, and `refusal` then says why."""

    win: Chance | None
    basis: Basis
    method: Method = "exact"
    refusal: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Matchups(Result):
    design: Design
    units: tuple[str, ...]
    when: tuple[str, ...]
    turns: int | None
    cells: Mapping[tuple[str, str], Matchup]
    basis: Basis

    @property
    def win(self) -> dict[str, dict[str, Chance | None]]:
        """The win chance by attacker and then defender."""
        return {a: {d: self.cells[a, d].win for d in self.units} for a in self.units}

    @property
    def methods(self) -> list[Method]:
        return sorted({cell.method for cell in self.cells.values()})

    def as_json(self) -> dict[str, Any]:
        win = {
            attacker: {d: None if chance is None else float(chance) for d, chance in row.items()}
            for attacker, row in self.win.items()
        }
        told = {"when": list(self.when), "methods": self.methods, "win": win}
        return told | {"assumes": list(self.basis.assumed)}


def spotlight(design: Design, most: int = MOST_SHOWN, among: Sequence[str] = ()) -> tuple[str, ...]:
    """The whole roster, or of a large one as many units as fit a page, spread evenly by price."""
    units = tuple(among or design.units)
    if len(units) <= most:
        return units
    by_price = sorted(units, key=lambda unit: design.system.price(design, unit))
    chosen = {by_price[index * (len(by_price) - 1) // (most - 1)] for index in range(most)}
    return tuple(unit for unit in units if unit in chosen)


def matchup(design: Design, fight: Fight) -> Matchup:
    own = design.recording()
    try:
        results, method = design.system.results(own, fight)
    except TooLarge:
        raise
    except NoAnswer as refusal:
        return Matchup(None, own.basis(), refusal=str(refusal))
    return Matchup(results["win"], own.basis(), method)


def matchups(
    design: Design, *, when: Words = (), turns: int | None = None, units: Words | None = None
) -> Matchups:
    named = design.units[:1] if units is None else units
    template = read_fight(design, named, design.units[:1], when=when, turns=turns)
    chosen = design.units if units is None else tuple({f.unit: 0 for f in template.attackers})
    if len(chosen) > MOST_UNITS:
        raise TooLarge(f"Matchups take up to {MOST_UNITS:,} units. Name some with --units.")
    reading, cells = design.recording(), {}
    for attacker in chosen:
        for defender in chosen:
            fight = replace(
                template, attackers=(Fighter(attacker),), defenders=(Fighter(defender),)
            )
            cells[attacker, defender] = matchup(reading, fight)
    return Matchups(design, chosen, template.when, turns, cells, reading.basis())
