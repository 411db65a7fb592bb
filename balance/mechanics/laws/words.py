"""What claims can ask about units and pairs of units, for laws over the whole roster."""

from functools import partial
from typing import Any

from balance.claims.fights import chance_of
from balance.claims.words import ClaimWords, EntryWords
from balance.combat.fight import Fight, Fighter
from balance.combat.system import Quantity
from balance.design.arithmetic import Arithmetic
from balance.design.design import Design
from balance.design.errors import Lacking, NoAnswer, TooLarge
from balance.design.numbers import Chance
from balance.design.sections import need_section
from balance.mechanics.laws import breaches, build_time, coverage, domination, power
from balance.mechanics.production import ladder


def _duel(design: Design, attacker: Any, defender: Any) -> Chance | int:
    first, second = (Fighter(design.unit(str(unit))) for unit in (attacker, defender))
    try:
        return chance_of("win", design, Fight((first,), (second,)))
    except (Lacking, TooLarge):
        raise
    except NoAnswer:
        return 0


def _ceiling(design: Design, unit: str) -> int | None:
    need_section(design, "ladder")
    return power.ceiling(design, unit)


OF_A_UNIT = {
    "price": Quantity("what one is worth", lambda design, unit: design.system.price(design, unit)),
    "power": Quantity("its power index", power.power_index),
    "ceiling": Quantity("its tier's power ceiling", _ceiling),
    "build_turns": Quantity("the turns to build it at its own tier", ladder.build_turns),
    "in_band": Quantity("whether the build-time law covers it", build_time.in_band),
    "dominated_by": Quantity("the units that strictly dominate it", domination.dominators),
    "outclassed_by": Quantity(
        "the same, were restrictive flags counted as capabilities",
        partial(domination.dominators, restrictions=False),
    ),
    "matched_by": Quantity("the units that can do all that it can", domination.matchers),
}

FUNCTIONS = {
    "duel": Quantity(
        "a's chance to destroy b, attacking alone in the open; 0 if it may not", _duel, ("a", "b")
    ),
    "choices": Quantity("the values that a unit field may take", coverage.choices, ("field",)),
    "distinct": Quantity(
        "a list without its repeats",
        lambda _, items: tuple(dict.fromkeys(Arithmetic().listed(items))),
        ("list",),
    ),
}


def _industry(design: Design, level: str) -> int:
    return ladder.levels(design).index(level) + 1


def _output(design: Design, level: str) -> int:
    return ladder.output(design, _industry(design, level))


def _solved(end: str, design: Design, level: str) -> Any:
    return getattr(build_time.solve_tier(design, _industry(design, level)), end)


OF_A_LEVEL = {
    "output": Quantity("the reference city's Works a turn", _output),
    "low": Quantity("the least multiplier that obeys the law", partial(_solved, "low")),
    "high": Quantity("the greatest multiplier that obeys it", partial(_solved, "high")),
    "derived": Quantity("the multiplier that the law derives", partial(_solved, "derived")),
}

WORDS = ClaimWords(
    of_a_unit=OF_A_UNIT,
    of_an_entry={"ladder": EntryWords("an Industry level", "LEVEL", OF_A_LEVEL)},
    functions=FUNCTIONS,
    laws=(breaches.laws,),
    unchecked_laws=(breaches.unchecked_laws,),
)
