"""Reading what a designer lists: "scout, workshop, 3 infantry"."""

import re
from typing import NamedTuple

from balance.combat.fight import Words
from balance.design.design import Design, as_id
from balance.design.errors import BadInput, Fault, Lacking, bad_input, quote, unknown
from balance.design.names import split, texts, title_of

MAX_ITEMS = 1_000

_COUNTED = re.compile(r"(-?\d{1,9})(?:\s*[x×*])?\s+(.+)", re.DOTALL)


class Ambiguous(BadInput, Lacking):
    """A name that fits two things: bad when typed, but no fault of a claim that came first."""


class Item(NamedTuple):
    """A unit, or the upgrade that brings a city to Industry `level`."""

    id: str
    level: int = 0

    def name(self, design: Design) -> str:
        return title_of(self.id) if self.level else design.name(self.id)


def read_item(design: Design, text: object, *, upgrades: bool = True) -> Item:
    if not isinstance(text, str):
        raise bad_input("", f"{quote(text)} is not a name", f"Name one, as in {design.units[0]}.")
    if item := _find(design, text, upgrades):
        return item
    if as_id(text) in design.absent:
        raise Lacking(not_in_set(design, text))
    above = design.tables("ladder")[1:] if upgrades else ()
    raise unknown("unit or upgrade" if above else "unit", text, (*design.units, *above))


def read_unit(design: Design, text: object) -> str:
    return read_item(design, text, upgrades=False).id


def read_items(design: Design, words: Words, *, upgrades: bool = True) -> tuple[Item, ...]:
    items: list[Item] = []
    for entry in texts(words):
        # A name may itself hold a comma or start with a number, so try it whole first.
        for part in [entry] if design.find_unit(entry) else split(entry):
            count, item = _counted(design, part, upgrades)
            if len(items) + count > MAX_ITEMS:
                raise bad_input("", "the list is too long", f"Use {MAX_ITEMS:,} items or fewer.")
            items += [item] * count
    return tuple(items)


def read_units(design: Design, words: Words) -> tuple[str, ...]:
    return tuple(item.id for item in read_items(design, words, upgrades=False))


def not_in_set(design: Design, unit: str) -> str:
    """The last build clause of US-360."""
    return f"The unit set in force, {quote(design.set_id)}, has no unit {quote(unit)}."


def _find(design: Design, text: str, upgrades: bool) -> Item | None:
    unit, wanted = design.find_unit(text), as_id(text)
    for level, name in enumerate(design.tables("ladder")[1:] if upgrades else (), 2):
        if as_id(name) == wanted.removesuffix("_upgrade"):
            if unit:
                other = f"{name} upgrade" if as_id(name) == wanted else name
                either = f"Write {quote(f'{unit} unit')} or {quote(other)}."
                cause = f"{quote(text)} is ambiguous: it names a unit and an upgrade"
                raise Ambiguous(Fault("", cause, either))
            return Item(name, level)
    unit = unit or design.find_unit(wanted.removesuffix("_unit"))
    return Item(unit) if unit else None


def _counted(design: Design, text: str, upgrades: bool) -> tuple[int, Item]:
    match = None if design.find_unit(text) else _COUNTED.fullmatch(text)
    if not match:
        return 1, read_item(design, text, upgrades=upgrades)
    count, name = int(match[1]), match[2]
    if count < 1:
        raise bad_input("", f"{quote(text)} lists nothing", "Use a count of 1 or more.")
    found = _find(design, name, upgrades) or _find(design, re.sub("[sS]$", "", name), upgrades)
    return count, found or read_item(design, name, upgrades=upgrades)
