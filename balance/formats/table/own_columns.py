"""The columns that a game keeps as stats of its own, each of the kind that its cells show."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from balance.combat.system import Sheet
from balance.design.design import as_id
from balance.design.errors import bad_input, quote
from balance.design.own_stats import DICE, MOST, MOST_OWN_STATS, StatKind
from balance.formats.table import cells, columns, stat_words
from balance.formats.table.columns import AND, ASSUMED, IGNORE, NAMES, Dialect, Layout, stat_name
from balance.formats.table.grid import key
from balance.formats.table.prices import COST
from balance.formats.table.worded import first_number, rare_words
from balance.formats.table.workbook import NO_RESULT

# Every unit has these already, whatever its table holds.
TAKEN = ("id", "name", "hp", "hits")
_OTHER_NAMES = {"hp": "hits", "workscost": COST}
_LONGEST_TEXT, _MOST_WORDS = 2000, 200
# A starter rule may declare a few stats that the table lacks.
_MOST_KEPT = MOST_OWN_STATS - 10


@dataclass(frozen=True)
class StatCells:
    """One stat's cells by unit, without blanks and dashes. `has_gaps` says if there were any."""

    header: str
    texts: Mapping[str, str]
    decimal: str
    has_gaps: bool

    @cached_property
    def numbers(self) -> dict[str, int | float]:
        """Of the cells that are numbers, or can be guessed at."""
        read = {text: self._number(text) for text in set(self.texts.values())}
        read |= dict.fromkeys(rare_words([*self.texts.values()]), 0)
        return {unit: n for unit, text in self.texts.items() if (n := read[text]) is not None}

    def _number(self, text: str) -> int | float | None:
        number = cells.rough(text, self.decimal)
        if number is None and (first := first_number(text)) is not None:
            return cells.rough(first or "0", self.decimal)
        return number

    @property
    def is_numeric(self) -> bool:
        """Whether it is meant as numbers, for all its slips."""
        return 2 * len(self.numbers) >= len(self.texts) or any(
            map(cells.is_doubtful, self.texts.values())
        )

    @property
    def number_kind(self) -> StatKind:
        return "percent" if any(text.endswith("%") for text in self.texts.values()) else "number"

    @cached_property
    def kind(self) -> StatKind:
        """The kind that holds every cell as it is."""
        texts = set(self.texts.values())
        amounts = [cells.rough(text, self.decimal) for text in texts]
        if all(amount is not None and abs(amount) <= MOST for amount in amounts):
            return self.number_kind
        if all(re.fullmatch(DICE, text) for text in texts):
            return "dice"
        if all(map(cells.is_truth, texts)):
            return "flag"
        is_list = any(re.search(r"\S\s*,\s*\S", text) for text in texts)
        is_short = all(len(re.split("[,;|]", text)) <= _MOST_WORDS for text in texts)
        return "words" if is_list and is_short else "word"


def dialect_of(
    sheet: Sheet, chosen: Mapping[str, str], wanted: Collection[str], read: Collection[str]
) -> Dialect:
    """A written game's. A header that is the name of a `wanted` stat means that and no other."""
    spellings = columns.spellings([*wanted], sheet.spellings)
    spellings = {word: meant for word, meant in spellings.items() if meant != ("role",)}

    def ruling(header: str, field: str) -> str:
        name = next((one for one in wanted if key(one) == key(field)), stat_name(field))
        if field.strip() and not name:
            place = f"--column {quote(f'{header}={field}')}"
            raise bad_input(place, "that cannot be a stat's name", "Use letters and digits.")
        return _OTHER_NAMES.get(name, name) or IGNORE

    rulings = {
        key(header): AND.join(ruling(header, field) for field in fields.split(AND))
        for header, fields in chosen.items()
    }
    needed = ("hits", *(stat for stat in read if stat != COST))
    return Dialect(spellings, {}, rulings, needed, is_new=True, takes_any=True)


def with_hits(layout: Layout) -> Layout:
    """With no plain header for hits, one such as "Base HP" will do."""
    if "hits" in layout.fields:
        return layout
    for column in layout.columns:
        words = set(columns.words_of(column.header))
        is_hits = words == {"w"} or (words & {*stat_words.HITS} and not words & stat_words.ASIDES)
        if is_hits and not column.field and columns.is_numeric(layout.body(column)):
            found = (replace(c, field="hits") if c is column else c for c in layout.columns)
            return replace(layout, columns=tuple(found))
    return layout


