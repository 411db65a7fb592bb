"""Rewriting cells of a document's pipe tables, and no other byte."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from balance.formats.onto.original import Span, spliced
from balance.formats.table.original import Address, CellEdit
from balance.formats.table.spelling import respelt
from balance.formats.table.writing import markdown_text
from balance.store.text import LINE_END, Decoded

_PIPE = re.compile(r"(?<!\\)\|")
_MARGIN = re.compile(r"[\s>\ufeff]*\|?")


@dataclass(frozen=True)
class MarkdownFile:
    file: Decoded

    def source_of(self, address: Address) -> Address:
        return address

    def notes(self, edited: Sequence[Address]) -> list[str]:
        return []

    def rewritten(self, edits: Mapping[Address, CellEdit]) -> bytes:
        # Split with its group, lines and their ends come in turn.
        parts = re.split(f"({LINE_END.pattern})", self.file.text)
        for address, cell in edits.items():
            index = 2 * (address.row - 1)
            parts[index] = _with_cell(parts[index], address.column, cell)
        return self.file.encode("".join(parts))


def _with_cell(line: str, column: int, cell: CellEdit) -> str:
    # A row may stop short of its blank cells.
    while len(spans := _cells(line)) <= column:
        line += "  |" if line.rstrip().endswith("|") else " |"
    start, stop = spans[column]
    text = respelt(line[start:stop], cell.edits, cell.decimal_mark, markdown_text)
    return spliced(line, {(start, stop): text})


def _cells(line: str) -> list[Span]:
    margin = _MARGIN.match(line)
    assert margin
    pipes = [pipe.start() for pipe in _PIPE.finditer(line, margin.end())]
    spans = list(
        zip([margin.end(), *(pipe + 1 for pipe in pipes)], [*pipes, len(line)], strict=True)
    )
    return spans if line[spans[-1][0] :].strip() else spans[:-1]
