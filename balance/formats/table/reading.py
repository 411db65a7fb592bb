"""From a file, a DataFrame or pasted cells to rows of typed values, with every fault at once."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from balance.design.design import as_id
from balance.design.errors import BadInput, Fault, Faults, bad_input, quote
from balance.design.provenance import Source
from balance.design.ranges import model_range
from balance.design.validation import Schema
from balance.formats.source import Upload, uploaded
from balance.formats.table import cells, formats, workbook
from balance.formats.table.columns import (
    ASSUMED,
    IGNORE,
    NAMES,
    Column,
    Dialect,
    Layout,
    is_numeric,
    stat_name,
)
from balance.formats.table.grid import Grid, tier_in
from balance.formats.table.shifted import shifted_rows
from balance.store.json_file import parse_json, without_comments
from balance.store.text import decoded, vet_size, with_plain_line_ends

_SUM = re.compile(r"(grand_|sub_?)?(totals?|sum|average|mean):?")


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
        fitting += [
            c for c in row.layout.columns if dialect and stat in dialect.groups.get(c.field, ())
        ]
        return fitting[0] if fitting else None

    def place_of(self, stat: str, dialect: Dialect | None) -> str:
        row, column = self.origin(stat), self.column_of(stat, dialect)
        return cell_place(row.layout, row.index, column) if column else row.place


def cell_place(layout: Layout, row: int, column: Column) -> str:
    return f"{layout.grid.of_cell(row, column.index)} ({column.header or 'names'})"


def with_extras(layout: Layout, taken: set[str]) -> Layout:
    """Keep each other column of numbers as a stat, under its header in lower case."""
    columns, faults, first = [], list(layout.faults), dict[str, str]()
    for column in layout.columns:
        name = stat_name(column.header)
        if not column.field and name and is_numeric(layout.body(column)):
            name = f"stat_{name}" if name in taken or name.isdigit() else name
            if name in first:
                cause = f"both {quote(first[name])} and {quote(column.header)} would be {name}"
                faults.append(
                    Fault(layout.grid.of_cell(layout.top, column.index), cause, "Rename one.")
                )
            first[name] = column.header
            column = replace(column, field=name)
        columns.append(column)
    return replace(layout, columns=tuple(columns), faults=tuple(faults))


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
        grid, top = layout.grid, layout.top
        self.faults.found += layout.faults
        used = [column for column in layout.columns if column.field not in ("", IGNORE)]
        # A group comes first, so that a column for one of its fields has the last word.
        used.sort(key=lambda column: column.field not in self.dialect.groups)
        numeric = (text for c in used if c.field not in NAMES for text in layout.body(c))
        decimal = cells.decimal_mark(numeric) or grid.decimal
        titles = [grid.title, *(" ".join(row) for row in grid.rows[:top])]
        tier = next(filter(None, map(tier_in, reversed(titles))), None)
        for doubt in shifted_rows(layout):
            self.warn(doubt)
        for index in range(top + 1, len(grid.rows)):
            texts = grid.rows[index]
            filled = [(c, texts[c.index]) for c in used if c.index < len(texts) and texts[c.index]]
            labels = {column.field: text for column, text in filled if column.field in NAMES}
            name, place = labels.get("name") or labels.get("id", ""), grid.of_row(index)
            if texts == grid.rows[top] or not filled:
                continue
            if sum(map(bool, texts)) == 1 and (name or not is_numeric([filled[0][1]])):
                if heading := tier_in(filled[0][1]):
                    tier = heading
                    continue
                self.warn(f"{place}: left out {quote(filled[0][1])}, which has no values.")
            elif _SUM.fullmatch(as_id(name)) and "id" not in labels:
                self.warn(f"{place}: left out {quote(name)}, which is not a unit.")
            elif any(texts[len(layout.columns) :]):
                cause = "it has more cells than the header"
                self.faults.found.append(Fault(place, cause, "Quote any cell that holds a comma."))
            elif not name:
                self.faults.found.append(
                    Fault(place, "it has values but no name", "Name the unit.")
                )
            else:
                row = Row(name, place, {}, layout, index, tier)
                for column, text in filled:
                    self._read(row, column, text, decimal)
                yield row

    def _read(self, row: Row, column: Column, text: str, decimal: str) -> None:
        if column.field == ASSUMED:
            row.assumed = cells.items(text, tuple(self.schema.fields))
            return
        stats = self.dialect.groups.get(column.field, (column.field,))
        try:
            value = self._value(stats[0], text, decimal)
        except BadInput as error:
            place = cell_place(row.layout, row.index, column)
            self.faults.found += [fault.within(place) for fault in error.faults]
            value = UNREAD
        if type(value) in (int, float) and cells.is_doubtful(text) and not self._separator_noted:
            self._separator_noted = True
            self.warn(f"{row.place}: read {text} as {value}, and any others like it likewise.")
        row.values |= dict.fromkeys(stats, value)

    def _value(self, stat: str, text: str, decimal: str) -> Any:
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
