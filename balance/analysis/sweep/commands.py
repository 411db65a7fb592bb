"""The sweep command."""

import re
from pathlib import Path
from typing import Annotated

import typer

from balance.analysis.sweep import questions
from balance.command import Run, command, print_json
from balance.design.errors import bad_input
from balance.store.text import display

HEADING = "After a change"

# A lone "=" sets values. Any other is part of a formula's comparison.
_PATH_AND_VALUES = re.compile(r"([^=<>!]+)=(?!=)(.*)", re.DOTALL)


@command(everyday=True)
def sweep(
    run: Run,
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="QUANTITY... PATH=VALUES...",
            help="Formulas or claim ids, then paths with values: 3..8, 0..1000:50, 3,5,8 or all.",
        ),
    ],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write a CSV.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the plot as PNG, SVG or PDF.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="Use this many processes, not every core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace a file that no sweep wrote.")
    ] = False,
) -> None:
    """Evaluate quantities over a grid of values. Exits 1 if no point has an answer.

    For example: balance sweep assault.win infantry.def=3..8
    """
    from balance.analysis.sweep.grid import read_grid
    from balance.analysis.sweep.layout import NO_PLOT, layout_of
    from balance.store.exports import PICTURES, check_target

    quantities, over = _sorted_out(words)
    # Refuse before the sweep, not after it.
    if output:
        check_target(output, [".csv"], force=force)
    if plot:
        check_target(plot, PICTURES, force=force)
        if not layout_of(read_grid(run.game.design, over)):
            raise bad_input("--plot", "the grid has too many paths to draw", NO_PLOT)
    result = questions.sweep(run.game, quantities, over, workers=workers, scheduler=scheduler)
    files = {
        "csv": display(result.save_csv(output, force=force)) if output else None,
        "plot": display(result.save_plot(plot, force=force)) if plot else None,
    }
    if run.as_json:
        print_json(result.as_json() | files)
    else:
        run.show(result)
        for file in filter(None, files.values()):
            print(f"Wrote {file}")
    if result.method is None:
        raise typer.Exit(1)


def _sorted_out(words: list[str]) -> tuple[list[str], dict[str, str]]:
    quantities: list[str] = []
    over: dict[str, str] = {}
    for word in words:
        if not (found := _PATH_AND_VALUES.fullmatch(word)):
            quantities.append(word)
        elif (path := found[1].strip()) in over:
            raise bad_input(path, "it is swept twice", "Give all its values at once.")
        else:
            over[path] = found[2]
    if not over:
        raise bad_input("sweep", "it has no path to vary", "Add one, as in infantry.def=3..8.")
    return quantities, over
