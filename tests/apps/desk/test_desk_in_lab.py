"""The desk as a designer meets it, in real Chromium."""

import re

import pytest
from desk_driver import box, open_desk, press, type_in, type_over
from playwright.sync_api import expect as expect_soon

from balance.game import load_selection
from balance.store import workspace
from balance.store.selection import Selection
from lab_driver import KERNEL_READY, running_lab

pytestmark = pytest.mark.slow

NAME = "a$b$_c <i>x</i>"
OPEN = f"import balance\ndesk = balance.load().edit({{'scout.name': {NAME!r}}}).explore()\ndesk"
PATIENT = {"timeout": 60_000}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    workspace.init(folder := tmp_path_factory.mktemp("studio"))
    return folder


@pytest.fixture(scope="module")
def lab(browser, folder, tmp_path_factory):
    with running_lab(folder, tmp_path_factory.mktemp("home")) as lab:
        yield lab


def says(locator, text):
    expect_soon(locator).to_contain_text(text, **PATIENT)


def holds(desk, path, text):
    expect_soon(box(desk, path)).to_have_value(text, **PATIENT)


def test_edit_break_retune_save_and_load(lab, browser, folder):
    page, desk = open_desk(lab, browser, folder, OPEN)
    page.set_viewport_size({"width": 1280, "height": 720})
    desk.evaluate("desk => desk.scrollIntoView()")
    tally, broken = desk.locator(".tally"), desk.locator(".claim.is-broken")
    says(tally, "Nothing fails")
    type_in(desk, "destroyer.hits", "14")
    says(broken.filter(has_text="The hunt works"), "margin -")
    for seen in (box(desk, "destroyer.hits"), tally, broken.first):
        expect_soon(seen).to_be_in_viewport(ratio=0.9)

    type_in(desk, "infantry.hits", "1.5", "Tab")
    says(desk.locator(".reason[data-for='infantry.hits']"), "not a whole number")
    holds(desk, "infantry.hits", "1.5")
    holds(desk, "destroyer.hits", "14")
    box(desk, "infantry.hits").press("Escape")
    holds(desk, "infantry.hits", "6")

    aim = desk.get_by_label("Aim of the re-tune")
    assert aim.input_value() == "matchups"
    aim.press("ArrowDown")
    says(desk.locator(".bar").first, "Keep my edits")
    press(desk, "Re-tune")
    says(desk.locator(".preview"), "The hunt works")
    assert desk.locator(".entry.previewed").count() > 0
    assert broken.count() > 0

    # A change puts the preview out of date, in words, until it is taken back.
    padlock = desk.locator(".entry.previewed .lock").first.get_attribute("data-lock")
    desk.locator(f"[data-lock='{padlock}']").click(force=True)
    says(desk.locator(".proposal"), f"the lock on {padlock} changed")
    desk.locator(f"[data-lock='{padlock}']").click()
    says(desk.locator(".proposal"), "Preview")
    type_in(desk, "scout.def", "3", key="")
    press(desk, "Apply")
    says(desk.locator(".proposal"), "Nothing was applied: scout.def changed")
    press(desk, "Undo")

    type_over(desk.get_by_label("Variant description"), "Destroyers last longer.", key="")
    type_over(desk.get_by_label("Variant name"), "tougher")
    says(desk.locator(".notice"), "only a preview")
    press(desk, "Apply and save")
    says(tally, "Nothing fails")
    says(desk.locator(".saved"), 'Saved as "tougher"')
    desk.get_by_role("tab", name="Matchups").click()
    press(desk, "Save as variant")
    says(desk.locator(".notice"), "Overwrite it?")
    press(desk, "Overwrite")
    says(desk.locator(".notice"), "Saved as")

    saved = load_selection(Selection("every-last-city", folder=str(folder))).variant("tougher")
    assert (saved["destroyer.hits"], saved.overlays[0].says) == (14, "Destroyers last longer.")
    assert saved.check().passed
    shown = desk.locator(".grid input").evaluate_all(
        "all => all.map(i => [i.dataset.path, i.value])"
    )
    assert shown == [[path, str(saved[path])] for path, _ in shown]
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0
    page.close()


