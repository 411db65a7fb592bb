"""Writing out how a game differs from its own files, as one variant."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from balance.claims.book import REPLACED_BY_A_TEST, Book
from balance.claims.claim import TESTS, Claim
from balance.design.design import Design
from balance.design.edit_reading import same
from balance.design.errors import quote
from balance.design.provenance import Source
from balance.design.schema import Record
from balance.store import toml_text
from balance.store.comments import Comments
from balance.store.game_files import GameFiles
from balance.store.repair_record import RepairRecord
from balance.store.text import FORMAT
from balance.store.variants import reserved_keys

# The comments that are ours. Each save writes them afresh, so that none goes stale.
_OURS = re.compile(
    r' *# (replaces ".*"|Saved from .*|Load it with --roster .*|The rest explains .*)$',
    re.MULTILINE,
)
_EXPLAINS = "# The rest explains the values above, and sets none. Each pair is [before, after]."


class _Line(NamedTuple):
    table: tuple[str, ...]
    key: tuple[str, ...]
    value: Any
    remark: str = ""


def variant_text(
    own: GameFiles,
    design: Design,
    book: Book,
    *,
    says: str,
    heading: Sequence[str],
    earlier: Sequence[str],
    repair: RepairRecord | None,
) -> str:
    """`heading` is our comments on the file, and `earlier` the texts whose comments it keeps."""
    comments = Comments()
    for text in earlier:
        comments.read(text)
    for found in (*comments.above.values(), *comments.beside.values()):
        found[:] = filter(None, (_OURS.sub("", remark) for remark in found))
    tables: dict[tuple[str, ...], list[_Line]] = {
        (): [_Line((), ("format",), FORMAT), _Line((), ("says",), says)]
    }
    lines = (*_values(own.design, design), *_entries(own.book, book), *_sources(own.design, design))
    for line in lines:
        tables.setdefault(line.table, []).append(line)
    body: list[str] = []
    for table, inside in tables.items():
        if table:
            # What was said of [cities] goes above the first of [cities.town] and its like.
            outer = comments.take(table[0]) if len(table) > 1 else ([], [])
            header = comments.around(f"[{toml_text.key(*table)}]", table)
            body += ["", *(one for one in (*outer[0], *outer[1]) if one not in header), *header]
        for line in inside:
            text = f"{toml_text.key(*line.key)} = {toml_text.value(line.value)}"
            body += comments.around(text, (*table, *line.key), line.remark)
            if not table and line.key == ("says",) and len(inside) > 2:
                body.append("")
    if repair:
        body += ["", _EXPLAINS, *repair.lines()]
    top = [*(f"# {line}" for line in heading), *dict.fromkeys(comments.rest())]
    return "\n".join([*top, *body, ""])


def _changed(own: Design, design: Design, path: str) -> bool:
    if path not in own:
        # The keys that a new table left out have no source, and take their defaults again.
        return path in design.sources and design.values[path] is not None
    return bool(own.values[path] != design.values[path])


def _values(own: Design, design: Design) -> Iterator[_Line]:
    # In the rules' order, which is the order in which new conditions apply.
    ordered = dict.fromkeys((*design.rule_paths, *design.values))
    changed = {path for path in ordered if _changed(own, design, path)}
    # A new stat gives every unit its default, so those need no line.
    new_stats = (stat for stat in design.schema.own_stats if stat.name not in own.schema.fields)
    blanks = {f"{unit}.{stat.name}": stat.default for stat in new_stats for unit in own.units}
    changed -= {path for path, blank in blanks.items() if same(design.values[path], blank)}
    # Only a table that says what it is may gain a key.
    changed |= {
        f"{path.rpartition('.')[0]}.says"
        for path in changed
        if path not in own and path in design.rule_paths
    }
    paths, rules = [path for path in ordered if path in changed], set(design.rule_paths)
    if unset := [path for path in paths if design.values[path] is None]:
        yield _Line((), ("unset",), unset)
    for path in (path for path in paths if path not in unset):
        *table, key = parts = path.split(".")
        if parts[0] in reserved_keys(design.schema.features):
            yield _Line((), (path,), design.values[path])
        elif path in rules:
            yield _Line(tuple(table), (key,), design.values[path])
        else:
            yield _Line((), tuple(parts), design.values[path])


def _entries(own: Book, book: Book) -> Iterator[_Line]:
    for name, subject in book.subjects.items():
        old = own.subjects.get(name)
        for key, value in _new_keys(old.table if old else None, subject.table).items():
            yield _Line((subject.kind, name), (key,), value)
    for name, claim in book.claims.items():
        yield from _claim(name, own.claims.get(name), claim)


def _given(entry: Record | None) -> dict[str, Any]:
    return entry.model_dump(exclude_unset=True, exclude_none=True, by_alias=True) if entry else {}


def _new_keys(old: Record | None, new: Record) -> dict[str, Any]:
    before = _given(old)
    return {key: value for key, value in _given(new).items() if before.get(key) != value}


def _claim(name: str, old: Claim | None, claim: Claim) -> Iterator[_Line]:
    if claim is old:
        return
    keys, given = _new_keys(old, claim), _given(claim)
    # Giving a test clears these keys: that is how to drop one, and any that stay are repeated.
    if keys.keys() & TESTS or _given(old).keys() - given.keys():
        keys |= {key: given[key] for key in REPLACED_BY_A_TEST if key in given}
    for key, value in keys.items():
        replaces = old and old.test and key in (claim.test, "unchecked")
        was = old.stated if old and replaces else ""
        moved = was and not claim.was and (key == "unchecked" or was != claim.stated)
        yield _Line(("claim", name), (key,), value, f"replaces {quote(was)}" if moved else "")


def _is_plain_edit(source: Source) -> bool:
    return source == Source("edited", source.reference)


def _sources(own: Design, design: Design) -> Iterator[_Line]:
    """An entry for each value that loading would otherwise put down to something else."""
    for path, value in design.values.items():
        source = design.source(path)
        if _changed(own, design, path):
            if _is_plain_edit(source):
                continue
        elif source == own.source(path) or (path not in own and value is None):
            continue
        entry = {
            "value": "null" if value is None else value,
            source.provenance: source.reference or source.provenance,
            "note": source.note or None,
            "least": source.least,
            "most": source.most,
            "others": list(source.others) or None,
        }
        given = {key: one for key, one in entry.items() if one is not None}
        yield _Line(("sources",), tuple(path.split(".")), given)
