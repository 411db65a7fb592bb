"""The desk's times from key press to painted change, in JupyterLab in Chromium."""

import os
import shutil
import sys
import tempfile
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from benchmarks.measure import Failed, command
from benchmarks.rosters import write_recruits
from benchmarks.table import Table, duration, verdict

TESTS = Path(__file__).resolve().parent.parent / "tests"
sys.path += [str(TESTS), str(TESTS / "apps/desk")]

STATS = ("infantry.def", "armour.worksCost", "destroyer.def", "bomber.atkSea")
RECRUIT = "u0.damage"
SETTLED = ".desk[data-waiting='false']:not(:has(.claim.is-pending, td.pending))"
RUNS = 7
TARGET_SECONDS = 0.2

# The times of the first frame that shows the edit, and of the first with no answer pending.
WATCH = """(desk) => {
    window.timing = new Promise((done) => addEventListener("keydown", (key) => {
        const times = [];
        const look = () => {
            const heard = desk.dataset.waiting === "false";
            const pending = desk.querySelectorAll(".claim.is-pending, td.pending").length;
            const due = heard ? 1 + (pending === 0) : 0;
            setTimeout(() => {  // runs once the frame is painted
                while (times.length < due) times.push(performance.now() - key.timeStamp);
                times.length === 2 ? done(times) : requestAnimationFrame(look);
            });
        };
        requestAnimationFrame(look);
    }, { once: true, capture: true }));
}"""


def _timed(desk, path, value):
    from desk_driver import type_in

    type_in(desk, path, str(value), key="")
    desk.evaluate(WATCH)
    desk.page.keyboard.press("Enter")
    times = desk.page.evaluate("window.timing")
    if desk.locator(".reason").count():
        raise Failed(f"{path} = {value} was refused")
    return [milliseconds / 1000 for milliseconds in times]


def edit(path, desk):
    if desk is None:
        return ["Chromium or playwright is not installed", "", "", ""]
    from desk_driver import box, press

    start = int(box(desk, path).input_value())
    runs = [_timed(desk, path, start + step) for step in range(1, RUNS + 1)]
    press(desk, "Reset")
    desk.page.wait_for_selector(SETTLED)
    first, every = map(median, zip(*runs, strict=True))
    target = [duration(TARGET_SECONDS), verdict(first <= TARGET_SECONDS)]
    return [duration(first), duration(every), *(target if path in (*STATS, RECRUIT) else ["", ""])]


@contextmanager
def _desk(game):
    chromium = os.environ.get("BALANCE_CHROMIUM") or shutil.which("chromium")
    if not chromium or not find_spec("playwright"):
        yield [None]
        return
    from desk_driver import open_desk
    from playwright.sync_api import sync_playwright

    from lab_driver import running_lab

    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder, home = Path(scratch, "workspace"), Path(scratch)
        command(home, "init", folder, runs=1)
        write_recruits(folder / "notebooks/recruits.csv", 42)
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        with running_lab(folder, home) as lab:
            yield [open_desk(lab, browser, folder, f"import balance\n{game}.explore()")[1]]
            browser.close()


TABLE = Table(
    "The desk",
    ("First change", "Every answer", "Target", "Met"),
    {f"Edit `{path}`": partial(edit, path) for path in (*STATS, "combat.high")},
    partial(_desk, "balance.load()"),
)
WRITTEN = Table(
    "The desk on a written rule",
    TABLE.columns,
    {f"Edit `{RECRUIT}`, 42 units under `strikes`": partial(edit, RECRUIT)},
    partial(_desk, "balance.import_game('recruits.csv', 'recruits', rule='strikes').game"),
)
