"""The sheets of an xlsx workbook. Formulas are never run: their saved results are read."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from balance.core.errors import BadInput, bad_input, unknown
from balance.files.tables.formats import cell_text
from balance.files.tables.grid import Grid, gathered
from balance.files.text import check_version

MAX_UNPACKED = 200_000_000
NO_RESULT = "#NO SAVED RESULT"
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


def _sheets(data: bytes, file: str, chosen: str | None) -> Iterator[Grid]:
    from openpyxl import load_workbook

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED:
            cause = f"it unpacks to over {MAX_UNPACKED // 10**6} MB"
            raise bad_input(file, cause, "Save the units' sheet alone.")
        parts = (name for name in archive.namelist() if name.endswith(".xml"))
        has_formulas = any(b"f>" in archive.read(name) for name in parts if "worksheets" in name)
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
        part = f'sheet "{name}"'
        yield Grid(file, *gathered(f"{file}, {part}", rows), part, name, decimal=".")


def _rows(results: Any, formulas: Any) -> Iterator[tuple[int, list[str]]]:
    for sheet in filter(None, (results, formulas)):
        sheet.reset_dimensions()  # Some programs record a size that would cut the sheet short.
    typed = formulas.iter_rows(values_only=True) if formulas else ()
    pairs = zip_longest(results.iter_rows(), typed, fillvalue=())
    for number, (cells, sources) in enumerate(pairs, 1):
        yield number, [_text(cell, source) for cell, source in zip_longest(cells, sources)]


def _text(cell: Any, source: Any) -> str:
    # A formula whose result is empty text is saved with the type "str"; one never run is not.
    if cell.value is None and source is not None and cell.data_type == "n":
        return NO_RESULT
    return cell_text(cell.value)
