"""d20 volleys: sides take turns to shoot, in the ratio of their initiative rolls."""

from collections.abc import Mapping

from balance.combat.conditions import condition_effects, conditions
from balance.combat.fight import Fight, Words
from balance.combat.outcome import Method, Outcome, Stage
from balance.combat.symbolic import Form, WinFormula
from balance.combat.system import Estimate, Quantity, Stat, Terms
from balance.design.design import Design
from balance.design.numbers import Chance, Number
from balance.design.ranges import dials
from balance.design.schema import Record, UnitRule
from balance.systems.d20.build import Battlefield, build_battle, initiative_rules
from balance.systems.d20.buildings import Income, income
from balance.systems.d20.costs import Costs, production, unit_costs
from balance.systems.d20.figures import FIGURES, FUNCTIONS, UNIT_WORDS
from balance.systems.d20.rules import D20Rules
from balance.systems.d20.sheet import SHEET
from balance.systems.d20.units import STATS, D20Unit
from balance.systems.d20.working import working


class D20:
    """The solvers are imported where they are used, since they need numpy."""

    unit: type[Record] = D20Unit
    rules: type[Record] = D20Rules
    unit_rules: tuple[UnitRule, ...] = ()
    stats: Mapping[str, Stat] = STATS
    figures: Mapping[str, Quantity] = FIGURES
    unit_words: Mapping[str, Quantity] = UNIT_WORDS
    functions: Mapping[str, Quantity] = FUNCTIONS
    sheet = SHEET
    terms = Terms(
        says=(
            "Each turn both sides roll for initiative, and their shots interleave in the ratio of "
            "the rolls. A shot picks a random target and must roll under accuracy less tactics and "
            "range; toughness may then save it, or pierce carry it through to another. Each kill "
            "costs a point of morale, and a stack whose morale falls below zero is lost."
        ),
        hits="strength",
        turn="turn",
        working="The working",
        no_win="it is out of range, or cannot hit or hurt that unit",
    )
    cost_stat: str | None = None
    hits_stat = "strength"
    tier_stat = "tier"
    free_repair = False
    fixed_rules = ("combat.*", "conditions.*.distance")

    def vet(self, design: Design) -> None:
        initiative_rules(design)

    def dials(self, design: Design) -> tuple[str, ...]:
        return (*dials(design, "combat", "conditions"), *map(self.price_path, STATS))

    def price(self, design: Design, unit: str) -> Number:
        return production(design, unit)

    def conditions(self, design: Design) -> Mapping[str, str]:
        return conditions(design)

    def effects(self, design: Design) -> tuple[Stage, ...]:
        return condition_effects(design, "Conditions, with distances in tiles", "distance")

    def supporters(self, design: Design) -> tuple[str, ...]:
        return ()

    def attack_path(
        self, design: Design, attacker: str, defender: str, when: tuple[str, ...] = ()
    ) -> str:
        return Battlefield(design, Fight((), (), when)).stat(attacker, "accuracy", "attacker")

    def solve(self, design: Design, fight: Fight) -> tuple[Outcome, tuple[Stage, ...]]:
        from balance.systems.d20.solve import solve

        battle = build_battle(design, fight)
        return solve(battle), working(design, fight, battle)

    def results(self, design: Design, fight: Fight) -> tuple[Mapping[str, Chance], Method]:
        from balance.systems.d20.solve import solve

        outcome = solve(build_battle(design, fight))
        return outcome.results, outcome.method

    def formula(self, design: Design, fight: Fight, form: Form) -> WinFormula:
        from balance.systems.d20.symbolic import formula

        return formula(design, fight, form)

    # The rest is what `tuning.point_buy` asks of a system whose units are bought stat by stat.

    def price_path(self, stat: str) -> str:
        return f"prices.{stat}"

    def fighting_stats(self, design: Design, when: tuple[str, ...]) -> Mapping[str, range]:
        return Battlefield(design, Fight((), (), when)).useful()

    def estimate(
        self, design: Design, fight: Fight, allowance: float, *, losses: bool
    ) -> Estimate | None:
        from balance.systems.d20.solve import estimate

        return None if losses else Estimate(*estimate(build_battle(design, fight), allowance), {})

    def costs(self, design: Design, units: Words) -> Costs:
        return unit_costs(design, units)

    def income(self, design: Design, named: Words, turns: int) -> Income:
        return income(design, named, turns)


SYSTEM = D20()
