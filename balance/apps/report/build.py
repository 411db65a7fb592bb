"""Choosing a game's notebooks, running them, and writing the page."""

import hashlib
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from balance.analysis.diff import questions
from balance.analysis.diff.summary import Summary
from balance.apps.report.chapter import chapter
from balance.apps.report.page import Footer, page
from balance.apps.report.result import Report, leading
from balance.apps.report.run import Notebook, read_notebook, run_all
from balance.design.errors import Lacking, bad_input
from balance.design.numbers import plural
from balance.render.markup import FOR_A_REPORT
from balance.store import exports
from balance.store.game import StoredGame, as_one_variant, command_for, has_edits
from balance.store.notebooks import features, fitted_cells, lacking
from balance.store.selection import Selection
from balance.store.text import display, read_text, write_text


def write_report(
    game: StoredGame,
    file: Path,
    *,
    notebook: Path | None = None,
    brief: bool = False,
    force: bool = False,
    typed: Selection | None = None,
) -> Report:
    """`typed` is how a command line chose the game, if one did."""
    if file.is_dir() or file.suffix.lower() in (".ipynb", ".toml", ".json", ".py"):
        raise bad_input(str(file), "a report cannot go there", "Name a .html file.")
    exports.check_replaceable(file, exports.REPORT, force=force)
    summary = questions.summary(game)
    notebooks, lacks = _notebooks(game, summary, notebook)
    cells = [cell.source for one in notebooks for cell in one.content.cells]
    fingerprint = hashlib.sha256("\0".join([game.fingerprint(), *cells]).encode()).hexdigest()
    finished = count(1)

    def progress(done: Notebook) -> None:
        print(f"[{next(finished)}/{len(notebooks)}] {Path(done.place).name}", file=sys.stderr)

    print(f"Running {plural(len(notebooks), 'notebook')}", file=sys.stderr)
    with _selection(game, typed) as selection:
        run_all(notebooks, {**selection.environment(), FOR_A_REPORT: "1"}, progress)
    words = ["report", *([display(notebook)] if notebook else []), "-o", file.name]
    words += ["--brief"] if brief else []
    command = typed.command(*words) if typed else command_for(game, *words)
    refused = [] if notebook else [one for one in notebooks if one.refusal]
    footer = Footer(
        command, fingerprint, lacks, list(dict.fromkeys(one.refusal for one in refused))
    )
    chapters = [
        chapter(number, one, folded=one.is_shipped and not notebook)
        for number, one in enumerate((one for one in notebooks if one not in refused), 1)
    ]
    first = leading(found for one in chapters for found in one.findings)
    write_text(file, page(summary, first, chapters, footer, brief=brief))
    return Report(file, fingerprint, summary.check.passed, tuple(first))


def _notebooks(
    game: StoredGame, summary: Summary, only: Path | None
) -> tuple[list[Notebook], list[str]]:
    """Those that suit the game, and the words for what it lacks that others need."""
    has = features(game.design.rule_paths, game.workspace.variants(game.name), game.showcase)
    # The re-tune chapter is about the reader's own change, and a repair explains itself above.
    if summary.review and not summary.review.edits:
        has.add("showcase")
    elif not only:
        has.discard("showcase")
    notebooks, lacks = [], []
    for path in [only] if only else game.workspace.notebooks(game.name):
        # A kernel may write where it runs, and bundled files are never written to.
        folder = Path.cwd() if "_bundled" in path.parts else path.resolve().parent
        one = read_notebook(read_text(path), display(path), folder)
        if not (words := lacking(one.content, game.name, has)):
            one.content.cells = fitted_cells(one.content, game.name, has)
            notebooks.append(one)
        elif only:
            raise Lacking(f"{display(path)} does not suit this game, which has no {words}.")
        else:
            lacks.append(words)
    return notebooks, lacks


@contextmanager
def _selection(game: StoredGame, typed: Selection | None) -> Iterator[Selection]:
    """What makes a notebook load this very game. Edits made in Python go by way of a file."""
    if typed:
        yield typed
        return
    folder, started_in = game.workspace.root or Path.cwd(), Selection.inherited().folder or "."
    roster = game.roster_file and str(Path(started_in, game.roster_file).resolve())
    if not has_edits(game):
        yield Selection(game.name, game.variants, roster=roster, folder=str(folder))
        return
    with tempfile.TemporaryDirectory() as scratch:
        write_text(file := Path(scratch, "edits.toml"), as_one_variant(game))
        yield Selection(game.name, roster=roster, folder=str(folder), variant_file=str(file))
