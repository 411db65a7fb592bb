"""A roster as unit-set JSON, CSV, TSV, Markdown or a workbook. Names stay text in each."""

import csv
import html
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

from balance.analysis.matchups.table import Matchups
from balance.claims.check import Check
from balance.combat.units import tier_of
from balance.design.design import Design
from balance.design.numbers import plain
from balance.design.ranges import field_range
from balance.formats.table import archive
from balance.formats.table.columns import ASSUMED
from balance.formats.table.formats import cell_text
from balance.formats.table.grid import FORMULA_START
from balance.formats.table.workbook import CREATOR
from balance.store.text import FORMAT

FILLS = {"derived": "DDEEF8", "assumed": "FBE3B0", "edited": "F0D3E3"}
_KEY = {
    "stated": "The designer's own value.",
    "derived": "Forced by what the designer states.",
    "assumed": "Invented. Change it, or take it off the unit's assumed list to confirm it.",
    "edited": "Changed by a variant or an edit.",
}


def _columns(design: Design) -> list[str]:
    """The stats that a designer tunes come first."""
    first = ["id", "name", design.system.tier_stat, *design.stats]
    fields = design.schema.fields
    return list(dict.fromkeys((*(name for name in first if name in fields), *fields)))


def _rows(design: Design, units: Iterable[str]) -> Iterator[list[Any]]:
    columns = _columns(design)
    yield [*columns, ASSUMED]
    # A dash is an empty list, unless that field also has a null for it to mean.
    empty = {name: "[]" if field_range(design, name).optional else "-" for name in columns}
    for unit in units:
        values = [design.values[f"{unit}.{name}"] for name in columns]
        values = [empty[name] if v == () else v for name, v in zip(columns, values, strict=True)]
        assumed = tuple(n for n in columns if design.source(f"{unit}.{n}").provenance == "assumed")
        cells = (*("-" if value is None else value for value in values), assumed or "-")
        yield [cell if type(cell) in (int, float) else cell_text(cell) for cell in cells]


def unit_set(design: Design) -> str:
    units = [design.record(unit) for unit in design.units]
    document = {"setId": design.set_id, "schemaVersion": FORMAT, "units": units}
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def guarded(cell: Any) -> Any:
    """Text that a spreadsheet would run gets the apostrophe that marks it as text."""
    risky = isinstance(cell, str) and cell != "-" and FORMULA_START.match(cell)
    return f"'{cell}" if risky else cell


def delimited(design: Design, delimiter: str) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerows(map(guarded, row) for row in _rows(design, design.units))
    table = text.getvalue()
    # Without the mark, Excel reads other scripts as Windows-1252.
    return table if table.isascii() else f"\ufeff{table}"


def markdown(design: Design, title: str) -> str:
    parts = [f"<!-- balance format: {FORMAT} -->\n# {markdown_text(title)}"]
    tiers: dict[int, list[str]] = {}
    for unit in design.units:
        tiers.setdefault(tier_of(design, unit), []).append(unit)
    for tier, units in sorted(tiers.items()):
        head, *body = ([markdown_text(cell_text(c)) for c in row] for row in _rows(design, units))
        lines = (f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *body))
        if design.system.tier_stat in design.schema.fields:
            parts.append(f"## Tier {tier}")
        parts.append("\n".join(lines))
    return "\n\n".join(parts) + "\n"


def markdown_text(text: str) -> str:
    r"""
    >>> print(markdown_text("a|b *c* <d> field_gun"))
    a\|b \*c\* &lt;d&gt; field_gun
    """
    marked = re.sub(r"[|*`\[\]~$#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text.replace("\\", "\0"))
    # A backslash before a pipe would be taken as its escape, so it goes in as an entity.
    return html.escape(marked, quote=False).replace("\0", "&#92;")


def workbook(design: Design, check: Check, matchups: Matchups | None) -> bytes:
    from xlsxwriter import Workbook

    # Unlike openpyxl it needs no temporary files, so only the final write can fail.
    book = Workbook(data := io.BytesIO(), {"in_memory": True})
    book.set_properties({"author": CREATOR})
    looks: dict[str, dict[str, Any]] = {
        kind: {"bg_color": f"#{rgb}"} for kind, rgb in FILLS.items()
    }
    looks["heading"] = {"bold": True}

    @cache
    def style(name: str, is_chance: bool) -> Any:
        number = {"num_format": "0.0%"} if is_chance else {}
        return book.add_format(looks.get(name, {}) | number)

    def add(title: str, rows: Iterable[Sequence[tuple[Any, str]]], widths: Sequence[int]) -> None:
        sheet = book.add_worksheet(title)
        sheet.freeze_panes("C2" if title == "Units" else "B2")
        for column, width in enumerate(widths):
            sheet.set_column(column, column, width)
        for row, cells in enumerate(rows):
            for column, (value, name) in enumerate(cells):
                is_chance = isinstance(value, float) and title == "Matchups"
                write = sheet.write_string if isinstance(value, str) else sheet.write
                write(row, column, value, style(name, is_chance))

    add("Units", _unit_cells(design), [22, 24, *(max(9, len(c) + 3) for c in _columns(design)[2:])])
    add("Claims", _claim_cells(check), [34, 70, 22, 13, 11, 22, 12, 60])
    if matchups:
        add("Matchups", _matchup_cells(matchups), [26, *[13] * len(matchups.units)])
    else:
        add("Matchups", [[("This game has no combat rule yet.", "")]], [40])
    add("Key", ([(kind, kind), (says, "")] for kind, says in _KEY.items()), [12, 90])
    book.close()
    return _with_version(data.getvalue())


def _with_version(data: bytes) -> bytes:
    """XlsxWriter has no setting for this property."""
    name, end = "docProps/core.xml", b"</cp:coreProperties>"
    stamped = archive.part(data, name).replace(end, b"<cp:version>%d</cp:version>" % FORMAT + end)
    return archive.with_parts(data, {name: stamped})


def _heading(names: Iterable[str]) -> list[tuple[Any, str]]:
    return [(name, "heading") for name in names]


def _unit_cells(design: Design) -> Iterator[list[tuple[Any, str]]]:
    rows, columns = _rows(design, design.units), _columns(design)
    yield _heading(next(rows))
    for unit, row in zip(design.units, rows, strict=True):
        kinds = [design.source(f"{unit}.{name}").provenance for name in columns]
        yield list(zip(row, [*kinds, ""], strict=True))


def _claim_cells(check: Check) -> Iterator[list[tuple[Any, str]]]:
    yield _heading(("claim", "says", "source", "kind", "verdict", "stated", "computed", "assumes"))
    for one in check.worst_first():
        words = (one.id, one.claim.says, one.claim.source, one.kind, one.verdict, one.stated)
        computed = one.shown if isinstance(one.computed, tuple) else plain(one.computed)
        yield [*((w, "") for w in words), (computed, one.basis.mark), (", ".join(one.assumes), "")]


def _matchup_cells(matchups: Matchups) -> Iterator[list[tuple[Any, str]]]:
    name, shown, every = matchups.design.name, len(matchups.units), len(matchups.design.units)
    corner = "Chance that the row beats the column"
    if shown < every:
        corner += f" ({shown} of {every})"
    yield _heading((corner, *map(name, matchups.units)))
    for attacker in matchups.units:
        row = (matchups.cells[attacker, defender] for defender in matchups.units)
        chances = [(None, "") if c.win is None else (float(c.win), c.basis.mark) for c in row]
        yield [(name(attacker), "heading"), *chances]
