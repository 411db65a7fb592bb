"""The names that a claim's formula can use."""

from collections.abc import Mapping
from typing import Any

from balance.claims.book import SKIPPED, Book
from balance.combat.system import Quantity
from balance.design.design import Design
from balance.design.errors import BadInput, Lacking, bad_input, unknown
from balance.design.sections import need_section

CONSTANTS = {"true": True, "false": False, "null": None}


class Vocabulary:
    """Looks up names against one design, so that every read is recorded there."""

    def __init__(self, design: Design, book: Book) -> None:
        self.design, self.book = design, book
        self.functions = {**book.words.functions, **design.system.functions}
        self.unit_words = {**book.words.of_a_unit, **design.system.unit_words}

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
            kind = self.book.words.kinds[subject.kind]
            quantities = kind.quantities(design)
            if rest in quantities and kind.is_played and not self.book.plays:
                self.book.prepared(design, head, rest)
                raise Lacking(SKIPPED)
            if rest in quantities or not design.find_unit(head):
                return self._quantity(
                    quantities, head, rest, self.book.prepared(design, head, rest)
                )
        if design.find_unit(head) or head in design.absent:
            return self._of_unit(design.unit(head), rest)
        need_section(design, head)
        entry, _, word = rest.partition(".")
        words = self.book.words.of_an_entry.get(head)
        if words and entry in design.tables(head) and word in words.quantities:
            return words.quantities[word].compute(design, entry)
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
