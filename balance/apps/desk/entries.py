"""The editable half of the desk, as named parts of plain data. The browser draws them as text."""

import re
from collections.abc import Mapping
from typing import Any

from balance.apps.desk.draft import PAGE, Draft
from balance.render.blocks import SIGNS
from balance.render.common import bounds

Parts = dict[str, Any]


def label(path: str) -> str:
    """
    >>> label("conditions.city.keptWhenSuppressed"), label("combat.chooseAACasualties")
    ('city kept when suppressed', 'choose aa casualties')
    >>> label("prices.rateOfFire")
    'prices: rate of fire'
    """
    section, _, rest = path.partition(".")
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[._]", " ", rest).lower()
    return words if section == "combat" or "." in rest else f"{section}: {words}"


def entries(draft: Draft, proposed: Mapping[str, float]) -> Parts:
    """`proposed` holds the values of a re-tune that is being previewed."""
    design, first = draft.design, draft.page * PAGE
    paths = [*draft.rules, *(path for unit in draft.shown for path in draft.stats_of(unit))]
    span = f"{first + 1}–{first + len(draft.shown)} of {len(draft.matching)}"
    return {
        "rules": [
            {
                "path": path,
                "label": label(path),
                "formula": isinstance(design.values[path], str),
                "tick": isinstance(design.values[path], bool),
                "modifier": not path.startswith("combat."),
            }
            for path in draft.rules
        ],
        "roster": {
            "stats": [[name, stat.label] for name, stat in draft.start.design.stats.items()],
            "units": [[unit, design.name(unit)] for unit in draft.shown],
        },
        "pager": {"search": draft.search, "page": draft.page, "pages": draft.pages, "span": span},
        **{f"entry {path}": _entry(draft, path, proposed.get(path)) for path in paths},
    }


def _entry(draft: Draft, path: str, proposed: float | None) -> dict[str, Any]:
    value, source = draft.design.values[path], draft.design.source(path)
    was, refusal = draft.start.design.values[path], draft.refused.get(path)
    origin = "; ".join(filter(None, (source.reference, bounds(source))))
    before = (
        f" It was {was} ({draft.start.design.source(path).provenance})." if was != value else ""
    )
    return {
        "text": refusal.typed if refusal else str(value),
        "mark": source.provenance,
        "sign": SIGNS.get(source.provenance, ""),
        "changed": was != value,
        "locked": path in draft.locks,
        "proposed": proposed,
        "refused": f"{refusal.reason} It is still {value}; Esc shows that again."
        if refusal
        else "",
        "tip": f"{path} is {source.provenance}: {origin}.{before}",
    }
