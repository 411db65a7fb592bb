"""A table's headers, where they take two rows or repeat."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from balance.formats.table import cells, stat_words
from balance.formats.table.grid import key


class Header(NamedTuple):
    """One that is repeated under several labels, as in "Base HP", has a `group` and is `bare`."""

    text: str
    group: str = ""
    bare: str = ""


def headers_at(
    rows: Sequence[Sequence[str]], top: int, is_known: Callable[[str], bool]
) -> tuple[int, list[Header]]:
    """The last row of the header that is found at `top`, and what heads each column."""
    row = rows[top]
    if top + 1 < len(rows) and _is_subheader(row, rows[top + 1]):
        return top + 1, _numbered(_joined(row, rows[top + 1], is_known, is_main=False))
    if top and _labels_groups(rows[top - 1], row, is_known):
        return top, _numbered(_joined(rows[top - 1], row, is_known, is_main=True))
    return top, _numbered([Header(text) for text in row])


def _is_subheader(upper: Sequence[str], lower: Sequence[str]) -> bool:
    """Whether the lower row splits a header into parts, as Gold and Wood do a Cost."""
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    over_names, under_names = next((pair for pair in pairs if any(pair)), ("", ""))
    return (
        under_names in ("", over_names)
        and any(below and not above for above, below in pairs)
        and sum(map(bool, lower)) > 1
        and not any(map(cells.has_number, lower))
    )


def _labels_groups(
    upper: Sequence[str], lower: Sequence[str], is_known: Callable[[str], bool]
) -> bool:
    if sum(map(bool, upper)) < 2 or any(map(cells.is_plain, upper)):
        return False
    repeats = Counter(key(text) for text in lower if text).most_common(1)
    is_split = _is_subheader(upper, lower) and any(map(is_known, upper))
    return is_split or bool(repeats and repeats[0][1] > 1)


def _joined(
    upper: Sequence[str], lower: Sequence[str], is_known: Callable[[str], bool], *, is_main: bool
) -> list[Header]:
    """If the lower row `is_main`, it gains only the labels that it needs."""
    counts, group, headers = Counter(map(key, lower)), "", []
    for above, below in zip_longest(upper, lower, fillvalue=""):
        group = above or group
        both, names_a_stat = f"{group} {below}", is_known(group) or key(group) in stat_words.KNOWN
        if not below or below == above:
            headers.append(Header(above))
            group = ""
        elif group and counts[key(below)] > 1:
            headers.append(Header(both, group, below))
        elif names_a_stat and not (is_main and is_known(below) and not is_known(both)):
            headers.append(Header(both))
        else:
            stands_alone = is_main or not group or is_known(below) or key(below) in stat_words.KNOWN
            headers.append(Header(below if stands_alone else both))
    return headers


def _numbered(headers: list[Header]) -> list[Header]:
    """A header that comes again is "Attack (2)", so that --column can name it."""
    seen: Counter[str] = Counter()
    numbered = []
    for header in headers:
        seen[word := key(header.text)] += 1
        is_repeat = word and seen[word] > 1
        numbered.append(Header(f"{header.text} ({seen[word]})") if is_repeat else header)
    return numbered
