"""An outside file, however it arrived."""

import re
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from balance.store.text import display, read_bytes


class Upload(NamedTuple):
    """A file as bytes. If it `is_file`, its name is its path."""

    name: str
    content: bytes
    is_file: bool = False


def uploaded(source: Any) -> Any:
    """A path, or pasted text, as an Upload. Anything else comes back as it is."""
    if isinstance(source, str) and re.search(r"[\r\n]|^\s*<.*>", source):
        what = "XML" if re.search(r"^\s*<.*</game>", source, re.DOTALL) else "cells"
        # It is text already, so a mark keeps any declared encoding from being believed.
        return Upload(f"the pasted {what}", source.encode("utf-8-sig", errors="replace"))
    if isinstance(source, str | PathLike):
        return Upload(display(Path(source)), read_bytes(Path(source)), is_file=True)
    return source
