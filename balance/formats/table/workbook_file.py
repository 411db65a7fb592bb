"""Rewriting cells in a workbook's own XML. A library that loads and saves it would drop charts."""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from xml.sax.saxutils import escape

from openpyxl.utils import coordinate_to_tuple, range_boundaries

from balance.design.numbers import plural
from balance.design.stats import is_number
from balance.formats.onto.original import Span, spliced
from balance.formats.onto.xml_text import Element, root_of
from balance.formats.table import archive, workbook
from balance.formats.table.formats import cell_text
from balance.formats.table.grid import letters
from balance.formats.table.original import Address, CellEdit
from balance.formats.table.spelling import respelt

_FORMULA = re.compile(rb"<(?:\w+:)?f[\s>/]")
_TEXT_TYPES = ("s", "inlineStr", "str")
# The children of a workbook that come before its settings for calculation.
_BEFORE_SETTINGS = ("sheets", "functionGroups", "externalReferences", "definedNames")


class _Sheet:
    """`cells` and `rows` are by number: rows from 1, and columns from 0."""

    def __init__(self, xml: bytes) -> None:
        self.text = xml.decode()
        self.rows: dict[int, Element] = {}
        self.cells: dict[int, dict[int, Element]] = {}
        root, number = root_of(self.text), 0
        for row in (row for data in root.all("sheetData") for row in data.all("row")):
            # A row or cell that does not say where it is follows the one before.
            number, column = int(row.get("r") or number + 1), -1
            self.rows[number], self.cells[number] = row, {}
            for cell in row.all("c"):
                column = coordinate_to_tuple(cell.get("r"))[1] - 1 if cell.get("r") else column + 1
                self.cells[number][column] = cell
        formulas = (f for row in self.cells.values() for c in row.values() for f in c.all("f"))
        # One formula of these types fills a whole range.
        self.filled = [f.get("ref") for f in formulas if f.get("t") in ("array", "dataTable")]
        self.merged = [one.get("ref") for every in root.all("mergeCells") for one in every.children]

    def is_formula(self, address: Address) -> bool:
        cell = self.cells.get(address.row, {}).get(address.column)
        return bool(cell and any(cell.all("f"))) or any(_corners(self.filled, address))

    def rewritten(self, edits: Mapping[Address, CellEdit]) -> bytes:
        pieces: dict[Span, str] = {}
        for address in sorted(edits):
            row, cells = self.rows[address.row], self.cells[address.row]
            if old := cells.get(address.column):
                span = old.start, old.closing[1]
            else:
                later = (cell.start for column, cell in cells.items() if column > address.column)
                span = (position := next(later, row.inside[1])), position
            pieces[span] = pieces.get(span, "") + _cell(row.prefix, address, old, edits[address])
        return spliced(self.text, pieces).encode()


def _corners(ranges: Sequence[str], address: Address) -> Iterator[Address]:
    """The first cell of each range that holds an address."""
    for left, top, right, bottom in map(range_boundaries, filter(None, ranges)):
        if top <= address.row <= bottom and left <= address.column + 1 <= right:
            yield Address(address.sheet, top, left - 1)


def _cell(prefix: str, address: Address, old: Element | None, edit: CellEdit) -> str:
    """A number stays a number and text stays text, in the cell's own style."""
    new, was_text = edit.edits[-1].new, bool(old and old.get("t") in _TEXT_TYPES)
    opening = f'<{prefix}c r="{letters(address.column)}{address.row}"'
    if old and old.get("s"):
        opening += f' s="{old.get("s")}"'
    if isinstance(new, bool) and not was_text:
        return f'{opening} t="b"><{prefix}v>{int(new)}</{prefix}v></{prefix}c>'
    if is_number(new) and not (was_text and re.search(r"\d", edit.text)):
        return f"{opening}><{prefix}v>{cell_text(new)}</{prefix}v></{prefix}c>"
    text = escape(respelt(edit.text, edit.edits, edit.decimal_mark))
    inside = f"<{prefix}is><{prefix}t>{text}</{prefix}t></{prefix}is>"
    return f'{opening} t="inlineStr">{inside}</{prefix}c>'


class WorkbookFile:
    def __init__(self, data: bytes) -> None:
        self._data, self._sheets = data, dict[str, _Sheet]()
        with zipfile.ZipFile(io.BytesIO(data)) as opened:
            self._parts, self._book = workbook.sheet_parts(opened), workbook.workbook_part(opened)

    def _sheet(self, name: str) -> _Sheet:
        if name not in self._sheets:
            self._sheets[name] = _Sheet(archive.part(self._data, self._parts[name]))
        return self._sheets[name]

    @cached_property
    def _formulas(self) -> int:
        sheets = (archive.part(self._data, part) for part in self._parts.values())
        return sum(len(_FORMULA.findall(xml)) for xml in sheets)

    def source_of(self, address: Address) -> Address | str:
        sheet = self._sheet(address.sheet)
        source = next(_corners(sheet.merged, address), address)
        return f"it is the result of a formula, in {source}" if sheet.is_formula(source) else source

    def rewritten(self, edits: Mapping[Address, CellEdit]) -> bytes:
        parts = {
            self._parts[name]: self._sheet(name).rewritten(
                {address: edit for address, edit in edits.items() if address.sheet == name}
            )
            for name in {address.sheet for address in edits}
        }
        if self._formulas:
            parts[self._book] = _recalculating(archive.part(self._data, self._book).decode())
        return archive.with_parts(self._data, parts)

    def notes(self, edited: Sequence[Address]) -> list[str]:
        if not self._formulas:
            return []
        return [
            f"{plural(self._formulas, 'formula keeps its', 'formulas keep their')} saved results "
            "until a spreadsheet recalculates: Excel does on opening, and LibreOffice on "
            "Ctrl+Shift+F9. A stat that a formula makes from a changed cell will then move too."
        ]


def _recalculating(book: str) -> bytes:
    """The workbook's own part, asking for every formula to be worked out when it is opened."""
    root, setting = root_of(book), ' fullCalcOnLoad="1"'
    if not (settings := next(root.all("calcPr"), None)):
        end = max(one.closing[1] for one in root.children if one.name in _BEFORE_SETTINGS)
        pieces = {(end, end): f"<{root.prefix}calcPr{setting}/>"}
    elif span := settings.span_of("fullCalcOnLoad"):
        pieces = {span: "1"}
    else:
        end = settings.start + len(f"<{settings.prefix}calcPr")
        pieces = {(end, end): setting}
    return spliced(book, pieces).encode()
