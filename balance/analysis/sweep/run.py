"""Running a sweep, or other work, in this process, on all cores or on a cluster."""

from collections.abc import Callable, Iterator
from contextlib import closing
from time import perf_counter

from balance.analysis.sweep.batches import Answer, Finished, Work, in_worker
from balance.analysis.sweep.cluster import on_cluster
from balance.analysis.sweep.cores import core_count, on_cores
from balance.analysis.sweep.job import Job, Point
from balance.design.errors import bad_input, quote

Progress = Callable[[int, int], None]

# Windows can wait on no more.
MAX_WORKERS = 60
# Workers take about a second to start, so they are left out of anything shorter than this.
WORTH_SHARING_SECONDS = 3.0
# The first points fill caches, and say little about the pace of the rest.
TRIAL_SECONDS = 0.25


def run(
    job: Job, *, workers: int | None, scheduler: str | None, progress: Progress
) -> tuple[Point, ...]:
    """Every point in the grid's order, whichever finished first."""
    found = dict(answers(job, workers=workers, scheduler=scheduler, progress=progress))
    return tuple(found[index] for index in range(len(job)))


def answers(
    job: Work[Answer], *, workers: int | None, scheduler: str | None, progress: Progress
) -> Iterator[tuple[int, Answer]]:
    """Each point's number and answer, as it finishes."""
    _check_workers(workers, scheduler)
    points, done = range(len(job)), 0
    if scheduler is not None:
        finished = on_cluster(job, points, scheduler)
    elif workers is not None and workers > 1:
        finished = on_cores(job, points, workers)
    else:
        finished = _starting_here(job, points, may_share=workers is None and not in_worker())
    with closing(finished):
        progress(0, len(points))
        for batch, results in finished:
            yield from zip(batch, results, strict=True)
            done += len(batch)
            progress(done, len(points))


def _check_workers(workers: int | None, scheduler: str | None) -> None:
    if workers is None:
        return
    if scheduler is not None:
        raise bad_input("workers", "a cluster has its own", "Give workers or a scheduler.")
    if type(workers) is not int or not 1 <= workers <= MAX_WORKERS:
        raise bad_input("workers", f"cannot use {quote(workers)}", f"Use 1 to {MAX_WORKERS}.")


def _starting_here(job: Work[Answer], points: range, *, may_share: bool) -> Finished[Answer]:
    start = perf_counter()
    for index in points:
        yield points[index : index + 1], [job.point(index)]
        spent, rest = perf_counter() - start, points[index + 1 :]
        left = spent / (index + 1) * len(rest)
        if may_share and spent > TRIAL_SECONDS and left > WORTH_SHARING_SECONDS and len(rest) > 1:
            if (cores := min(core_count(), MAX_WORKERS)) > 1:
                yield from on_cores(job, rest, cores)
                return
            may_share = False
