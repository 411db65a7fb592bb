"""Numbers that come with words: "7 coins", "Tier II", "700/800"."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from math import ceil

from balance.design.errors import quote
from balance.design.own_stats import DICE, NUMBERS
from balance.design.validation import Schema
from balance.formats.table import cells
from balance.formats.table.columns import AND, ASSUMED, IGNORE, NAMES, Column, Layout
from balance.formats.table.grid import tier_in

NUMBER = r"\d{1,3}(?:[,. ]\d{3})+(?!\d)|\d+(?:[.,]\d+)?"
_WITH_UNIT = re.compile(rf"([$€£¥]?) ?(-?(?:{NUMBER})) ?([^\W\d_]{{1,12}}\.?|[\"″'$€£¥])?")
# What follows the number is a second value or a remark, and not a slip of the finger.
_LEADING = re.compile(rf"~?(-?(?:{NUMBER})%?)(?: ?[-–/(\[*?†+x×→].*| \D.*)?")
_HIT_DICE = re.compile(r"(\d{0,4})[dD](\d{1,4}) ?(?:\+ ?|(?=-))?(-?\d{1,6})?")
_UNKNOWN = re.compile(r"n/?a|nan|tb[acd]|todo|var\.?|varies|variable|special|x|\?+|\*+|∞", re.I)


def in_plain_numbers(layout: Layout, schema: Schema) -> Layout:
    """Without the unit that a column's numbers share, and with tiers as numbers."""
    columns = []
    for column in layout.columns:
        own = schema.own.get(column.field)
        if column.field in ("", IGNORE, ASSUMED, "role", *NAMES) or (
            own and own.kind not in NUMBERS
        ):
            columns.append(column)
            continue
        texts = layout.texts(column)
        is_tier = (
            not own and column.field == schema.system.tier_stat and column.field in schema.fields
        )
        plain = _tiers(texts) if is_tier else _without_unit(texts)
        columns.append(replace(column, cells={**column.cells, **plain}))
    return replace(layout, columns=tuple(columns))


def _tiers(texts: Mapping[int, str]) -> dict[int, str]:
    found = {row: re.fullmatch(r"(?i)(?:tier|t)? ?(\w{1,4})", t) for row, t in texts.items()}
    tiers = {row: tier_in(f"tier {match[1]}") for row, match in found.items() if match}
    return {row: str(tier) for row, tier in tiers.items() if tier}


def _without_unit(texts: Mapping[int, str]) -> dict[int, str]:
    """
    >>> _without_unit({1: "7 coins", 2: "1 coin", 3: "4"}), _without_unit({1: "1O", 2: "8"})
    ({1: '7', 2: '1'}, {})
    """
    found = {row: _WITH_UNIT.fullmatch(text) for row, text in texts.items() if not text.isdigit()}
    worded = {row: match for row, match in found.items() if match and (match[1] or match[3])}
    units = Counter(
        (m[1] + (m[3] or "")).casefold().rstrip(".").removesuffix("s") for m in worded.values()
    )
    if len(units) != 1 or "k" in units:
        return {}
    is_word = all(" " in match[0] or match[1] for match in worded.values())
    is_meant = is_word or (len(worded) > 1 and 2 * len(worded) > len(texts))
    return {row: match[2] for row, match in worded.items()} if is_meant else {}


def first_number(text: str) -> str | None:
    """The number that a cell leads with, "" if it says that it has none, and else None.

    >>> [first_number(text) for text in ("700/800", "5 (7)", "n/a", "1O", "six")]
    ['700', '5', '', None, None]
    """
    if _UNKNOWN.fullmatch(text):
        return ""
    return match[1] if (match := _LEADING.fullmatch(text)) else None


def rare_words(texts: Collection[str]) -> set[str]:
    """In a long column of numbers, a lone word such as "Immune" is likelier meant than a slip."""
    filled = [text for text in texts if text.casefold() not in cells.NONE]
    words = [text for text in filled if not re.search(r"[\d#]", text)]
    return set(words) if 10 * len(words) < len(filled) else set()


def with_guesses(layout: Layout, stats: Collection[str], dice: Collection[str]) -> Layout:
    """A number, marked assumed, for each cell of these stats that has more than one, or none."""
    columns, notes = [], list(layout.notes)
    for column in layout.columns:
        if any(stat in stats for stat in column.field.split(AND)):
            guesses = _guesses(layout, column, is_dice=column.field in dice)
            notes += _note(layout, column, guesses)
            changed = {**column.cells, **guesses}
            column = replace(column, cells=changed, guessed=column.guessed | set(guesses))
        columns.append(column)
    return replace(layout, columns=tuple(columns), notes=tuple(notes))


def _guesses(layout: Layout, column: Column, *, is_dice: bool) -> dict[int, str]:
    guesses, meant = {}, rare_words(layout.body(column))
    for line in layout.lines or ():
        text = guess = layout.text(line.index, column)
        if is_dice and re.fullmatch(DICE, text):
            continue
        if cells.rough(text, layout.decimal) is None and not cells.is_doubtful(text):
            first = "" if text in meant else first_number(text)
            guess = text if first is None else first
        if column.field == "hits" and (dice := _HIT_DICE.fullmatch(text)):
            count, sides, bonus = int(dice[1] or 1), int(dice[2]), int(dice[3] or 0)
            guess = str(max(1, count * (sides + 1) // 2 + bonus))
        elif column.field == "hits" and not cells.is_doubtful(guess):
            # A fight counts whole hits, and a unit needs one to be in it.
            hits = cells.rough(guess or "0", layout.decimal)
            guess = guess if hits is None or hits == max(1, ceil(hits)) else str(max(1, ceil(hits)))
        if guess != text:
            guesses[line.index] = guess
    return guesses


def _note(layout: Layout, column: Column, guesses: Mapping[int, str]) -> list[str]:
    if not guesses:
        return []
    row, guess = next(iter(guesses.items()))
    text = layout.text(row, column)
    read = f"took {quote(text) if text else 'a blank'} as {guess or 0} and marked it assumed"
    others = f", and likewise {len(guesses) - 1:,} more in that column" * (len(guesses) > 1)
    return [f"{layout.place(row, column)}: {read}{others}."]
