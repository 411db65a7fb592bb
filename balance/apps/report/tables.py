"""Fitting a page's tables to a phone and to paper, where nothing can scroll into view."""

from copy import copy

from bs4 import BeautifulSoup, Tag

# In letters as wide as a digit, with a gap after each column.
_ROOM = {"stacks-on-a-phone": 48, "stacks-on-paper": 94}
_GAP = 1.5
# A column of prose is hard to read if it is narrower than this.
_LEAST_PROSE = 18
_HEAT_COLUMNS = 8


def fit_tables(page: BeautifulSoup) -> None:
    for table in page.find_all("table"):
        if "heat" in table.get_attribute_list("class"):
            _add_strips(table)
        else:
            _stack_if_wide(table)


def _cells(row: Tag) -> list[Tag]:
    return row.find_all(("th", "td"), recursive=False)


def _least_width(cell: Tag) -> int:
    """A heading or a figure may wrap at any space, and small print anywhere."""
    small = cell.small.get_text() if cell.small else ""
    text = cell.get_text().removesuffix(small)
    longest_word = max(map(len, text.split()), default=0)
    if cell.name == "th" or "n" in cell.get_attribute_list("class"):
        return max(longest_word, min(len(small), _LEAST_PROSE // 2))
    return max(longest_word, min(max(len(text), len(small)), _LEAST_PROSE))


def _stack_if_wide(table: Tag) -> None:
    """A table that is too wide is shown a row at a time, each value with its column's name."""
    if not (table.thead and table.thead.tr and table.tbody):
        return
    names = _cells(table.thead.tr)
    rows = [row for row in map(_cells, table.tbody.find_all("tr")) if len(row) == len(names)]
    columns = zip(names, *rows, strict=True)
    width = sum(max(map(_least_width, column)) + _GAP for column in columns)
    if stacks := [name for name, room in _ROOM.items() if width > room]:
        table["class"] = " ".join([*table.get_attribute_list("class"), *stacks])
        for row in rows:
            for name, cell in zip(names, row, strict=True):
                if cell.get_text(strip=True):
                    cell["data-column"] = name.get_text()
            if not any(map(str.isalpha, row[0].get_text())):
                row[0]["data-bare-number"] = ""


def _add_strips(table: Tag) -> None:
    """A phone shows a wide heat map as several narrow ones, each without its blank rows."""
    head, *rows = map(_cells, table.find_all("tr"))
    columns = len(head) - 1
    if columns <= _HEAT_COLUMNS:
        return
    strips = -(-columns // _HEAT_COLUMNS)
    width = -(-columns // strips)
    for start in range(1, columns + 1, width):
        strip = Tag(name="table", attrs={"class": "heat on-a-phone"})
        shown = [row for row in rows if any(cell.string for cell in row[start : start + width])]
        for name, lines in (("thead", [head]), ("tbody", shown)):
            strip.append(part := Tag(name=name))
            for cells in lines:
                part.append(line := Tag(name="tr"))
                line.extend([copy(cell) for cell in (cells[0], *cells[start : start + width])])
        table.insert_before(strip)
    table["class"] = "heat off-a-phone"
