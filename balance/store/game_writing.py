"""Writing an imported game: its files, starter claims, variants and notebooks, all or none."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from balance.design.design import Design
from balance.design.features import Features
from balance.design.validation import Schema
from balance.store import notebooks
from balance.store.import_record import ImportRecord, record_path
from balance.store.refresh import Refresh, unit_lines
from balance.store.text import FORMAT, write_all
from balance.store.workspace import vet_place


def roster_text(name: str, roster: Mapping[str, Mapping[str, Any]], schema: Schema) -> str:
    units = [schema.record(fields) for fields in roster.values()]
    return unit_lines({"setId": name, "schemaVersion": FORMAT, "units": units})


def write_game(
    features: Features,
    root: Path,
    name: str,
    fresh: Mapping[str, str],
    variants: Mapping[str, str],
    warn: Callable[[str], None],
    *,
    options: Mapping[str, Any],
    carried: Callable[[str], str] | None = None,
    is_untouched: Callable[[str], bool] | None = None,
    is_renewed: Callable[[str], bool] | None = None,
    own_notebooks: Callable[[Design], Mapping[str, str]] = lambda design: {},
) -> None:
    """`fresh` has the roster, sources and rules by path. `Refresh` explains the last two.

    `options` says how the file was read, for an export to read it the same way.
    Any variant or notebook that exists already is left alone, unless its text `is_renewed`.
    """
    files, design = Refresh(features, root, name, fresh, warn, carried, is_untouched).files()
    files = {record_path(name): ImportRecord.of(fresh, name, options).text(), **files}
    has = notebooks.features(design.rule_paths, variants, showcase=next(iter(variants), ""))
    extras = {
        root / f"rules/{name}/variants/{variant}.toml": f"format = {FORMAT}\n{text}"
        for variant, text in variants.items()
    } | {
        root / f"notebooks/{name}/{file}": text
        for file, text in {**notebooks.for_new_game(name, has), **own_notebooks(design)}.items()
    }
    # The rules go last: until they are there, there is no game.
    written = {
        path: text
        for path, text in extras.items()
        if not path.exists() or (is_renewed and is_renewed(path.read_text("utf-8", "replace")))
    }
    written |= {root / path: text for path, text in files.items()}
    for path in written:
        vet_place(path, root)
    write_all({path: text.encode() for path, text in written.items()})
