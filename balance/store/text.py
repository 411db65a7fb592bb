"""Reading users' text files as people really save them, and writing without losing anything."""

import codecs
import math
import os
import re
import secrets
import sys
import tomllib
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from charset_normalizer import CharsetMatch, from_bytes

from balance.design.errors import BadInput, bad_input
from balance.design.schema import shown

FORMAT = 1
MAX_BYTES = 50_000_000
REPLACE_HINT = "Choose another name, or replace it with --force (force=True in Python)."

LINE_END = re.compile(r"\r\r\n|\r\n?|\n")

# The candidates, the lowest rank first. The first two go by their byte order marks.
_RANKS = {"utf_16": 0, "utf_32": 0, "utf_8": 1, "cp1252": 2, "utf_16_le": 3, "utf_16_be": 3}


def display(path: Path) -> str:
    """A path as short as it can be from the current folder."""
    try:
        return path.resolve().relative_to(Path.cwd().resolve()).as_posix()
    except (OSError, ValueError):
        return str(path)


def os_fault(path: Path, doing: str, error: OSError) -> BadInput:
    cause = f"cannot {doing} it: {(error.strerror or str(error)).lower()}"
    return bad_input(display(path), cause, "Check the path and its permissions.")


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise os_fault(path, "read", error) from None
    vet_size(len(data), display(path))
    return data


def read_text(path: Path) -> str:
    return as_text(read_bytes(path), display(path))


def as_text(data: bytes, place: str) -> str:
    """UTF-8, UTF-16 or Windows-1252, with any line ends."""
    return with_plain_line_ends(decoded(data, place).text)


def with_plain_line_ends(text: str) -> str:
    # DOS tools end a file with Ctrl-Z.
    return LINE_END.sub("\n", text).lstrip("\ufeff").rstrip("\x1a")


@dataclass(frozen=True)
class Decoded:
    """A file's text, and the bytes that it came from."""

    text: str
    encoding: str
    data: bytes

    def encode(self, text: str) -> bytes:
        """Other text, with this file's encoding and byte order mark."""
        if self.encoding in ("utf_16", "utf_32"):
            order = "le" if self.data.startswith(codecs.BOM_LE) else "be"
            return f"\ufeff{text}".encode(f"{self.encoding}_{order}")
        mark = codecs.BOM_UTF8 if self.data.startswith(codecs.BOM_UTF8) else b""
        return mark + text.encode(self.encoding)


def decoded(data: bytes, place: str, declared: str = "") -> Decoded:
    """`declared` is one more encoding to prefer, which the file names itself."""
    vet_size(len(data), place)
    ranks = {**_RANKS, declared: 0} if declared else _RANKS
    # A sheet is not prose. Judged as prose, one with ½ or ★ in it is refused or misread.
    matches = from_bytes(
        data, cp_isolation=list(ranks), threshold=math.inf, preemptive_behaviour=bool(declared)
    )
    texts = filter(_is_text, matches)
    if (best := min(texts, key=lambda match: ranks.get(match.encoding, 0), default=None)) is None:
        raise bad_input(place, "it is not a text file", "Save it as UTF-8 text.")
    return Decoded(str(best), best.encoding, data)


def _is_text(match: CharsetMatch) -> bool:
    """Almost any bytes pass for unmarked UTF-16, as a run of Chinese characters."""
    text, is_unmarked = str(match), match.encoding in ("utf_16_le", "utf_16_be")
    return "\0" not in text and not (is_unmarked and text[:1] > "\xff")


def vet_size(size: int, place: str) -> None:
    if size > MAX_BYTES:
        raise bad_input(place, f"it is over {MAX_BYTES // 10**6} MB", "Split it.")


def read_toml(path: Path) -> dict[str, Any]:
    """A TOML file's tables, once its format version is known to be readable."""
    return parse_toml(read_text(path), display(path))


def parse_toml(text: str, place: str) -> dict[str, Any]:
    try:
        # Decimal keeps a figure's trailing zeros, which set its tolerance.
        tables = tomllib.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        cause, _, where = str(error).removesuffix(")").partition(" (at ")
        hint = "Check the quotes and brackets there, and that no key or table is repeated."
        if line := re.match(r"line (\d+)", where):
            hint = lookalike(text, int(line[1])) or hint
        place = f"{place}, {where}" if where else place
        raise bad_input(place, f"not valid TOML: {cause[:1].lower()}{cause[1:]}", hint) from None
    check_version(tables.pop("format", FORMAT), f"{place}, format")
    return tables


def lookalike(text: str, line: int) -> str | None:
    """Advice if a line holds a character that word processors swap in for a plain one."""
    for character in "".join(text.split("\n")[line - 1 : line]):
        if character in "\u00a0\u200b\u202f\u2018\u2019\u201c\u201d":
            return f"The line has a {unicodedata.name(character).lower()}; type a plain one."
    return None


def check_version(version: Any, place: str) -> None:
    if type(version) is not int or version < 1:
        raise bad_input(place, f"{shown(version)} is not a format version", f"Write {FORMAT}.")
    if version > FORMAT:
        cause = f"version {shown(version)} is newer than this workbench, which reads {FORMAT}"
        raise bad_input(place, cause, "Upgrade balance-workbench.")


def write_text(path: Path, text: str) -> None:
    """Replace a file in one step, so that a failure leaves the old one whole."""
    if path.exists() and not path.is_file() and not path.is_dir():
        # A device or pipe, such as /dev/stdout, must not be replaced.
        path.write_text(text, encoding="utf-8")
    else:
        write_all({path: text.encode()})


def write_all(files: Mapping[Path, bytes]) -> None:
    """Replace files in order, all or none: after a failure or Ctrl-C, everything is as it was."""
    folders: list[Path] = []
    drafts: dict[Path, Path] = {}
    old: dict[Path, bytes | None] = {}
    path = Path()
    try:
        for path, data in files.items():
            target = path.resolve()
            for folder in [folder for folder in reversed(target.parents) if not folder.exists()]:
                folders.append(folder)
                folder.mkdir()
            drafts[target] = draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
            _write_through(draft, data)
            if target.is_file() and sys.platform != "win32":
                draft.chmod(target.stat().st_mode)
        for path, draft in drafts.items():
            if len(drafts) > 1:
                old[path] = path.read_bytes() if path.exists() else None
            draft.replace(path)
    except BaseException as error:
        _undo(old, list(drafts.values()), folders)
        raise (os_fault(path, "write", error) if isinstance(error, OSError) else error) from None


def _undo(old: Mapping[Path, bytes | None], drafts: list[Path], folders: list[Path]) -> None:
    for path, data in (*dict.fromkeys(drafts).items(), *old.items()):
        with suppress(OSError):
            path.unlink() if data is None else path.write_bytes(data)
    for folder in reversed(folders):
        with suppress(OSError):
            folder.rmdir()


def write_new(path: Path, text: str) -> bool:
    """Make a file in one step, unless its name is taken, however lately. Says whether it did."""
    draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            _write_through(draft, text.encode())
            _name_anew(draft, path)
        except FileExistsError:
            return False
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise os_fault(path, "write", error) from None
    return True


def _write_through(path: Path, data: bytes) -> None:
    with path.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _name_anew(draft: Path, path: Path) -> None:
    try:
        # Unlike a rename, a link refuses a name that is taken.
        os.link(draft, path)
    except FileExistsError:
        raise
    except OSError:
        # Memory sticks and some shared drives have no links, so claim the name first.
        path.touch(exist_ok=False)
        try:
            draft.replace(path)
        except OSError:
            path.unlink()
            raise
