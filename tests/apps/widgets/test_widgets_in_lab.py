"""Every box of the widgets, typed into key by key in JupyterLab, on a game that a user imported."""

import nbformat
import pytest
from playwright.sync_api import expect

import balance
from lab_driver import running_lab

pytestmark = pytest.mark.slow

UNITS = "Name,Cost,Attack,Defense,HP\nSpear,10,1,2,6\nHorse,20,3,1,6"
OTHER_WIDGETS = """\
city, world = balance.load("every-last-city").controls, balance.load("another-world").controls
display(world.fight("infantry", "infantry"), city.plan("scout"), city.supply("T..B"))
display(world.raid(), world.worth("marine", "infantry", size=1))
"""


def retype(box, text, then="Enter"):
    box.click()
    box.press("ControlOrMeta+a")
    box.press_sequentially(text)
    box.press(then)
    expect(box).to_have_value(text)


def sees(panel, words):
    expect(panel.locator(".bal-result")).to_contain_text(words, timeout=60_000)


def type_in_every_box(panel, *steps):
    """Each step is the text for the next box, and words that the result then has."""
    boxes = panel.locator("textarea, input[type=text], input[type=number]")
    expect(boxes).to_have_count(len(steps), timeout=60_000)
    for box, (text, words) in zip(boxes.all(), steps, strict=True):
        result = panel.locator(".bal-result")
        before = result.inner_text()
        retype(box, text, "Tab")
        expect(result).not_to_have_text(before, use_inner_text=True, timeout=60_000)
        sees(panel, words)


def pick(page, menu, start):
    """Open a menu, and choose the entry that starts so."""
    menu.click()
    page.keyboard.type(start)
    page.keyboard.press("Enter")


def upload(page, panel):
    preview = panel.get_by_role("button", name="Preview as a new game")
    retype(panel.locator("textarea"), UNITS.replace("HP", "Grit"), "Tab")
    retype(panel.get_by_placeholder("Armour=def"), "Cost=cost")
    for hint, words in (("every sheet", "Clear the Sheet box"), ("the first who", "has players")):
        retype(box := panel.get_by_placeholder(hint), "Blue")
        preview.click()
        sees(panel, words)
        box.press("ControlOrMeta+a")
        box.press("Delete")
    preview.click()
    sees(panel, "assumed to have hits 1")
    grit = panel.locator(".bal-columns > *").filter(has_text="Grit")
    pick(page, grit.locator("select"), "hits")
    sees(panel, "Fights are a hit race")
    expect(grit).to_contain_text("→ hits")
    pick(page, panel.locator("select", has_text="the nearest"), "damage-minus")
    sees(panel, "starter rule damage-minus-armour")
    retype(panel.get_by_placeholder("my-numbers"), "my second")
    panel.get_by_role("button", name="Start the game").dblclick()
    sees(panel, 'Started the game "my second"')
    expect(panel.locator(".bal-result")).to_have_css("opacity", "1", timeout=60_000)
    assert balance.load("my second").fight("horse", "spear").win == 1


def test_every_box_takes_keys_and_a_stale_result_fades(workspace, browser, tmp_path_factory):
    balance.import_game(UNITS, "mine")
    notebook = nbformat.read(workspace / "notebooks/your-own-game.ipynb", 4)
    notebook.cells.append(nbformat.v4.new_code_cell(OTHER_WIDGETS))
    nbformat.write(notebook, workspace / "notebooks/your-own-game.ipynb")
    with running_lab(workspace.root, tmp_path_factory.mktemp("home"), "--game", "mine") as lab:
        page = lab.run_all(browser, "notebooks/your-own-game.ipynb")
        panels = page.locator(".bal-panel")
        expect(panels).to_have_count(6, timeout=120_000)
        own, fight, plan, supply, raid, worth = panels.all()
        upload(page, own)
        type_in_every_box(
            fight,
            ("2", "2 × Infantry against"),
            ("marine", "Marine against"),
            ("3", "against 3 × Infantry"),
            ("2 marine", "2 × Marine"),
            ("1", "supported by"),
            ("battleship", "Battleship"),
            ("1", ", then "),
            ("dragon", 'no unit "dragon"'),
        )
        type_in_every_box(
            plan,
            ("infantry, scout", "Infantry"),
            ("scout, scout", "Scout on 6"),
            ("2: capture", "never finishes"),
            ("50", "nothing"),
            ("3", "over 3 turns"),
        )
        type_in_every_box(supply, ("T.?B", "row 1, column 3"))
        type_in_every_box(raid, ("2", "2 × "), ("3", "already destroyed"))
        type_in_every_box(worth, ("2", "2 × Infantry"))
        # A slider's number can be typed over too.
        worth.locator(".widget-readout").click()
        for key in ("ControlOrMeta+a", "7", "Enter"):
            page.keyboard.press(key)
        expect(worth).to_contain_text("9 → 7", timeout=60_000)

        result = raid.locator(".bal-result")
        (count := raid.locator("input[type=number]").first).press("1")
        expect(raid).to_contain_text("Press Enter")
        expect(result).to_have_css("opacity", "0.25")
        count.press("Enter")
        expect(result).to_have_css("opacity", "1", timeout=60_000)

        page.evaluate("jupyterapp.commands.execute('docmanager:save').then(() => {})")
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        expect(raid).to_contain_text("run the notebook again", timeout=30_000)
        expect(result).to_have_css("opacity", "0.25")

        address = page.url
        own.get_by_role("link", name="00-start").click()
        page.wait_for_function(
            "jupyterapp.shell.currentWidget.context.path == 'notebooks/my second/00-start.ipynb'"
        )

        # Reopened, the saved notebook has no widgets to show, and says how to get them back.
        page.goto(address)
        lost = page.get_by_text("model not found").first
        advice = lost.evaluate("(node) => getComputedStyle(node, '::before').content")
        assert "Run All Cells" in advice
