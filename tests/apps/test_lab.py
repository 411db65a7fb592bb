"""JupyterLab, as a designer meets it, in real Chromium."""

import pytest
from playwright.sync_api import expect

from lab_driver import running_lab

pytestmark = pytest.mark.slow

NAME = "a$b$_c <i>x</i>"


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("empty")
    with running_lab(folder, tmp_path_factory.mktemp("home"), "--set", f"scout.name={NAME}") as lab:
        assert (folder / "balance-workspace/notebooks/00-start.ipynb").exists()
        yield lab


def drag(page, handle, pixels):
    handle.scroll_into_view_if_needed()
    handle.hover()
    box = handle.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + pixels, box["y"] + box["height"] / 2, steps=5)
    page.mouse.up()


def test_dragging_a_slider_changes_the_number(lab, browser):
    page = lab.run_all(browser, "notebooks/01-odds.ipynb", height=7000)
    panel = page.locator(".widget-vbox").first
    win = panel.locator(".tile b").first
    expect(win).to_have_text("7.71%", timeout=60_000)
    drag(page, panel.locator(".noUi-handle"), 400)
    # The attack is now 20, the slider's end: a share of 680, to take 6 rounds of 11.
    expect(win).to_have_text("89.69%*", timeout=60_000)
    expect(page.locator(".heat tbody th").first).to_have_text(NAME)
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0


def test_the_start_page_runs_with_its_lab_only_cells(lab, browser):
    page = lab.run_all(browser, "notebooks/00-start.ipynb", height=6000)
    expect(page.locator(".tile b").last).to_be_visible(timeout=60_000)
    expect(page.get_by_text("50.00%*").first).to_be_visible(timeout=60_000)
    expect(page.locator(".widget-html td").first).to_have_text(NAME)
