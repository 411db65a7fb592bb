"""Every unit against every other, one on one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from balance.core.design import Design
from balance.core.errors import NoAnswer, TooLarge
from balance.core.fight import Fighter, Words, read_fight
from balance.core.numbers import Chance
from balance.core.outcome import Method
from balance.core.provenance import Basis
from balance.core.result import Result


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


def matchups(
    design: Design, *, when: Words = (), turns: int | None = None, units: Words | None = None
) -> Matchups:
    named = design.units[:1] if units is None else units
    template = read_fight(design, named, design.units[:1], when=when, turns=turns)
    chosen = design.units if units is None else tuple({f.unit: 0 for f in template.attackers})
    reading, cells = design.recording(), {}
    for attacker in chosen:
        for defender in chosen:
            fight = replace(
                template, attackers=(Fighter(attacker),), defenders=(Fighter(defender),)
            )
            own = reading.recording()
            try:
                results, method = design.system.results(own, fight)
                cell = Matchup(results["win"], own.basis(), method)
            except TooLarge:
                raise
            except NoAnswer as refusal:
                cell = Matchup(None, own.basis(), refusal=str(refusal))
            cells[attacker, defender] = cell
    return Matchups(design, chosen, template.when, turns, cells, reading.basis())
