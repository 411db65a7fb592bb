"""Tables and pictures for other programs to open. Each replaces its file in one step."""

import csv
import re
from collections.abc import Mapping, Sequence
from io import StringIO
from pathlib import Path
from typing import Any

from balance.design.errors import bad_input
from balance.store.text import FORMAT, display, write_all, write_text

PICTURES = (".png", ".svg", ".pdf")

# What a spreadsheet would run as a formula, or read as a date, as it does 1/2.
_NOT_TEXT = re.compile(r"\s*[-+=@]|[\t\r\n]|\d+(\s*[-/:]\s*\d+)+$")


def check_target(path: Path, suffixes: Sequence[str]) -> None:
    """Refuse a name that would mislead, or that a slip could share with a game's own file."""
    if path.is_dir():
        raise bad_input(display(path), "it is a folder", f"Name a file: sweep{suffixes[0]}.")
    if path.suffix.lower() not in suffixes:
        advice = f"End its name with {' or '.join(suffixes)}."
        raise bad_input(display(path), "cannot write that kind of file here", advice)
    if blocker := next((parent for parent in path.parents if parent.is_file()), None):
        raise bad_input(display(path), f"{display(blocker)} is not a folder", "Check the path.")


def write_csv(path: Path, records: Sequence[Mapping[str, Any]]) -> None:
    text = StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*map(_cell, records[0]), "format"])
    writer.writerows([*map(_cell, record.values()), FORMAT] for record in records)
    table = text.getvalue()
    # Excel reads UTF-8 only after a byte order mark, which some other readers trip on.
    write_text(path, table if table.isascii() else "\ufeff" + table)


def _cell(value: Any) -> Any:
    """
    >>> _cell("=A1"), _cell("1/2"), _cell(-3), _cell(True), _cell("min(A, D)")
    ("'=A1", "'1/2", -3, 'true', 'min(A, D)')
    """
    if isinstance(value, bool):
        return str(value).lower()
    return f"'{value}" if isinstance(value, str) and _NOT_TEXT.match(value) else value


def write_picture(path: Path, data: bytes) -> None:
    write_all({path: data})
