"""The notebooks, and the report that runs them."""

import json
import re
import shlex
import subprocess
import sys

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from typer.testing import CliRunner

from balance.apps.report import build
from balance.cli import app
from balance.game.features import FEATURES
from balance.store.workspace import Workspace, bundled
from report_pages import faults_of_layout, printed_pages

NOTEBOOKS = Workspace(None, FEATURES).notebooks()
# Nothing was changed, so there is nothing to re-tune.
CHAPTERS = [path for path in NOTEBOOKS if path.stem != "10-retune"]
OWN_NOTEBOOKS = [
    *bundled().glob("notebooks/*/1[2-9]-*.ipynb"),
    *bundled().glob("notebooks/grid-wargame/02-*.ipynb"),
]
NAME = "<script>x</script> a$b$_c"


def report(folder, *words):
    command = [sys.executable, "-m", "balance", *words]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, encoding="utf-8")


def page_of(file):
    return BeautifulSoup(file.read_text(encoding="utf-8"), "html.parser")


@pytest.fixture(scope="module")
def shipped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")

    def both_pages(*parts, brief):
        """The notebooks take too long to run again for the brief."""
        (folder / "brief.html").write_text(whole_page(*parts, brief=True), encoding="utf-8")
        return whole_page(*parts, brief=brief)

    whole_page = build.page
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setattr(build, "page", both_pages)
        done = CliRunner().invoke(app, ["report", "-o", "out/report.html"], catch_exceptions=False)
    assert done.exit_code == 0, done.stderr
    assert f"[{len(CHAPTERS)}/{len(CHAPTERS)}]" in done.stderr
    return folder / "out/report.html"


