"""A designer's table, with the cell that each of its values came from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from balance.design.design import Design
from balance.formats.format import ImportOptions
from balance.formats.onto.baseline import held
from balance.formats.onto.original import Place
from balance.formats.source import Upload
from balance.formats.table import cells
from balance.formats.table.columns import NAMES, Dialect
from balance.formats.table.grid import Grid, letters
from balance.formats.table.new_units import system_units
from balance.formats.table.overlay_import import read_rows
from balance.formats.table.reading import Row, grids
from balance.formats.table.rule_file import WRITTEN
from balance.formats.table.spelling import Respelling
from balance.formats.table.written_units import HITS, own_table, written_units


class Address(NamedTuple):
    """`row` counts from 1, as the file's own rows or lines do, and `column` from 0."""

    sheet: str
    row: int
    column: int

    def __str__(self) -> str:
        sheet = f'sheet "{self.sheet}", ' if self.sheet else ""
        return f"{sheet}row {self.row}, column {letters(self.column)}"


class CellEdit(NamedTuple):
    """All that changes in one cell. `text` is the cell as it was read."""

    text: str
    edits: list[Respelling]
    decimal_mark: str


class CellFile(Protocol):
    """One kind of file that holds cells."""

    def source_of(self, address: Address) -> Address | str:
        """The cell that holds what shows at an address, or else why it cannot be written."""

    def rewritten(self, edits: Mapping[Address, CellEdit]) -> bytes: ...

    def notes(self, edited: Sequence[Address]) -> list[str]: ...


@dataclass(frozen=True)
class OriginalTable:
    design: Design
    values: Mapping[str, Any]
    rows: Mapping[str, Row]
    dialect: Dialect
    file: CellFile

    def _cell(self, path: str) -> tuple[Address, Grid, str] | None:
        unit, _, stat = path.partition(".")
        row, column = self.rows[unit].origin(stat), self.rows[unit].column_of(stat, self.dialect)
        if column is None:
            return None
        grid = row.layout.grid
        text = "".join(grid.rows[row.index][column.index : column.index + 1])
        down, across = (column.index, row.index) if grid.turned else (row.index, column.index)
        return Address(grid.title if grid.part else "", grid.numbers[down], across), grid, text

    def place(self, path: str) -> Place | str:
        unit, _, stat = path.partition(".")
        if stat in NAMES and "id" not in self.rows[unit].values:
            return "the table knows the unit by that name"
        if path not in self.values or not (cell := self._cell(path)):
            return "the table has no column for it"
        source = self.file.source_of(cell[0])
        return Place(str(source), source) if isinstance(source, Address) else source

    def rewritten(self, changes: Mapping[str, Any]) -> bytes:
        edits: dict[Address, CellEdit] = {}
        marks: dict[int, str] = {}
        for path, new in changes.items():
            cell, stat = self._cell(path), path.partition(".")[2]
            assert cell
            address, grid, text = cell
            source = self.file.source_of(address)
            assert isinstance(source, Address)
            mark = marks[id(grid)] = marks.get(id(grid)) or _decimal_mark(grid)
            is_percent = stat in self.design.stats and self.design.stats[stat].percent
            edit = Respelling(stat, self.values[path], new, is_percent)
            edits.setdefault(source, CellEdit(text, [], mark)).edits.append(edit)
        return self.file.rewritten(edits)

    def notes(self, changes: Mapping[str, Any]) -> list[str]:
        return self.file.notes([cell[0] for cell in map(self._cell, changes) if cell])


def read_original(
    design: Design,
    upload: Upload,
    options: ImportOptions,
    open_file: Callable[[Upload, Grid], CellFile],
    *,
    laid_over: bool,
) -> OriginalTable:
    """Read as the import read it: over the game, or as a game of its own."""
    units: Mapping[str, Mapping[str, Any]]
    if laid_over:
        _, reader, layouts, found = read_rows(
            design, upload, sheet=options.sheet, columns=options.columns
        )
        rows = {design.find_unit(r.label) or design.find_unit(r.name) or r.label: r for r in found}
        blank = dict.fromkeys(design.schema.fields)
        units = {unit: {**blank, **row.values, "name": row.name} for unit, row in rows.items()}
    else:
        features, (file, found_grids) = design.schema.features, grids(upload, options.sheet)
        if options.system == WRITTEN:
            own = own_table(features, file, found_grids, options)
            table = written_units(own, None, options.kinds, options.assumed.get(HITS))
        else:
            table = system_units(features, file, found_grids, options)
        reader, layouts = table.reader, list(table.layouts)
        rows = dict(zip(table.roster, table.rows, strict=True))
        units = {unit: {**reader.schema.defaults, **one} for unit, one in table.roster.items()}
    values = {f"{u}.{stat}": held(one) for u, stats in units.items() for stat, one in stats.items()}
    return OriginalTable(design, values, rows, reader.dialect, open_file(upload, layouts[0].grid))


def _decimal_mark(grid: Grid) -> str:
    shown = cells.decimal_mark(text for row in grid.rows for text in row)
    return shown or grid.decimal.replace(";", ",") or "."
