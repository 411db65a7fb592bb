"""A sweep's command, files, plots and progress bar."""

import base64
import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest
from bs4 import BeautifulSoup
from matplotlib.contour import ContourSet

from balance import BadInput, NoAnswer, progress

mpl.use("agg")

THREE_PATHS = {"infantry.def": "1..3", "infantry.hits": "1..3", "infantry.atkLand": "1..3"}


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def win(game, edits):
    return float(game.edit(edits).fight("infantry", "infantry", when=["city", "entrenched"]).win)


def read_csv(file):
    with Path(file).open(encoding="utf-8-sig", newline="") as opened:
        return list(csv.DictReader(opened))


def test_the_command_writes_json_a_csv_and_a_plot(cli, game, workspace):
    words = ["cities-need-guns", "infantry.atkLand == 9", "infantry.atkLand=0,9"]
    files = ["-o", "out/a.csv", "--plot", "out/a.png"]
    done = cli("sweep", *words, *files, "--variant", "squared", "--set", "infantry.def=3", "--json")
    told = json.loads(done.stdout)
    expected = win(game.variant("squared"), {"infantry.def": 3, "infantry.atkLand": 9})
    gap, last = (point["results"]["cities-need-guns"] for point in told["points"])
    assert (done.exit_code, gap["value"], last["value"]) == (0, None, expected)
    assert (last["verdict"], last["limits"]) == ("fails", [0.15])
    assert told["gaps"] == [{"reason": gap["reason"], "points": 1}]
    rows = read_csv(told["csv"])
    assert [row["cities-need-guns"] for row in rows] == ["", repr(expected)]
    assert [row["infantry.atkLand == 9"] for row in rows] == ["0", "1"]
    assert Path(told["plot"]).read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["infantry.atkLand=0"], 1, "No answer at 1 point"),
        ([], 2, "no path to vary"),
        (["infantry.def=3", "infantry.def=4"], 2, "swept twice"),
        (["infantry.def=3", "--workers", "0"], 2, "Use 1 to"),
        (["infantry.def=3", "-o", "roster.json"], 2, "End its name with .csv"),
        (["infantry.def=3", "-o", "a.csv", "--plot", "a.bmp"], 2, ".png or"),
        ([*map("=".join, THREE_PATHS.items()), "-o", "a.csv", "--plot", "a.png"], 2, "too many"),
    ],
)
def test_exit_status(cli, workspace, words, status, message):
    done = cli("sweep", "assault.win", *words)
    assert (done.exit_code, message in done.output) == (status, True)
    assert not (workspace / "a.csv").exists()


def test_text_stays_text_in_a_spreadsheet_and_numbers_stay_numbers(game, tmp_path):
    sweep = game.sweep("-3", {"infantry.name": ["=1+1", "@x", "1/2", '歩兵, "b"']})
    rows = read_csv(sweep.save_csv(tmp_path / "a.csv"))
    assert [row["infantry.name"] for row in rows] == ["'=1+1", "'@x", "'1/2", '歩兵, "b"']
    assert rows[0]["'-3"] == "-3"


@pytest.mark.parametrize(("save", "name"), [("save_csv", "a.csv"), ("save_plot", "a.svg")])
def test_a_failed_save_leaves_the_old_file(game, tmp_path, monkeypatch, save, name):
    def full(*_):
        raise OSError(28, "No space left on device")

    (tmp_path / name).write_text("old")
    monkeypatch.setattr(Path, "replace", full)
    with pytest.raises(BadInput, match="no space"):
        getattr(game.sweep("assault.win", {"infantry.def": "3..4"}), save)(
            tmp_path / name, force=True
        )
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_lines_run_in_order_with_their_gaps_and_the_limit(game):
    over = {"infantry.def": [6, 2], "infantry.atkLand": [5, 0, 3]}
    ax = game.sweep("cities-need-guns", over).plot()
    lines = {line.get_label(): line for line in ax.lines}
    for defence in (2, 6):
        wins = [win(game, {"infantry.def": defence, "infantry.atkLand": a}) for a in (3, 5)]
        drawn = lines[str(defence)].get_xydata().T
        np.testing.assert_array_equal(drawn, [[0, 3, 5], [np.nan, *wins]])
    assert list(lines["no answer"].get_xdata()) == [0]
    assert [0.15, 0.15] in [list(line.get_ydata()) for line in ax.lines]


def test_contours_mark_the_points_where_the_claim_holds(game):
    ax = game.sweep("cities-need-guns", {"infantry.atkLand": "2..7", "infantry.def": "3..7"}).plot()
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("infantry.atkLand", "infantry.def")
    assert any(isinstance(drawn, ContourSet) for drawn in ax.collections)
    (dots,) = (line for line in ax.lines if line.get_label() == "the claim holds")
    assert set(map(tuple, dots.get_xydata())) == {
        (a, d)
        for a in range(2, 8)
        for d in range(3, 8)
        if win(game, {"infantry.atkLand": a, "infantry.def": d}) <= 0.15
    }


@pytest.mark.parametrize(
    ("quantity", "over", "panels"),
    [
        (["assault.win", "1 - assault.loss", "infantry.power"], {"infantry.hits": "1..3"}, 2),
        ("assault-odds", {"infantry.def": 4}, 1),
        ("cities-need-guns", {"infantry.atkLand": 0}, 1),
        ("1 / 0", {"infantry.def": "1..5", "infantry.hits": "1..5"}, 1),
        (["0", "assault.win"], {"infantry.def": "1..5", "infantry.hits": "1..5"}, 2),
        ("cities-need-guns", {"combat.damage": "1..7", "infantry.atkLand": "0..6"}, 1),
    ],
)
def test_awkward_grids_draw_on_the_axes_given(game, quantity, over, panels):
    _, ax = plt.subplots()
    assert game.sweep(quantity, over).plot(ax) is ax
    ax.figure.canvas.draw()
    assert len(ax.figure.axes) == panels


def test_three_ranges_have_a_table_but_no_plot(game):
    sweep = game.sweep("assault.win", THREE_PATHS)
    assert "27 points" in sweep._repr_html_()
    with pytest.raises(NoAnswer, match="Sweep fewer"):
        sweep.plot()


@pytest.mark.parametrize("name", ["<script>x</script>", r"[bold]$\oops$", "_hidden"])
@pytest.mark.parametrize("other", [{}, {"infantry.def": "3..4"}])
def test_a_name_stays_text(game, name, other):
    sweep = game.sweep("assault.win", {"infantry.name": [name, "b"], **other})
    page = BeautifulSoup(sweep._repr_html_(), "html.parser")
    picture = ElementTree.fromstring(base64.b64decode(page.img["src"][26:]))
    assert not page.select("script")
    assert name in page.get_text()
    assert name in "".join(picture.itertext())
    assert name in repr(sweep)


def test_a_terminal_gets_a_bar_and_a_log_does_not(game, monkeypatch, capsys):
    monkeypatch.setattr(progress, "REDRAW_SECONDS", 0)
    game.sweep("assault.win", {"infantry.def": "3..5"})
    assert capsys.readouterr().err == ""
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    game.sweep("assault.win", {"infantry.def": "3..5"})
    printed = capsys.readouterr()
    assert ("3 of 3 points" in printed.err, printed.out) == (True, "")
