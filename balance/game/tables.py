"""Tables in and out."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from balance.design.errors import Lacking, bad_input
from balance.game.features import FORMATS
from balance.store.game import AnyGame, StoredGame
from balance.store.selection import Selection
from balance.store.text import REPLACE_HINT, display, write_all

if TYPE_CHECKING:
    from balance.formats.format import ImportOptions
    from balance.formats.imported import Imported
    from balance.formats.onto.result import Exported

_SUFFIXES = (".json", ".csv", ".tsv", ".xlsx", ".md")
_MOST_MATCHUPS = 60


def import_table(
    game: AnyGame,
    source: Any,
    *,
    sheet: str | None = None,
    columns: Mapping[str, str] | None = None,
    save: str | None = None,
    force: bool = False,
) -> Imported[AnyGame]:
    """Lay a file, a DataFrame or pasted cells over the game; the result's `.game` has them.

    `columns` corrects how headers are read, as in `{"Armour": "def"}`. `save` names a variant.
    """
    from balance.claims.check import check
    from balance.formats.format import ImportOptions, format_of
    from balance.formats.imported import Imported
    from balance.formats.source import uploaded

    if save is not None:
        game.check_save(save, force=force)
    source, options = uploaded(source), ImportOptions(sheet=sheet, columns=columns or {})
    design, reading = format_of(source, FORMATS).lay_over(game.design, source, options)
    draft = replace(game, design=design)
    result = Imported(draft, reading, check(design, game.book), check(game.design, game.book))
    if save is None:
        return result
    saved = draft.save(save, force=force, says=f"Numbers from {Path(reading.file).name}.")
    report = Selection(game.name, (saved.stem,), roster=game.roster_file).command("report")
    step = f"Saved {display(saved)}. Next: {report}"
    return replace(result, saved=saved, next_step=step)


def export(
    game: StoredGame,
    file: str | PathLike[str],
    *,
    onto: str | PathLike[str] | None = None,
    sheet: str | None = None,
    columns: Mapping[str, str] | None = None,
    player: str | None = None,
    force: bool = False,
) -> Path:
    """Write the roster as .json, .csv, .tsv, .xlsx or .md. `force` lets it replace a file.

    With `onto`, it is a copy of that sheet, document or map with only the changed values
    rewritten, and a warning names each value that has no place there. `sheet`, `columns` and
    `player` say how to read it, where the import's own choices are not on record.
    """
    from balance.formats.format import ImportOptions

    if onto is not None:
        options = ImportOptions(sheet=sheet, columns=columns or {}, player=player, force=force)
        for warning in export_onto(game, file, onto, options).warnings:
            warnings.warn(warning, stacklevel=2)
    elif sheet or columns or player:
        raise bad_input("", "--sheet, --column and --player are about an original", "Add --onto.")
    else:
        _export_roster(game, Path(file), force=force)
    return Path(file)


def export_onto(
    game: StoredGame,
    file: str | PathLike[str],
    onto: str | PathLike[str],
    options: ImportOptions,
) -> Exported:
    from balance.formats.format import format_of
    from balance.formats.onto import export
    from balance.formats.source import uploaded

    _vet_name(Path(file), force=options.force)
    upload = uploaded(Path(onto))
    kind = format_of(upload, FORMATS)
    return export.export_onto(game, Path(file), upload, kind, options)


def _vet_name(path: Path, *, force: bool) -> None:
    if path.exists() and not force:
        raise bad_input(display(path), "it already exists", REPLACE_HINT)


def _export_roster(game: StoredGame, path: Path, *, force: bool) -> None:
    from balance.analysis.matchups.table import matchups, spotlight
    from balance.claims.check import check
    from balance.formats.table import writing

    design, suffix = game.design, path.suffix.lower()
    if suffix not in _SUFFIXES:
        raise bad_input(display(path), "no such format", f"End it with {', '.join(_SUFFIXES)}.")
    _vet_name(path, force=force)
    if suffix == ".xlsx":
        pairs = None
        with suppress(Lacking):
            pairs = matchups(design, units=spotlight(design, _MOST_MATCHUPS))
        data = writing.workbook(design, check(design, game.book), pairs)
    elif suffix == ".json":
        data = writing.unit_set(design).encode()
    elif suffix == ".md":
        data = writing.markdown(design, " + ".join((game.title, *game.variants))).encode()
    else:
        data = writing.delimited(design, "," if suffix == ".csv" else "\t").encode()
    write_all({path: data})
