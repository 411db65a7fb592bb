"""The names that a claim's formula can use."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from balance.claims.book import KINDS, Book
from balance.claims.sections import need_section, prepared
from balance.combat.system import Quantity
from balance.design.design import Design
from balance.design.errors import BadInput, bad_input, unknown
from balance.mechanics.laws import build_time
from balance.mechanics.laws import words as roster_words
from balance.mechanics.production import ladder
from balance.mechanics.production import words as production
from balance.mechanics.structures import words as structures
from balance.mechanics.supply import words as supply

OF_A_UNIT = {**roster_words.OF_A_UNIT, **production.OF_A_UNIT, **structures.OF_A_UNIT}
FUNCTIONS = {
    **roster_words.FUNCTIONS,
    **production.FUNCTIONS,
    **supply.FUNCTIONS,
    **structures.FUNCTIONS,
}


def _solved(end: str, design: Design, industry: int) -> Any:
    return getattr(build_time.solve_tier(design, industry), end)


OF_A_LEVEL = {
    "output": Quantity("the reference city's Works a turn", ladder.output),
    "low": Quantity("the least multiplier that obeys the law", partial(_solved, "low")),
    "high": Quantity("the greatest multiplier that obeys it", partial(_solved, "high")),
    "derived": Quantity("the multiplier that the law derives", partial(_solved, "derived")),
}

CONSTANTS = {"true": True, "false": False, "null": None}


class Vocabulary:
    """Looks up names against one design, so that every read is recorded there."""

    def __init__(self, design: Design, book: Book) -> None:
        self.design, self.book = design, book
        self.functions = {**FUNCTIONS, **design.system.functions}
        self.unit_words = {**OF_A_UNIT, **design.system.unit_words}

    def __call__(self, name: str) -> Any:
        design = self.design
        head, _, rest = name.partition(".")
        if name in design:
            return design[name]
        if name in CONSTANTS:
            return CONSTANTS[name]
        if name in self.functions and not design.find_unit(name):
            return self._bound(self.functions[name], name)
        if name == "units":
            return design.units
        if subject := self.book.subjects.get(head):
            quantities = KINDS[subject.kind].quantities(design)
            if rest in quantities or not design.find_unit(head):
                return self._quantity(quantities, head, rest, prepared(design, subject, rest))
        if design.find_unit(head) or head in design.absent:
            return self._of_unit(design.unit(head), rest)
        need_section(design, head)
        level, _, word = rest.partition(".")
        if head == "ladder" and level in ladder.levels(design) and word in OF_A_LEVEL:
            return OF_A_LEVEL[word].compute(design, ladder.levels(design).index(level) + 1)
        owners = (*self.book.subjects, *design.units)
        known = [
            *(f"{owner}.{rest}" if rest else owner for owner in owners),
            *design.rule_paths,
            *self.functions,
        ]
        raise unknown("name", name, known)

    def _of_unit(self, unit: str, word: str) -> Any:
        if not word:
            return unit
        if word in self.unit_words:
            return self._quantity(self.unit_words, unit, word, unit)
        try:
            return self.design[self.design.path(f"{unit}.{word}")]
        except BadInput:
            known = (*self.design.schema.fields, *self.unit_words)
            raise unknown("stat", word, known, unit) from None

    def _quantity(self, known: Mapping[str, Quantity], owner: str, word: str, subject: Any) -> Any:
        if word not in known:
            raise unknown("quantity", word, known, owner)
        return self._bound(known[word], f"{owner}.{word}", subject)

    def _bound(self, quantity: Quantity, name: str, *subject: Any) -> Any:
        """The quantity's value, or a function if it takes arguments."""

        def compute(*arguments: Any) -> Any:
            if len(arguments) != len(quantity.arguments):
                usage = f"Write {name}({', '.join(quantity.arguments)})."
                raise bad_input(name, "wrong number of arguments", usage)
            return quantity.compute(self.design, *subject, *arguments)

        return compute if quantity.arguments else compute()
