"""Takes the README's pictures: the desk in a real JupyterLab, and a report's first screen."""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import balance
from balance.store.workspace import init

PROJECT = Path(__file__).resolve().parents[1]
IMAGES = PROJECT / "docs/images"
sys.path.insert(0, str(PROJECT / "tests"))

from apps.desk.desk_driver import open_desk, press  # noqa: E402
from lab_driver import running_lab  # noqa: E402


def desk(browser, folder: Path) -> None:
    cell = 'import balance\nbalance.load("every-last-city").variant("squared").explore()'
    with running_lab(folder, folder) as lab:
        page, shown = open_desk(lab, browser, folder, cell, height=1500)
        page.evaluate("jupyterapp.commands.execute('application:toggle-left-area')")
        page.wait_for_selector(".desk .tally .badge.fails")
        page.wait_for_function(
            "!document.querySelector('.desk .tally').innerText.includes('pending')"
        )
        press(shown, "Re-tune")
        page.wait_for_selector(".desk .entry.previewed", timeout=120_000)
        page.wait_for_timeout(1000)
        box = shown.bounding_box()
        page.screenshot(path=IMAGES / "desk.png", clip=box | {"height": min(box["height"], 900)})


def report(browser, folder: Path) -> None:
    file = balance.load("every-last-city").report(folder / "report.html").file
    page = browser.new_page(viewport={"width": 1000, "height": 660})
    page.goto(file.as_uri())
    page.screenshot(path=IMAGES / "report.png")


if __name__ == "__main__":
    chromium = shutil.which("chromium") or sys.exit("This needs chromium on the PATH.")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        init(Path(scratch))
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        desk(browser, Path(scratch))
        report(browser, Path(scratch))
