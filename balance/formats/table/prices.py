"""A written game's cost: one column, or several resources that a formula adds up."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from balance.design.errors import quote
from balance.design.formula import KEYWORDS
from balance.formats.table import cells, stat_words
from balance.formats.table.columns import (
    ASSUMED,
    IGNORE,
    NAMES,
    Column,
    Dialect,
    Layout,
    is_numeric,
    stat_name,
    words_of,
)
from balance.formats.table.grid import key
from balance.formats.table.worded import NUMBER

COST = "cost"
_BARE = "other_cost"
_WORD = r"[^\W\d_]+(?: [^\W\d_]+)?"
_AMOUNT_FIRST = re.compile(rf"({NUMBER}) ?({_WORD})")
_WORD_FIRST = re.compile(rf"({_WORD})\W{{0,4}}({NUMBER})")


def with_prices(layouts: Sequence[Layout], dialect: Dialect) -> tuple[list[Layout], list[str]]:
    """The layouts, and the stats whose sum is the price: none unless there are several."""
    taken = {field for layout in layouts for field in layout.fields}
    paid = dict.fromkeys(c.field for layout in layouts for c in _paid_in(layout, dialect))
    if COST in taken:
        paid = {}
    if len(paid) == 1:
        layouts = [_renamed(layout, next(iter(paid))) for layout in layouts]
    if len(paid) > 1:
        return [_without_words(layout, paid) for layout in layouts], list(paid)
    amounts = [_amounts(layout) for layout in layouts]
    names = dict.fromkeys(name for its in amounts for cell in its.values() for name in cell)
    # "1 coin" and "7 coins" are one resource.
    stats = {name: f"{name}s" if f"{name}s" in names else name for name in names}
    if len(set(stats.values()) - {_BARE}) < 2:
        stats = dict.fromkeys(names, COST)
    else:
        clashes = {*taken, *KEYWORDS, *NAMES, *stat_words.HITS, *stat_words.KNOWN}
        stats = {name: f"cost_{s}" if s in clashes else s for name, s in stats.items()}
    split = [_split(layout, its, stats) for layout, its in zip(layouts, amounts, strict=True)]
    resources = [stat for stat in dict.fromkeys(stats.values()) if stat != COST]
    return [_without_words(layout, [COST, *resources]) for layout in split], resources


def _paid_in(layout: Layout, dialect: Dialect) -> list[Column]:
    """The columns of a price, in a table that has none headed Cost."""
    if ruled := [c for c in layout.columns if dialect.chosen.get(key(c.header)) == COST]:
        return ruled
    free = [
        column
        for column in layout.columns
        if column.field not in ("", IGNORE, ASSUMED, "hits", *NAMES)
        and dialect.meanings(column.header) in ((), (COST,))
        and not stat_words.ASIDES & set(words_of(column.header))
        and _holds_prices(layout.body(column))
    ]
    resources = [column for column in free if key(column.header) in stat_words.RESOURCES]
    costs = [column for column in free if COST in words_of(column.header)]
    totals = [column for column in costs if "total" in words_of(column.header)]
    plain = [c for c in free if dialect.meanings(c.header) and c not in (*resources, *costs)]
    prices = [column for column in free if "price" in words_of(column.header)]
    return (totals + plain)[:1] or [*costs, *resources] or prices[:1]


def _holds_prices(texts: Sequence[str]) -> bool:
    return is_numeric(texts) or 2 * sum(map(cells.has_number, texts)) > len(texts)


def _renamed(layout: Layout, field: str) -> Layout:
    columns = (replace(c, field=COST) if c.field == field else c for c in layout.columns)
    return replace(layout, columns=tuple(columns))


def _amounts(layout: Layout) -> dict[int, dict[str, str]]:
    """What each cell of the cost column asks for, by row."""
    column = next((column for column in layout.columns if column.field == COST), None)
    texts = layout.texts(column) if column else {}
    return {row: found for row, text in texts.items() if (found := resources_in(text))}


def resources_in(text: str) -> dict[str, str]:
    """
    >>> resources_in("4 grain, 2 ore"), resources_in('{"Wood": 25; "Gold": 45}')
    ({'grain': '4', 'ore': '2'}, {'wood': '25', 'gold': '45'})
    >>> resources_in("50/25"), resources_in("1.5k"), resources_in("quest")
    ({'cost_1': '50', 'cost_2': '25'}, {'other_cost': '1.5e3'}, {})
    """
    if text.casefold() in cells.NONE:
        return {}
    if cells.number(text, ".") is not None:
        return {_BARE: text}
    if thousands := re.fullmatch(r"(\d+(?:\.\d+)?) ?[kK]", text):
        return {_BARE: f"{thousands[1]}e3"}
    if re.fullmatch(rf"({NUMBER})( ?/ ?({NUMBER}))+", text):
        return {f"cost_{n}": part.strip() for n, part in enumerate(text.split("/"), 1)}
    text = re.sub(r" (and|&) ", ", ", text)
    if text[:1].isdigit():
        pairs = [(word, amount) for amount, word in _AMOUNT_FIRST.findall(text)]
    else:
        pairs = _WORD_FIRST.findall(text)
    # Any other number would be lost, and other words mean that this is no plain price.
    words = sum(len(word.split()) for word, _ in pairs)
    is_whole = len(pairs) == len(re.findall(NUMBER, text)) == len(dict(pairs))
    is_whole &= words == len(re.findall(r"[^\W\d_]+", text))
    return {stat_name(word): amount for word, amount in pairs} if is_whole else {}


def _split(layout: Layout, amounts: dict[int, dict[str, str]], stats: dict[str, str]) -> Layout:
    """The cost column as one for each resource. With no amount at all, it is a column of words."""
    columns: list[Column] = []
    for column in layout.columns:
        if column.field != COST:
            columns.append(column)
        elif not stats and set(map(str.casefold, layout.body(column))) - cells.NONE:
            columns.append(replace(column, field=f"stat_{COST}"))
        else:
            for nth, stat in enumerate(dict.fromkeys(stats.values() or [COST])):
                # Only the first keeps a cell that is no price, so that it is told of once.
                texts = {} if not nth else dict.fromkeys(layout.texts(column), "-")
                for row, cell in amounts.items():
                    texts[row] = next((n for name, n in cell.items() if stats[name] == stat), "-")
                columns.append(replace(column, field=stat, cells=texts))
    return replace(layout, columns=tuple(columns))


def _without_words(layout: Layout, stats: Collection[str]) -> Layout:
    """A unit whose cost is a word, such as "quest", cannot be bought."""
    columns, notes = [], list(layout.notes)
    for column in layout.columns:
        texts = layout.texts(column) if column.field in stats else {}
        words = {row: text for row, text in texts.items() if _is_no_price(text)}
        for row, text in list(words.items())[:1]:
            others = f", and so have {len(words) - 1:,} more" * (len(words) > 1)
            told = f"{quote(text)} is no price, so that unit has none{others}"
            notes.append(f"{layout.place(row, column)}: {told}.")
        changed, guessed = (
            {**column.cells, **dict.fromkeys(words, "-")},
            column.guessed | set(words),
        )
        columns.append(replace(column, cells=changed, guessed=guessed))
    return replace(layout, columns=tuple(columns), notes=tuple(notes))


def _is_no_price(text: str) -> bool:
    amount = cells.rough(text)
    return not text.startswith("#NO SAVED") if amount is None else amount < 0
