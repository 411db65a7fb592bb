"""Tables and documents in and out."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from balance.analysis.matchups.table import matchups, spotlight
from balance.claims.check import check
from balance.design.errors import bad_input
from balance.formats.imported import Imported
from balance.formats.markdown.printed import PrintedFigures
from balance.game.changes import Changes
from balance.store.selection import Selection
from balance.store.text import display, write_all

if TYPE_CHECKING:
    from balance.apps.widgets.upload import UploadPanel

_SUFFIXES = (".json", ".csv", ".tsv", ".xlsx", ".md")
_MOST_MATCHUPS = 60


class Tables(Changes):
    def import_table(
        self,
        source: Any,
        *,
        sheet: str | None = None,
        columns: Mapping[str, str] | None = None,
        save: str | None = None,
        force: bool = False,
    ) -> Imported[Self]:
        """Lay a file, a DataFrame or pasted cells over the game; the result's `.game` has them.

        `columns` corrects how headers are read, as in `{"Armour": "def"}`. `save` names a variant.
        """
        from balance.formats.table.overlay_import import lay_over

        if save is not None:
            self.check_save(save, force=force)
        design, reading = lay_over(self.design, source, sheet=sheet, columns=columns or {})
        draft = replace(self, design=design)
        result = Imported(draft, reading, check(design, self.book), check(self.design, self.book))
        if save is None:
            return result
        saved = draft.save(save, force=force, says=f"Numbers from {Path(reading.file).name}.")
        report = Selection(self.name, (saved.stem,), roster=self.roster_file).command("report")
        step = f"Saved {display(saved)}. Next: {report}"
        return replace(result, saved=saved, next_step=step)

    def export(self, file: str | PathLike[str], *, force: bool = False) -> Path:
        """Write the roster as .json, .csv, .tsv, .xlsx or .md. `force` lets it replace a file."""
        from balance.formats.table import writing

        path, design = Path(file), self.design
        suffix = path.suffix.lower()
        if suffix not in _SUFFIXES:
            raise bad_input(display(path), "no such format", f"End it with {', '.join(_SUFFIXES)}.")
        if path.exists() and not force:
            hint = "Choose another name, or replace it with --force (force=True in Python)."
            raise bad_input(display(path), "it already exists", hint)
        if suffix == ".xlsx":
            pairs = matchups(design, units=spotlight(design, _MOST_MATCHUPS))
            data = writing.workbook(design, check(design, self.book), pairs)
        elif suffix == ".json":
            data = writing.unit_set(design).encode()
        elif suffix == ".md":
            data = writing.markdown(design, " + ".join((self.title, *self.variants))).encode()
        else:
            data = writing.delimited(design, "," if suffix == ".csv" else "\t").encode()
        write_all({path: data})
        return path

    def check_documents(self, *files: str | PathLike[str], fix: bool = False) -> PrintedFigures:
        """Find the stale figures that Markdown files tag, and with `fix` reprint them."""
        from balance.formats.markdown.documents import check_documents

        return check_documents(self.design, self.book, [Path(file) for file in files], fix=fix)

    def upload(self) -> "UploadPanel":
        """A widget to upload or paste a table, and save it as a variant or start a game from it."""
        from balance.apps.widgets.upload import UploadPanel
        from balance.formats.table.reading import Upload
        from balance.game import import_game

        return UploadPanel(self.title, self.import_table, import_game, Upload)
