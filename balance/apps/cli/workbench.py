"""Commands that set up a workspace, open it in JupyterLab, and write the report."""

import hashlib
import os
import subprocess
import sys
from itertools import count
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from balance.analysis.diff import questions
from balance.command import Run, command
from balance.design.errors import Lacking, bad_input
from balance.design.numbers import plural
from balance.store import exports, workspace
from balance.store.game import StoredGame
from balance.store.notebooks import features, fitted_cells, for_new_game, lacking
from balance.store.selection import DEFAULT_GAME
from balance.store.text import display, read_text, write_new, write_text

HEADING = "Start here"

NEW_WORKSPACE = "balance-workspace"


def _features(game: StoredGame) -> set[str]:
    return features(game.design.rule_paths, game.workspace.variants(game.name), game.showcase)


def _fit_notebooks(game: StoredGame, root: Path) -> None:
    """The shared notebooks use the default game's units, so any other gets copies, once."""
    folder = root / "notebooks" / game.name
    if not any(folder.glob("00-*.ipynb")):
        workspace.init(root, [f"notebooks/{game.name}"])
        for name, text in for_new_game(game.name, _features(game)).items():
            write_new(folder / name, text)


@command(reads_game=False, everyday=True)
def init(
    run: Run, folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to put it.")]
) -> None:
    """Copy the notebooks, rules and data into a workspace. Never overwrites."""
    written, kept = workspace.init(folder)
    left = f" Left {plural(len(kept), 'existing file')} untouched." if kept else ""
    run.tell(
        f"Copied {plural(len(written), 'file')} to {folder}.{left}\nRun `balance lab` in it next.",
        written=[path.as_posix() for path in written],
        kept=[path.as_posix() for path in kept],
    )


@command(passes_on=True, everyday=True)
def lab(run: Run, context: typer.Context) -> None:
    """Open the notebooks in JupyterLab. Other options, such as --port, go to JupyterLab.

    Outside any workspace, this makes one in ./balance-workspace.
    """
    root = run.game.workspace.root
    if root is None:
        root = Path(NEW_WORKSPACE).resolve()
        if not workspace.is_workspace(root):
            workspace.init(root)
        print(f"Working in {display(root)}", file=sys.stderr)
    if not any(root.glob("notebooks/*.ipynb")):
        workspace.init(root, ["notebooks"])
    folders = (root / "notebooks" / run.game.name, root / "notebooks")
    if run.game.name != DEFAULT_GAME:
        _fit_notebooks(run.game, root)
    found = (path for folder in folders for path in sorted(folder.glob("*.ipynb")))
    start = [quote(path.relative_to(root).as_posix()) for path in found]
    options = [
        f"--ServerApp.root_dir={root}",
        *(f"--LabApp.default_url=/lab/tree/{path}" for path in start[:1]),
        # Otherwise a "python3" kernel installed elsewhere could stand in for this environment's.
        "--ServerApp.kernel_spec_manager_class=balance.apps.cli.kernels.OwnKernelFirst",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.append("--allow-root")
    arguments = [sys.executable, "-m", "jupyterlab", *options, *context.args]
    environment = run.selection.environment()
    if sys.platform == "win32":
        raise typer.Exit(subprocess.call(arguments, env=environment))
    # Becoming JupyterLab lets it answer Ctrl-C and other signals itself.
    os.execve(sys.executable, arguments, environment)


@command(everyday=True)
def report(
    run: Run,
    notebook: Annotated[
        Path | None, typer.Argument(help="Export this notebook in place of the numbered ones.")
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The HTML file to write.")
    ] = Path("report.html"),
    force: Annotated[
        bool, typer.Option("--force", help="Replace a file that is not a report.")
    ] = False,
) -> None:
    """Run the notebooks into one self-contained HTML file."""
    if output.is_dir() or output.suffix.lower() in (".ipynb", ".toml", ".json", ".py"):
        raise bad_input(str(output), "a report cannot go there", "Name a .html file.")
    exports.check_replaceable(output, exports.REPORT, force=force)
    summary = questions.summary(run.game)
    # An optional checker that Jupyter never uses here, and that takes seconds to import.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    from balance.apps.report.page import page
    from balance.apps.report.run import Notebook, read_notebook, run_all

    game, notebooks, left_out = run.game, [], []
    has = _features(game)
    # The re-tune chapter is about the reader's own change, and a repair explains itself above.
    if summary.review and not summary.review.edits:
        has.add("showcase")
    elif not notebook:
        has.discard("showcase")
    for path in [notebook] if notebook else game.workspace.notebooks(game.name):
        # A kernel may write where it runs, and bundled files are never written to.
        folder = Path.cwd() if "_bundled" in path.parts else path.resolve().parent
        one = read_notebook(read_text(path), display(path), folder)
        if not (words := lacking(one.content, game.name, has)):
            one.content.cells = fitted_cells(one.content, game.name, has)
            notebooks.append(one)
        elif notebook:
            raise Lacking(f"{display(path)} does not suit this game, which has no {words}.")
        else:
            left_out.append(words)
    cells = [cell.source for one in notebooks for cell in one.content.cells]
    fingerprint = hashlib.sha256("\0".join([run.game.fingerprint(), *cells]).encode()).hexdigest()
    finished = count(1)

    def progress(done: Notebook) -> None:
        print(f"[{next(finished)}/{len(notebooks)}] {Path(done.place).name}", file=sys.stderr)

    print(f"Running {plural(len(notebooks), 'notebook')}", file=sys.stderr)
    run_all(notebooks, run.selection.environment(), progress)
    line = ["report", *([display(notebook)] if notebook else []), "-o", output.name]
    command_line = run.selection.command(*line)
    write_text(output, page(summary, notebooks, left_out, fingerprint, command_line))
    told = {"file": str(output), "fingerprint": fingerprint, "passed": summary.check.passed}
    run.tell(f"Wrote {output}\nSHA-256 of the inputs: {fingerprint}", **told)
