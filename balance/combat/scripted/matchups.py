"""Every unit against every other under a written rule, in floats."""

from collections.abc import Sequence
from dataclasses import replace

from balance.combat.fight import Fight, Fighter
from balance.combat.scripted.fights import results
from balance.design.design import Design


def round_robin(design: Design, units: Sequence[str], terms: Fight) -> list[list[float | None]]:
    """Each unit's chance to beat each, with the conditions and turns of `terms`."""

    def win(attacker: str, defender: str) -> float:
        duel = replace(terms, attackers=(Fighter(attacker),), defenders=(Fighter(defender),))
        return float(results(design, duel, quick=True)[0]["win"])

    return [[win(attacker, defender) for defender in units] for attacker in units]
