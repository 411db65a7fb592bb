"""A new import's sources.toml, with the entries and comments that were written by hand."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from balance.store import toml_text
from balance.store.comments import Comments
from balance.store.import_record import ImportRecord
from balance.store.sources import entries
from balance.store.text import FORMAT, parse_toml

Entries = dict[str, Any]

EARLIER = "an earlier import"


def entries_in(text: str) -> Entries:
    return dict(entries(parse_toml(text, "sources.toml")))


def by_hand(old: Entries, record: ImportRecord | None) -> Entries:
    """The entries that no import wrote. One that was deleted by hand is None."""
    old = {path: entry for path, entry in old.items() if EARLIER not in entry.values()}
    written = record.sources if record else _like_an_imports(old)
    return {path: old.get(path) for path in written | old if old.get(path) != written.get(path)}


def _like_an_imports(old: Entries) -> Entries:
    """With no record, an import's entries are known by the file that most of them name."""
    cited = (str(entry.get("stated")) for entry in old.values())
    places = (re.match(r"(.+?), (?:sheet|row|column|line) ", text) for text in cited)
    files = Counter(place[1] for place in places if place).most_common(1)
    if not files:
        return {}
    file = re.escape(files[0][0])
    forms = {
        "stated": rf"{file}(, .*(row \d+|line \d+|column [A-Z]+))?",
        "derived": rf"{file} has no such column|TripleA defaults and {file}",
        "assumed": rf"{file}, .* is blank",
    }
    return {
        path: entry
        for path, entry in old.items()
        if len(entry) == 1
        and any(re.fullmatch(form, str(entry.get(kind))) for kind, form in forms.items())
    }


def sources_text(fresh: str, old: str, kept: Mapping[str, Any]) -> str:
    """`kept` has the last word, and each comment stays with its entry."""
    comments = Comments()
    for text in (fresh, old):
        if "#" in text:
            comments.read(text)
    lines, owner = [f"format = {FORMAT}"], ""
    for path, entry in {**entries_in(fresh), **kept}.items():
        if entry is None:
            continue
        parts = path.split(".")
        if parts[0] != owner:
            owner = parts[0]
            above, beside = comments.take(owner)
            lines += ["", *above, *beside]
        lines += comments.around(f"{toml_text.key(*parts)} = {toml_text.value(entry)}", parts)
    return "\n".join([*dict.fromkeys(comments.rest()), *lines, ""])
