"""Each kind of source as grids of text."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from itertools import islice
from numbers import Real
from typing import Any

from balance.design.errors import bad_input
from balance.design.schema import flatten
from balance.formats.table.cells import NONE
from balance.formats.table.grid import FORMULA_START, Grid, gathered, tier_in
from balance.store.json_file import JsonFile
from balance.store.text import check_version

# Heads the keys of units that JSON holds by name. A "name" inside them comes first.
_KEY = "unit"
_DELIMITERS = "\t;,|"
_MARKUP = re.compile(r"[*_`\[<\\&~]")
_FORMAT_TAG = re.compile(r"<!--.*|</?(b|i|u|em|strong|code|span|small)\b[^>]*>", re.I | re.S)
_CAPTION = re.compile(r"[*_ ]*(tier|industry|level)\b.{0,40}$", re.IGNORECASE)
_FOOTNOTE = re.compile(r"\[\^\w+\]|<sup>\w{1,3}</sup>")
_RULE_ROW = re.compile(r"^[ >]*\|? *:?-+:? *\| *:?-+[-:| ]*$", re.MULTILINE)


def cell_text(value: Any) -> str:
    """A typed value, from a workbook, a DataFrame or JSON, as a person would type it."""
    if value is None or (isinstance(value, float) and value != value):
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        return _list_text([cell_text(item) for item in value])
    if isinstance(value, Real) and not isinstance(value, int):
        # A spreadsheet shows 15 digits, and so hides the noise that its formulas leave.
        return format(Decimal(f"{float(value):.15g}"), "f")
    return str(value)


def _list_text(items: list[str]) -> str:
    """Plain words if they would read back as they are, and otherwise JSON."""
    text = ", ".join(items)
    is_plain = items and all(re.fullmatch(r"\w+", item) for item in items)
    return (
        text if is_plain and text.casefold() not in NONE else json.dumps(items, ensure_ascii=False)
    )


def looks_like_json(text: str) -> bool:
    return bool(re.match(r'\s*(\[\s*)?\{\s*"', text))


def is_markdown(file: str, text: str) -> bool:
    return file.lower().endswith((".md", ".markdown")) or looks_like_markdown(text)


def looks_like_markdown(text: str) -> bool:
    return bool(_RULE_ROW.search(text))


def delimited(text: str, file: str) -> Grid:
    """CSV or TSV. The delimiter is the one that splits the most early lines."""
    skipped = 0
    if hint := re.match(r'"?sep=(.)"?\n', text):
        delimiter, text, skipped = hint[1], text[hint.end() :], 1
    else:
        delimiter = max(_DELIMITERS, key=lambda one: _splits(text[:100_000], one))
    reader = _reader(text, delimiter)

    def rows() -> Iterator[tuple[int, Iterator[str]]]:
        for number, row in enumerate(reader, 1 + skipped):
            if any("\n" in cell and delimiter in cell and cell.count("\n") > 1 for cell in row):
                _refuse_open_quote(row, delimiter, f"{file}, row {number}")
            yield number, map(_unguarded, row)

    try:
        cells, numbers = gathered(file, rows())
    except csv.Error as error:
        place = f"{file}, line {reader.line_num + skipped}"
        raise bad_input(place, f"not a table: {error}", "Look for an unclosed quote.") from None
    decimal = {",": ".", ";": ";"}.get(delimiter, "")
    return Grid(file, cells, numbers, decimal=decimal, delimiter=delimiter)


def _reader(text: str, delimiter: str) -> Any:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _splits(text: str, delimiter: str) -> int:
    """The cells in the early rows of the commonest width; a decimal comma splits unevenly."""
    try:
        widths = [len(row) for row in islice(_reader(text, delimiter), 200) if len(row) > 1]
    except csv.Error:
        return 0
    return max((100 * widths.count(width) + width for width in set(widths)), default=0)


def _refuse_open_quote(row: list[str], delimiter: str, place: str) -> None:
    """An unclosed quote swallows the rows after it into the last cell of its own."""
    if re.search(rf"\n.*{re.escape(delimiter)}\s*\d", row[-1]) and row[-1].endswith("\n"):
        raise bad_input(place, "a quote is opened and never closed", "Close it or remove it.")


def _unguarded(cell: str) -> str:
    """Undo the apostrophe with which an export keeps a spreadsheet from running a cell."""
    return cell[1:] if cell.startswith("'") and FORMULA_START.match(cell) else cell


def markdown(text: str, file: str, *, in_fences: bool = True) -> Iterator[Grid]:
    """Each pipe table in a document, numbered by line."""
    from markdown_it import MarkdownIt

    if version := re.match(r"<!-- balance format: (\d{1,9}) -->", text):
        check_version(int(version[1]), file)
    # Most cells are bare numbers, so inline markup is parsed only where there is some.
    blocks = MarkdownIt("commonmark").enable("table").disable("inline")
    inline = MarkdownIt("commonmark").enable("strikethrough")
    previous, rows = "", list[tuple[int, list[str]]]()
    # The headings above, by depth. A short line that names a tier is one more, below them all.
    headings: dict[str, str] = {}
    depth, source = "", text.split("\n")
    for token in blocks.parse(text):
        if token.type == "heading_open":
            depth = token.tag
        elif token.type == "fence" and token.map and in_fences:
            inner = markdown("\n" * (token.map[0] + 1) + token.content, file, in_fences=False)
            yield from (replace(grid, is_fenced=True) for grid in inner)
        elif token.type == "tr_close" and source[rows[-1][0] - 1].count("|") > len(rows[-1][1]):
            # Markdown drops the cells past the header's last, which would hide a slip.
            rows[-1][1].extend(
                _cells(inline, source[rows[-1][0] - 1].strip(" >").removesuffix("|"))[
                    len(rows[-1][1]) :
                ]
            )
        elif token.type == "tr_open" and token.map:
            rows.append((token.map[0] + 1, []))
        elif token.type == "inline" and previous == "heading_open":
            headings = {d: one for d, one in headings.items() if d < depth} | {depth: token.content}
        elif token.type == "inline" and previous in ("th_open", "td_open"):
            rows[-1][1].append(_plain(inline, token.content))
        elif token.type == "inline" and token.map and looks_like_markdown(token.content):
            # A header and rule of different lengths make no table, but its units must not be lost.
            lines = enumerate(token.content.split("\n"), token.map[0] + 1)
            found = ((n, _cells(inline, line)) for n, line in lines if not _RULE_ROW.match(line))
            yield _under(headings, Grid(file, *gathered(file, found)))
        elif token.type == "inline" and _CAPTION.match(token.content):
            headings["last"] = token.content
        elif token.type == "table_close":
            yield _under(headings, Grid(file, *gathered(file, rows)))
            rows = []
        previous = token.type


def _under(headings: Mapping[str, str], grid: Grid) -> Grid:
    nearest = list(reversed(list(headings.values())))
    title = next((one for one in nearest if tier_in(one)), "")
    return replace(grid, title=title, heading="".join(nearest[:1]).strip("*_ "))


def _cells(parser: Any, line: str) -> list[str]:
    return [_plain(parser, cell.strip()) for cell in re.split(r"(?<!\\)\|", line.removeprefix("|"))]


def _plain(parser: Any, source: str) -> str:
    if not _MARKUP.search(source):
        return source
    parts, struck = [], 0
    for token in parser.parseInline(_FOOTNOTE.sub("", source))[0].children:
        struck += {"s_open": 1, "s_close": -1}.get(token.type, 0)
        if token.type == "html_inline" and re.match(r"<br\b", token.content, re.I):
            parts.append(" ")
        elif not struck and not (token.type == "html_inline" and _FORMAT_TAG.match(token.content)):
            parts.append(token.content if token.type != "image" else "")
    return "".join(parts)


def frame(table: Any, name: str) -> Grid:
    """A pandas DataFrame. An index that is not just row numbers becomes the first column."""
    if table.index.dtype.kind not in "iu":
        table = table.reset_index(names=table.index.name or "", allow_duplicates=True)
    table = table.astype(object).where(table.notna(), None)
    rows = [list(table.columns), *table.itertuples(index=False)]
    numbered = ((number, map(cell_text, row)) for number, row in enumerate(rows, 1))
    return Grid(name, *gathered(name, numbered), decimal=".")


def unit_set(file: JsonFile) -> Grid:
    """A unit-set document, whole or partial. A unit's row is the line that it starts on."""
    document = file.value if isinstance(file.value, dict) else {"units": file.value}
    check_version(document.get("schemaVersion", 1), f"{file.place}, schemaVersion")
    for location, line in file.repeats():
        raise bad_input(f"{file.place}, line {line}", f"{location[-1]} appears twice", "Keep one.")
    top, units = _units_in(file.value)
    if not units:
        raise bad_input(file.place, "it is not a unit set", 'Give it "units": a list of objects.')
    flat = [
        flatten(unit) if isinstance(name, int) else {_KEY: name, **flatten(unit)}
        for name, unit in units.items()
    ]
    keys = list(dict.fromkeys(key for unit in flat for key in unit))

    def cells(unit: dict[str, Any]) -> Iterator[str]:
        return ("-" if unit.get(key, "") is None else cell_text(unit.get(key)) for key in keys)

    rows = (
        (file.line((*top, index)), cells(unit)) for index, unit in zip(units, flat, strict=True)
    )
    found, numbers = gathered(file.place, rows)
    return Grid(
        file.place, [keys, *found], [1, *numbers], decimal=".", whole_set="setId" in document
    )


def _units_in(value: Any) -> tuple[tuple[str, ...], dict[Any, Mapping[str, Any]]]:
    """Where the units are in a document, and each by its place in their list or by its key."""

    def objects(inner: Any) -> dict[Any, Any]:
        items = dict(enumerate(inner)) if isinstance(inner, list) else inner
        are_objects = isinstance(items, dict) and all(isinstance(v, dict) for v in items.values())
        return items if are_objects else {}

    if not isinstance(value, dict):
        return (), objects(value)
    lists: dict[tuple[str, ...], dict[Any, Any]] = {
        (name,): objects(inner) for name, inner in value.items()
    }
    if "units" in value:
        return ("units",), lists["units",]
    top = max(lists, key=lambda name: len(lists[name]), default=())
    return (top, lists[top]) if lists.get(top) else ((), objects(value))
