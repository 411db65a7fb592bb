"""Tables and pictures for other programs to open. Each replaces its file in one step."""

import csv
import re
from collections.abc import Mapping, Sequence
from io import StringIO
from pathlib import Path
from typing import Any, NamedTuple

from balance.design.errors import bad_input
from balance.store.text import FORMAT, REPLACE_HINT, display, os_fault, write_all, write_text

PICTURES = (".png", ".svg", ".pdf")


class OutputKind(NamedTuple):
    """`mark` is a pattern that such a file's bytes hold."""

    says: str
    mark: bytes


REPORT = OutputKind("a report", rb"\A<!DOCTYPE html>(?s:.{0,4000}): balance report</title>")
SWEEP = OutputKind("a sweep's table", rb"\A[^\r\n]*,format\r?\n")
PATCH_NOTES = OutputKind("patch notes", rb"\A# Change review: ")
PLOT = OutputKind("a plot", rb"Matplotlib")

# What a spreadsheet would run as a formula, or read as a date, as it does 1/2.
_NOT_TEXT = re.compile(r"\s*[-+=@]|[\t\r\n]|\d+(\s*[-/:]\s*\d+)+$")


def check_target(path: Path, suffixes: Sequence[str], *, force: bool) -> None:
    """Refuse a name that would mislead, or a file that no sweep wrote."""
    if path.is_dir():
        raise bad_input(display(path), "it is a folder", f"Name a file: sweep{suffixes[0]}.")
    if path.suffix.lower() not in suffixes:
        advice = f"End its name with {' or '.join(suffixes)}."
        raise bad_input(display(path), "cannot write that kind of file here", advice)
    is_plot = path.suffix.lower() in PICTURES
    check_replaceable(path, PLOT if is_plot else SWEEP, force=force)


def check_replaceable(path: Path, kind: OutputKind, *, force: bool) -> None:
    """Output may replace earlier output of its own kind. Any other file takes `force`."""
    if blocker := next((parent for parent in path.parents if parent.is_file()), None):
        raise bad_input(display(path), f"{display(blocker)} is not a folder", "Check the path.")
    if force or not path.is_file():
        return
    try:
        content = path.read_bytes()
    except OSError as error:
        raise os_fault(path, "read", error) from None
    if content and not re.search(kind.mark, content):
        raise bad_input(display(path), f"it already exists, and is not {kind.says}", REPLACE_HINT)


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
