"""The sheets of an xlsx workbook. Formulas are never run: their saved results are read."""

import io
import posixpath
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from defusedxml.ElementTree import fromstring

from balance.design.errors import BadInput, bad_input, unknown
from balance.formats.table.formats import cell_text
from balance.formats.table.grid import MAX_ROWS, Grid, gathered
from balance.store.text import check_version

ZIP, OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MAX_UNPACKED = 200_000_000
NO_RESULT = "#NO SAVED RESULT"
_MERGE = re.compile(rb'mergeCell ref="([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})"')
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row [^>]*hidden="(?:1|true)"[^>]*>')
CREATOR = "balance"
# The sheets that an export adds beside the units.
_RESULT_SHEETS = {"Claims", "Matchups", "Key"}


def sheets(data: bytes, file: str, chosen: str | None) -> list[Grid]:
    """The chosen sheet, or every visible one."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(_sheets(data, file, chosen))
    except BadInput:
        raise
    except Exception as error:  # A damaged archive can fail in the libraries in many ways.
        cause = f"it is not a readable xlsx workbook ({type(error).__name__})"
        raise bad_input(file, cause, "Open it and save it again as xlsx or CSV.") from None


def sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """The file in the archive that holds each sheet, by the sheet's name."""
    book = workbook_part(archive)
    links = _links(archive, book)
    return {
        sheet.attrib["name"]: links[link][1]
        for sheet in fromstring(archive.read(book)).iterfind("{*}sheets/{*}sheet")
        for attribute, link in sheet.attrib.items()
        if attribute.endswith("}id") and link in links and links[link][1] in archive.namelist()
    }


def workbook_part(archive: zipfile.ZipFile) -> str:
    parts = _links(archive, "").values()
    return next(part for kind, part in parts if kind.endswith("/officeDocument"))


def _links(archive: zipfile.ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """The kind and the file of each link from a part, by id."""
    folder, name = posixpath.split(part)
    links = fromstring(archive.read(posixpath.join(folder, "_rels", f"{name}.rels")))
    return {
        link.get("Id"): (
            link.get("Type"),
            posixpath.normpath(posixpath.join("/", folder, link.get("Target"))).lstrip("/"),
        )
        for link in links
    }


def merged_ranges(sheet: bytes) -> list[bytes]:
    """Read from the sheet's XML, since openpyxl gives them only for a sheet loaded whole."""
    return _MERGE.findall(sheet)


def _sheets(data: bytes, file: str, chosen: str | None) -> Iterator[Grid]:
    from openpyxl import load_workbook

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED:
            cause = f"it unpacks to over {MAX_UNPACKED // 10**6} MB"
            raise bad_input(file, cause, "Save the units' sheet alone.")
        parts = {name: archive.read(part) for name, part in sheet_parts(archive).items()}
    has_formulas = any(b"f>" in xml for xml in parts.values())
    results, formulas = (
        load_workbook(io.BytesIO(data), read_only=True, data_only=saved, keep_links=False)
        for saved in (True, False)
    )
    names = [sheet.title for sheet in results.worksheets if sheet.sheet_state == "visible"]
    if results.properties.creator == CREATOR and str(results.properties.version).isdigit():
        check_version(int(results.properties.version), file)
    if set(names) > _RESULT_SHEETS:
        names = [name for name in names if name not in _RESULT_SHEETS]
    if chosen is not None:
        every = [sheet.title for sheet in results.worksheets]
        names = [name for name in every if name.strip().casefold() == chosen.strip().casefold()]
        if not names:
            raise unknown("sheet", chosen, every, file)
    for name in names:
        rows = _rows(results[name], formulas[name] if has_formulas else None)
        rows = _unmerged(rows, merged_ranges(parts[name]))
        part = f'sheet "{name}"'
        grid = Grid(file, *gathered(f"{file}, {part}", rows), part, name, ".", heading=name)
        yield replace(grid, warning=_hidden_rows(grid, parts[name]))


def _hidden_rows(grid: Grid, sheet: bytes) -> str:
    """A note that names them, since they may be drafts, or only filtered out of sight."""
    found = (re.search(rb' r="(\d+)"', tag) for tag in _HIDDEN_ROW.findall(sheet))
    hidden = {int(number[1]) for number in found if number}
    rows = [
        f"{number} ({next(filter(None, row))[:40]})"
        for number, row in zip(grid.numbers, grid.rows, strict=True)
        if number in hidden
    ]
    if not rows:
        return ""
    more = f" and {len(rows) - 12:,} more" if len(rows) > 12 else ""
    return f"{grid.place}: read the hidden rows too: {', '.join(rows[:12])}{more}."


def _rows(results: Any, formulas: Any) -> Iterator[tuple[int, list[str]]]:
    for sheet in filter(None, (results, formulas)):
        sheet.reset_dimensions()  # Some programs record a size that would cut the sheet short.
    typed = formulas.iter_rows(values_only=True) if formulas else ()
    pairs = zip_longest(results.iter_rows(), typed, fillvalue=())
    for number, (cells, sources) in enumerate(pairs, 1):
        yield number, [_text(cell, source) for cell, source in zip_longest(cells, sources)]


def _unmerged(
    rows: Iterable[tuple[int, list[str]]], merges: Iterable[bytes]
) -> Iterator[tuple[int, list[str]]]:
    """A merged cell counts in each row that it spans, and if it is a number, in each column."""
    from openpyxl.utils import range_boundaries

    starting: dict[int, list[tuple[int, int, int]]] = {}
    for merge in merges:
        left, top, right, bottom = range_boundaries(merge.decode())
        starting.setdefault(top, []).append((left - 1, right, min(bottom, top + MAX_ROWS)))
    spans: list[tuple[int, int, int, str]] = []
    for number, cells in rows:
        for left, right, bottom in starting.get(number, ()):
            text = "".join(cells[left : left + 1])
            spans.append((left, right if text[:1].isdigit() else left + 1, bottom, text))
        spans = [span for span in spans if span[2] >= number]
        for left, right, _, text in spans:
            cells += [""] * (right - len(cells))
            cells[left:right] = [text] * (right - left)
        yield number, cells


def _text(cell: Any, source: Any) -> str:
    # A formula whose result is empty text is saved with the type "str"; one never run is not.
    if cell.value is None and source is not None and cell.data_type == "n":
        return NO_RESULT
    return cell_text(cell.value)
