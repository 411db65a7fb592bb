"""Commands as whole processes, from an empty folder."""

import json
import shlex
import tempfile
from contextlib import contextmanager
from functools import partial
from math import sqrt
from pathlib import Path
from statistics import fmean

from benchmarks.measure import command
from benchmarks.rosters import write_roster, write_sheet, write_table
from benchmarks.table import Table, duration, memory, verdict

ROWS = (1_000, 10_000)


@contextmanager
def _folder():
    with tempfile.TemporaryDirectory() as folder:
        yield [Path(folder)]


def _cells(ran, seconds, sound=True):
    met = verdict(sound and ran.seconds <= seconds)
    return [duration(ran.seconds), f"{seconds} s", met, memory(ran.megabytes)]


def timed(line, folder, *, runs, seconds):
    return _cells(command(folder, *line.split(), runs=runs), seconds)


def retune(variant, folder):
    ran = command(folder, "retune", "--variant", variant, "--json", runs=1)
    return _cells(ran, 15, json.loads(ran.answers[0])["status"] == "minimal")


def keep_matchups(variant, most_drift, folder):
    """Drift is measured again from the exact tables of matchups, and not by the search's code."""
    words = ("--keep", "matchups", "--variant", variant, "--save", f"{variant}-kept", "--json")
    ran = command(folder, "retune", *words, runs=1)
    command(folder, "check", "--variant", f"{variant}-kept", runs=1)
    drifts = [_table_drift(folder, one) for one in (variant, f"{variant}-kept")]
    sentences = len(json.loads(ran.answers[0])["moves"])
    met = drifts[1] <= most_drift and sentences <= 12 and ran.seconds <= 20
    figures = [*(f"{drift:.1f}" for drift in drifts), str(sentences), duration(ran.seconds)]
    return [*figures, f"drift {most_drift}, 12 edits, 20 s", verdict(met)]


def _table_drift(folder, variant):
    changes = []
    for when in ((), ("--when", "city,entrenched")):
        old, new = (_wins(folder, *when, *more) for more in ((), ("--variant", variant)))
        changes += [(new[pair] or 0) - win for pair, win in old.items() if win is not None]
    return 100 * sqrt(fmean(change**2 for change in changes))


def _wins(folder, *words):
    table = json.loads(command(folder, "matchups", "--json", *words, runs=1).answers[0])["win"]
    return {(a, d): win for a, row in table.items() for d, win in row.items()}


def buys(folder):
    return _cells(command(folder, "buys", "3 infantry", runs=3), 5)


def matchups(folder):
    roster = write_roster(folder, 1000, 1)
    return _cells(command(folder, "matchups", "--json", "--roster", roster, runs=5), 2)


TABLE = Table(
    "Commands",
    ("Time", "Target", "Met", "Peak memory"),
    {
        "`balance odds`": partial(timed, "odds infantry infantry", runs=15, seconds=1),
        "`balance check`": partial(timed, "check", runs=3, seconds=3),
        '`balance buys "3 infantry"`': buys,
        "`balance report`": partial(timed, "report", runs=3, seconds=30),
        "`balance campaign --games 1000`": partial(
            timed, "campaign --games 1000", runs=1, seconds=60
        ),
        "`balance matchups --json`, 1,000 units": matchups,
        **{
            f"`balance retune --variant {variant}`, proven minimal": partial(retune, variant)
            for variant in ("squared", "double-damage", "weaker-cities")
        },
    },
    _folder,
)


KEEPING = Table(
    "Keeping matchups",
    ("Drift unrepaired", "Repaired", "Edits", "Time", "Target", "Met"),
    {
        f"`balance retune --keep matchups --variant {name}`": partial(keep_matchups, name, drift)
        for name, drift in (("squared", 3), ("double-damage", 1))
    },
    _folder,
)


def on_sheet(words, rows, most_hits, seconds, folder):
    name = f"sheet-{rows}-{most_hits}"
    if not (file := folder / f"{name}.csv").exists():
        write_sheet(file, rows, most_hits)
        command(folder, "import", file.name, "--as", name, runs=1)
    return _cells(command(folder, *words, "--game", name, runs=1), seconds)


SHEETS = Table(
    "Searches on ordinary sheets",
    ("Time", "Target", "Met", "Peak memory"),
    {
        f"`{shlex.join(words)}`, {rows} units of up to {hits} hits": partial(
            on_sheet, words, rows, hits, seconds
        )
        for words, rows, hits, seconds in (
            (["metagame"], 30, 30, 5),
            (["report"], 30, 30, 20),
            (["metagame", "--mixed"], 30, 30, 30),
            (["metagame"], 30, 300, 15),
            (["buys", "3 u1"], 30, 300, 15),
            (["metagame"], 300, 300, 60),
            (["buys", "3 u1"], 300, 300, 60),
        )
    },
    _folder,
)

_STEPS = {
    "csv": ("import units.csv --as big", None),
    "variant": ("import units.csv --save more", None),
    "export": ("export units.xlsx --game big", "csv"),
    "xlsx": ("import units.xlsx --as again", "export"),
}


def large_table(step, root, done):
    """One step at each size, after any step whose files it needs."""
    line, needs = _STEPS[step]
    if needs and needs not in done:
        large_table(needs, root, done)
    done.add(step)
    cells = []
    for rows in ROWS:
        folder = root / str(rows)
        folder.mkdir(exist_ok=True)
        write_table(folder / "units.csv", rows)
        ran = command(folder, *line.split(), runs=1)
        cells.append(f"{duration(ran.seconds)}, {memory(ran.megabytes)}")
    return cells


@contextmanager
def _nothing_done():
    with _folder() as given:
        yield [*given, set()]


FILES = Table(
    "Large tables",
    tuple(f"{rows:,} rows" for rows in ROWS),
    {
        "`import` CSV `--as`": partial(large_table, "csv"),
        "`import` CSV `--save`, every row a new unit": partial(large_table, "variant"),
        "`export` xlsx, every field": partial(large_table, "export"),
        "`import` that xlsx `--as`": partial(large_table, "xlsx"),
    },
    _nothing_done,
)
