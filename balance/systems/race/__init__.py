"""The hit race: each round one side scores, until a side has no hits left."""

from collections.abc import Mapping, Sequence
from math import inf
from types import MappingProxyType

from balance.combat.conditions import condition_effects, conditions
from balance.combat.fight import Fight
from balance.combat.outcome import LaterStages, Method, Outcome, Stage
from balance.combat.symbolic import Form, WinFormula
from balance.combat.system import Estimate, Quantity, Stat, Terms
from balance.design.design import Design
from balance.design.numbers import Chance, Number
from balance.design.ranges import dials
from balance.design.schema import Record, UnitRule
from balance.engine.budget import Budget
from balance.systems.race import formulas, rounds, shelling, works_strike
from balance.systems.race.build import build_battle
from balance.systems.race.figures import FIGURES
from balance.systems.race.rules import RaceRules
from balance.systems.race.scale import share_warnings
from balance.systems.race.sheet import SHEET
from balance.systems.race.shortcuts import shortcut
from balance.systems.race.solve import solve
from balance.systems.race.sums import sums
from balance.systems.race.units import STATS, UNIT_RULES, Unit
from balance.systems.race.working import Working


class Race:
    unit: type[Record] = Unit
    rules: type[Record] = RaceRules
    unit_rules: tuple[UnitRule, ...] = UNIT_RULES
    stats: Mapping[str, Stat] = STATS
    figures: Mapping[str, Quantity] = FIGURES
    unit_words: Mapping[str, Quantity] = MappingProxyType({})
    functions: Mapping[str, Quantity] = MappingProxyType({})
    sheet = SHEET
    terms = Terms(
        says=(
            "A fight is a race. Each round one side scores and the other loses hits, until a side "
            "has none left or the attack breaks off. The attacker's chance to score, its share, "
            "comes from the two strengths once conditions have modified them."
        ),
        hits="hits",
        turn="turn",
        working="The working, with strengths per mille",
        no_win="it must break off before it can finish its target",
    )
    cost_stat: str | None = "worksCost"
    hits_stat = "hits"
    tier_stat = "minIndustry"
    free_repair = False
    unwritten = MappingProxyType({formulas.OPENING: "", formulas.ROUND: formulas.PLAIN_ROUND})

    def vet(self, design: Design) -> None:
        formulas.vet(design)

    def warnings(self, design: Design) -> tuple[str, ...]:
        return (*share_warnings(design), *formulas.full_hits_notes(design), *formulas.slips(design))

    def dials(self, design: Design) -> tuple[str, ...]:
        return dials(design, *RaceRules.model_fields)

    def idle_stats(self, design: Design) -> frozenset[str]:
        return frozenset()

    def tables_read(self, design: Design) -> tuple[str, ...]:
        return formulas.tables_read(design)

    def price(self, design: Design, unit: str) -> Number:
        return int(design[f"{unit}.worksCost"])

    def conditions(self, design: Design) -> Mapping[str, str]:
        return conditions(design)

    def effects(self, design: Design) -> tuple[Stage, ...]:
        return condition_effects(
            design, "Conditions, with multipliers per mille", "attack", "defence"
        )

    def supporters(self, design: Design) -> tuple[str, ...]:
        return tuple(unit for unit in design.units if design.values[f"{unit}.bombardShots"])

    def attack_path(
        self, design: Design, attacker: str, defender: str, when: tuple[str, ...] = ()
    ) -> str:
        return rounds.attack_path(design, attacker, defender)

    def solve(self, design: Design, fight: Fight) -> tuple[Outcome, Sequence[Stage]]:
        working = Working(design, fight)
        battle = build_battle(design, fight, working)
        outcome = solve(battle)
        if battle.is_live:
            from balance.systems.race.live_working import live_stages

            return outcome, LaterStages(lambda: [*working.stages, *live_stages(battle)])
        return outcome, tuple(working.stages)

    def sums(self, design: Design, fight: Fight) -> tuple[Stage, ...]:
        return sums(build_battle(design, fight))

    def results(self, design: Design, fight: Fight) -> tuple[Mapping[str, Chance], Method]:
        battle = build_battle(design, fight)
        if not battle.is_live and (quick := shortcut(battle)):
            return quick, "exact"
        outcome = solve(battle)
        return outcome.results, outcome.method

    def estimate(
        self, design: Design, fight: Fight, allowance: float, *, losses: bool
    ) -> Estimate | None:
        from balance.systems.race.estimates import estimate  # numpy is slow to import

        return estimate(design, fight)

    def can_shell(self, design: Design, unit: str, target: str) -> bool:
        values = design.values
        return bool(values[f"{unit}.bombardShots"]) and values[f"{target}.domain"] == "land"

    def round_robin(
        self, design: Design, units: Sequence[str], terms: Fight
    ) -> list[list[float | None]]:
        from balance.systems.race.round_robin import round_robin  # scipy is slow to import

        return round_robin(design, units, terms.when, terms.turns or 1)

    def most_exact_matchups(self, design: Design) -> float:
        """Under a counter no duel is exact, and each alone is slow."""
        return 0 if formulas.has_counter(design) else inf

    def has_slow_duels(self, design: Design) -> bool:
        return formulas.is_live(design)

    def duel_wins(
        self,
        design: Design,
        pairs: Sequence[tuple[str, str]],
        terms: Fight,
        budget: Budget | None = None,
    ) -> Sequence[float | None]:
        units = list(dict.fromkeys(unit for pair in pairs for unit in pair))
        table = self.round_robin(design, units, terms)
        return [table[units.index(attacker)][units.index(defender)] for attacker, defender in pairs]

    def formula(self, design: Design, fight: Fight, form: Form) -> WinFormula:
        from balance.systems.race.symbolic import FORMS  # sympy takes most of a second to import

        return FORMS[form](design, fight)

    shell = staticmethod(shelling.shell)
    strike_works = staticmethod(works_strike.strike)


SYSTEM = Race()
