"""Markdown documents, whose pipe tables are read as any other tables are."""

from typing import Any

from balance.formats.format import Format
from balance.formats.markdown.table_file import MarkdownFile
from balance.formats.source import Upload
from balance.formats.table.format import TableFormat
from balance.formats.table.formats import is_markdown
from balance.formats.table.grid import Grid
from balance.formats.table.original import CellFile
from balance.formats.table.workbook import OLD_WORKBOOK, ZIP
from balance.store.text import as_text, decoded


class MarkdownFormat(TableFormat):
    def recognises(self, source: Any) -> bool:
        if not isinstance(source, Upload) or source.content.startswith((ZIP, OLD_WORKBOOK)):
            return False
        return is_markdown(source.name, as_text(source.content, source.name))

    def cell_file(self, upload: Upload, grid: Grid) -> CellFile:
        return MarkdownFile(decoded(upload.content, upload.name))


FORMAT: Format = MarkdownFormat()
