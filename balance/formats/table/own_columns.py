"""A written game's columns: each is a stat under its header, of the kind that its cells show."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from balance.combat.system import Sheet
from balance.design.errors import BadInput, Fault, bad_input, quote
from balance.design.own_stats import DICE, StatKind
from balance.formats.table import cells, columns
from balance.formats.table.columns import ASSUMED, IGNORE, Column, Dialect, Layout, key, stat_name

COST = "cost"
# Every unit has these already, whatever its table holds.
_TAKEN = ("id", "name", "hp", "hits")


def dialect_of(sheet: Sheet, chosen: Mapping[str, str], wanted: Collection[str]) -> Dialect:
    """A header that is the name of a `wanted` stat means that stat, whatever else it may."""
    spellings = columns.spellings([*wanted], sheet.spellings)
    spellings = {word: meant for word, meant in spellings.items() if meant != ("role",)}
    spellings |= {key(stat): (stat,) for stat in wanted}
    rulings = {}
    for header, field in chosen.items():
        name = next((one for one in wanted if key(one) == key(field)), stat_name(field))
        if field.strip() and not name:
            place = f"--column {quote(f'{header}={field}')}"
            raise bad_input(place, "that cannot be a stat's name", "Use letters and digits.")
        rulings[key(header)] = "hits" if name == "hp" else name or IGNORE
    return Dialect(spellings, {}, rulings, takes_any=True)


def with_own_stats(layout: Layout, dialect: Dialect) -> Layout:
    """Give each column its field. Of two headers for the name or cost, the plainer is meant."""
    fields: dict[int, str] = {}
    has_names = any(dialect.meanings(column.header) == ("name",) for column in layout.columns)
    # Of the layout's own faults, only a doubt about the names is not settled here.
    faults = [] if has_names else [f for f in layout.faults if f.cause.startswith("the names")]

    def plainest(column: Column) -> tuple[bool, bool]:
        is_exact = (stat_name(column.header),) == dialect.meanings(column.header)
        return key(column.header) not in dialect.chosen, not is_exact

    holders: dict[str, Column] = {}
    for column in sorted(layout.columns, key=plainest):
        field = _field(layout, column, dialect, holders)
        if field in holders and field not in ("", IGNORE):
            both = f"both {quote(holders[field].header)} and {quote(column.header)}"
            hint = f"Rename one, or add --column {quote(f'{column.header}={IGNORE}')}."
            place = layout.grid.of_cell(layout.top, column.index)
            faults.append(Fault(place, f"{both} could mean {field}", hint))
            field = IGNORE
        fields[column.index], holders[field] = field, column
    given = tuple(replace(column, field=fields[column.index]) for column in layout.columns)
    return replace(layout, columns=given, faults=tuple(dict.fromkeys(faults)))


def _field(layout: Layout, column: Column, dialect: Dialect, taken: Collection[str]) -> str:
    (meant, *_), own = dialect.meanings(column.header) or ("",), stat_name(column.header)
    if key(column.header) in dialect.chosen or meant == ASSUMED:
        return meant
    if meant == "id" or (column.field == "name" and not meant):
        return column.field
    if meant == COST != own and not columns.is_numeric(layout.body(column)):
        meant = ""
    # A second column of hits is a real doubt, unless the user has said which is meant.
    is_doubt = meant == "hits" and meant not in dialect.chosen.values()
    if meant and (meant not in taken or is_doubt):
        return meant
    is_chosen_elsewhere = own in dialect.chosen.values()
    return f"stat_{own}" if own in _TAKEN or own[:1].isdigit() or is_chosen_elsewhere else own


def own_stats(
    layouts: Sequence[Layout], read: Collection[str], scripts: str
) -> dict[str, dict[str, Any]]:
    """The `[stats]` entry for each column. A slip in one that is `read` must not make it text."""
    texts: dict[str, list[str]] = {}
    headers: dict[str, str] = {}
    for layout in layouts:
        for column in layout.columns:
            if column.field not in ("", IGNORE, ASSUMED, *_TAKEN):
                texts.setdefault(column.field, []).extend(_cells(layout, column))
                is_renamed = stat_name(column.header) != column.field.removeprefix("stat_")
                label = column.field.replace("_", " ") if is_renamed else column.header
                headers.setdefault(column.field, label[:100].lower())
    stats = {
        stat: {"says": headers[stat], "kind": _kind(stat, texts[stat], stat in read, scripts)}
        for stat in sorted(texts, key=lambda stat: stat != COST)
    }
    return stats | ({COST: {"says": COST, "kind": "number", "least": 0}} if COST in stats else {})


def _cells(layout: Layout, column: Column) -> Iterator[str]:
    """Its filled cells, without those of headings and of a repeated header."""
    rows = layout.grid.rows
    for row in rows[layout.top + 1 :]:
        text = row[column.index] if column.index < len(row) else ""
        is_unit = row != rows[layout.top] and len([cell for cell in row if cell]) > 1
        if is_unit and text and text.casefold() not in cells.NONE:
            yield text


def _kind(stat: str, texts: Sequence[str], is_read: bool, scripts: str) -> StatKind:
    """
    >>> [_kind("x", column, False, "") for column in (["2", "1.5"], ["75%"], ["1", "d6"], ["yes"])]
    ['number', 'percent', 'dice', 'flag']
    >>> _kind("x", ["a", "b, c"], False, ""), _kind("x", ["3", "4", "lots"], False, "")
    ('words', 'word')
    """
    if not texts:
        is_list = re.search(rf"""\bin\s+\S+\.{stat}\b|\.{stat}\s*[=!]=\s*["']""", scripts)
        return "words" if is_list else "number"
    numbers = [text for text in texts if _is_amount(text)]
    number: StatKind = "percent" if any(text.endswith("%") for text in numbers) else "number"
    if len(numbers) == len(texts):
        return number
    if all(re.fullmatch(DICE, text) for text in texts):
        return "dice"
    # A script that asks for the word "yes" wants words.
    is_quoted = any(re.search(rf"""["']{re.escape(t)}["']""", scripts, re.I) for t in set(texts))
    if all(map(cells.is_truth, texts)) and not is_quoted:
        return "flag"
    if is_read and 2 * len(numbers) >= len(texts) and not is_quoted:
        return number
    return "words" if any(re.search(r"\S\s*,\s*\S", text) for text in texts) else "word"


def _is_amount(text: str) -> bool:
    with suppress(BadInput):
        cells.amount(text, ".")
        return True
    return False
