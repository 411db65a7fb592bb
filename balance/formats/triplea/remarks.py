"""What an import has to tell: how it read the map, and what the odds will leave out."""

from collections import Counter
from collections.abc import Iterable

from balance.design.errors import quote
from balance.formats.imported import Remark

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


def joined(words: Iterable[str], most: int) -> str:
    """
    >>> joined("a", 3), joined("abc", 3), joined("abcd", 2)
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

    def unmodelled(self, unit: str) -> list[str]:
        found = self._omissions.get(unit, {}).items()
        return list(dict.fromkeys(_filled(what, details) for (_, what), details in found))

    def merged(self) -> tuple[Remark, ...]:
        omitted: dict[tuple[str, str, str], list[str]] = {}
        counts: dict[str, Counter[str]] = {}
        for unit, found in self._omissions.items():
            for (kind, what), details in found.items():
                key = kind, what, _filled(what, details)
                omitted.setdefault(key, []).append(line(unit) or "every battle")
                counts.setdefault(what, Counter()).update(details.keys())
        gists = {what: _filled(what, dict(its.most_common()), 4) for what, its in counts.items()}
        return (
            *(Remark("", line(what), tuple(about)) for what, about in self._warnings.items()),
            *(
                Remark(kind, text, tuple(units), gists[what])
                for (kind, what, text), units in omitted.items()
            ),
        )


def _filled(what: str, details: Iterable[str], most: int = 12) -> str:
    return line(what.replace("{}", joined(details, most)))