@pytest.mark.parametrize("path", sorted({*NOTEBOOKS, *OWN_NOTEBOOKS}), ids=lambda path: path.stem)
def test_a_notebook_is_a_clean_essay(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert re.match(r"# .*\?$", prose, re.MULTILINE)
    assert not any(cell.outputs or cell.execution_count for cell in code)
    assert any("game.controls." in cell.source or ".explore(" in cell.source for cell in code)
    assert not re.search(r"\d%", prose), "a computed figure is typed into the prose"


@pytest.mark.slow
def test_the_report_has_the_figures_and_no_code(shipped):
    page = page_of(shipped)
    text = page.body.get_text()
    for figure in ("7.71%", "47.99%", "49.22%", "83.19%", "95.58%", "3917–4999", "632"):
        assert figure in text
    assert "not the designer's" in page.header.get_text()
    for leak in ("game.", "import balance", "Left out", "VBox", "$", "Run All", "\\frac"):
        assert leak not in re.sub(r"game\.(\s|$)", "", text)
    assert len(page.select("section")) == len(CHAPTERS)
    assert all(page.find(id=link["href"][1:]) for link in page.select("a[href^='#']"))
    assert page.select(".maths svg")
    assert all(image["src"].startswith("data:image/svg") for image in page.select("img"))


@pytest.mark.slow
def test_the_report_and_each_chapter_open_with_their_findings(shipped):
    page = page_of(shipped)
    first = {
        item.get_text(): page.select_one(item.a["href"]).get_text()
        for item in page.select("header .findings li")
    }
    assert len(first) in (5, 6)
    assert "Missile is decisive against a Transport" in next(iter(first))
    assert "Missile is decisive against a Transport" in next(iter(first.values()))
    assert any("Infantry takes every land build" in says for says in first)
    assert not page.header.select("p.good")
    assert [one.h2.text for one in page.select("section") if not one.select("h2 + .answer")] == []


@pytest.mark.slow
def test_the_report_and_its_brief_fit_a_phone_and_paper(shipped, browser):
    brief = shipped.parents[1] / "brief.html"
    assert faults_of_layout(browser, shipped) == []
    assert faults_of_layout(browser, brief) == []
    assert printed_pages(browser, brief) in (2, 3)
    assert "Infantry takes every land build" in page_of(brief).header.get_text()


@pytest.mark.slow
def test_the_report_makes_no_request(shipped, browser):
    page, requests, complaints = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.goto(shipped.as_uri(), wait_until="networkidle")
    assert [url for url in requests if not url.startswith("data:")] == [shipped.as_uri()]
    assert complaints == []
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.slow
def test_failures_and_refusals_are_content(tmp_path, browser):
    edits = ["--set", f"scout.name={NAME}", "--set", "infantry.atkLand=0"]
    done = report(tmp_path, "report", "--variant", "squared", *edits, "--json")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["passed"] is False
    page = page_of(tmp_path / "report.html")
    assert not page.select("script")
    assert NAME in page.main.get_text()
    assert "To re-tune" in page.header.get_text()
    assert "Left out: Infantry cannot attack Infantry" in page.main.get_text()
    assert "92.54%" in page.main.get_text(), "the variant did not reach the notebooks"
    assert "What has to be re-tuned?" in page.nav.get_text()
    assert faults_of_layout(browser, tmp_path / "report.html") == []


@pytest.mark.slow
def test_a_users_notebook_is_exported_and_its_command_reproduces_it(tmp_path):
    cells = [
        new_markdown_cell("# Mine\n$x^2$ ![far](https://example.invalid/a.png)<script>1</script>"),
        new_code_cell("import balance, warnings\ngame = balance.load('every-last-city')"),
        new_code_cell("warnings.warn('noisy')\ngame.fight('infantry', 'infantry')"),
        new_code_cell("game.fight('infantry', 'infantry').symbolic()"),
        new_code_cell("game.power().plot();"),
    ]
    nbformat.write(new_notebook(cells=cells), tmp_path / "my notes.ipynb")
    saved = (tmp_path / "my notes.ipynb").read_bytes()
    done = report(tmp_path, "report", "my notes.ipynb", "-o", "a.html", "--set", "infantry.def=4")
    assert done.returncode == 0, done.stderr
    page = page_of(tmp_path / "a.html")
    section = page.select_one("section")
    assert "50.00%" in section.get_text()
    assert len(section.select("svg")) == len(section.select("img:not(.on-a-phone)")) == 2
    assert not any(word in str(section) for word in ("noisy", "example.invalid", "<script"))
    assert (tmp_path / "my notes.ipynb").read_bytes() == saved
    command, fingerprint = (pre.get_text() for pre in page.select("footer pre"))
    assert fingerprint in report(tmp_path, *shlex.split(command)[1:]).stdout


@pytest.mark.slow
def test_a_broken_notebook_names_its_cell_and_keeps_the_old_report(tmp_path):
    nbformat.write(
        new_notebook(cells=[new_code_cell("1"), new_code_cell("1/0")]), tmp_path / "n.ipynb"
    )
    (tmp_path / "report.html").write_text("old")
    done = report(tmp_path, "report", "n.ipynb", "--force")
    assert done.returncode == 2
    assert "n.ipynb, cell 2: ZeroDivisionError" in done.stderr
    assert "Traceback" not in done.stderr
    assert (tmp_path / "report.html").read_text() == "old"


@pytest.mark.parametrize("text", ["", "[]", '{"cells": 3}', '{"nbformat": 4}'])
def test_a_file_that_is_no_notebook_is_refused(cli, workspace, text):
    (workspace / "n.ipynb").write_text(text)
    result = cli("report", "n.ipynb")
    assert result.exit_code == 2
    assert "n.ipynb: it is not a notebook" in result.stderr


UNITS = (
    "Name,Cost,Attack,Defense,HP,Firepower\nSpear,10,1,2,6,1\nHorse,20,3,1,6,1\nGun,40,8,0,9,2\n"
)


@pytest.mark.slow
def test_every_notebook_works_on_an_imported_game(tmp_path, browser):
    (tmp_path / "units.csv").write_text(UNITS)
    assert report(tmp_path, "import", "units.csv", "--as", "mine").returncode == 0
    done = report(tmp_path, "report", "--game", "mine")
    assert done.returncode == 0, done.stderr
    text = page_of(tmp_path / "report.html").body.get_text()
    for words in ("Horse against Spear", "no Industry ladder", "no claims of its own"):
        assert words in text
    assert not any(word in text for word in ("Infantry", "US-1", "re-tuned?"))
    assert faults_of_layout(browser, tmp_path / "report.html") == []


@pytest.mark.slow
def test_lab_only_cells_run_too(tmp_path):
    """As Run All would: the notebooks that have such code, and an imported game's own copies."""
    assert report(tmp_path, "init", ".").returncode == 0
    names = ("your-own-game", "your-combat-rule", "11-metagame")
    names += ("example-game/10-retune", "example-game/11-metagame")
    for name in names:
        notebook = nbformat.read(tmp_path / f"notebooks/{name}.ipynb", 4)
        for cell in notebook.cells:
            cell.metadata.pop("tags", None)
        if name == "11-metagame":
            notebook.cells = [c for c in notebook.cells if re.search("load|controls", c.source)]
        nbformat.write(notebook, tmp_path / "whole.ipynb")
        done = report(tmp_path, "report", "whole.ipynb")
        assert done.returncode == 0, done.stderr
        assert "Left out" not in page_of(tmp_path / "report.html").main.get_text()
    assert (tmp_path / "rules/example-game/variants/notebook-example.toml").exists()
