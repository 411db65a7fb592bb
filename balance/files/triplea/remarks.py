"""What an import has to tell: how it read the map, and what the odds will leave out."""

from collections.abc import Iterable

from balance.core.errors import quote
from balance.tuning.imported import Remark

TRIGGERS, TECHNOLOGY, SUPPORTS = "Triggers", "Technology", "Inactive supports"
PRICES, RARE = "Prices", "Other options"
# Stands for a unit when an omission concerns every battle.
EVERY_BATTLE = ""
_LONGEST = 480


def line(text: str, longest: int = _LONGEST) -> str:
    """A map's own text, fit for one line of a game's files."""
    text = " ".join(text.split())
    text = text if text.isprintable() else "".join(quote(letter)[1:-1] for letter in text[:longest])
    return text if len(text) <= longest else f"{text[: longest - 3]}..."


def joined(words: Iterable[str], most: int = 8) -> str:
    """
    >>> joined("a"), joined("abc"), joined("abcd", most=2)
    ('a', 'a, b and c', 'a, b and 2 more')
    """
    *first, last = words
    if len(first) >= most:
        first, last = first[:most], f"{len(first) + 1 - most} more"
    return f"{', '.join(first)} and {last}" if first else last


class Remarks:
    """Gathers remarks, and merges those that differ only in a unit or a detail."""

    def __init__(self) -> None:
        self._warnings: dict[str, dict[str, None]] = {}
        self._omissions: dict[str, dict[tuple[str, str], dict[str, None]]] = {}

    def warn(self, what: str, about: str = "") -> None:
        self._warnings.setdefault(what, {}).update({line(about): None} if about else {})

    def omit(self, kind: str, unit: str, what: str, detail: str = "") -> None:
        """Record something left out of the odds. A `{}` in `what` takes all the unit's details."""
        self._omissions.setdefault(unit, {}).setdefault((kind, what), {})[detail] = None

    def _lines(self, unit: str) -> list[tuple[str, str]]:
        return [
            (kind, line(what.replace("{}", joined(details))))
            for (kind, what), details in self._omissions.get(unit, {}).items()
        ]

    def unmodelled(self, unit: str) -> list[str]:
        return list(dict.fromkeys(text for _, text in self._lines(unit)))

    def merged(self) -> tuple[Remark, ...]:
        omitted: dict[tuple[str, str], list[str]] = {}
        for unit in self._omissions:
            for key in self._lines(unit):
                omitted.setdefault(key, []).append(line(unit) or "every battle")
        return (
            *(Remark("", line(what), tuple(about)) for what, about in self._warnings.items()),
            *(Remark(kind, what, tuple(units)) for (kind, what), units in omitted.items()),
        )
