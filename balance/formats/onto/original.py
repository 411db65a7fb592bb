"""The designer's own file, as each format offers it for rewriting."""

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple, Protocol

# Where a piece of text starts and stops.
Span = tuple[int, int]


class Place(NamedTuple):
    """Where a value is written. Values that share a cell or a tag share a `key`."""

    name: str
    key: Hashable


class Original(Protocol):
    @property
    def values(self) -> Mapping[str, Any]:
        """The units' values by path, as an import would have them; None where it gives none."""

    def place(self, path: str) -> Place | str:
        """Where one of its values can be written, or else why it cannot."""

    def rewritten(self, changes: Mapping[str, Any]) -> bytes:
        """The file with new values at paths that have a place."""

    def notes(self, changes: Mapping[str, Any]) -> list[str]:
        """What the designer should know once these are written."""


def spliced(text: str, pieces: Mapping[Span, str]) -> str:
    """
    >>> spliced("a 1, b 2", {(7, 8): "30", (2, 3): "4"})
    'a 4, b 30'
    """
    parts, done = [], 0
    for (start, stop), piece in sorted(pieces.items()):
        parts += [text[done:start], piece]
        done = stop
    return "".join([*parts, text[done:]])
