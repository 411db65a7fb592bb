"""No command replaces a file of another kind unless it is forced to."""

import os
import tempfile
from pathlib import Path

import pytest

SWEEP = ("sweep", "assault.win", "infantry.def=3,4")


@pytest.mark.parametrize(
    ("words", "file"),
    [
        (("report", "-o"), "units.xlsx"),
        (("report", "-o"), "index.html"),
        ((*SWEEP, "-o"), "units.csv"),
        ((*SWEEP, "--plot"), "box-art.png"),
        (("export",), "design.md"),
    ],
)
def test_a_file_of_the_users_own_is_left_alone(workspace, cli, words, file):
    Path(file).write_text("Name,Cost\nPike,3\n")
    done = cli(*words, file)
    assert (done.exit_code, "--force" in done.stderr) == (2, True)
    assert Path(file).read_text() == "Name,Cost\nPike,3\n"


def test_a_sweep_replaces_its_own_output_and_with_force_any_other(workspace, cli):
    files = ("-o", "a.csv", "--plot", "a.svg")
    Path("a.csv").write_text("mine")
    assert cli(*SWEEP, *files, "--force").exit_code == 0
    assert cli("sweep", "assault.win", "infantry.def=3,4,5", *files).exit_code == 0
    assert len(Path("a.csv").read_text().splitlines()) == 4


def test_a_workbook_on_a_full_disk_is_an_error_and_no_file(workspace, cli, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(tempfile, "tempdir", str(workspace / "missing"))
    monkeypatch.setattr(os, "fsync", full)
    done = cli("export", "out.xlsx", "--game", "grid-wargame")
    assert (done.exit_code, "out.xlsx: cannot write it: no space" in done.stderr) == (2, True)
    assert not Path("out.xlsx").exists()
