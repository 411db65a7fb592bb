"""Stack battles, as in TripleA: both sides roll for every unit, and choose their own losses."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from types import MappingProxyType

from balance.combat.fight import Fight
from balance.combat.outcome import Method, Outcome, Stage
from balance.combat.symbolic import Form, WinFormula
from balance.combat.system import Estimate, Quantity, Stat, Terms
from balance.design.design import Design
from balance.design.numbers import Chance, Number
from balance.design.ranges import dials
from balance.design.schema import Record, UnitRule
from balance.systems.stack import roster
from balance.systems.stack.build import build_battle, is_aa_target
from balance.systems.stack.effects import effects
from balance.systems.stack.estimates import estimate
from balance.systems.stack.figures import FIGURES
from balance.systems.stack.lineup import line_up, place_of, strength_path
from balance.systems.stack.round_robin import round_robin
from balance.systems.stack.rules import StackRules
from balance.systems.stack.sheet import SHEET
from balance.systems.stack.solve import solve
from balance.systems.stack.units import STATS, StackUnit
from balance.systems.stack.working import working

_MOST_BONUSES = 30


class Stack:
    unit: type[Record] = StackUnit
    rules: type[Record] = StackRules
    unit_rules: tuple[UnitRule, ...] = ()
    stats: Mapping[str, Stat] = STATS
    figures: Mapping[str, Quantity] = FIGURES
    unit_words: Mapping[str, Quantity] = MappingProxyType({})
    functions: Mapping[str, Quantity] = MappingProxyType({})
    sheet = SHEET
    terms = Terms(
        says=(
            "Each round both sides roll for every unit at once, and a die hits if it shows the "
            "unit's strength or less. Terrain and supports change that strength. Anti-air, "
            "bombardment and first strikes come before ordinary fire. Each side chooses its own "
            "losses, spare hit points first, and nobody retreats unless that is asked for."
        ),
        hits="hits",
        turn="round",
        working="The working",
        no_win="it has no strength, or may not hit that unit",
    )
    cost_stat: str | None = "cost"
    hits_stat = "hits"
    tier_stat = "tier"
    free_repair = True
    has_tactics = True
    fixed_rules = ("combat.*", "supports.*.number", "supports.*.limit")

    def vet(self, design: Design) -> None:
        roster.vet(design)

    def warnings(self, design: Design) -> tuple[str, ...]:
        return roster.over_the_die(design)

    def dials(self, design: Design) -> tuple[str, ...]:
        bonuses = [path for path in design.rule_paths if fnmatchcase(path, "supports.*.bonus")]
        return (*dials(design, "combat"), *(bonuses if len(bonuses) <= _MOST_BONUSES else ()))

    def price(self, design: Design, unit: str) -> Number:
        return roster.price(design, unit)

    def conditions(self, design: Design) -> Mapping[str, str]:
        names = design.tables("terrains")
        found = {name: design.values[f"terrains.{name}.says"] for name in names}
        return found | roster.CONDITIONS

    def effects(self, design: Design) -> tuple[Stage, ...]:
        return effects(design)

    def supporters(self, design: Design) -> tuple[str, ...]:
        return tuple(unit for unit in design.units if "bombards" in design.values[f"{unit}.flags"])

    def can_attack(self, design: Design, unit: str, enemy: str) -> bool:
        """Whether it can march, and has a strength or anti-air to use on that enemy."""
        if "immobile" in design[f"{unit}.flags"]:
            return False
        if design[self.attack_path(design, unit, enemy)]:
            return True
        return bool(design.values[f"{unit}.aaAttack"]) and is_aa_target(design, unit, enemy)

    def attack_path(
        self, design: Design, attacker: str, defender: str, when: tuple[str, ...] = ()
    ) -> str:
        domains = [design[f"{unit}.domain"] for unit in (attacker, defender)]
        return strength_path(design, attacker, "attack", place_of(domains, when))

    def solve(self, design: Design, fight: Fight) -> tuple[Outcome, tuple[Stage, ...]]:
        lineup = line_up(design, fight)
        battle = build_battle(design, fight, lineup)
        outcome = solve(battle)
        if lineup.place != "land":
            outcome = replace(outcome, takes=None)
        return outcome, working(design, fight, lineup, battle)

    def results(self, design: Design, fight: Fight) -> tuple[Mapping[str, Chance], Method]:
        outcome = solve(build_battle(design, fight, line_up(design, fight)))
        return outcome.results, outcome.method

    def estimate(
        self, design: Design, fight: Fight, allowance: float, *, losses: bool
    ) -> Estimate | None:
        return estimate(design, fight, losses=losses)

    def round_robin(
        self, design: Design, units: Sequence[str], terms: Fight
    ) -> list[list[float | None]]:
        return round_robin(design, units, terms)

    def formula(self, design: Design, fight: Fight, form: Form) -> WinFormula:
        from balance.systems.stack.symbolic import formula  # sympy takes most of a second to import

        return formula(design, fight, form)


SYSTEM = Stack()