def with_own_names(
    layout: Layout, taken: Collection[str], is_kept: Callable[[columns.Column], bool]
) -> Layout:
    """Each column that has no field, as a stat under its header in lower case."""
    named, notes, used = [], list(layout.notes), set(layout.fields)
    for column in layout.columns:
        name = stat_name(column.header)
        if not column.field and name and is_kept(column):
            is_taken = name in taken or name in (IGNORE, ASSUMED) or name.isdigit()
            field = name = f"stat_{name}" if is_taken else name
            count = 1
            while field in used:
                field = f"{name}_{(count := count + 1)}"
            if len(used) < _MOST_KEPT or (
                len(used) < MOST_OWN_STATS and _is_number(layout, column)
            ):
                used.add(field)
            else:
                field = IGNORE
                notes.append(f"Left out the last columns: a game keeps {MOST_OWN_STATS} at most.")
            column = replace(column, field=field)
        named.append(column)
    return replace(layout, columns=tuple(named), notes=tuple(notes))


def _is_number(layout: Layout, column: columns.Column) -> bool:
    return columns.is_numeric(layout.body(column))


def cells_by_stat(layouts: Sequence[Layout]) -> dict[str, StatCells]:
    texts: dict[str, dict[str, str]] = {}
    firsts: dict[str, tuple[str, str]] = {}
    units = {as_id(line.name) for layout in layouts for line in layout.lines or ()}
    for layout in layouts:
        names = {line.index: as_id(line.name) for line in layout.lines or ()}
        if len(set(names.values())) < len(names):
            names = {row: f"{name} {row}" for row, name in names.items()}
        for column in (c for c in layout.columns if c.field not in ("", IGNORE, ASSUMED, *NAMES)):
            filled = layout.texts(column).items()
            its = {names[row]: text for row, text in filled if text.casefold() not in cells.NONE}
            for stat in column.field.split(AND):
                texts.setdefault(stat, {}).update(its)
                firsts.setdefault(stat, (column.header, layout.decimal))
    return {
        stat: StatCells(header, texts[stat], decimal, len(texts[stat]) < len(units))
        for stat, (header, decimal) in firsts.items()
    }


def entry(stat: str, its: StatCells, *, is_read: bool = False, scripts: str = "") -> dict[str, Any]:
    """A column's `[stats]` entry. A slip in one that `is_read` must not make it text."""
    if stat == COST:
        return {"says": COST, "kind": "number", "least": 0}
    is_renamed = stat_name(its.header) != stat.removeprefix("stat_")
    label = stat.replace("_", " ") if is_renamed else its.header
    return {"says": _plain(label)[:100].lower(), "kind": _kind(stat, its, is_read, scripts)}


def _kind(stat: str, its: StatCells, is_read: bool, scripts: str) -> StatKind:
    if not its.texts:
        is_list = re.search(rf"""\bin\s+\S+\.{stat}\b|\.{stat}\s*[=!]=\s*["']""", scripts)
        return "words" if is_list else "number"
    # A script that asks for the word "yes" wants words.
    quoted = {text.casefold() for text in re.findall(r"""["']([^"'\n]*)["']""", scripts)}
    is_quoted = any(text.casefold() in quoted for text in its.texts.values())
    if its.kind == "flag" and is_quoted:
        return "word"
    if its.kind in ("word", "words") and is_read and its.is_numeric and not is_quoted:
        return its.number_kind
    return its.kind


def with_storable_text(layout: Layout, stats: Mapping[str, Mapping[str, Any]]) -> Layout:
    """Text as a stat can hold it: one line, and not too long."""
    cleaned, notes = [], list(layout.notes)
    for column in layout.columns:
        if stats.get(column.field, {}).get("kind") in ("word", "words"):
            texts = layout.texts(column)
            kept = {row: _plain(text)[:_LONGEST_TEXT] for row, text in texts.items()}
            if unsaved := [row for row, text in texts.items() if text == NO_RESULT]:
                kept |= dict.fromkeys(unsaved, "")
                place = layout.place(unsaved[0], column)
                notes.append(f"{place}: left blank each formula that has no saved result.")
            column = replace(column, cells={**column.cells, **kept})
        cleaned.append(column)
    return replace(layout, columns=tuple(cleaned), notes=tuple(notes))


def _plain(text: str) -> str:
    return text if text.isprintable() else "".join(filter(str.isprintable, text))
