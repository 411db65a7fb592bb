"""The editable half of the desk, as named parts of plain data. The browser draws them as text."""

import re
from collections.abc import Mapping
from typing import Any

from balance.apps.desk.draft import PAGE, Draft
from balance.design.stats import as_typed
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
    opened = draft.start.design.values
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
            if path not in draft.scripts and not path.startswith("tables.")
        ],
        "scripts": [[path, label(path), bool(opened.get(path))] for path in draft.scripts],
        "tables": [table._asdict() for table in draft.tables],
        "lockable": [path for path in draft.stats if path.startswith("tables.")],
        "roster": {
            "stats": [[name, stat.label] for name, stat in draft.start.design.shown_stats.items()],
            "units": [[unit, design.name(unit)] for unit in draft.shown],
        },
        "pager": {"search": draft.search, "page": draft.page, "pages": draft.pages, "span": span},
        **{f"entry {path}": _entry(draft, path, proposed.get(path)) for path in paths},
    }


def _entry(draft: Draft, path: str, proposed: float | None) -> dict[str, Any]:
    design, start = draft.design, draft.start.design
    text, source, refusal = draft.text(path), design.source(path), draft.refused.get(path)
    changed = start.values.get(path) != design.values.get(path)
    tip = f"{path} is not set."
    if path in design:
        origin = "; ".join(filter(None, (source.reference, bounds(source))))
        tip = f"{path} is {source.provenance}: {origin}."
    if changed and path in start and path not in draft.scripts:
        tip += f" It was {draft.text(path, start)} ({start.source(path).provenance})."
    meanwhile = f" It is still {text or 'blank'}; Esc shows that again."
    if path in draft.scripts:
        meanwhile = "\nThe figures are still those of the last script that worked."
    return {
        "text": refusal.typed if refusal else text,
        "mark": source.provenance if path in design else "",
        "sign": SIGNS.get(source.provenance, "") if path in design else "",
        "changed": changed,
        "locked": path in draft.locks,
        "proposed": None if proposed is None else as_typed(design, path, proposed),
        "refused": refusal.reason + meanwhile if refusal else "",
        "lines": refusal.lines if refusal else (),
        "tip": tip,
    }
