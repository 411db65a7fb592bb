"""Questions about a grid of values."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from balance.store.game import StoredGame

if TYPE_CHECKING:
    from balance.analysis.sweep.result import Sweep
    from balance.analysis.sweep.run import Progress


def sweep(
    game: StoredGame,
    quantity: str | Iterable[str],
    over: Mapping[str, Any],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Sweep:
    """Formulas or claims at every combination of some paths' values.

    For example `sweep("assault.win", {"infantry.def": "3..8"})`. Values are text, such as
    "3..8", "0..1000:50", "3,5,8" or "all", or any iterable. A sweep that is long enough to
    gain by it uses every core, unless `workers` says how many or `scheduler` is the address
    of a Dask cluster. `progress` is given the points done and their total, in place of a bar.
    """
    from balance.analysis.sweep.grid import read_grid
    from balance.analysis.sweep.job import Job
    from balance.analysis.sweep.measures import read, read_measures
    from balance.analysis.sweep.result import Sweep
    from balance.analysis.sweep.run import run
    from balance.progress import progress_bar

    design, book = game.design, replace(game.book, plays=True)
    axes, measures = read_grid(design, over), read_measures(design, book, quantity)
    job = Job(design, book, measures, axes)
    with progress_bar("points", progress) as count:
        points = run(job, workers=workers, scheduler=scheduler, progress=count)
    today = tuple(read(design, book, measure) for measure in measures)
    assumed = design.basis(axis.path for axis in axes).assumed
    return Sweep(axes, measures, points, today, game.variants, assumed)
