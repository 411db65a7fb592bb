"""A game's values as they stood when the designer's file was imported."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from balance.formats.format import ImportOptions
from balance.store.game import StoredGame
from balance.store.import_record import ImportRecord

_CITES_A_FILE = re.compile(r", (row \d+|line \d+|column [A-Z]+)$")


@dataclass(frozen=True)
class Baseline:
    """`options` are those of the import. A file that was `laid_over` the game did not start it.

    At the `unknown` paths, what the file held is lost: a variant keeps only the edit.
    """

    values: Mapping[str, Any]
    options: ImportOptions
    laid_over: bool
    unknown: frozenset[str]


def baseline_of(game: StoredGame, file: str) -> Baseline:
    own = game.own.design
    record = ImportRecord.read(game.workspace.game(game.name)[1], game.name)
    if game.roster_file:
        record = None
    values = dict(own.values)
    if record:
        # A number typed into roster.json since the import is a change too.
        for unit, fields in record.units.items():
            given = {**own.schema.defaults, **fields}
            values |= {f"{unit}.{field}": held(value) for field, value in given.items()}
    laid, other_files = _laid_over(game, Path(file).name)
    started = bool(record) or any(
        _CITES_A_FILE.search(own.source(f"{unit}.name").reference) for unit in own.units[:1]
    )
    options: dict[str, Any] = {"system": game.own.heading.system}
    if record and not laid:
        options |= record.options
    is_lost = bool(laid) or (other_files and not started)
    return Baseline(
        values | laid,
        ImportOptions(**options),
        laid_over=bool(laid) or not started,
        unknown=frozenset(values.keys() - laid.keys() if is_lost else ()),
    )


def _laid_over(game: StoredGame, file: str) -> tuple[dict[str, Any], bool]:
    """The values that this file laid over the game, and whether any other file did so."""
    own = game.own.design
    layers, design, book = [], own, game.own.book
    for overlay in game.overlays:
        design, book = overlay.over(design, book)
        layers.append(design)
    laid, other_files = {}, False
    for layer in (*layers, game.design):
        for path, source in layer.sources.items():
            if source != own.sources.get(path) and _CITES_A_FILE.search(source.reference):
                if source.reference.startswith(f"{file}, "):
                    laid[path] = layer.values[path]
                else:
                    other_files = True
    return laid, other_files


def held(value: Any) -> Any:
    """A design holds lists as tuples."""
    return tuple(value) if isinstance(value, list) else value
