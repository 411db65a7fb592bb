"""Written rules: the designer's own script says what a round does."""

from collections.abc import Mapping, Sequence
from functools import partial
from types import MappingProxyType

from balance.combat import scripted
from balance.combat.conditions import conditions
from balance.combat.fight import Fight
from balance.combat.outcome import LaterStages, Method, Outcome, Stage, Step
from balance.combat.symbolic import Form, WinFormula
from balance.combat.system import Clashes, Estimate, Quantity, Sheet, Terms
from balance.design.design import PRICE, Design
from balance.design.errors import Lacking, bad_input
from balance.design.numbers import Chance, Number
from balance.design.own_stats import MOST, NUMBERS
from balance.design.ranges import dials
from balance.design.schema import Record, UnitRule
from balance.design.stats import Stat, exact
from balance.engine.budget import Budget
from balance.store.starters import starter_needs
from balance.systems.written import prices, reads
from balance.systems.written.rules import WrittenRules, WrittenUnit

COST = "cost"

# The first header of each list that a sheet has is the one meant.
SHEET = Sheet(
    blank={},
    required=("hits",),
    spellings={
        "hits": (
            "hp",
            "hit points",
            "health points",
            "health",
            "max hp",
            "max health",
            "life",
            "wounds",
            "leben",
            "lebenspunkte",
            "pv",
            "vida",
            "здоровье",
            "生命",
            "体力",
        ),
        COST: (
            "price",
            "points",
            "pts",
            "gold",
            "kosten",
            "coût",
            "coste",
            "custo",
            "цена",
            "стоимость",
        ),
    },
    groups={},
    implied=lambda fields: {},
    placeholders=lambda fields: {},
    notable=(),
    rules="",
    variants={},
)


class Written:
    unit: type[Record] = WrittenUnit
    rules: type[Record] = WrittenRules
    unit_rules: tuple[UnitRule, ...] = ()
    stats: Mapping[str, Stat] = MappingProxyType({"hits": Stat("hits", 1, MOST)})
    figures: Mapping[str, Quantity] = MappingProxyType({})
    unit_words: Mapping[str, Quantity] = MappingProxyType({})
    functions: Mapping[str, Quantity] = MappingProxyType({})
    sheet = SHEET
    terms = Terms(
        says=(
            "A fight follows the game's written rule: any opening, and then round after round "
            "until a side has no living unit, the rule stops it, or the rounds run out."
        ),
        hits="hits",
        turn="round",
        working="The working",
        no_win="no run of luck lets it destroy that unit",
    )
    cost_stat: str | None = COST
    hits_stat = "hits"
    tier_stat = "tier"
    free_repair = False
    unwritten = MappingProxyType(dict.fromkeys(reads.SCRIPTS, ""))

    def vet(self, design: Design) -> None:
        if COST in design.schema.own and design.schema.own[COST].kind not in NUMBERS:
            raise bad_input(f"stats.{COST}.kind", "a cost is a number", 'Write "number".')
        prices.vet(design)
        scripted.vet(design)

    def warnings(self, design: Design) -> tuple[str, ...]:
        return scripted.slips(design)

    def dials(self, design: Design) -> tuple[str, ...]:
        return dials(design, *WrittenRules.model_fields)

    def price(self, design: Design, unit: str) -> Number:
        if PRICE in design:
            return prices.price(design, unit)
        cost = design.get(f"{unit}.{COST}") or 0
        return cost if isinstance(cost, int) else exact(cost)

    def conditions(self, design: Design) -> Mapping[str, str]:
        return conditions(design)

    def effects(self, design: Design) -> tuple[Stage, ...]:
        steps = []
        for name, says in conditions(design).items():
            start = f"conditions.{name}."
            paths = [p for p in design.rule_paths if p.startswith(start) and p != f"{start}says"]
            values = "".join(f"; {p.removeprefix(start)} {design.values[p]}" for p in paths)
            steps.append(Step(f"{name}: {says}{values}", None, tuple(paths)))
        return (Stage("Conditions", tuple(steps)),)

    def supporters(self, design: Design) -> tuple[str, ...]:
        return ()

    def attack_path(
        self, design: Design, attacker: str, defender: str, when: tuple[str, ...] = ()
    ) -> str:
        return f"{attacker}.{reads.attack_stat(design, attacker, defender)}"

    def idle_stats(self, design: Design) -> frozenset[str]:
        return frozenset(design.stats) - {
            "hits",
            COST,
            *prices.stats_read(design),
            *reads.stats_read(design),
        }

    def tables_read(self, design: Design) -> tuple[str, ...]:
        found = reads.mentioned(design.values, design.rule_paths)
        return tuple(table for one in found for table in one.tables)

    def solve(self, design: Design, fight: Fight) -> tuple[Outcome, Sequence[Stage]]:
        _vet_fight(design, fight)
        return scripted.solve(design, fight), LaterStages(partial(scripted.working, design, fight))

    def results(self, design: Design, fight: Fight) -> tuple[Mapping[str, Chance], Method]:
        _vet_fight(design, fight)
        return scripted.results(design, fight)

    def estimate(
        self, design: Design, fight: Fight, allowance: float, *, losses: bool
    ) -> Estimate | None:
        _vet_fight(design, fight)
        return scripted.estimate(design, fight, allowance, losses=losses)

    def round_robin(
        self, design: Design, units: Sequence[str], terms: Fight
    ) -> list[list[float | None]]:
        _vet_fight(design, terms)
        return [list(row) for row in scripted.round_robin(design, units, terms)]

    def most_exact_matchups(self, design: Design) -> int:
        return 12

    def has_slow_duels(self, design: Design) -> bool:
        return True

    def duel_wins(
        self,
        design: Design,
        pairs: Sequence[tuple[str, str]],
        terms: Fight,
        budget: Budget | None = None,
    ) -> Sequence[float | None]:
        _vet_fight(design, terms)
        return scripted.duel_wins(design, pairs, terms, budget)

    def clashes(self, design: Design, units: Sequence[str], when: tuple[str, ...]) -> Clashes:
        if COST in reads.stats_read(design):
            return {}  # They would not hold at another price.
        return scripted.clashes(design, units, when)

    def formula(self, design: Design, fight: Fight, form: Form) -> WinFormula:
        _vet_fight(design, fight)
        if form != "shares":
            cause = "a written rule has one formula, in the chances that it draws on"
            raise bad_input("form", cause, "Leave the form out.")
        return scripted.formula(design, fight)


def _vet_fight(design: Design, fight: Fight) -> None:
    if not any(design.values[path].strip() for path in reads.SCRIPTS):
        raise Lacking(
            "This game has no combat rule yet. Write one as combat.round in its rules.toml, or "
            "import it again with --rule, saying with --column which of its columns are a "
            f"starter's stats: {'; '.join(starter_needs())}."
        )
    if fight.support:
        hint = "Name those units among the attackers, or add a condition for the script to read."
        raise bad_input("support", "a written rule has no supporting fire", hint)


SYSTEM = Written()
