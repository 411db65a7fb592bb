"""From a file, a DataFrame or pasted cells to rows of typed values, with every fault at once."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from balance.design.errors import BadInput, Faults, bad_input, quote
from balance.design.provenance import Source
from balance.design.ranges import model_range
from balance.design.stats import is_number
from balance.design.validation import Schema
from balance.formats.source import Upload, uploaded
from balance.formats.table import cells, formats, workbook
from balance.formats.table.columns import ASSUMED, IGNORE, NAMES, Column, Dialect, Layout
from balance.formats.table.grid import Grid
from balance.store.json_file import parse_json, without_comments
from balance.store.text import decoded, vet_size, with_plain_line_ends


def grids(source: Any, sheet: str | None = None) -> tuple[str, list[Grid]]:
    """The name and tables of a path, an Upload, a DataFrame, or text with more than one line."""
    if hasattr(source, "itertuples"):
        return "the DataFrame", [formats.frame(source, "the DataFrame")]
    if not isinstance(source := uploaded(source), Upload):
        raise bad_input("", f"{quote(source)} is not a table", "Give a file, DataFrame or text.")
    return source.name, _file_grids(source.name, source.content, sheet)


def _file_grids(name: str, data: bytes, sheet: str | None) -> list[Grid]:
    vet_size(len(data), name)
    suffix = Path(name).suffix.lower()
    if data.startswith(workbook.OLD_WORKBOOK) or suffix in (".ods", ".numbers"):
        raise bad_input(name, "this kind of workbook cannot be read", "Save it as xlsx or CSV.")
    if data.startswith(workbook.ZIP):
        return workbook.sheets(data, name, sheet)
    if sheet is not None:
        raise bad_input(name, "it is not a workbook, so it has no sheets", "Leave out --sheet.")
    file = decoded(data, name)
    text = with_plain_line_ends(file.text)
    if suffix == ".json" or formats.looks_like_json(text):
        return [formats.unit_set(parse_json(without_comments(text), name))]
    if formats.is_markdown(name, text):
        return list(formats.markdown(text, name))
    grid = formats.delimited(text, name)
    # Another alphabet read as Windows-1252 comes out as whole words of accented letters.
    if file.encoding == "cp1252" and re.search("[\u00c0-\u00ff]{3}", text):
        doubt = (
            "it is not UTF-8, so was read as Windows-1252. If names look wrong, save it as UTF-8."
        )
        return [replace(grid, warning=f"{name}: {doubt}")]
    return [grid]


@dataclass
class Row:
    """One unit. `tier` comes from a heading above it, and `assumed` from an export's own list."""

    name: str
    place: str
    values: dict[str, Any]
    layout: Layout
    index: int
    tier: int | None = None
    assumed: tuple[str, ...] = ()
    origins: dict[str, "Row"] = field(default_factory=dict)

    @property
    def label(self) -> str:
        """What picks the unit out: its id if the table gives one, else its name."""
        return str(self.values.get("id") or self.name)

    def origin(self, stat: str) -> "Row":
        """The row that gave a value, which differs if the unit is in several tables."""
        return self.origins.get(stat, self)

    def source(self, stat: str) -> Source:
        place = self.origin(stat).place.replace(
            self.layout.grid.file, Path(self.layout.grid.file).name, 1
        )
        return Source("assumed" if stat in self.assumed else "stated", place[-500:])

    def column_of(self, stat: str, dialect: Dialect | None) -> Column | None:
        """The column of a value's cell, in the layout of the row that gave it."""
        row = self.origin(stat)
        fitting = [c for c in row.layout.columns if c.field == stat]
        fitting += [c for c in row.layout.columns if dialect and stat in dialect.filled_by(c.field)]
        return fitting[0] if fitting else None

    def place_of(self, stat: str, dialect: Dialect | None) -> str:
        row, column = self.origin(stat), self.column_of(stat, dialect)
        return row.layout.place(row.index, column) if column else row.place


@dataclass
class Reader:
    """Reads layouts into rows. It gathers `faults` and `warnings` as it goes."""

    schema: Schema
    dialect: Dialect
    faults: Faults = field(default_factory=Faults)
    warnings: dict[str, None] = field(default_factory=dict)
    _separator_noted: bool = False

    def warn(self, text: str) -> None:
        self.warnings[text] = None

    def rows(self, layout: Layout) -> Iterator[Row]:
        self.faults.found += layout.faults
        self.warnings |= dict.fromkeys(layout.notes)
        used = [column for column in layout.columns if column.field not in ("", IGNORE)]
        # A group comes first, so that a column for one of its fields has the last word.
        used.sort(key=lambda column: self.dialect.filled_by(column.field) == (column.field,))
        filling = [(column, self.dialect.filled_by(column.field)) for column in used]
        for index, name, tier, _ in layout.lines or ():
            row = Row(name, layout.grid.of_row(index), {}, layout, index, tier)
            for column, stats in filling:
                if text := layout.text(index, column):
                    self._read(row, column, stats, name if column.field == "name" else text)
            yield row

    def _read(self, row: Row, column: Column, stats: tuple[str, ...], text: str) -> None:
        if column.field == ASSUMED:
            row.assumed += cells.items(text, tuple(self.schema.fields))
            return
        if row.index in column.guessed:
            row.assumed += stats
        try:
            value = self.value(stats[0], text, row.layout.decimal)
        except BadInput as error:
            place = row.layout.place(row.index, column)
            self.faults.found += [fault.within(place) for fault in error.faults]
            value = UNREAD
        is_respelt = is_number(value) and cells.is_doubtful(text) and str(value) != text.rstrip("0")
        if is_respelt and not self._separator_noted:
            self._separator_noted = True
            self.warn(f"{row.place}: read {text} as {value}, and any others like it likewise.")
        row.values |= dict.fromkeys(stats, value)

    def value(self, stat: str, text: str, decimal: str) -> Any:
        if own := self.schema.own.get(stat):
            if text == workbook.NO_RESULT:
                raise cells.not_a_number(text)
            return cells.of_kind(own.kind, text, decimal)
        if stat not in self.schema.fields:
            return cells.any_number(text, decimal)
        legal = model_range(self.schema.unit, self.schema.fields[stat])
        if legal.optional and text.casefold() in cells.NONE:
            return None
        if legal.is_list:
            return cells.lines(text) if legal.is_text else cells.items(text, legal.choices)
        readers: Mapping[str, Any] = {"integer": cells.whole, "number": cells.any_number}
        if legal.kind in readers:
            return readers[legal.kind](text, decimal)
        if legal.kind == "boolean":
            return cells.truth(text)
        if text == workbook.NO_RESULT:
            raise cells.not_a_number(text)
        return text if legal.is_text or stat in NAMES else cells.choice(text, legal.choices)


# Stands for a cell that was refused, so that it is not reported again as missing.
UNREAD = object()
