"""Writing an imported game: its files, starter claims, variants and notebooks, all or none."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from balance.design.features import Features
from balance.design.validation import Schema
from balance.store import notebooks
from balance.store.refresh import refreshed
from balance.store.text import FORMAT, write_all
from balance.store.workspace import vet_place


def roster_text(name: str, roster: Mapping[str, Mapping[str, Any]], schema: Schema) -> str:
    """One unit to a line, so that it reads and diffs like a table."""
    lines = (json.dumps(schema.record(fields), ensure_ascii=False) for fields in roster.values())
    head = f'{{\n  "setId": {json.dumps(name)},\n  "schemaVersion": {FORMAT},\n  "units": [\n    '
    return head + ",\n    ".join(lines) + "\n  ]\n}\n"


def write_game(
    features: Features,
    root: Path,
    name: str,
    fresh: Mapping[str, str],
    variants: Mapping[str, str],
    warn: Callable[[str], None],
    *,
    carried: Callable[[str], str],
    is_spent: Callable[[str], bool] | None = None,
) -> None:
    """`fresh` has the roster, sources and rules by path. `refreshed` explains the last two.

    Any variant or notebook that exists already is left alone.
    """
    files, design = refreshed(features, root, name, fresh, warn, carried, is_spent)
    has = notebooks.features(design.rule_paths, variants, showcase=next(iter(variants)))
    extras = {
        root / f"rules/{name}/variants/{variant}.toml": f"format = {FORMAT}\n{text}"
        for variant, text in variants.items()
    } | {
        root / f"notebooks/{name}/{file}": text
        for file, text in notebooks.for_new_game(name, has).items()
    }
    # The rules go last: until they are there, there is no game.
    written = {path: text for path, text in extras.items() if not path.exists()}
    written |= {root / path: text for path, text in files.items()}
    for path in written:
        vet_place(path, root)
    write_all({path: text.encode() for path, text in written.items()})
