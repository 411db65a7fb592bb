"""Commands that set up a workspace, open it in JupyterLab, and write the report."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from balance.command import Run, command
from balance.design.numbers import plural
from balance.store import workspace
from balance.store.game import StoredGame
from balance.store.notebooks import features, for_new_game
from balance.store.selection import DEFAULT_GAME
from balance.store.text import display, write_new

HEADING = "Start here"

NEW_WORKSPACE = "balance-workspace"


def _fit_notebooks(game: StoredGame, root: Path) -> None:
    """The shared notebooks use the default game's units, so any other gets copies, once."""
    folder = root / "notebooks" / game.name
    if not any(folder.glob("00-*.ipynb")):
        workspace.init(root, [f"notebooks/{game.name}"])
        has = features(game.design.rule_paths, game.workspace.variants(game.name), game.showcase)
        for name, text in for_new_game(game.name, has).items():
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
    brief: Annotated[
        bool, typer.Option("--brief", help="Only the findings: two or three pages to send round.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace a file that is not a report.")
    ] = False,
) -> None:
    """Run the notebooks into one self-contained HTML file."""
    # An optional checker that Jupyter never uses here, and that takes seconds to import.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    from balance.apps.report.build import write_report

    run.show(
        write_report(
            run.game, output, notebook=notebook, brief=brief, force=force, typed=run.selection
        )
    )
