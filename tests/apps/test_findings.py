"""Findings follow the numbers, and a report ranks them, folds its chapters and fits its tables."""

from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import balance
from balance.apps.report.chapter import chapter
from balance.apps.report.result import Located, leading
from balance.apps.report.run import Notebook
from balance.apps.report.tables import fit_tables
from balance.render.blocks import Finding, whole_card


def found(result, kind):
    return [one.says for one in whole_card(result).findings if one.kind == kind]


def test_a_broken_promise_is_a_fault_until_the_numbers_keep_it(game):
    assert "Missile is decisive against a Transport" in found(game.check("Counters"), "fault")[0]
    assert found(game.edit({"transport.hits": 2}).check("missile-sinks-*"), "fault") == []


def test_a_failure_outranks_an_erratum(game):
    check = game.edit({"infantry.atkLand": 6}).check("Counters", "cities-need-guns")
    first, *_ = whole_card(check).findings
    assert first.says.startswith("“")
    assert "Missile" not in first.says
    assert any(one.verdict == "fails" and one.shown in first.says for one in check.claims)


def test_a_unit_crowds_out_the_rest_only_while_it_is_cheap(game):
    def crowding(one):
        result = one.metagame(mixed=True, size=2, industry=2, theatre="land")
        return [says.split(",")[0] for says in found(result, "imbalance") if " takes " in says]

    assert crowding(game) == ["Infantry takes every land build at Industry 2"]
    dear = crowding(game.edit({"infantry.worksCost": 120}))
    assert not any(says.startswith("Infantry") for says in dear)


def test_starter_claims_earn_no_all_clear_until_one_is_adopted(workspace):
    game = balance.import_game("Name,Cost,Attack,Defense,HP\nA,1,1,2,6\nB,2,3,1,6\n", "mine").game
    assert game.check().passed
    assert "no claims of its own" in found(game.check(), "doubt")[0]
    for result in (game.check(), game.summary()):
        page = BeautifulSoup(result._repr_html_(), "html.parser")
        assert not page.select("p.good, .tile.holds")
    workspace.replace(workspace / "data/mine/claims.toml", 'threshold = "assumed"', "")
    assert found(balance.load("mine").check(), "doubt") == []


def ranking(*kinds):
    every = [Located(Finding(f"{k}{n}", k, 1 - n / 99), n, "") for n, k in enumerate(kinds)]
    return [one.finding.says for one in leading([*reversed(every), *every])]


def test_many_faults_hide_neither_the_imbalances_nor_the_chief_doubt():
    first = ranking(*["fault"] * 6, *["imbalance"] * 3, "doubt", "doubt", "fact")
    assert first == ["fault0", "fault1", "fault2", "imbalance6", "imbalance7", "doubt9"]
    assert ranking("fact", "doubt", "imbalance") == ["imbalance2", "doubt1", "fact0"]


def test_a_chapter_folds_its_teaching_and_takes_no_findings_from_an_aside(game):
    def shown(result, *tags):
        output = new_output("display_data", {"text/html": result._repr_html_()})
        return new_code_cell("", outputs=[output], metadata={"tags": list(tags)})

    cells = [
        new_markdown_cell("# Why?\n" + "Teaching. " * 20),
        new_markdown_cell("A caveat. " * 20, metadata={"tags": ["keep-open"]}),
        shown(game.fight("scout", "scout"), "aside"),
        shown(game.roster()),
    ]
    notebook = Notebook("n.ipynb", Path(), new_notebook(cells=cells))
    folded = chapter(3, notebook, folded=True)
    assert [(one.finding.kind, one.anchor) for one in folded.answer] == [("doubt", "result-3-2")]
    hidden = " ".join(one.get_text() for one in folded.body.select("details:not([open])"))
    assert ["Teaching" in hidden, "Carrier" in hidden, "caveat" in hidden] == [True, True, False]
    assert not chapter(3, notebook, folded=False).body.select("details:not([open])")


def test_a_heat_maps_strips_keep_every_figure_in_its_row_and_column(game):
    def figures(tables):
        return {
            (row.th.text, name.text): cell.text
            for table in tables
            for row in table.select("tbody tr")
            for name, cell in zip(table.select("thead th")[1:], row.select("td"), strict=True)
            if cell.text
        }

    page = BeautifulSoup(game.matchups()._repr_html_(), "html.parser")
    fit_tables(page)
    assert len(page.select("table.on-a-phone")) > 1
    assert figures(page.select("table.on-a-phone")) == figures(page.select("table.off-a-phone"))


@pytest.mark.slow
def test_a_game_edited_in_python_reports_on_itself(workspace):
    for file in workspace.root.glob("notebooks/[0-9]*.ipynb"):
        if not file.name.startswith("05"):
            file.unlink()
    report = balance.load().edit({"infantry.def": 6}).report("mine.html", brief=True)
    assert not report.passed
    page = BeautifulSoup(report.file.read_text("utf-8"), "html.parser")
    assert "is printed as 5000, and comes to 6000" in page.select_one(".findings").get_text()
    assert "--brief --game every-last-city --set infantry.def=6" in page.footer.get_text()
    assert not page.select(".output")


@pytest.mark.slow
def test_a_chapter_with_no_answer_is_left_out_and_the_first_screen_says_why(workspace):
    game = balance.import_game("Name,Cost,Grit,Luck\nFox,3,1,2\nBear,6,6,1\n", "odd").game
    page = BeautifulSoup(game.report().file.read_text("utf-8"), "html.parser")
    assert "What do these numbers rest on?" in page.nav.get_text()
    assert "no combat rule yet" not in page.main.get_text()
    assert "left out. This game has no combat rule yet" in page.header.get_text()