def test_keys_locks_and_names(lab, browser, folder):
    page, desk = open_desk(lab, browser, folder, OPEN)
    for names in (".grid tbody th", ".matrix tbody th", ".power .name"):
        expect_soon(desk.locator(names).first).to_have_text(NAME, **PATIENT)

    # In Lab these keys add, cut and delete cells, and Shift+Enter would run this one again.
    cells = page.locator(".jp-Notebook .jp-Cell").count()
    type_in(desk, "scout.def", "3")
    type_in(desk, "scout.hits", "abxdd00m", "Shift+Enter")
    says(desk.locator(".reason"), "abxdd00m")
    assert page.locator(".jp-Notebook .jp-Cell").count() == cells
    holds(desk, "scout.def", "3")

    # The reply to one entry must not write over the next, which is still being typed.
    type_in(desk, "infantry.hits", "7", "Tab")
    page.keyboard.type("12")
    says(desk.locator(".state"), "2 edits")
    holds(desk, "infantry.atkLand", "12")
    page.keyboard.press("ArrowDown")
    says(desk.locator(".state"), "3 edits")
    expect_soon(box(desk, "field_gun.atkLand")).to_be_focused()
    page.keyboard.press("ControlOrMeta+z")
    holds(desk, "infantry.atkLand", "4")

    desk.locator("[data-lock='bomber']").click()
    desk.locator("[data-lock='bomber.hits']").click()
    says(desk.locator(".state"), "6 locks")

    duel = desk.locator("[data-duel='infantry infantry']")
    before = duel.inner_text()
    desk.get_by_label("city", exact=True).check()
    expect_soon(duel).to_have_text(re.compile(rf"^(?!{before}$)\d+$"), **PATIENT)

    type_over(desk.get_by_label("Filter units"), "bomber")
    expect_soon(desk.locator(".matrix tbody tr")).to_have_count(2, **PATIENT)
    type_over(desk.get_by_label("Filter units"), "", "Backspace")
    holds(desk, "scout.hits", "abxdd00m")

    type_over(desk.get_by_label("Filter claims"), "the hunt works")
    expect_soon(desk.locator(".claim")).to_have_count(1, **PATIENT)
    desk.locator(".modifiers summary").click()
    rules = {
        "combat.share": "900 * A / (A + D)",
        "combat.low": "60",
        "conditions.city.defence": "1400",
    }
    for path, text in rules.items():
        type_in(desk, path, text)
    says(desk.locator(".state"), "5 edits")
    press(desk, "Reset")
    says(desk.locator(".tally"), "Nothing fails")
    page.close()


def lab_command(page, name):
    page.evaluate(f"jupyterapp.commands.execute('{name}').then(() => {{}})")


def test_work_outlasts_run_all_a_reload_and_a_restart(lab, browser, folder):
    cell = "import balance\nbalance.load('another-world').explore()"
    page, desk = open_desk(lab, browser, folder, cell)
    page.set_viewport_size({"width": 1280, "height": 720})
    low_luck = box(desk, "combat.lowLuck")
    low_luck.press("Space")
    says(desk.locator(".claims"), "was ")
    press(desk, "Undo")
    expect_soon(low_luck).not_to_be_checked(**PATIENT)

    type_in(desk, "infantry.cost", "11")
    page.keyboard.press("Alt+l")
    says(desk.locator(".state"), "1 edit, 1 lock")
    says(desk.locator(".saved"), "Unsaved, draft kept")
    lab_command(page, "docmanager:save")
    lab_command(page, "notebook:run-all-cells")
    says(desk.locator(".offer"), "1 edit, 1 lock (infantry.cost = 11)")
    press(desk, "Restore draft")
    holds(desk, "infantry.cost", "11")
    type_in(desk, "infantry.cost", "12")
    expect_soon(desk).to_have_attribute("data-waiting", "false", **PATIENT)

    # The notebook on disk holds the first run's desk.
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    holds(desk, "infantry.cost", "12")

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    says(desk.locator(".kernel"), "Run this cell again")
    expect_soon(desk.locator(".body")).to_have_attribute("inert", "")
    page.wait_for_function(KERNEL_READY)
    lab_command(page, "notebook:run-all-cells")
    press(desk, "Restore draft")
    holds(desk, "infantry.cost", "12")
    says(desk.locator(".state"), "1 edit, 1 lock")
    page.close()


def test_scripts_and_tables(lab, browser, folder):
    page, desk = open_desk(
        lab,
        browser,
        folder,
        "import balance\nbalance.import_game(None, 'duels', rule='strikes').game.explore()",
    )
    script, keys = desk.locator("textarea[data-path='combat.opening']"), page.keyboard
    moved, reason = desk.locator(".matrix td.moved"), desk.locator(".script .reason").first
    script.click()
    keys.type("if chance(50%):\nadd = 1\ndefender.hp -= ad\n")
    keys.press("Backspace")
    keys.type("stop()")
    for key in ("Home", "Tab", "Tab", "Shift+Tab", "Control+Enter"):
        keys.press(key)
    typed = "if chance(50%):\n    add = 1\n    defender.hp -= ad\n    stop()"
    says(reason, 'Line 3: no name "ad"')
    expect_soon(script).to_have_value(typed)
    expect_soon(desk.locator(".gutter .faulty")).to_have_text("3")
    assert moved.count() == 0

    for key in ("ArrowUp", "End", "d", "Shift+Enter"):
        keys.press(key)
    expect_soon(moved).to_have_count(25, **PATIENT)
    expect_soon(reason).to_be_hidden()
    expect_soon(script).to_be_focused()
    assert page.locator(".jp-Notebook .jp-Cell").count() == 1
    press(desk, "Undo")
    expect_soon(script).to_have_value("", **PATIENT)

    type_in(desk, "tables.daylight.lawful.dusk", "0.5", "ArrowDown")
    expect_soon(box(desk, "tables.daylight.chaotic.dusk")).to_be_focused()
    expect_soon(moved.first).to_be_visible(**PATIENT)
    type_in(desk, "pikeman.hit_on_flat", "70")
    holds(desk, "pikeman.hit_on_flat", "70%")
