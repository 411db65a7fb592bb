"""Every duel of a large roster. Units that would fight alike are fought once."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace

from balance.combat.fight import Fight, Fighter
from balance.design.design import Design
from balance.design.errors import NoAnswer, TooLarge
from balance.systems.stack.build import build_battle
from balance.systems.stack.lineup import ROLES, line_up
from balance.systems.stack.roster import forms
from balance.systems.stack.rules import Role
from balance.systems.stack.solve import solve
from balance.systems.stack.units import StackUnit

MOST_DUELS = 100_000
_LISTS = ("cannotTarget", "cannotBeTargetedBy", "aaTargets", "aaSilencedBy")
_IDLE = {"id", "name", "role", "tier", "cost", "batch", "consumes", "unmodelled", "bombard"}
_IDLE |= {"movement"}


def round_robin(design: Design, units: Sequence[str], terms: Fight) -> list[list[float | None]]:
    attackers, defenders = (_stand_ins(design, units, role, terms.when) for role in ROLES)
    rows, columns = dict.fromkeys(attackers), dict.fromkeys(defenders)
    if len(rows) * len(columns) > MOST_DUELS:
        raise TooLarge(
            "These units differ in too many ways to pair them all. Name some with --units."
        )
    wins = {a: {d: _win(design, terms, a, d) for d in columns} for a in rows}
    return [list(map(wins[attacker].__getitem__, defenders)) for attacker in attackers]


def _win(design: Design, terms: Fight, attacker: str, defender: str) -> float | None:
    fight = replace(terms, attackers=(Fighter(attacker),), defenders=(Fighter(defender),))
    try:
        lineup = line_up(design, fight)
    except NoAnswer:
        return None
    outcome = solve(build_battle(design, fight, lineup))
    if outcome.method == "sampled":
        raise TooLarge(f"{fight.title(design)} is too large to solve. Leave it out with --units.")
    return float(outcome.results["win"])


def _stand_ins(design: Design, units: Sequence[str], role: Role, when: Sequence[str]) -> list[str]:
    """For each unit, the first that has the same values and is on the same lists of enemies."""
    other: Role = "defense" if role == "attack" else "attack"
    fields = [
        name for name in StackUnit.model_fields if name not in _IDLE and other not in name.lower()
    ]
    listed_by: dict[str, list[str]] = defaultdict(list)
    for unit in dict.fromkeys(form for one in units for form in (one, *forms(design, one))):
        paths = [f"{unit}.{field}" for field in _LISTS]
        paths += [f"{table}.to" for table in _supports(design, unit, other, "enemy")]
        for path in paths:
            for named in design[path] or ():
                listed_by[named].append(path)
    first: dict[Hashable, str] = {}

    def stand_in(unit: str) -> str:
        own = (t for t in _supports(design, unit, role, "allied") if unit in design[f"{t}.to"])
        given = [*own, *_supports(design, unit, role, "enemy")]
        traits = [design[f"{unit}.{field}"] for field in fields]
        traits.append(bool(design.tables(f"supports.{unit}")))
        traits += [design.get(f"terrains.{name}.{role}.{unit}") for name in when]
        return first.setdefault((*traits, tuple(given), tuple(listed_by[unit])), unit)

    return list(map(stand_in, units))


def _supports(design: Design, giver: str, role: Role, faction: str) -> list[str]:
    tables = (f"supports.{giver}.{name}" for name in design.tables(f"supports.{giver}"))
    return [t for t in tables if role in design[f"{t}.side"] and faction in design[f"{t}.faction"]]
