"""Tables of units: CSV, TSV, a workbook, unit-set JSON or a DataFrame."""

from typing import Any

from balance.design.design import Design
from balance.design.errors import bad_input
from balance.formats.format import Format, ImportOptions, NewGame
from balance.formats.imported import Reading
from balance.formats.onto.original import Original
from balance.formats.source import Upload
from balance.formats.table import new_game, overlay_import
from balance.formats.table.delimited_file import DelimitedFile
from balance.formats.table.grid import Grid
from balance.formats.table.original import CellFile, read_original
from balance.formats.table.workbook import ZIP
from balance.store.text import decoded
from balance.store.workspace import Workspace


class TableFormat:
    def recognises(self, source: Any) -> bool:
        """Any text may be CSV, so this format comes last in the list."""
        return isinstance(source, Upload) or hasattr(source, "itertuples")

    def start_game(
        self, workspace: Workspace, source: Any, name: str, options: ImportOptions
    ) -> NewGame:
        return new_game.start_game(workspace, source, name, options)

    def lay_over(
        self, design: Design, source: Any, options: ImportOptions
    ) -> tuple[Design, Reading]:
        return overlay_import.lay_over(design, source, sheet=options.sheet, columns=options.columns)

    def original(
        self, design: Design, upload: Upload, options: ImportOptions, *, laid_over: bool
    ) -> Original:
        return read_original(design, upload, options, self.cell_file, laid_over=laid_over)

    def cell_file(self, upload: Upload, grid: Grid) -> CellFile:
        """What writes the cells of a file, given one of its tables."""
        if upload.content.startswith(ZIP):
            # It brings in openpyxl, which is slow to load.
            from balance.formats.table.workbook_file import WorkbookFile

            return WorkbookFile(upload.content)
        if not grid.delimiter:
            hint = "Leave out --onto to write the whole roster as JSON."
            raise bad_input(upload.name, "a unit set has no cells to rewrite", hint)
        return DelimitedFile(decoded(upload.content, upload.name), grid.delimiter)


FORMAT: Format = TableFormat()
