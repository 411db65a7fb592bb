"""Rewriting cells of CSV or TSV, and no other byte."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from balance.formats.onto.original import Span, spliced
from balance.formats.table.original import Address, CellEdit
from balance.formats.table.spelling import respelt
from balance.formats.table.writing import guarded
from balance.store.text import LINE_END, Decoded


@dataclass(frozen=True)
class DelimitedFile:
    file: Decoded
    delimiter: str

    def source_of(self, address: Address) -> Address:
        return address

    def notes(self, edited: Sequence[Address]) -> list[str]:
        return []

    def rewritten(self, edits: Mapping[Address, CellEdit]) -> bytes:
        text, rows = self.file.text, list(self._rows())
        pieces: dict[Span, str] = {}
        added: dict[Span, dict[int, str]] = {}
        for address, cell in edits.items():
            spans = rows[address.row - 1]
            if address.column < len(spans):
                start, stop = spans[address.column]
                pieces[start, stop] = self._cell(text[start:stop], cell)
            else:
                end = spans[-1][1], spans[-1][1]
                added.setdefault(end, {})[address.column - len(spans)] = self._cell("", cell)
        # A row may stop short of its blank cells.
        for end, new in added.items():
            more = (self.delimiter + new.get(index, "") for index in range(max(new) + 1))
            pieces[end] = pieces.get(end, "") + "".join(more)
        return self.file.encode(spliced(text, pieces))

    def _rows(self) -> Iterator[list[Span]]:
        """Where each cell is, which `csv` does not tell."""
        text, delimiter = self.file.text.rstrip("\x1a"), re.escape(self.delimiter)
        cell = re.compile(rf'(?: *"(?:[^"]|"")*+")?[^{delimiter}\r\n]*')
        position, row = len(text) - len(text.lstrip("\ufeff")), []
        while found := cell.match(text, position):
            row.append(found.span())
            if text.startswith(self.delimiter, found.end()):
                position = found.end() + 1
                continue
            yield row
            if not (line_end := LINE_END.match(text, found.end())):
                return
            position, row = line_end.end(), []

    def _cell(self, raw: str, cell: CellEdit) -> str:
        if quoted := re.fullmatch(r'( *")(.*)("\s*)', raw, re.DOTALL):
            text = respelt(quoted[2].replace('""', '"'), cell.edits, cell.decimal_mark, _safe)
            return quoted[1] + text.replace('"', '""') + quoted[3]
        text = respelt(raw, cell.edits, cell.decimal_mark, _safe)
        if self.delimiter in text or text.lstrip().startswith('"'):
            return '"{}"'.format(text.replace('"', '""'))
        return text


def _safe(text: str) -> str:
    """A negative number is no formula."""
    return text if re.fullmatch(r"-[\d.,]+%?", text) else str(guarded(text))
