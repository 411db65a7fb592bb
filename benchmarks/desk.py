"""Prints the desk's median times from key press to painted change, in JupyterLab in Chromium.

Each repeat types a fresh number, to defeat caches. It needs the `test` extra.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

import balance
from balance.files import workspace

TESTS = Path(__file__).resolve().parent.parent / "tests"
sys.path += [str(TESTS), str(TESTS / "desk")]

from desk_driver import open_desk, press, type_in  # noqa: E402
from lab_driver import running_lab  # noqa: E402

PATHS = ("infantry.def", "armour.worksCost", "destroyer.def", "bomber.atkSea", "combat.high")
REPEATS = 7

# "Quick" is the first frame that shows the edit with at most one answer still pending.
WATCH = """(desk) => {
    window.timing = new Promise((done) => addEventListener("keydown", (key) => {
        const times = [];
        const look = () => {
            const heard = desk.dataset.waiting === "false";
            const pending = desk.querySelectorAll(".claim.is-pending, td.pending").length;
            const due = heard ? 1 + (pending <= 1) + (pending === 0) : 0;
            setTimeout(() => {  // runs once the frame is painted
                while (times.length < due) times.push(performance.now() - key.timeStamp);
                times.length === 3 ? done(times) : requestAnimationFrame(look);
            });
        };
        requestAnimationFrame(look);
    }, { once: true, capture: true }));
}"""


def timed(desk, path, value):
    type_in(desk, path, str(value), key="")
    desk.evaluate(WATCH)
    desk.page.keyboard.press("Enter")
    times = desk.page.evaluate("window.timing")
    assert not desk.locator(".reason").count(), f"{path} = {value} was refused"
    return times


def measure(desk):
    game = balance.load("every-last-city")
    print("| Edit | First change | Quick answers | All answers | Slowest first change |")
    print("|---|---|---|---|---|")
    for path in PATHS:
        runs = [timed(desk, path, game[path] + step) for step in range(1, REPEATS + 1)]
        times = [*map(median, zip(*runs, strict=True)), max(run[0] for run in runs)]
        print(f"| `{path}` | {' | '.join(f'{time:.0f} ms' for time in times)} |")
        press(desk, "Reset")
        desk.get_by_text("Nothing fails").wait_for()
    print(f"\nMedians of {REPEATS}, on {os.cpu_count()} cores.")


def main():
    chromium = os.environ.get("BALANCE_CHROMIUM") or shutil.which("chromium")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder, home = Path(scratch, "workspace"), Path(scratch)
        workspace.init(folder)
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        with running_lab(folder, home) as lab:
            measure(open_desk(lab, browser, folder, "import balance\nbalance.load().explore()")[1])
            browser.close()


if __name__ == "__main__":
    main()
