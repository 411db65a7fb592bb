"""Tables of units: CSV, TSV, a workbook, unit-set JSON or a DataFrame."""

from typing import Any

from balance.design.design import Design
from balance.formats.format import Format, ImportOptions, NewGame
from balance.formats.imported import Reading
from balance.formats.source import Upload
from balance.formats.table import new_game, overlay_import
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


FORMAT: Format = TableFormat()
