"""Telling apart units of one name, by their faction or whatever else the table says of them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from balance.design.design import as_id
from balance.design.errors import quote
from balance.formats.table.columns import ASSUMED, NAMES, Layout, UnitRow, is_numeric
from balance.formats.table.grid import key

_SIDE = re.compile(r"faction|race|side|army|nation|country|civ\w*|team|player|house|tribe|clan")
_COUNTING = re.compile(r"level|lvl?|tier|rank|stars?|age|era|(unit)?id")
_PROSE = re.compile(r"notes?|comments?|description|role|text|remarks?|flavou?r\w*")
_LONGEST = 40

Entry = tuple[Layout, UnitRow]
Teller = Callable[[Layout, UnitRow], str]


def told_apart(layouts: Sequence[Layout]) -> list[Layout]:
    """Repeated names become "Archer (Elves)". Any that nothing tells apart will be refused."""
    namesakes: dict[tuple[str, frozenset[str]], list[Entry]] = {}
    for layout in (layout for layout in layouts if "id" not in layout.fields):
        # Tables with other stats for the same units are merged, so only like tables can clash.
        headers = (key(column.header) for column in layout.columns)
        fields = frozenset(["hits"] if "hits" in layout.fields else headers)
        for line in layout.lines or ():
            namesakes.setdefault((as_id(line.name), fields), []).append((layout, line))
    names: dict[tuple[int, int], str] = {}
    notes: dict[str, list[str]] = {}
    for entries in (entries for entries in namesakes.values() if len(entries) > 1):
        for by, teller in _tellers(entries[0][0]):
            words = [teller(*entry) for entry in entries]
            if len(set(map(as_id, words))) == len(words) and max(map(len, words)) <= _LONGEST:
                for (layout, line), word in zip(entries, words, strict=True):
                    name = f"{line.name} ({word})" if word else line.name
                    names[id(layout), line.index] = name
                    notes.setdefault(by, []).append(name)
                break
    if not names:
        return list(layouts)
    told = tuple(
        f"Told apart units of one name by {by}: {', '.join(some[:6])}"
        + (f" and {len(some) - 6:,} more." if len(some) > 6 else ".")
        for by, some in notes.items()
    )

    def renamed(layout: Layout) -> Layout:
        lines = (
            line._replace(name=names.get((id(layout), line.index), line.name))
            for line in layout.lines or ()
        )
        return replace(layout, lines=tuple(lines), notes=(*layout.notes, *told))

    return [renamed(layout) for layout in layouts]


def _tellers(first: Layout) -> Iterator[tuple[str, Teller]]:
    """What may differ between namesakes, the likeliest first."""
    others = [c for c in first.columns if c.header and c.field not in (*NAMES, ASSUMED)]
    sides = [c.header for c in others if _SIDE.fullmatch(key(c.header))]
    counts = [c.header for c in others if _COUNTING.fullmatch(key(c.header))]
    words = [
        c.header
        for c in others
        if not _PROSE.fullmatch(key(c.header))
        and not any(is_numeric([text]) for text in first.body(c)[:50] if text != "-")
    ]
    yield from ((quote(header), _under(header)) for header in sides)
    yield "the heading above them", lambda layout, line: line.section
    yield "the title of their table", lambda layout, line: layout.grid.heading
    yield from ((quote(header), _under(header)) for header in (*counts, *words))
    for side in sides[:1]:
        for other in (*counts, *words):
            yield f"{quote(side)} and {quote(other)}", _under(side, other)


def _under(*headers: str) -> Teller:
    def teller(layout: Layout, line: UnitRow) -> str:
        columns = (c for header in headers for c in layout.columns if c.header == header)
        texts = ((c.header, layout.text(line.index, c)) for c in columns)
        return " ".join(f"{h} {t}" if t.isdigit() else t for h, t in texts if t)

    return teller
