"""Markdown documents, whose pipe tables are read as any other tables are."""

from typing import Any

from balance.formats.format import Format
from balance.formats.source import Upload
from balance.formats.table.format import TableFormat
from balance.formats.table.formats import is_markdown
from balance.formats.table.workbook import OLD_WORKBOOK, ZIP
from balance.store.text import as_text


class MarkdownFormat(TableFormat):
    def recognises(self, source: Any) -> bool:
        if not isinstance(source, Upload) or source.content.startswith((ZIP, OLD_WORKBOOK)):
            return False
        return is_markdown(source.name, as_text(source.content, source.name))


FORMAT: Format = MarkdownFormat()
