"""Turning a designer's names into ids that formulas can use and nothing else has."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from balance.design.design import as_id
from balance.design.formula import KEYWORDS
from balance.design.validation import Schema
from balance.store.variants import reserved_keys


def reserved(schema: Schema) -> set[str]:
    """The words that start a path or a variant's key, and so cannot be a unit's id."""
    return {"units", *schema.rules.model_fields, *reserved_keys(schema.features)}


def stem(name: str, kind: str = "unit") -> str:
    """
    >>> stem("B.Transport"), stem("aaGun"), stem("88"), stem("?")
    ('b_transport', 'aagun', 'unit_88', 'unit')
    """
    letters = (c for c in as_id(name) if not unicodedata.category(c).startswith("M"))
    return unreserved(re.sub(r"[\W_]+", "_", "".join(letters)).strip("_")[:90] or kind, kind)


def unreserved(word: str, kind: str = "unit") -> str:
    return f"{kind}_{word}" if word.isdigit() or word in KEYWORDS else word


def distinct(names: Sequence[str], stems: Sequence[str], taken: Iterable[str]) -> list[str]:
    """Each stem, with a suffix if it is taken. The name that is nearest to a stem gets it.

    >>> distinct(["Tank+", "Tank", "tank 2"], ["tank", "tank", "tank_2"], [])
    ['tank_3', 'tank', 'tank_2']
    """
    used, wanted, ids = set(map(as_id, taken)), set(map(as_id, stems)), dict[int, str]()
    counts: Counter[str] = Counter()

    def distance(index: int) -> tuple[bool, bool]:
        return stems[index] != as_id(names[index]), stems[index] != names[index]

    for index in sorted(range(len(names)), key=distance):
        given = first = stems[index]
        while as_id(given) in used or (given != first and as_id(given) in wanted):
            counts[first] += 1
            given = f"{first}_{counts[first] + 1}"
        used.add(as_id(given))
        ids[index] = given
    return [ids[index] for index in range(len(names))]
